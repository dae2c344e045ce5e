"""What a class's marks say about each part and about what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from heapq import nlargest
from math import fsum, lcm
from statistics import correlation

from msgspec import Struct

from grader.answers.verdict import Status
from grader.bank.kinds import kind_of
from grader.batch.model import GradedClass, Item, Mark

FEWEST_TO_CORRELATE = 3  # Any two students lie on a line.
WRONG_ANSWERS_SHOWN = 5
LESSONS_SHOWN = 5

_Key = tuple[str, str]  # A cause's name, and the part that it belongs to if it is only one's.


class WrongAnswer(Struct, frozen=True):
    """Students who went wrong in the same way, whatever numbers they had."""

    students: int
    example: Mark  # The spelling that most of them used.


class PartAnalysis(Struct, frozen=True, kw_only=True):
    """How the class did on one part."""

    item: Item
    difficulty: float  # The mean share of the credit, so 1 is easy.
    discrimination: float | None  # Correlation with the total of the other parts, if it has one.
    outcomes: Counter[str]  # Students by `outcome`.
    wrong: list[WrongAnswer]
    unmet: Counter[int]  # Students by the number of a criterion that they were marked as missing.


class Cause(Struct, frozen=True):
    """A named mistake or a cause of false steps, and how many students' answers show it."""

    name: str
    example: Mark
    parts: list[str]
    students: int


class Analysis(Struct, frozen=True):
    """All are empty for a class of nobody."""

    parts: list[PartAnalysis]
    lessons: list[Cause]
    false_steps: list[Cause]


def outcome(mark: Mark, item: Item) -> str:
    """One of right, partly, wrong and blank, as the mark stands after any override."""
    credit = _credit(mark, item)
    if credit > 0:
        return "right" if credit >= 1 else "partly"
    return "blank" if mark.verdict.status is Status.BLANK and mark.note is None else "wrong"


def is_judged(mark: Mark) -> bool:
    """Whether the checker has something to say of the answer, whatever the instructor decided."""
    verdict = mark.verdict
    return verdict.status is not Status.BLANK and verdict.code not in ("unjudged", "needs-marking")


def causes(mark: Mark) -> tuple[str, ...]:
    """The named mistakes that give this answer, or any cell of it."""
    verdicts = (mark.verdict, *mark.verdict.cells)
    return tuple(dict.fromkeys(cause for verdict in verdicts for cause in verdict.causes))


def analyse(graded: GradedClass) -> Analysis:
    """Work through the class a part at a time, in time linear in its size."""
    if not graded.results:
        return Analysis([], [], [])
    # Whole numbers, so that equal scores stay equal and a part with no spread is seen to have none.
    unit = lcm(*{mark.points.denominator for result in graded.results for mark in result.marks})
    totals = [int(result.total * unit) for result in graded.results]
    parts = [_analyse_part(item, column, totals, unit) for item, column in _columns(graded)]
    return Analysis(parts, _tally(graded, _mistakes)[:LESSONS_SHOWN], _tally(graded, _false_steps))


def _columns(graded: GradedClass) -> Iterator[tuple[Item, list[Mark]]]:
    for place, item in enumerate(graded.items):
        yield item, [result.marks[place] for result in graded.results]


def _distinct(column: Sequence[Mark]) -> list[tuple[Mark, int]]:
    """Each shared mark once, with how many students have it."""
    marks = {id(mark): mark for mark in column}
    return [(marks[key], students) for key, students in Counter(map(id, column)).items()]


def _credit(mark: Mark, item: Item) -> float:
    (a, b), (c, d) = mark.points.as_integer_ratio(), item.points.as_integer_ratio()
    return a * d / (b * c) if c else float(mark.verdict.credit)  # Dividing fractions is slow.


def _analyse_part(item: Item, column: list[Mark], totals: list[int], unit: int) -> PartAnalysis:
    distinct = _distinct(column)
    credit_of = {id(mark): _credit(mark, item) for mark, _ in distinct}
    units_of = {id(mark): int(mark.points * unit) for mark, _ in distinct}
    credits = [credit_of[id(mark)] for mark in column]
    rests = [total - units_of[id(mark)] for total, mark in zip(totals, column, strict=True)]
    has_spread = len(set(credits)) > 1 and len(set(rests)) > 1

    outcomes: Counter[str] = Counter()
    unmet: Counter[int] = Counter()
    ways: dict[Hashable, list[tuple[Mark, int]]] = defaultdict(list)
    for mark, students in distinct:
        outcomes[outcome(mark, item)] += students
        if isinstance(met := mark.note and mark.note.details.get("met"), tuple):
            unmet.update(
                {n + 1: students for n in range(len(mark.part.criteria)) if n + 1 not in met}
            )
        if is_judged(mark) and not mark.verdict.status.is_right:
            ways[_way_of_going_wrong(mark)].append((mark, students))
    wrong = (
        WrongAnswer(sum(n for _, n in marks), max(marks, key=lambda pair: pair[1])[0])
        for marks in ways.values()
    )
    return PartAnalysis(
        item=item,
        difficulty=fsum(credits) / len(column),
        # Its last digits depend on the version of Python, and the desk's is not the command's.
        discrimination=round(correlation(credits, rests), 9)
        if has_spread and len(column) >= FEWEST_TO_CORRELATE
        else None,
        outcomes=outcomes,
        unmet=unmet,
        wrong=nlargest(WRONG_ANSWERS_SHOWN, wrong, key=lambda answer: answer.students),
    )


def _way_of_going_wrong(mark: Mark) -> Hashable:
    """A named cause is the same on any numbers. A bare value is the same only on the same key."""
    verdict = mark.verdict
    if named := causes(mark):
        return named
    if verdict.false_link:
        return verdict.false_link.cause
    if verdict.status is not Status.WRONG:
        return verdict.status, verdict.code
    if kind_of(mark.part.question).is_run:
        return verdict.code, verdict.details
    return tuple(mark.part.key), verdict.value or verdict.reading or mark.answer.strip()


def _mistakes(mark: Mark, item: Item) -> list[_Key]:
    """The catalogue's mistakes add up across parts. An author's own belong to one part."""
    if not (named := causes(mark)):
        return []
    own = {mistake.id for mistake in mark.part.mistakes if mistake.why}
    return [(cause, item.id if cause in own else "") for cause in named]


def _false_steps(mark: Mark, _item: Item) -> list[_Key]:
    link = mark.verdict.false_link
    return [(link.cause, "")] if link else []


def _tally(graded: GradedClass, keys_of: Callable[[Mark, Item], list[_Key]]) -> list[Cause]:
    """The most common first. A student counts once for a cause, in however many parts."""
    students: dict[_Key, set[int]] = defaultdict(set)
    examples: dict[_Key, dict[str, Mark]] = defaultdict(dict)  # Then by part.
    for item, column in _columns(graded):
        keys: dict[int, list[_Key]] = {}  # By shared mark.
        for student, mark in enumerate(column):
            if id(mark) not in keys:
                keys[id(mark)] = keys_of(mark, item)
                for key in keys[id(mark)]:
                    examples[key].setdefault(item.id, mark)
            for key in keys[id(mark)]:
                students[key].add(student)
    found = (
        Cause(key[0], next(iter(by_part.values())), list(by_part), len(students[key]))
        for key, by_part in examples.items()
    )
    return sorted(found, key=lambda cause: -cause.students)
