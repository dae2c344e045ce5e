"""What passes between the stages of grading: submissions in, a graded class out."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.answers import Status, check
from grader.answers.evaluate.rounding import units_of
from grader.answers.verdict import Verdict
from grader.bank.problem import Part, Problem
from grader.messages import Language, UserError, word

# Opens a stage, given its name and its number of steps, and gives what to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], object]]]


def no_progress(stage: str, steps: int) -> AbstractContextManager[Callable[[], object]]:
    """For a caller that shows none."""
    return nullcontext(lambda: None)


class Verbatim(str):
    """An answer exactly as the student typed it: no spreadsheet or export has touched it."""

    __slots__ = ()


class Boxes(Verbatim):
    """A table's cells or a choice's letters. They read as joined by ";", and are marked apart."""

    cells: tuple[str, ...]

    @classmethod
    def of(cls, cells: list[str]) -> "Boxes":
        """The answer that these boxes make."""
        boxes = cls(";".join(cells))
        boxes.cells = tuple(cells)
        return boxes

    def __eq__(self, other: object) -> bool:
        return self.cells == other.cells if isinstance(other, Boxes) else str(self) == other

    __hash__ = str.__hash__


class Mangled(str):
    """Code from an export that may have cut it short or lost its indentation."""

    __slots__ = ()


class Note(Struct, frozen=True):
    """A message that has no language yet. A detail may be a function of the language."""

    key: str
    details: Mapping[str, object] = {}

    @classmethod
    def of(cls, error: UserError) -> "Note":
        """A fault that is reported without stopping the class."""
        return cls(error.key, error.details)

    def worded(self, lang: Language) -> str:
        """The message as plain text."""
        details = {
            name: detail(lang) if callable(detail) else detail
            for name, detail in self.details.items()
        }
        return word(self.key, lang, **details)


class Submission(Struct, frozen=True, kw_only=True):
    """One attempt by one student: a row of a sheet, or a hand-in file."""

    student: str  # Text, so 0042 is not 42. Empty if none was given.
    # By part id, for every part asked. A table's cells are joined by ";".
    answers: Mapping[str, str]
    source: str  # Where a person finds it, such as "class.csv:7".
    name: str = ""
    email: str = ""
    attempt: int | None = None
    time: str = ""  # As written. It is parsed only for a deadline, or to order attempts.
    zone: str = ""  # Of its times, if the heading of their column states it.
    is_handin: bool = False  # Then `time` is by the student's own clock...
    received: str = ""  # ...and this is when a form or an LMS got it, if that is known.
    flagged_late: bool = False  # By an LMS that does not say when it got it.
    day_first: bool | None = None  # How its file writes 1/2/2026, if that is known.
    finished: bool = True
    dealt_to: str = ""  # The id or version whose numbers it answers, if not `student`.
    original: "Submission | None" = None  # As it came in, if it has been amended since.
    twin: int = 0  # Tells apart submissions that lack a sound id and say exactly the same.
    vouched: bool = False  # Whether the instructor has said whose it is.

    @property
    def numbers(self) -> str:
        """What to give `Assignment.deal` for the numbers that it answers."""
        return self.dealt_to or self.student

    @property
    def is_blank(self) -> bool:
        """Whether it answers nothing."""
        return all(map(is_blank, self.answers.values()))

    @property
    def time_shown(self) -> str:
        """The time of submission as written, by the most trusted clock."""
        return self.received or self.time

    @property
    def own_clock(self) -> bool:
        """Whether that is the student's clock."""
        return self.is_handin and not self.received

    def amended(self, **changes: Any) -> "Submission":
        """The same submission with, say, its id corrected. Overrides still know it."""
        return replace(self, original=self.original or self, **changes)


class Item(Struct, frozen=True, kw_only=True):
    """One part that the class is marked on: a column of the scores."""

    exercise: str
    part: str
    points: Fraction

    @property
    def id(self) -> str:
        """The part id, `exercise.part`."""
        return f"{self.exercise}.{self.part}"


