"""The sample's 100 days: late on 10 of 20 rainy ones, and on 12 of 80 dry ones."""

import json
from dataclasses import asdict, replace
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.bank.attempt import grade_part, influences, judge
from grader.bank.exercise import Exercise
from grader.bank.feedback import answer_rule, explain, mistake_text
from grader.bank.library import Bank
from grader.bank.problem import Mistake, Part, Problem, Question

BANK = Bank()


@pytest.mark.parametrize(
    ("part", "answer", "mistake"),
    [
        ("ppv.b", "0.99", "inverse-conditional"),
        ("ppv.b", "0.0099", "joint-occurrence"),
        ("ppv.b", "1%", "base-rate-only"),
        ("ppv.b", "0.0594", "evidence-only"),
        ("ppv.b", "0.94", "likelihood-subtraction"),
        ("ppv.b", "99/104", "equal-priors"),
        ("ppv.b", "95.2%", "equal-priors"),
        ("ppv.b", "50/297", "pre-bayes"),
        ("ppv.b", "0.168", "pre-bayes"),
        ("ppv.b", "0.833", "other-hypothesis"),
        ("ppv.b", "1/5", "odds-for-probability"),
        ("ppv.b", "1/96", "false-alarm-complement"),
        ("ppv.a", "1.04", "unweighted-sum"),
        ("ppv.c", "s", "inverse-conditional"),
        ("ppv.c", "ps/((1-p)f)", "odds-for-probability"),
        ("factory-defect.a", "0.05", "unweighted-sum"),
        ("factory-defect.a", "0.025", "unweighted-mean"),
        ("factory-defect.a", "0.031", "swapped-weights"),
        ("factory-defect.a", "0.007", "missing-branch"),
        ("factory-defect.a", "0.012", "missing-branch"),
    ],
)
def test_the_catalogue_is_derived(part, answer, mistake):
    exercise, name = part.split(".")
    verdict = grade_part(BANK[exercise].default, name, {name: answer})
    assert (verdict.status, verdict.code, verdict.credit) == ("wrong", mistake, 0)


def test_two_digits_cannot_tell_the_key_from_a_mistake():
    assert grade_part(BANK["ppv"].default, "b", {"b": "0.17"}).status == "imprecise"


def test_mistakes_follow_the_variant(sample):
    problem, _ = sample.draft({"rain": "0.4"})
    assert grade_part(problem, "b", {"b": "0.4"}).code == "base-rate-only"


def test_a_derived_mistake_that_is_right_is_dropped(sample):
    problem, _ = sample.draft({"rain": "0.5"})
    assert "equal-priors" not in [mistake.id for mistake in problem.part("b").mistakes]
    assert grade_part(problem, "b", {"b": "50/65"}).status == "correct"


def test_colliding_mistakes_are_alternative_causes(sample):
    problem, _ = sample.draft({"rain": "0.5"})
    verdict = grade_part(problem, "b", {"b": "0.5"})
    assert verdict.causes == ("inverse-conditional", "base-rate-only")
    assert " Or: " in explain(problem.part("b"), verdict, "en")


@pytest.mark.parametrize(
    ("answers", "status", "credit"),
    [
        pytest.param({"a": "0.4", "b": "0.25"}, "carried", F(1, 2), id="own-number"),
        pytest.param({"a": "0.65", "b": "0.154"}, "carried", F(1, 2), id="own-number-rounded"),
        pytest.param({"a": "0.13", "b": "10/13"}, "carried", F(1, 2), id="beats-a-named-mistake"),
        pytest.param({"a": "0.2", "b": "1/2"}, "wrong", 0, id="just-a-given-number"),
        pytest.param({"a": "0.1", "b": "1"}, "wrong", 0, id="certain-result"),
        pytest.param({"a": "0.4", "b": "5/11"}, "correct", 1, id="right-anyway"),
        pytest.param({"a": "0.4", "b": "0.3"}, "wrong", 0, id="does-not-follow"),
        pytest.param({"b": "0.25"}, "wrong", 0, id="blank"),
        pytest.param({"a": "0.4 or 0.5", "b": "0.25"}, "wrong", 0, id="hedged"),
        pytest.param({"a": "4", "b": "0.025"}, "wrong", 0, id="above-one"),
        pytest.param({"a": "-0.4", "b": "-0.25"}, "wrong", 0, id="negative"),
        pytest.param({"a": "1", "b": "0.1"}, "wrong", 0, id="certain"),
        pytest.param({"a": "0", "b": "0"}, "wrong", 0, id="zero"),
        pytest.param({"a": "0.05", "b": "2"}, "wrong", 0, id="impossible-result"),
        pytest.param({"b": "0.5", "c": "1/2"}, "wrong", 0, id="same-number-twice"),
        pytest.param({"a": "0.4", "b": "0.25", "c": "0.75"}, "carried", F(1, 4), id="chain"),
        pytest.param({"b": "0.455", "c": "0.5450"}, "rounded", 1, id="from-rounded"),
        pytest.param({"b": "0.4545", "c": "1 - 0.4545"}, "rounded", 1, id="arithmetic-on-rounded"),
        pytest.param({"b": "0.45", "c": "0.55"}, "carried", F(1, 4), id="from-imprecise"),
        pytest.param({"d": "2:1", "e": "0.69"}, "carried", F(1, 2), id="logarithm"),
        pytest.param({"a": "0.4", "h": "0.25; 0.3"}, "carried", F(1, 2), id="row"),
        pytest.param({"a": "0.4", "h": "0.25; 0.545"}, "carried", F(3, 4), id="half-a-row"),
    ],
)
def test_follow_through(sample, answers, status, credit):
    verdict = grade_part(sample.default, max(answers), answers)
    assert (verdict.status, verdict.credit) == (status, credit)


