"""Problems typed in the words and shorthand of a book. Each value is worked beside it."""

# ruff: noqa: E501 (a table reads best with one case to a line)

from fractions import Fraction

import pytest

from grader import prose, solve
from grader.events.page.result import solve as on_the_page

TWO = "P(A)=0.5; P(B)=0.4; P(AB)=0.1"  # Only A is 0.4, only B is 0.3, and neither is 0.2.
THREE = (
    "P(A)=0.5; P(B)=0.4; P(C)=0.2; A,B,C是三个相互独立的事件"  # None is 0.24, one 0.46, two 0.26.
)


@pytest.mark.parametrize(
    ("facts", "question", "value"),
    [
        (TWO, "P(exactly one of A and B)", "0.7"),
        (TWO, "P(A△B)", "0.7"),
        (TWO, "P(neither A nor B)", "0.2"),
        (TWO, "P(A but not B)", "0.4"),
        (TWO, "P(either A or B)", "0.8"),
        (TWO, "P(A does not occur | B occurs)", "0.75"),
        (TWO, "P(A | at least one of A, B occurs)", "5/8"),
        (TWO, "P(A∪B)'", "0.2"),
        (TWO, "P(A和B都不发生)", "0.2"),
        (TWO, "P(A,B不都发生)", "0.9"),
        (TWO, "则P(A发生但B不发生)=____", "0.4"),
        (THREE, "P(A,B,C中恰有一个发生)", "0.46"),
        (THREE, "P(A、B、C至多有一个发生)", "0.7"),
        (THREE, "P(A,B,C中至少有两个不发生)", "0.7"),
        (THREE, "P(exactly two of A, B, C)", "0.26"),
        # AB lies inside C', so (1/2)/(2/3).
        ("A,B,C是随机事件，A与C互不相容，P(AB)=1/2，P(C)=1/3", "P(AB|C')", "3/4"),
        ("设A,B为随机事件，且P(A)=0.7，P(A-B)=0.3", "P(AB)", "0.4"),
        ("Let A and B be events such that P(A)=0.5, P(B)=0.4; A is independent of B", "P(AB)", "0.2"),
        ("A and B are mutually exclusive events with P(A)=0.2 and P(B)=0.5", "P(A'∩B')", "0.3"),
        ("设A表示取到红球，B={来自甲袋}；P(B)=0.5；P(A|B)=0.2", "P(AB)", "0.1"),
        ("P(A)=0.5 P(B)=0.6 P(B|A)=0.8", "P(A∪B)", "0.7"),
        ("P(A) = 2 P(B) = 0.6", "P(B)", "0.3"),
        ("p(a)=0.3; p(b|a)=0.5; p(b|a')=0.2", "p(a|b)", "15/29"),
        ("p(a)=0.3; p(ab)=0.1", "pr(b|a)", "1/3"),
        ("P(A)=p(q+r); p=0.5; q=0.1; r=0.3", "P(A)", "0.2"),
        ("独立(A1,A2,A3); P(Ai)=0.9, i=1,2,3", "P(A1A2A3)", "0.729"),
        # 4/(1 + 2 + 3 + 4)
        ("划分(A1,…,A4); A1,A2,A3,A4等可能; P(B|A_i)=i/10 (i=1,2,…,4)", "P(A4|B)", "0.4"),
        ("P{X≥0,Y≥0}=3/7; P{X≥0}=P{Y≥0}=4/7", "P{X≥0 或 Y≥0}", "5/7"),
        ("P(X>1)=0.3; P(X>2)=0.1", "P(X>2|X>1)", "1/3"),
        ("P(X<=1)=0.3; P(X<2)=0.7; P(X=2)=0.1", "P(1<X≤2)", "0.5"),
    ],
)  # fmt: skip
def test_words_and_shorthand(facts, question, value):
    found = solve(facts, question)
    assert (found.status, found.value) == ("solved", Fraction(value))
    assert "<math" in prose.to_html(found.markdown("zh"))


