"""What the checker decides about one answer, in no particular language."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Final


class Status(StrEnum):
    """The outcome of checking one answer."""

    CORRECT = "correct"
    ROUNDED = "rounded"
    CARRIED = "carried"
    IMPRECISE = "imprecise"
    WRONG = "wrong"
    BLANK = "blank"
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    UNDECIDED = "undecided"

    @property
    def is_right(self) -> bool:
        """Whether the answer earns full credit."""
        return self in (Status.CORRECT, Status.ROUNDED)

    @property
    def is_attempt(self) -> bool:
        """Whether the page counts it as a try. The others ask the student to type again."""
        return self.is_right or self in (Status.CARRIED, Status.WRONG)

    @property
    def needs_review(self) -> bool:
        """Whether a batch shows it to the instructor, as the student cannot be asked."""
        return not self.is_attempt and self is not Status.BLANK


@dataclass(frozen=True, slots=True)
class FalseLink:
    """The first link of a student's working that is not equal to the start of its chain."""

    text: str  # As typed: the answer from `start` to `end`.
    start: int
    end: int
    cause: str  # A code of the catalogue's `working` area.
    is_slip: bool  # A true formula with the right numbers put in, and then bad arithmetic.


@dataclass(slots=True, unsafe_hash=True)  # `Final` and not frozen, which is slow to make.
class Verdict:
    """One judged answer. The message catalogue words `code`, filling in `details`."""

    status: Final[Status]
    code: Final[str]
    credit: Final[Fraction] = Fraction(0)
    reading: Final[str | None] = None  # How the text was understood; None if it was not.
    value: Final[str | None] = None  # What was read, as a key: follow-through builds on it.
    details: Final[tuple[tuple[str, str], ...]] = ()
    causes: Final[tuple[str, ...]] = ()  # Each named mistake that gives it; `code` is the first.
    suggestion: Final[str | None] = None  # A number among unknown words, for a person to consider.
    cells: Final[tuple["Verdict", ...]] = ()  # One for each value of a row or table.
    false_link: Final[FalseLink | None] = None  # Only where the exercise has facts.

    @property
    def first_false(self) -> str | None:
        """The first false link of the working, as typed."""
        return self.false_link.text if self.false_link else None

    def __bool__(self) -> bool:
        """Whether the answer earns full credit."""
        return self.credit == 1

    @classmethod
    def right(cls, reading: str | None = None) -> "Verdict":
        """Full credit for an answer that is not a number or a formula."""
        return cls(status=Status.CORRECT, code="correct", credit=Fraction(1), reading=reading)
