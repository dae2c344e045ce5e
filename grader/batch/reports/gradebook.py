"""Fills in the marks, and any comments, in a copy of an instructor's gradebook."""

import re
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Literal

from msgspec import Struct

from grader.batch.assignments.assignment import Assignment
from grader.batch.file_formats import inert
from grader.batch.model import GradedClass, Result, Review, plain_number
from grader.batch.reports.feedback import plain_feedback
from grader.batch.reports.gradebook_files import ExcelFile, TextFile
from grader.batch.reports.gradebook_rows import Matching, match_rows
from grader.batch.tables.files import InputFile, read_file
from grader.batch.tables.headings import Headings, find_headings, shorten
from grader.batch.tables.layouts import IDENTIFYING, TAKES_MARKS, fold
from grader.batch.tables.people import people_in
from grader.batch.tables.workbook_reader import is_workbook
from grader.messages import Language, UserError

Scale = Literal["raw", "scaled"]

_BLACKBOARD_MAXIMUM = re.compile(r"\[[^\[\]\d]*([\d.,]+)[^\[\]]*\]\s*\|\d+$")
_NO_MARK = ("", "needsgrading", "inprogress")
_POINTS_POSSIBLE = ("pointspossible", "可能的分数", "满分")
# In the grading worksheet of a Moodle assignment, this column follows the marks.
_WORKSHEET_MAXIMUM = ("maximumgrade", "最高成绩", "最高分")
_COMMENTS = re.compile(r"feedback(?:comments|tolearner)|反馈(?:评语|意见)?|.+(?:feedback|反馈)")
_OUR_COMMENT = re.compile(r"(?:<p>)?(?:Total|总分)[:：] ?[\d.]+ / [\d.]+.*", re.DOTALL)


class Filled(Struct, frozen=True):
    """The gradebook's copy, and an account of what was done to it."""

    name: str
    copy: Callable[[], bytes]  # Made only when needed: the desk totals after each decision.
    column: str
    matched_by: str
    count: int
    review: list[Review]
    addresses: dict[str, str]  # By student.
    participants: dict[str, str]  # By student: Moodle's number for them in this assignment.

    @property
    def data(self) -> bytes:
        """The copy's bytes."""
        return self.copy()


class Gradebook:
    """A download from Canvas, Moodle or Blackboard, with the columns to fill settled."""

    def __init__(
        self,
        path: Path,
        column: str | None,
        scale: Scale | None,
        encoding: str | None = None,
        comments: str | None = None,
    ) -> None:
        self.path, self._file = path, read_file(path)
        self._source, headings = _open(self._file, encoding)
        self._headings, self._scale, self._was_named = headings, scale, column is not None
        self._keys = [c for role in IDENTIFYING for c in headings.columns(role)]
        if not self._keys:
            raise UserError("grading.gradebook-no-ids", file=path.name, columns=headings.listed())
        self._column = _column_to_fill(headings, column)
        self._title = headings.titles[self._column]
        self._maximum = self._written_maximum()
        self._comments_title, self._comments = comments, self._comments_column(comments)
        for index, cells in headings.body():
            if index in headings.table.misquoted or any(cells[len(headings.titles) :]):
                raise UserError("grading.gradebook-row", file=path.name, row=index + 1)

    def fill(self, graded: GradedClass, asked: Assignment, lang: Language) -> Filled:
        """A copy with each student's total, where it is certain which row is theirs."""
        headings, factor = self._headings, self._factor(graded.out_of)
        matchings = (match_rows(headings, key, graded) for key in self._keys)
        matching = max(matchings, key=lambda matching: len(matching.rows))
        if not matching.rows:
            columns = headings.listed(self._keys)
            raise UserError("grading.gradebook-nobody", file=self._file.name, columns=columns)
        people, is_worksheet = people_in(headings, matching.column), _worksheet_column(headings)
        marks, addresses, participants = {}, {}, {}
        for row, cells in headings.body():
            if result := matching.rows.get(row):
                mark = result.total * factor
                if self._may_replace(cells[self._column], plain_number(mark), result, matching):
                    marks[row] = mark
                addresses[result.student] = people[row].email
                if is_worksheet and (number := re.fullmatch(r"\D+(\d+)", cells[0])):
                    participants[result.student] = number[1]

        def copy() -> bytes:
            edits: dict[int, dict[int, str | Fraction]] = defaultdict(dict)
            lines, comments = plain_feedback(graded, asked, lang), self._comments
            if comments == len(headings.titles):
                edits |= {row: {comments: ""} for row, _ in headings.body()}
                edits[headings.row][comments] = inert(self._comments_title or "")
            for row, mark in marks.items():
                edits[row][self._column] = mark
                if comments is not None and self._lacks_own_comment(row, comments):
                    text = " ".join(" | ".join(lines(matching.rows[row])).split())
                    # An LMS shows it as HTML, and it may quote the student.
                    edits[row][comments] = inert(re.sub(r"<(?=\S)", "< ", text))
            return self._source.edited(headings.table, edits, "," in self._maximum)

        return Filled(
            name=f"gradebook{self._source.suffix}",
            copy=copy,
            column=self._title,
            matched_by=headings.titles[matching.column],
            count=len(marks),
            review=matching.review,
            addresses=addresses,
            participants=participants,
        )

    def _comments_column(self, wanted: str | None) -> int | None:
        """The one that is named, which may be new, or else the one that goes with the marks."""
        titles = self._headings.titles
        if wanted:
            named = self._headings.named(wanted)
            if {*named} & {*self._keys, *_mark_columns(self._headings), self._column}:
                raise UserError("grading.gradebook-comments", file=self._file.name, column=wanted)
            return named[0] if named else len(titles)
        others = [column for column in _mark_columns(self._headings) if column > self._column]
        following = range(self._column + 1, min(others, default=len(titles)))
        return next((c for c in following if _COMMENTS.fullmatch(fold(titles[c]))), None)

    def _lacks_own_comment(self, row: int, column: int) -> bool:
        cell = "".join(self._headings.table.rows[row][column : column + 1]).strip()
        return cell in ("", "-") or bool(_OUR_COMMENT.fullmatch(cell))

    def _may_replace(self, cell: str, mark: str, result: Result, matching: Matching) -> bool:
        if fold(cell) in _NO_MARK or _number(cell) == Fraction(mark):
            return True
        if _number(cell) is None:  # Canvas's EX, for one who is excused.
            matching.query("gradebook-kept", result.submission, None, cell=shorten(cell))
            return False
        if not self._was_named:  # The only column may well be last week's homework.
            raise UserError("grading.gradebook-has-marks", file=self._file.name, column=self._title)
        matching.query("gradebook-replaced", result.submission, None, cell=cell, mark=mark)
        return True

    def _written_maximum(self) -> str:
        """The column's full marks, as Blackboard, Moodle's worksheet or Canvas states them."""
        if stated := _BLACKBOARD_MAXIMUM.search(self._title):
            return stated[1]
        for _, cells in islice(self._headings.body(), 3):
            if self._column == _worksheet_column(self._headings):
                return cells[self._column + 1]
            if any(fold(cell) in _POINTS_POSSIBLE for cell in cells):
                return cells[self._column]
        return ""

    def _factor(self, out_of: Fraction) -> Fraction:
        maximum = _number(self._maximum)
        details = {"file": self._file.name, "column": self._title, "ours": plain_number(out_of)}
        if self._scale == "scaled":
            if not maximum or not out_of:
                raise UserError("grading.gradebook-cannot-scale", **details)
            return maximum / out_of
        if self._scale is None and maximum is not None and maximum != out_of:
            raise UserError("grading.gradebook-maximum", theirs=plain_number(maximum), **details)
        return Fraction(1)


