"""What an author may leave out, and what an exercise's text can hold."""

import base64
import json
from dataclasses import asdict

import pytest
from click.testing import CliRunner

from grader.bank.attempt import grade_part, judge
from grader.bank.audit import audit
from grader.bank.exercise import Exercise
from grader.bank.kinds import kind_of
from grader.bank.problem import Problem
from grader.bank.solutions import solution_of, steps_of
from grader.cli import main
from grader.prose import to_html

EXERCISE = """
format = 2
language = "zh"
title = "摸球"
story = "袋中有 {red} 个红球、3 个白球。"
given = { red = 2 }
vary = { red = [2, 5] }

[parts.a]
ask = "求摸到红球的概率。"
answer = "red / (red + 3)"
"""
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


def faults_of(exercise):
    return [str(fault) for fault in audit([exercise]).faults]


def test_one_language_is_enough_and_help_is_optional(written):
    exercise = written()
    assert faults_of(exercise) == []
    stored = Problem.from_json(json.loads(json.dumps(asdict(exercise.default))))
    for problem in (exercise.default, stored):
        assert problem.story["en"] == problem.story["zh"] == "袋中有 2 个红球、3 个白球。"
        assert problem.part("a").question.ask["en"] == "求摸到红球的概率。"
        assert (problem.hints, problem.solution["en"], steps_of(problem, "en")) == ([], "", [])
        assert grade_part(problem, "a", {"a": "40%"}).credit == 1


def test_a_third_language_is_kept(written):
    exercise = written("", 'title = "摸球"', 'title = { zh = "摸球", fr = "Une urne" }')
    assert (faults_of(exercise), exercise.default.title["fr"]) == ([], "Une urne")


def test_a_phrase_follows_the_variant(written):
    exercise = written("""remark = "{likelier}更可能。"
    [phrases]
    likelier = [{ text = "红球（{a:f}）", when = "a > 1/2" }, "白球"]""")
    solutions = [problem.solution["zh"] for problem in exercise.problems]
    assert solutions == ["(a) 白球更可能。", "(a) 红球（5/8）更可能。"]


def test_a_picture_and_a_figure_travel_with_the_text(written, tmp_path):
    (tmp_path / "袋 1.svg").write_bytes(PICTURE)
    exercise = written("", "白球。", r"白球。![袋](袋 1.svg)\n::: figure unit-square prior={red/5}")
    revision, html = exercise.revision, to_html(exercise.default.story["en"])
    assert faults_of(exercise) == []
    assert f'src="data:image/svg+xml;base64,{base64.b64encode(PICTURE).decode()}"' in html
    assert '<figure class="g-picture"><svg' in html
    assert ">0.44<" in html  # 0.4 × 0.8 + 0.6 × 0.2
    (tmp_path / "袋 1.svg").write_bytes(PICTURE + b" ")
    assert Exercise(exercise.path).revision != revision


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("![](gone.png)", "the picture gone.png is not in"),
        ("<img src=gone.png>", "Write it as ![what it shows](gone.png)"),
        ("![](../outside.png)", "beside the exercise"),
        ("![](written.toml)", "of the type"),
        ("![](big.png)", "the limit is 500"),
        (r"\n::: figure unit-sqare", "unit-sqare"),
        (r"$2 \times 3$", "single quotes"),
        (r"$\\frak{$", "cannot be shown"),
    ],
)
def test_what_cannot_be_shown_fails_the_audit(written, tmp_path, text, cause):
    (tmp_path / "big.png").write_bytes(bytes(600_000))
    [fault] = faults_of(written("", "白球。", f"白球。{text}"))
    assert ": story: " in fault
    assert cause in fault


def test_every_fault_is_reported_at_once_in_the_user_s_language(written):
    more = """places = "two"
    hint = "想一想。"
    [parts.b]
    answer = "1 - rde"
    [parts.c]
    ask = "加倍。"
    answer = "2 * b"
    [parts.d]
    kind = "choice"
    ask = "选一个。"
    [[checks]]
    a = { "1/2" = "correct" }"""
    path = written(more, "title", "titel").path
    result = CliRunner().invoke(main, ["audit", str(path), "--lang", "zh", "--json"])
    faults = dict(fault.split("：", 2)[1:] for fault in json.loads(result.output)["faults"])
    assert sorted(faults) == [
        "checks[0].a['1/2']", "parts.a.hint", "parts.a.places", "parts.b.answer", "parts.b.ask",
        "parts.d.options", "titel", "title",
    ]  # fmt: skip
    assert faults["parts.a.places"].endswith("写法示例：places = 2")
    assert "写法示例：hints = [" in faults["parts.a.hint"]
    assert "rde" in faults["parts.b.answer"]
    assert not any(" is " in cause.partition("写法示例")[0] for cause in faults.values())


