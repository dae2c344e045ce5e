"""Marks whole submissions: each student's own numbers, their code, and the overrides."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm

from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Status
from grader.bank.problem import Problem
from grader.batch.assignments.assignment import Assignment
from grader.batch.marking.judging import Judge
from grader.batch.marking.override_file import Override
from grader.batch.marking.overrides import Overrides
from grader.batch.model import Item, Mark, Note, Progress, Result, Review, Submission, no_progress
from grader.code.calling import Outcome, Runner

Job = tuple[tuple[str, str, tuple[str, ...]], ...]  # One student's sources, functions and inputs.
_LONGEST_QUOTED = 200


class Memory(Struct):
    """What has been judged and run. Marking a class again with other overrides repeats neither."""

    run: Runner
    judges: dict[tuple[str, int], Judge] = {}  # By part and variant.
    outcomes: dict[Job, list[Outcome]] = {}


class Marker:
    """Marks submissions on the items that the class was asked."""

    def __init__(
        self, assignment: Assignment, items: Sequence[Item], overrides: Overrides, memory: Memory
    ) -> None:
        self._assignment, self._items, self._overrides = assignment, items, overrides
        self._judges, self._outcomes, self._runner = memory.judges, memory.outcomes, memory.run
        self._paper = lru_cache(maxsize=1000)(self._make_paper)

    def run_code(self, submissions: Iterable[Submission], progress: Progress = no_progress) -> None:
        """Run whatever code in these submissions has not been run yet."""
        has_code = any(judge.is_run for judge in self._paper_of("")[1])
        jobs = dict.fromkeys(self._job(each)[1] for each in submissions) if has_code else {}
        waiting = [job for job in jobs if job and job not in self._outcomes]
        calls = [[(source, name, list(inputs)) for source, name, inputs in job] for job in waiting]
        with progress("code", len(waiting)) as advance:
            for job, outcomes in zip(waiting, self._runner(calls) if calls else (), strict=True):
                self._outcomes[job] = outcomes
                advance()

    def mark(self, submission: Submission) -> Result:
        """The marks of a submission whose code, if any, has been run."""
        problems, judges = self._paper_of(submission.numbers)
        outcomes = {}
        if self._outcomes:
            ids, job = self._job(submission)
            outcomes = dict(zip(ids, self._outcomes.get(job, ()), strict=True))
        marks, sound = [], dict(submission.answers)
        for judge in judges:
            answer = submission.answers.get(judge.id, "")
            earlier = [sound.get(part, "") for part in judge.earlier_ids]
            if judge.id in outcomes:
                mark = judge.mark_code(answer, outcomes[judge.id])
            else:
                mark = judge.mark(answer, *earlier)
            override = None
            if judge.id in self._overrides.parts:
                override = self._overrides.find(submission.student, judge.id, answer, problems)
            if override:
                self._overrides.used.add(override)
                self._overrides.replaced[submission.student, judge.id] = mark, override
                if override.read_as is not None:
                    mark = judge.mark(override.read_as, *earlier)
            # Nothing is carried from damage, or from the key itself.
            is_carried = not mark.note and mark.verdict.status is not Status.CORRECT
            sound[judge.id] = mark.answer if is_carried else ""
            marks.append(_overridden(mark, answer, override, judge.item) if override else mark)
        return Result(
            submission=submission, problems=problems, marks=tuple(marks), total=_total(marks)
        )

    def doubts(self, result: Result) -> Iterator[Review]:
        """The answers of one student that a person should look at."""
        submission = result.submission
        for item, mark in zip(self._items, result.marks, strict=True):
            if doubt := mark.doubt:
                criteria = tuple(range(1, len(mark.part.criteria) + 1))
                settle = Override(
                    student=submission.student,
                    part=item.id,
                    answer=mark.answer if len(mark.answer) <= _LONGEST_QUOTED else None,
                    read_as=doubt.read_as,
                    points=item.points if doubt.read_as is None and not criteria else None,
                    met=criteria if doubt.read_as is None and criteria else None,
                )
                yield Review(
                    reason=doubt.reason,
                    why=doubt.why,
                    student=submission.student,
                    name=submission.name,
                    part=item.id,
                    answer=mark.answer,
                    source=submission.source,
                    override=settle.line(),
                )

    def _paper_of(self, student: str) -> tuple[Mapping[str, Problem], list[Judge]]:
        return self._paper(tuple(self._assignment.deal(student).items()))

    def _make_paper(
        self, dealt: tuple[tuple[str, int], ...]
    ) -> tuple[Mapping[str, Problem], list[Judge]]:
        places = dict(dealt)
        problems = {name: self._assignment.variants[name][place] for name, place in dealt}
        judges = []
        for item in self._items:
            key = item.id, places[item.exercise]
            if key not in self._judges:
                self._judges[key] = Judge(problems[item.exercise], item, self._assignment.method)
            judges.append(self._judges[key])
        return problems, judges

    def _job(self, submission: Submission) -> tuple[list[str], Job]:
        calls = {
            judge.id: (source, judge.part.question.function, tuple(judge.part.inputs))
            for judge in self._paper_of(submission.numbers)[1]
            if judge.is_run and (source := submission.answers.get(judge.id, "")).strip()
        }
        return list(calls), tuple(calls.values())


def _overridden(mark: Mark, typed: str, override: Override, item: Item) -> Mark:
    details = {"note": override.note or "", "answer": override.read_as, "met": override.met}
    if override.read_as is not None:
        return replace(mark, answer=typed, note=Note("grading.read-as", details))
    points = override.points
    if points is None:
        points = item.points * len(override.met or ()) / len(mark.part.criteria)
    return replace(mark, points=points, note=Note("grading.overridden", details), doubt=None)


def _total(marks: list[Mark]) -> Fraction:
    """Summed as whole numbers, since adding two million fractions is slow."""
    ratios = [mark.points.as_integer_ratio() for mark in marks]
    common = lcm(*(denominator for _, denominator in ratios))
    return Fraction(sum(count * (common // denominator) for count, denominator in ratios), common)