def fillable_columns(path: Path, encoding: str | None) -> list[str]:
    """The titles of the columns that could take the marks."""
    _, headings = _open(read_file(path), encoding)
    return [headings.titles[column] for column in _candidates(headings)]


def _open(file: InputFile, encoding: str | None) -> tuple[TextFile | ExcelFile, Headings]:
    """The file, and the headings of its first sheet that has a column of ids."""
    source = ExcelFile(file) if is_workbook(file) else TextFile(file, encoding)
    found = [each for t in source.tables if (each := find_headings(t, TAKES_MARKS.fullmatch))]
    if not found:
        raise UserError("intake.empty", file=file.name)
    return source, max(found, key=lambda each: any(role in IDENTIFYING for role in each.roles))


def _mark_columns(headings: Headings) -> dict[int, str]:
    """The columns that take marks, each with the name of its assignment."""
    if column := _worksheet_column(headings):
        return {column: headings.titles[column]}
    found = (TAKES_MARKS.fullmatch(title) for title in headings.titles)
    return {column: match["name"] for column, match in enumerate(found) if match}


def _candidates(headings: Headings) -> list[int]:
    unknown = [column for column, role in enumerate(headings.roles) if role is None]
    return list(_mark_columns(headings)) or unknown


def _worksheet_column(headings: Headings) -> int | None:
    """Where the marks go, if this is the grading worksheet of a Moodle assignment."""
    folded = enumerate(map(fold, headings.titles[1:]))
    return next((column for column, title in folded if title in _WORKSHEET_MAXIMUM), None)


def _column_to_fill(headings: Headings, wanted: str | None) -> int:
    names = _mark_columns(headings)
    columns = list(names)
    if wanted is not None:
        # Moodle puts the kind of activity first: "Assignment: Homework 1".
        columns = [c for c in headings.named(wanted) if headings.roles[c] in (None, "other")] or [
            column
            for column, name in names.items()
            if fold(wanted) in (fold(name), fold(re.split("[:：]", name, maxsplit=1)[-1]))
        ]
    if len(columns) != 1:
        listed = headings.listed(columns or _candidates(headings) or None)
        raise UserError("grading.gradebook-column", file=headings.table.name, columns=listed)
    return columns[0]


def _number(text: str) -> Fraction | None:
    number = text.strip().replace(",", ".")
    is_number = re.fullmatch(r"-?\d{1,9}(?:\.\d{1,20})?(?:[eE][+-]?\d\d?)?", number)
    return Fraction(number) if is_number else None