class Doubt(Struct, frozen=True):
    """Why a person should look at an answer."""

    reason: str
    why: Note
    read_as: str | None = None  # What was probably typed, if a spreadsheet changed it.


class Mark(Struct, frozen=True, kw_only=True):
    """What one answer earned. Students who gave the same answer share one mark."""

    answer: str
    part: Part  # With this student's numbers.
    verdict: Verdict
    points: Fraction
    note: Note | None = None  # Said instead of the verdict, after an override or damage.
    doubt: Doubt | None = None


class Result(Struct, frozen=True, kw_only=True):
    """The marks of the submission that counts for one student."""

    submission: Submission
    problems: Mapping[str, Problem]  # By exercise id.
    marks: tuple[Mark, ...]  # One for each item of the class, in order.
    total: Fraction  # The marks' sum, less the deduction.
    deduction: Fraction = Fraction(0)  # For late work.
    late: Note | None = None  # What the student is told of that.
    submitted: datetime | None = None  # In the deadline's zone, if there is a deadline.

    @property
    def student(self) -> str:
        """The student's id."""
        return self.submission.student

    @property
    def time_shown(self) -> str:
        """When it was submitted: in the deadline's zone, or else as the file says."""
        moment = self.submitted
        return moment.isoformat(" ", "seconds") if moment else self.submission.time_shown


class Review(Struct, frozen=True, kw_only=True):
    """Something that a person should look at, and why. It may name other students."""

    reason: str  # A stable code to filter by.
    why: Note
    student: str = ""
    name: str = ""
    part: str = ""
    answer: str = ""
    source: str = ""
    override: str = ""  # A line for the overrides file that would settle it.

    @classmethod
    def for_reason(cls, reason: str, details: Mapping[str, object] = {}, **where: str) -> "Review":
        """An entry that the message `review.<reason>` words."""
        return cls(reason=reason, why=Note(f"review.{reason}", details), **where)

    @classmethod
    def of(
        cls, reason: str, about: Submission, override: str = "", /, **details: object
    ) -> "Review":
        """An entry about a whole submission."""
        where = {"student": about.student, "name": about.name, "source": about.source}
        return cls.for_reason(reason, details, override=override, **where)


@dataclass(frozen=True, slots=True, kw_only=True)
class GradedClass:
    """Everything that the reports are written from."""

    items: tuple[Item, ...]
    results: tuple[Result, ...]  # One for each student, by id.
    review: tuple[Review, ...]
    has_deadline: bool
    contested: set[str]  # Ids whose marks may be someone else's.
    superseded: int  # Attempts that another by the same student counts instead of.
    held: int  # Submissions that count for nobody yet.

    @property
    def out_of(self) -> Fraction:
        """The highest possible total."""
        return sum((item.points for item in self.items), Fraction(0))

    @property
    def mean(self) -> Fraction:
        """The mean total, to two places. It is 0 for a class of nobody."""
        totals = [result.total for result in self.results]
        return round(sum(totals, Fraction(0)) / max(len(totals), 1), 2)


def is_blank(answer: str) -> bool:
    """Whether none of an answer's boxes holds more than a dash, "n/a" or the like."""
    return all(len(box.strip()) < 20 and _says_nothing(box.strip()) for box in answer.split(";"))


@lru_cache(maxsize=1000)
def _says_nothing(text: str) -> bool:
    return not any(map(str.isdigit, text)) and check(text, "1").status is Status.BLANK


def plain_number(points: Fraction) -> str:
    """Points as every output writes them: a decimal of at most four places.

    >>> [plain_number(Fraction(n)) for n in ("4", "1/2", "2/3", "0", "100")]
    ['4', '0.5', '0.6667', '0', '100']
    """
    if points.denominator == 1:
        return str(points.numerator)
    whole, rest = divmod(units_of(points, 4), 10_000)
    return f"{whole}.{rest:04}".rstrip("0").rstrip(".")