def test_rounding_follows_through_a_chain(sample):
    problem, _ = sample.draft({"wet": "0.9", "dry": "1/3"})
    # a is 0.44667 and b 0.40299; 0.18/0.447 is 0.40268.
    answers = {"a": "0.447", "b": "0.4027", "c": "0.5973"}
    verdicts = {name: grade_part(problem, name, answers) for name in answers}
    assert [verdicts[name].code for name in "abc"] == ["rounded", *["rounded-earlier"] * 2]


def test_an_exact_part_takes_nothing_from_a_rounded_answer(edited):
    problem = Exercise(edited("carry = 0.25", "exact = true")).default
    assert grade_part(problem, "c", {"b": "0.455", "c": "0.545"}).status == "imprecise"


def test_odds_of_zero_carry_nothing(edited):
    problem = Exercise(edited('"ln(d)"', '"d + 1"')).default
    assert grade_part(problem, "e", {"d": "0:1", "e": "1"}).credit == 0


def test_an_instructor_s_two_digits_are_enough(sample):
    part = sample.default.part("b")
    assert judge(part, "0.45").status == "imprecise"
    assert judge(replace(part, question=replace(part.question, digits=2)), "0.45").credit == 1


def test_influences_reach_through_a_chain(sample):
    assert [influences(sample.default, name) for name in "acj"] == [(), ("a", "b"), ()]


@pytest.mark.parametrize(
    ("name", "answer", "status", "code"),
    [
        *[("f", text, "correct", "correct") for text in ("b", "(B)", "Ｂ．", "选B", ["B"])],
        *[("f", text, "correct", "correct") for text in ("no  rain.", "没下雨", "B. No rain")],
        ("f", "Rain", "wrong", "option-a"),
        ("f", "A, B", "ambiguous", "pick-one"),
        ("f", "A. No rain", "unreadable", "unknown-option"),
        ("f", "not B", "unreadable", "unknown-option"),
        ("f", "C", "unreadable", "unknown-option"),
        ("f", [], "blank", "no-choice"),
        *[
            ("g", text, "correct", "correct")
            for text in ("CA", "a and c", "A、C", "A和C", "先验┋后验")
        ],
        ("g", "The priors;The posteriors;", "correct", "correct"),
        ("g", "The priors, The likelihoods, always, The posteriors", "wrong", "option-b"),
        ("g", "A", "wrong", "options-missing"),
        ("g", "A or C", "unreadable", "unknown-option"),
        ("d", "6:5", "wrong", "odds-reversed"),
        ("d", "5/11", "wrong", "probability-for-odds"),
        ("d", "1:4", "wrong", "prior-odds-only"),
        ("d", "3.33", "wrong", "likelihood-ratio-only"),
        ("h", "0.1; 0.12", "wrong", "joint-occurrence"),
        ("j", "a + a", "wrong", "counted-twice"),
    ],
)
def test_choices_and_named_mistakes(sample, name, answer, status, code):
    verdict = grade_part(sample.default, name, {name: answer})
    assert (verdict.status, verdict.code) == (status, code)


@pytest.mark.parametrize(
    ("name", "answer", "status", "credit"),
    [
        *[
            ("h", f"5/11{gap}6/11", "correct", 1)
            for gap in (";", "；", ", ", ",", "，", " ", "\n", "、")
        ],
        ("h", "(5/11, 6/11)", "correct", 1),
        ("h", "5/11; 6/11;", "correct", 1),
        ("h", "(5)/(11); (6)/(11)", "correct", 1),
        ("h", "0,455; 0,545", "rounded", 1),
        ("h", "0,455 0,545", "rounded", 1),
        ("h", "P(R|L) = 5/11, P(D|L) = 6/11", "correct", 1),
        ("h", "P(D|L) = 6/11, P(R|L) = 5/11", "ambiguous", 0),
        ("h", "6/11; 5/11", "wrong", 0),
        ("h", "P(R|L) = 6/11; 5/11", "wrong", 0),
        ("h", ["5/11", ""], "wrong", F(1, 2)),
        ("h", "; 6/11", "wrong", F(1, 2)),
        ("h", ["5/11", "6/"], "unreadable", F(1, 2)),
        ("h", ["5/11; 6/11", ""], "unreadable", 0),
        ("h", "5/11", "unreadable", 0),
        ("h", "5/11; 6/11; 0", "unreadable", 0),
        ("h", ["", " "], "blank", 0),
        ("i", "20, 10\n80, 12", "correct", 1),
        ("i", "20\t10\r\n80\t13", "wrong", F(3, 4)),
    ],
)
def test_rows_are_marked_cell_by_cell(sample, name, answer, status, credit):
    verdict = grade_part(sample.default, name, {name: answer})
    assert (verdict.status, verdict.credit) == (status, credit)


