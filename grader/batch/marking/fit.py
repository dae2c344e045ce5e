"""Notices answers that were worked from other numbers than those they are marked against."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from grader.answers import Status, Verdict
from grader.bank.attempt import judge
from grader.bank.kinds import kind_of
from grader.bank.kinds.nearness import could_give
from grader.bank.kinds.value import Numeric
from grader.bank.problem import Part, Problem
from grader.batch.assignments.assignment import Assignment
from grader.batch.marking.override_file import reassigning
from grader.batch.model import Boxes, Item, Mark, Result, Review

_MISSED = (Status.WRONG, Status.CARRIED)
_SAMPLE = 100  # Students who are tried against every variant in the bank.


def misfits(
    results: Sequence[Result], items: Sequence[Item], assignment: Assignment
) -> list[Review]:
    """Students whose answers fit another variant, and exercises whose keys fit hardly anyone."""
    review: list[Review] = []
    fitting: dict[int, list[str]] = {}  # Exercises, by a result's place.
    for exercise, variants in assignment.variants.items():
        columns = [place for place, item in enumerate(items) if item.exercise == exercise]
        rows = [[result.marks[column] for column in columns] for result in results]
        if len(variants) > 1:
            keys = _Keys(variants)
            for place, marks in enumerate(rows):
                if keys.fitted(marks):
                    fitting.setdefault(place, []).append(exercise)
        review += _class_misfit(exercise, rows, [items[c] for c in columns], assignment)
    reason = "other-version" if assignment.versions else "other-numbers"
    for place, exercises in fitting.items():
        who = results[place].submission
        line = "" if who.dealt_to or who.vouched else reassigning(who)
        why = {"exercises": ", ".join(exercises), "version": who.numbers}
        review.append(Review.of(reason, who, line, **why))
    return review


def _class_misfit(
    exercise: str, rows: list[list[Mark]], items: list[Item], assignment: Assignment
) -> Iterator[Review]:
    right, strange = Counter[str](), Counter[str]()  # By part. A named mistake is neither.
    for column, item in enumerate(items):
        for marks in rows:
            mark = marks[column]
            if mark.verdict.status not in _MISSED:
                right[item.id] += mark.verdict.status.is_right
            elif not mark.verdict.causes and _first_value(mark.verdict):
                strange[item.id] += 1
    bank = assignment.bank
    if assignment.stamp is None and bank and strange.total() >= max(2, 2 * right.total()):
        keys = _Keys(bank[exercise].faultless)
        missed = [marks for marks in rows if any(m.verdict.status in _MISSED for m in marks)]
        counts = [keys.fitted(marks) for marks in missed[:_SAMPLE]]
        if sum(counts) >= 2 and 3 * sum(map(bool, counts)) >= len(counts):
            details = {"exercise": exercise, "count": sum(map(bool, counts)), "tried": len(counts)}
            yield Review.for_reason("not-as-issued", details)
            return
    unfit = [part for part, count in strange.items() if count > 10 * right[part]]
    count = sum(strange[part] for part in unfit)
    if len(rows) > 1 and count >= (5 if right.total() else 3):
        facts = {"parts": ", ".join(unfit), "count": count, "right": sum(right[p] for p in unfit)}
        yield Review.for_reason("key-fits-nobody", facts)


class _Keys:
    """An exercise's variants, looked up by the value of an answer."""

    def __init__(self, variants: list[Problem]) -> None:
        self._parts: dict[str, list[Part]] = defaultdict(list)
        for part in (part for problem in variants for part in problem.parts):
            self._parts[part.name].append(part)
        self._right_in = lru_cache(maxsize=10_000, typed=True)(self._find)

    def fitted(self, marks: list[Mark]) -> int:
        """How many missed answers one other variant makes right, if it fits the student better."""
        missed = [mark for mark in marks if mark.verdict.status in _MISSED and not mark.note]
        gains = Counter(place for mark in missed for place in self._places(mark))
        if not gains:
            return 0
        place, gained = gains.most_common(1)[0]
        # An answer that is right for the student's own numbers and not for those speaks against it.
        lost = any(
            mark.verdict.status.is_right and self._parts[mark.part.name][place].key != mark.part.key
            for mark in marks
        )
        is_explained = gained == 1 and any(mark.verdict.causes for mark in missed)
        return 0 if lost or is_explained or 2 * gained < len(missed) else gained

    def _places(self, mark: Mark) -> list[int]:
        is_numeric = isinstance(kind_of(mark.part.question), Numeric) and _first_value(mark.verdict)
        return self._right_in(mark.part.name, mark.answer, mark.verdict) if is_numeric else []

    def _find(self, name: str, answer: str, verdict: Verdict) -> list[int]:
        typed = list(answer.cells) if isinstance(answer, Boxes) else answer
        return [
            place
            for place, part in enumerate(self._parts[name])
            if could_give(part.question, verdict, part.key) and judge(part, typed).status.is_right
        ]


def _first_value(verdict: Verdict) -> str | None:
    return verdict.cells[0].value if verdict.cells else verdict.value