@pytest.mark.parametrize(
    ("facts", "question", "said"),
    [
        (f"{TWO}; A与B不互斥", "P(A)", "Write a fact"),
        (f"{TWO}; A and B are not independent", "P(A)", "Write a fact"),
        (TWO, "P(A,B中的任何一个)", "is not understood"),
        (TWO, "P(A), P(B|A)", "one probability at a time"),
        (THREE, "Are A, B and C independent?", "two events at a time"),
        ("P(Ai)=0.1, " * 800 + "i=1,...,99", "P(A1)", "at most"),
    ],
    ids=range(6),
)
def test_words_that_are_not_understood_are_never_taken_for_events(facts, question, said):
    found = solve(facts, question)
    assert found.status == "unreadable"
    assert said in found.text("en")


@pytest.mark.parametrize(
    ("facts", "question", "value", "rules"),
    [
        # Odds of 2 × 1/4 are 1:2.
        ("P(A)/P(A')=2; P(E|A)/P(E|A')=1/4", "P(A|E)", "1/3", "given bayes-odds from-odds"),
        ("odds(D)=1:99; P(T|D)=0.95; P(T|D')=0.05", "P(D|T)", "19/118", "given fact bayes-odds from-odds"),
        ("P(D)=0.01; P(T|D)/P(T|D')=19", "O(D|T)", "19/99", "given complement fact bayes-odds"),
        ("partition(A,B,C); P(A)=P(B)=P(C); P(E|A)=1/2; P(E|B)=0; P(E|C)=1", "P(C|E)", "2/3", "given equal-cases total bayes"),
    ],
)  # fmt: skip
def test_odds_and_equal_cases_take_a_teacher_s_steps(facts, question, value, rules):
    found = solve(facts, question)
    assert (found.value, [step.rule for step in found.steps]) == (Fraction(value), rules.split())


@pytest.mark.parametrize(
    ("facts", "question", "fact", "value"),
    [
        # 0.005/(0.005 + 0.006 + 0.006)
        ("P(A)=.5; P(B)=.3; P(C)=.2; P(D|A)=.01; P(D|B)=.02; P(D|C)=.03", "P(A|D)", "partition(A, B, C)", "5/17"),
        # 0.09/(0.09 + 0.18)
        ("P(ill)=.1; P(positive|ill)=.9; P(negative|not ill)=.8", "P(ill|positive)", "partition(positive, negative)", "1/3"),
    ],
)  # fmt: skip
def test_a_partition_is_offered_and_not_assumed(facts, question, fact, value):
    shown = on_the_page(facts, question, "en")
    assert shown["status"] == "open"
    assert f'data-add="{fact}"' in shown["outcome"]
    assert solve([facts, fact], question).value == Fraction(value)


def test_advice_on_many_events():
    causes = ";".join(f"P(A{n})={n}/28; P(D|A{n})=0.0{n}" for n in range(1, 8))
    assert "exactly one of A1, A2, A3, A4, A5, A6, A7" in solve(causes, "P(D)").text("en")
    parts = "P(A)=.1; P(B)=.2; P(C)=.3; P(D)=.4; P(E)=.5"
    assert "If A, B, C, D are independent" in solve(parts, "P(A∪B∪C∪D)").text("en")


def test_whether_two_events_are_independent():
    assert "are not independent" in on_the_page(TWO, "A与B是否独立？", "en")["outcome"]
    assert "are independent" in solve(THREE, "Are A and C independent?").text("en")


def test_a_value_that_rests_on_an_unknown_event_says_so():
    assert "No fact mentions C" in solve("P(AB)=0", "P(ABC)").text("en")


def test_the_givens_are_parted_by_their_language_s_comma():
    given = solve(TWO, "P(A∪B)").steps[0]
    assert given.markdown("en") == "We are given: $P(A) = 0.5$, $P(B) = 0.4$, $P(AB) = 0.1$"
    assert given.markdown("zh") == "由题意：$P(A) = 0.5$，$P(B) = 0.4$，$P(AB) = 0.1$"