def test_a_problem_survives_json(sample):
    for problem in sample.problems:
        assert Problem.from_json(json.loads(json.dumps(asdict(problem)))) == problem


def test_the_rule_beside_the_box(sample):
    rules = [answer_rule(part.question, "en") for part in sample.default.parts]
    assert "3 significant digits" in rules[0]
    assert "without rounding" in rules[3]
    assert "2 decimal places" in rules[4]


@given(st.text("0123456789./;,:= ()ABat-^%"), st.text(max_size=20))
def test_any_text_gets_a_worded_verdict(sample, earlier, text):
    for part in sample.default.parts:
        for answer in (earlier, text):
            verdict = grade_part(sample.default, part.name, {"a": earlier, part.name: answer})
            assert explain(part, verdict, "en") != explain(part, verdict, "zh")
            assert 0 <= verdict.credit <= 1


def test_an_earlier_answer_may_lie_anywhere_in_its_own_range(edited):
    problem = Exercise(edited('"ln(d)"', '"max(d, 1) + abs(d - 1)"')).default
    assert grade_part(problem, "e", {"d": "3:1", "e": "5"}).status == "carried"


def test_a_variable_s_range_may_depend_on_the_given_numbers(edited):
    problem = Exercise(edited("t = [0, 1]", 't = ["rain", "inf"]')).default
    assert problem.part("k").question.variables == {"t": ["1/5", "inf"]}


def test_the_reason_against_one_of_several_ticked_options_names_it():
    why = {"en": "Five is one face.", "zh": "五点只是一面。"}
    part = Part(
        name="a",
        question=Question(kind="choices", ask={}),
        key=["A"],
        mistakes=[Mistake(id="option-b", key=["B"], why=why)],
    )
    assert mistake_text(part, "option-b", "en") == "(B) Five is one face."


@pytest.mark.parametrize(
    ("exercise", "typed", "credit"),
    [
        pytest.param("low-base-rate", "-1 -1 0.5", 0, id="negative-counts"),
        pytest.param("low-base-rate", "-1 -3 0.25", 0, id="different-negative-counts"),
        pytest.param("low-base-rate", "7 7 0.5", 0, id="one-count-twice"),
        pytest.param("low-base-rate", "0 490 0", 0, id="count-of-zero"),
        pytest.param("low-base-rate", "200 500 2/7", F(1, 2), id="real-slips"),
        pytest.param("fair-or-bent", "0.5 0.5 0.8", 0, id="the-prior"),
        pytest.param("pump-lifetime", "0.9999 0.3", 0, id="a-given-number"),
        pytest.param("pump-lifetime", "0.6 0.18", F(1, 2), id="real-slip"),
    ],
)
def test_credit_is_carried_only_where_the_answer_shows_the_method(exercise, typed, credit):
    answers = dict(zip("abc", typed.split(), strict=False))
    assert grade_part(BANK[exercise].default, max(answers), answers).credit == credit


def test_a_coarse_rounding_of_the_key_is_imprecise_though_it_fits_a_mistake():
    problem = BANK["ppv"].default  # The key is 1/6, and the odds are 0.2.
    verdict = grade_part(problem, "b", {"b": "0.2"})
    assert (verdict.status, verdict.causes) == ("imprecise", ("odds-for-probability",))
    assert "posterior odds" in explain(problem.part("b"), verdict, "en")


@pytest.mark.parametrize(
    ("rule", "typed"), [({}, "0.0099"), ({"digits": 1}, "1%"), ({"places": 2}, "0.01")]
)
def test_a_mistake_is_named_however_coarsely_the_rule_lets_it_be_rounded(rule, typed):
    problem = Bank()["ppv"].default
    part = problem.part("b")
    ruled = replace(
        problem, parts=[replace(part, uses=[], question=replace(part.question, **rule))]
    )
    assert "joint-occurrence" in grade_part(ruled, "b", {"b": typed}).causes  # 1% × 99%


def test_a_cause_that_the_result_and_the_working_both_show_is_told_once():
    problem = Bank()["ppv"].default

    def told(answer):
        return explain(problem.part("b"), grade_part(problem, "b", {"b": answer}), "en")

    both, working_only = told("P(D|T) = P(T|D) = 0.99"), told("P(D|T) = P(T|D) = 0.7")
    assert "“P(T|D)”" in both
    assert ("reversed" in both, "wrong way round" in both) == (True, False)
    assert "wrong way round" in working_only
