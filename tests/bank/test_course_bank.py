"""The bundled bank is large and varied enough, and the worked problems have their known results."""

import re
from collections import Counter

import pytest
from mkdocs.utils import meta

from grader.bank.attempt import grade_part
from grader.bank.kinds import KINDS
from grader.bank.library import Bank
from grader.bank.solutions import steps_of
from grader.messages import LANGUAGES
from grader.site.building.content import with_numbers
from tests.site.course import DOCS

BANK = Bank()
EXERCISES = [BANK[id] for id in BANK.ids()]

# Worked by hand from each problem's priors and likelihoods.
DEFAULT_KEYS = {
    "factory-defect.a": "19/1000",
    "factory-defect.b": "12/19",
    "ppv.a": "297/5000",
    "ppv.b": "1/6",
    "network-outage.a": "309/10000",
    "network-outage.c": "73/309 20/103 176/309",
    "cost-estimators.a": "19/1000",
    "cost-estimators.b": "3/1000 3/19 3/500 6/19 1/100 10/19",
    "find-error-late-guest.b": "29/200",
    "find-error-late-guest.c": "12/29",
    "find-error-per-thousand.b": "9500/109",  # 19/218 of a thousand: 87, and not 8.7.
    "find-error-retests.b": "1/25",
}
LESSON_RESULTS = {
    "rain and traffic": ("conditional-probability", "3/5"),
    "colour-weak witness": ("bayes-formula", "12/29 41.4%"),
    "mammogram": ("base-rates", "8/107 7.5%"),
    "screening": ("base-rates", "109/2000 19/218 8.7% 19/20"),
    "retests": ("sequential-updating", "19/218 361/560 6859/7058"),
    "two boxes": (
        "sequential-updating",
        "0.7 0.844828 0.927027 0.967365 0.985748 0.993842 0.997351 0.998863 2401/2482",
    ),
    "coin": ("estimation", "4/5 3/4"),
}


def numbers_in(markdown):
    """Whole fractions, decimals and percentages, so that 3/5 is not found in 3/50."""
    plain = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", markdown)
    return set(re.findall(r"\d+(?:[./]\d+)?%?", plain))


def kinds_of(exercise):
    return [part.question.kind for part in exercise.default.parts]


def is_proof(part):
    ask = part.question.ask
    return part.question.kind == "text" and "prove" in ask["en"].lower() and "证明" in ask["zh"]


def test_the_bank_has_130_exercises_and_350_parts_of_every_kind():
    kinds = Counter(kind for exercise in EXERCISES for kind in kinds_of(exercise))
    assert len(EXERCISES) >= 130
    assert kinds.total() >= 350
    assert set(kinds) >= {name for name, kind in KINDS.items() if kind.is_automatic}
    assert kinds["formula"] >= 15
    assert sum("code" in kinds_of(exercise) for exercise in EXERCISES) >= 8
    assert sum(id.startswith("find-error-") for id in BANK.ids()) >= 4


def test_at_least_25_exercises_are_hard_and_six_ask_for_a_proof():
    assert sum(exercise.difficulty == 3 for exercise in EXERCISES) >= 25
    assert sum(any(map(is_proof, exercise.default.parts)) for exercise in EXERCISES) >= 6


def test_every_lesson_has_an_exercise_that_a_self_test_can_set():
    lessons = {lesson.stem for lesson in (DOCS / "en" / "lessons").glob("*.md")}
    marked = [each for each in EXERCISES if not {"code", "text"} & set(kinds_of(each))]
    assert [
        lesson
        for lesson in sorted(lessons)
        if not any(each.varies for each in marked if each.lesson == lesson)
    ] == []


def test_nearly_every_exercise_has_variants():
    fixed = [exercise.id for exercise in EXERCISES if "vary" not in exercise.written]
    assert len(fixed) <= len(EXERCISES) // 10, fixed


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_part_has_a_hint_of_its_own_and_steps_in_the_solution(lang):
    lacking = []
    for problem in (exercise.default for exercise in EXERCISES):
        steps = dict(steps_of(problem, lang))
        for part in problem.parts:
            if not (any(hint[lang] for hint in part.hints) and steps.get(part.name)):
                lacking.append(f"{problem.exercise}.{part.name}")
    assert lacking == []


def test_every_text_is_in_both_languages():
    for exercise in EXERCISES:
        _, work = exercise.draft({})
        lacking = [field for field, by_lang in work.shown.items() if len(by_lang) < len(LANGUAGES)]
        assert lacking == [], exercise.id


def test_every_key_is_checked_against_an_answer_worked_out_another_way():
    for exercise in EXERCISES:
        blocks = exercise.written["checks"]
        for part in exercise.default.parts:
            expected = [status for each in blocks for status in each.get(part.name, {}).values()]
            assert "correct" in expected or not part.key, (exercise.id, part.name)


def test_every_lesson_has_exercises_of_more_than_one_difficulty():
    for lesson in (DOCS / "en" / "lessons").glob("*.md"):
        levels = {each.difficulty for each in EXERCISES if each.lesson == lesson.stem}
        assert len(levels) >= 2, lesson.stem


@pytest.mark.parametrize(
    ("id", "kinds"),
    [
        ("monty-hall", {"probability"}),
        ("two-children", {"probability"}),
        ("prosecutors-fallacy", {"probability"}),
        ("noisy-channel", {"probability"}),
        ("multi-class-posterior", {"formula"}),
        ("proportional-omits", {"choice"}),
        ("low-base-rate", {"number", "choice"}),
    ],
)
def test_the_classics_are_exercises(id, kinds):
    assert kinds <= set(kinds_of(BANK[id]))


@pytest.mark.parametrize(("part_id", "key"), DEFAULT_KEYS.items())
def test_a_worked_problem_is_the_default_variant(part_id, key):
    id, name = part_id.split(".")
    assert BANK[id].default.part(name).key == key.split()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_late_guests_solution_gives_every_posterior(lang):
    solution = BANK["find-error-late-guest"].default.solution[lang]
    assert {"15/29", "12/29", "2/29"} <= numbers_in(solution)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("problem", LESSON_RESULTS)
def test_a_lesson_prints_its_worked_results(problem, lang):
    lesson, results = LESSON_RESULTS[problem]
    source = (DOCS / lang / "lessons" / f"{lesson}.md").read_text("utf-8")
    assert set(results.split()) <= numbers_in(with_numbers(*meta.get_data(source)))


@pytest.mark.parametrize("lang", LANGUAGES)
def test_neither_place_nor_length_gives_the_right_option_away(lang):
    parts = [p for each in EXERCISES for p in each.default.parts if p.question.kind == "choice"]
    wins = Counter()
    for part in parts:
        [letter] = part.key
        lengths = [len(option[lang]) for option in part.question.options]
        right = lengths.pop(ord(letter) - ord("A"))
        wins[letter] += 1
        wins["longest"] += right > max(lengths)
        wins["shortest"] += right < min(lengths)
    assert max(wins.values()) <= 0.4 * len(parts), wins


def test_true_working_is_never_faulted():
    for problem in (exercise.default for exercise in EXERCISES):
        for part in (each for each in problem.parts if each.asks):
            verdict = grade_part(problem, part.name, {part.name: f"{part.asks} = {part.key[0]}"})
            assert (verdict.credit, verdict.first_false) == (1, None), (problem.exercise, part.name)
