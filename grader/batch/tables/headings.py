"""Finds a table's heading row, and the columns that say who each row is."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.tables.files import Table
from grader.batch.tables.layouts import IDENTIFYING, Layout, Role, fold, layout_of
from grader.messages import UserError

ROWS_ABOVE = 30  # How far down the headings may stand.
_COMPANIONS = (
    re.compile(r"(.+) \[[^\[\].]+\]"),
    re.compile(r"(?:[^\W\d]+ - |(?:points|feedback)\W+?)(.+)", re.IGNORECASE),
)
_REMARK = re.compile(r"(.+?)(?:score|points|marks?|grade|comments?|feedback|得分|分数|评语|批注)")
_NOBODY = ("", "-", "anonymous", "匿名")


class Headings(Struct, frozen=True):
    """A table seen from its heading row."""

    table: Table
    row: int
    titles: list[str]
    layout: Layout
    roles: list[Role | None]  # None: it may be a question.
    end: int | None = None  # Where another table starts on the same sheet.
    is_first: bool = True

    @classmethod
    def at(cls, table: Table, row: int) -> "Headings":
        """Take that row for the headings."""
        titles = [" ".join(title.split()) for title in table.rows[row]]
        layout, known = layout_of(titles), set(map(fold, titles)) - {""}
        roles: list[Role | None] = [
            "other" if _is_companion(title, known) else layout.role(title) for title in titles
        ]
        headings = cls(table, row, titles, layout, roles)
        headings._settle_loose_titles()
        return headings

    def _settle_loose_titles(self) -> None:
        """A "student" may be an id or a name, and an "ID" may only count the rows."""
        loose = [column for column, role in enumerate(self.roles) if role == "student"]
        ids = [column for column in loose if fold(self.titles[column]) == "id"]
        students = [column for column in loose if column not in ids]
        if "id" in self.roles:
            for column in students:
                self.roles[column] = "name"
        elif len(ids) == len(students) == 1:
            (number,), (student,) = ids, students
            numbers, names = (
                [value(cells, c) for _, cells in self.body()] for c in (number, student)
            )
            is_name, is_count = _are_names(names), _are_row_numbers(numbers)
            if is_name and not (is_count or _are_names(numbers)):
                self.roles[student] = "name"
            elif is_count and not is_name:
                self.roles[number] = "other"

    @property
    def subheadings(self) -> list[str]:
        """The further row of headings that Qualtrics writes, if it is there."""
        below, start = self.table.rows[self.row + 1 : self.row + 2], self.layout.subheading
        return below[0] if start and below and "".join(below[0]).startswith(start) else []

    def body(self) -> Iterator[tuple[int, list[str]]]:
        """The index and cells of each row below that holds anything, at least a full row wide."""
        rows, width = self.table.rows, len(self.titles)
        for index in range(self.row + 1 + bool(self.subheadings), self.end or len(rows)):
            cells = rows[index]
            if any(map(str.strip, cells)) and cells != rows[self.row]:
                yield index, cells if len(cells) >= width else cells + [""] * (width - len(cells))

    def columns(self, role: Role) -> list[int]:
        """The columns with that role that are filled in for anyone."""
        return [
            column
            for column, found in enumerate(self.roles)
            if found == role and any(value(cells, column) for _, cells in self.body())
        ]

    def named(self, title: str) -> list[int]:
        """The columns that a user means by this title."""
        exact = [column for column, found in enumerate(self.titles) if found == title]
        return exact or [c for c, found in enumerate(self.titles) if fold(found) == fold(title)]

    def name_columns(self) -> list[int]:
        """The column of names, or the pair of them."""
        return self.columns("name")[:1] or sorted(
            self.columns("first-name")[:1] + self.columns("last-name")[:1]
        )

    def student_column(self, chosen: str | None = None) -> int:
        """The column of ids: the one that the user chose, or else the best there is."""
        candidates = [self.named(chosen)] if chosen else map(self.columns, IDENTIFYING)
        best = next(filter(None, candidates), None)
        if best is None:
            key = "intake.no-such-column" if chosen else "intake.no-student-column"
            raise UserError(key, file=self.table.name, column=chosen, columns=self.listed())
        first, *others = best
        for other in others:
            if any(value(cells, first) != value(cells, other) for _, cells in self.body()):
                columns = self.listed([first, other])
                raise UserError("intake.two-student-columns", file=self.table.name, columns=columns)
        return first

    def listed(self, columns: list[int] | None = None) -> str:
        """Titles for a one-line message."""
        chosen = self.titles if columns is None else [self.titles[column] for column in columns]
        titles = list(dict.fromkeys(shorten(title) for title in chosen if title))
        return ", ".join(titles[:30] + ["…"] * (len(titles) > 30))


def find_headings(
    table: Table, is_wanted: Callable[[str], object], student_column: str | None = None
) -> Headings | None:
    """The likeliest heading row, below any titles. None if the table is empty."""

    def likeness(headings: Headings) -> tuple[bool, bool, int]:
        who = any(role in IDENTIFYING for role in headings.roles)
        who = bool(headings.named(student_column)) if student_column else who
        what = any(map(is_wanted, headings.titles))
        return who and what, who or what, sum(map(bool, headings.titles)) if who else 0

    filled = (index for index, cells in enumerate(table.rows) if any(map(str.strip, cells)))
    best = None
    for index in islice(filled, ROWS_ABOVE):
        headings = Headings.at(table, index)
        if likeness(headings)[0]:
            return headings
        best = max(best or headings, headings, key=likeness)
    return best


def sections(headings: Headings, is_wanted: Callable[[str], object]) -> Iterator[Headings]:
    """The tables on one sheet, as when two exports with other columns are pasted together."""
    ids = {
        t for t, role in zip(headings.titles, headings.roles, strict=True) if role in IDENTIFYING
    }
    for index, cells in enumerate(headings.table.rows):
        if index <= headings.row or ids.isdisjoint(cells):
            continue
        below = Headings.at(headings.table, index)
        rest = [t for t, role in zip(below.titles, below.roles, strict=True) if t and not role]
        if rest and all(map(is_wanted, rest)) and below.titles != headings.titles:
            yield replace(headings, end=index)
            headings = replace(below, is_first=False)
    yield headings


def value(cells: list[str], column: int) -> str:
    """What a row says of its student in that column, if anything."""
    text = cells[column].strip()
    return "" if text.lower() in _NOBODY else text


def shorten(text: str, length: int = 40) -> str:
    """Someone else's text, fit to stand in one line of a message."""
    if len(text) > length:  # Both ends are kept: an export's titles differ at either.
        text = f"{text[: length - 13]}…{text[-12:]}"
    return "".join(char if char.isprintable() else " " for char in text)


def _is_companion(title: str, folded_titles: set[str]) -> bool:
    """Whether it is another column's `Q score`, or in any language `Q [Score]` or `Points - Q`."""
    found = (pattern.fullmatch(title) for pattern in _COMPANIONS)
    remark = _REMARK.fullmatch(fold(title))
    return any(match and fold(match[1]) in folded_titles for match in (*found, remark))


def _are_row_numbers(values: list[str]) -> bool:
    return len(values) > 1 and values == [str(number + 1) for number in range(len(values))]


def _are_names(values: list[str]) -> bool:
    """Logins may lack digits too, but are written in lower case."""
    return not any(text.islower() or re.search(r"[\d@]", text) for text in values)