def test_a_written_answer_waits_for_a_person(written):
    exercise = written("""[parts.b]
    kind = "text"
    ask = "为什么 (a) 的答案小于 1？"
    answer = "因为还有 3 个白球。"
    criteria = ["提到白球", "用到 {red+3} 这个总数"]
    hints = ["袋中还有什么？"]""")
    problem = exercise.default
    part = problem.part("b")
    assert faults_of(exercise) == []
    assert [point["zh"] for point in part.criteria] == ["提到白球", "用到 5 这个总数"]
    assert (part.hints[0]["zh"], part.needs) == ("袋中还有什么？", ["a"])
    assert steps_of(problem, "zh") == [("b", ["因为还有 3 个白球。"])]
    verdicts = [grade_part(problem, "b", {"b": text}) for text in (" ", "因为还有 3 个白球。")]
    assert [(each.status, each.credit) for each in verdicts] == [("blank", 0), ("undecided", 0)]


def test_a_variable_may_be_a_whole_number(written):
    exercise = written("""[parts.b]
    kind = "formula"
    ask = "第 $n$ 次呢？"
    variables = { n = [1, "inf", "integer"] }
    answer = "1/3 + (2/3)*(-1/2)^n"
    """)
    assert faults_of(exercise) == []
    assert grade_part(exercise.default, "b", {"b": "(1 - (-1/2)^(n-1))/3"}).credit == 1
    assert grade_part(exercise.default, "b", {"b": "(1 + (1/2)^(n-1))/3"}).credit == 0


def test_a_negative_number_is_carried_where_the_author_allows_it(written):
    more = """[parts.b]
    kind = "number"
    ask = "平均收益？"
    answer = "10*a - 1"
    signed = %s
    [parts.c]
    kind = "number"
    ask = "平方？"
    answer = "b^2"
    """
    for signed, status in (("true", "carried"), ("false", "wrong")):
        problem = written(more % signed).default
        assert grade_part(problem, "c", {"b": "-4", "c": "16"}).status == status


def test_a_part_brings_the_text_that_it_needs(bank):
    assert [part.name for part in bank["unseen-word"].default.needed_by(["c"])] == ["b"]
    assert bank["unseen-word"].default.needed_by(["b", "c"]) == []


@pytest.mark.parametrize(
    ("solution", "only_b"),
    [
        (r"记 R。\n\n(a) 甲。\n\n(b) 乙，用到 (a)。", "记 R。\n\n(b) 乙，用到 (a)。"),
        (r"(a) One. (b) needs it.\n\n(b) Two.", "(b) Two."),
        ("(a) One. (b) Two.", "(b) Two."),
        ("（a）甲。（b）乙。", "(b) 乙。"),
        ("Both at once.", ""),
    ],
)
def test_a_solution_is_shown_for_the_chosen_parts_only(written, solution, only_b):
    more = '[parts.b]\nask = "白球呢？"\nanswer = "1 - a"'
    problem = written(more, "given", f'solution = "{solution}"\ngiven').default
    assert solution_of(problem, ["b"])["zh"] == only_b
    assert solution_of(problem, ["a", "b"]) == problem.solution


def test_a_step_keeps_its_formula_and_its_code(written):
    solution = r"先数。\n\n$$1+1$$\n\n再算。\n\n```\nx = 1\n\nY = 2\n```"
    [(_, steps)] = steps_of(written(f'solution = "{solution}"').default, "zh")
    assert steps == ["先数。\n\n$$1+1$$", "再算。\n\n```\nx = 1\n\nY = 2\n```"]


def test_new_numbers_always_bring_other_keys(bank):
    for exercise in map(bank.__getitem__, bank.ids()):
        offered = {each.variant: each for each in (exercise.default, *exercise.preferred)}.values()
        keys = {repr([part.key for part in problem.parts]) for problem in offered}
        assert len(keys) == len(offered), exercise.id


def test_a_function_that_imports_what_is_forbidden_earns_nothing(bank):
    part = bank["posterior-function"].default.part("b")
    source = bank["posterior-function"].written["parts"]["b"]["answer"]
    for lead, credit in (("", 1), ("from grader import bayes\n", 0)):
        outcome = kind_of(part.question).as_answer(part, lead + source)
        assert judge(part, outcome).credit == credit


@pytest.mark.parametrize(("tolerance", "credits"), [('"1%"', [1, 0]), ("0.01", [1, 1])])
def test_a_tolerance_credits_what_is_that_near(written, tolerance, credits):
    problem = written(f"tolerance = {tolerance}").default  # The key is 0.4.
    marks = [grade_part(problem, "a", {"a": text}).credit for text in ("0.403", "0.408", "0.42")]
    assert marks == [*credits, 0]
