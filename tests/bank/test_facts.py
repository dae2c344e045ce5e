"""Of 1,000 bulbs, 7 are defective and from A, and 12 are defective and from B."""

import pytest

from grader.bank.attempt import grade_part
from grader.bank.audit import audit
from grader.bank.feedback import explain
from grader.bank.solutions import solution_of, steps_of
from grader.prose import to_html

EXERCISE = """
format = 2
language = "zh"
title = "两家工厂"
story = "甲厂生产 {share:%} 的产品，次品率为 {rate_a:%}；其余来自乙厂，次品率为 {rate_b:%}。"
events = { A = "来自甲厂", B = "来自乙厂", D = "是次品" }
facts = ["partition(A, B)", "P(A) = share", "P(D|A) = rate_a", "P(D|B) = rate_b"]
given = { share = 0.7, rate_a = 0.01, rate_b = 0.04 }
vary = { share = [0.6, 0.7, 0.8] }

[parts.a]
ask = "求它是次品的概率。"
answer = "P(D)"

[parts.b]
ask = "已知它是次品，求它来自乙厂的概率。"
answer = "P(B|D)"
"""


def test_the_facts_give_every_variant_s_keys(written):
    exercise = written()
    assert audit([exercise]).faults == []
    keys = {each.variant: [part.key[0] for part in each.parts] for each in exercise.problems}
    assert keys == {
        "share=7/10": ["19/1000", "12/19"],
        "share=3/5": ["11/500", "8/11"],  # 6 and 16 bulbs.
        "share=4/5": ["2/125", "1/2"],  # 8 and 8.
    }
    assert exercise.default.facts[1:] == ["P(A) = 0.7", "P(D|A) = 0.01", "P(D|B) = 0.04"]
    assert exercise.default.events["D"]["en"] == "是次品"


@pytest.mark.parametrize(
    ("more", "answers", "code"),
    [
        ("", {"a": "0.05"}, "unweighted-sum"),
        ("", {"b": "0.04"}, "inverse-conditional"),
        ("", {"b": "7/19"}, "other-hypothesis"),
        ("", {"a": "0.05", "b": "0.24"}, "carried"),
        ('kind = "odds"\nanswer = "P(B|D)/P(A|D)"', {"c": "7:12"}, "odds-reversed"),
        ('kind = "number"\nanswer = "1000*P(AD)"', {"c": "7"}, "correct"),
        ('answer = "P(AD) / a"', {"a": "0.05", "c": "0.14"}, "carried"),
        ('answer = "1 - b"\nasks = "P(A|D)"', {"c": "0.007"}, "joint-occurrence"),
        (
            'kind = "row"\ncolumns = ["乙", "甲"]\nanswer = ["P(B|D)", "P(A|D)"]',
            {"c": "0.3; 0.7"},
            "base-rate-only",
        ),
        (
            'kind = "formula"\nvariables = ["share"]\nanswer = "P(A|D)"',
            {"c": "share/(4 - 3 share)"},
            "correct",
        ),
    ],
)
def test_mistakes_and_follow_through_are_derived(written, more, answers, code):
    exercise = written(more and f'[parts.c]\nask = "再求。"\n{more}')
    assert [str(fault) for fault in audit([exercise]).faults] == []
    assert grade_part(exercise.default, max(answers), answers).code == code


def test_hints_steps_and_a_tree_are_derived(written):
    problem = written().default
    steps = dict(steps_of(problem, "zh"))
    assert "来自甲厂" in steps[""][0]
    assert ["全概率公式" in step for step in steps["a"]].count(True) == 1
    assert ">0.019<" in to_html(steps["a"][-1])  # The tree's total.
    assert "贝叶斯公式" in steps["b"][-1]
    assert r"\frac{12}{19}" in steps["b"][-1]
    assert "12" not in solution_of(problem, ["a"])["zh"].replace("0.012", "")
    assert "贝叶斯公式" in problem.part("b").hints[0]["zh"]


def test_a_complement_that_an_earlier_part_shows_is_not_derived_again(written):
    def showing(*edits):
        steps = steps_of(written(*edits).default, "en")
        return [name for name, each in steps if "P(B) = 1 - P(A)" in "".join(each)]

    assert showing() == ["a"]
    assert showing("", '"P(D)"', '"P(D)"\nsolution = "数一数。"') == ["b"]
    assert showing('[parts.c]\nask = "求它来自乙厂的概率。"\nanswer = "P(B)"') == ["a", "c"]


def test_the_author_may_replace_what_is_derived(written):
    more = 'hints = ["数一数。"]\nsolution = "次品中 {1000*P(BD)} 件来自乙厂。"\nremark = "过半。"'
    problem = written(more).default
    assert [hint["zh"] for hint in problem.part("b").hints] == ["数一数。"]
    assert dict(steps_of(problem, "zh"))["b"] == ["次品中 12 件来自乙厂。", "过半。"]
    assert "全概率公式" in problem.solution["zh"]


@pytest.mark.parametrize(
    ("old", "new", "field", "cause"),
    [
        ('"partition(A, B)", ', "", "parts.a.answer", "do not fix"),
        ('"P(A) = share"', '"P(A) = share", "P(B) = 0.3"', "facts (share = 0.6", "cannot hold"),
        ('"P(A) = share"', '"P(A) is share"', "facts", "cannot be read"),
        ("= share", "= shrae", "parts.a.answer", "shrae"),
        ('"P(D)"', '"P(E)"', "parts.a.answer", "E"),
        ('"P(D)"', '"0.02"\nasks = "P(D)"', "parts.a.asks", "the facts give 19/1000"),
        ("facts = ", "# ", "facts", "For example: facts = ["),
    ],
)
def test_a_fault_in_the_facts_is_named(written, old, new, field, cause):
    exercise = written("", old, new)
    fault = str(audit([exercise]).faults[0])
    assert fault.startswith(f"{exercise.path}: {field}")
    assert cause in fault


@pytest.mark.parametrize(
    ("working", "status", "first_false"),
    [
        ("P(B|D) = P(D|B) = 0.04", "wrong", "P(D|B)"),
        ("P(D) = 0.019\nP(B|D) = 0.3*0.04/0.019 = 0.532", "wrong", "0.532"),
        ("P(B|D) = P(B)P(D|B)/P(D) = 0.012/0.019 ≈ 0.632", "correct", None),
    ],
)
def test_the_first_false_step_of_working_is_found(written, working, status, first_false):
    problem = written().default
    verdict = grade_part(problem, "b", {"b": working})
    assert (verdict.status, verdict.first_false) == (status, first_false)
    assert (f"“{first_false}”" in explain(problem.part("b"), verdict, "zh")) == bool(first_false)


def test_working_is_left_alone_in_a_part_that_changes_the_story(written):
    problem = written('[parts.c]\nask = "若只用甲厂的产品呢？"\nanswer = "rate_a"').default
    verdict = grade_part(problem, "c", {"c": "P(D) = P(D|A) = 0.01"})
    assert (verdict.status, verdict.first_false) == ("correct", None)
