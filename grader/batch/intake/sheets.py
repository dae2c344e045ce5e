"""Reads one sheet of responses, in any layout, into submissions."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from grader.batch.assignments.tags import Tag, find_tag
from grader.batch.intake.columns import time_columns
from grader.batch.intake.handins import pasted_handin
from grader.batch.intake.questions import Asked, Parts, response_columns
from grader.batch.intake.unwrapping import typed_answer
from grader.batch.model import Review, Submission
from grader.batch.tables.headings import Headings, shorten, value
from grader.batch.tables.layouts import UNFINISHED, Role, fold
from grader.batch.tables.people import Person, is_no_student, people_astray, people_in
from grader.batch.tables.times import day_comes_first, zone_in
from grader.batch.tables.workbook_reader import StoredNumber

_VERSION = re.compile(r"(?:VERSION|PAPER|FORM|[试試]?卷)?([A-H1-8甲乙丙丁])[卷]?")
_LETTERS = str.maketrans("12345678甲乙丙丁", "ABCDEFGHABCD")
_FIXED_WIDTH = 4  # Ids with fewer digits may just be counted from 1.


@dataclass(frozen=True, slots=True)
class ColumnUse:
    """What was made of a sheet's columns, for the user to check."""

    sheet: str
    layout: str
    encoding: str  # Empty for a workbook.
    rows: int
    used: dict[str, str]  # A title, by role.
    parts: dict[str, str]  # A title, by part id.
    ignored: str
    numeric_ids: bool


class Sheet:
    """A sheet whose columns have been settled."""

    def __init__(
        self, headings: Headings, student: int | None, asked: dict[str, Asked], parts: Parts
    ) -> None:
        self.headings, self.student, self.asked, self._parts = headings, student, asked, parts
        self.name = headings.table.name
        self.review: list[Review] = []
        # Whether its students are known by their ids, and not by a login or an address.
        self.holds_ids = student is not None and headings.roles[student] in ("id", "student")
        self.pasted = pasted_cells(headings)
        roles: tuple[Role, ...] = ("email", "time", "attempt", "status", "version")
        self._columns = {role: headings.columns(role)[:1] for role in roles}
        self._columns["time"] = time_columns(headings)

    @cached_property
    def _is_even(self) -> bool:
        """Whether most rows end where the headings do, so that even an empty extra cell is odd."""
        widths = Counter(len(self.headings.table.rows[index]) for index, _ in self.headings.body())
        return widths.most_common(1)[0][0] == len(self.headings.titles)

    def tags(self) -> set[Tag]:
        """Every tag that the graded questions show."""
        columns = {each.question_column for each in self.asked.values()}
        titles = {cells[c] for _, cells in self.headings.body() for c in columns if c is not None}
        shown = [*(each.tag for each in self.asked.values()), *map(self._parts.tag_of, titles)]
        return set(filter(None, shown))

    def parts_passed_over(self, chosen: Collection[int]) -> list[str]:
        """Parts that a title names and no column is read for, apart from those chosen columns."""
        titles = [
            title for column, title in enumerate(self.headings.titles) if column not in chosen
        ]
        named = (find_tag(piece) for title in titles for piece in re.split(r"(?=[\[【])", title))
        return list({tag.part: None for tag in named if tag and tag.part not in self.asked})

    def _ids(self) -> list[str]:
        return (
            [] if self.student is None else [row[self.student] for _, row in self.headings.body()]
        )

    def has_shortened_ids(self) -> bool:
        """Whether an id stored as a number is shorter than others, as 0042 becomes beside 1042."""
        ids = list(filter(str.isdecimal, self._ids()))
        width = max(map(len, ids), default=0)
        is_padded = width >= _FIXED_WIDTH or any(each.startswith("0") for each in ids)
        return is_padded and any(
            isinstance(each, StoredNumber) and len(each) < width for each in ids
        )

    def uses(self) -> dict[int, str]:
        """What each column that is read holds: a role, or the answers to a part."""
        headings = self.headings
        uses = {column: str(headings.roles[column]) for column in headings.name_columns()}
        uses |= {column: role for role, columns in self._columns.items() for column in columns}
        uses |= {column: "hand-in" for texts in self.pasted.values() for column in texts}
        uses |= {c: part for part, each in self.asked.items() for c in (each.column, *each.copies)}
        if self.student is None:
            return uses
        uses.pop(self.student, None)
        return {self.student: "student"} | uses

    def column_use(self, rows: int) -> ColumnUse:
        """Which columns were used, and which were not."""
        headings, uses = self.headings, self.uses()
        by_role = defaultdict(list)
        for column, use in uses.items():
            if use not in self.asked:
                by_role["name" if use.endswith("name") else use].append(column)
        taken = {*uses, *(each.question_column for each in self.asked.values())}
        return ColumnUse(
            self.name,
            headings.layout.name,
            headings.table.encoding,
            rows,
            {role: headings.listed(columns) for role, columns in by_role.items()},
            {part: shorten(headings.titles[each.column], 60) for part, each in self.asked.items()},
            headings.listed([c for c in range(len(headings.titles)) if c not in taken]),
            any(isinstance(each, StoredNumber) for each in self._ids()),
        )

    def rows(self, day_first: bool | None) -> Iterator[tuple[Submission, list[str]]]:
        """Each student's row, with any hand-ins pasted into it. Odd rows are added to `review`."""
        headings, answers_in = self.headings, self._answer_reader()
        if day_first is None:
            day_first = day_comes_first(self._cell(row, "time") for _, row in headings.body())
        titles = [headings.titles[column] for column in self._columns["time"]]
        zone = zone_in(" ".join([*titles, *headings.subheadings]))
        people, run_together = people_in(headings, self.student), set()
        for index, person in () if self.student is None else people_astray(headings, self.student):
            run_together.add(index)
            self._list("row-above" if index < headings.row else "row-swallowed", person, index)
        for index, cells in headings.body():
            if pasted := self.pasted.get(index, {}):
                cells = ["" if place in pasted else cell for place, cell in enumerate(cells)]
            person, answers = people[index], answers_in(cells)
            if not (pasted or any(answers.values()) or re.search(r"\w", "".join(cells))):
                continue  # A rule or a code fence.
            if not pasted and is_no_student((person.student or cells[0]).strip(), cells):
                self._list("summary-row", person, index)
                continue
            if fault := "misquoted-row" if index in run_together else self._row_fault(index):
                self._list(fault, person, index)
            attempt = self._cell(cells, "attempt")
            submission = Submission(
                student=person.student,
                name=person.name,
                email=person.email,
                answers=answers,
                source=f"{self.name}:{index + 1}",
                attempt=int(attempt) if re.fullmatch(r"\d{1,6}", attempt) else None,
                time=self._cell(cells, "time"),
                zone=zone,
                day_first=day_first,
                finished=self._is_finished(cells),
                dealt_to=_letter(self._cell(cells, "version")) if self._parts.has_versions else "",
            )
            yield submission, list(pasted.values())

    def _answer_reader(self) -> Callable[[list[str]], dict[str, str]]:
        layout, parts = self.headings.layout, self._parts
        kinds = {part: q.kind for part in self.asked if (q := parts.question(part))}
        columns = {
            part: each.column for part, each in self.asked.items() if each.question_column is None
        }
        copies = [(part, copy) for part, each in self.asked.items() for copy in each.copies]
        tagged = any(each.question_column is not None for each in self.asked.values())
        pairs = response_columns(self.headings) if tagged else []

        @lru_cache(maxsize=100_000, typed=True)
        def answer(cell: str, part: str) -> str:
            return typed_answer(cell, layout, kinds[part])

        def by_title(cells: list[str]) -> dict[str, str]:
            answers = {part: answer(cells[column], part) for part, column in columns.items()}
            for part, copy in copies:
                answers[part] = answers[part] or answer(cells[copy], part)
            return answers

        def by_question(cells: list[str]) -> dict[str, str]:
            tags = ((parts.tag_of(cells[q]), response) for response, q in pairs if q is not None)
            moved = {tag.part: response for tag, response in tags if tag}
            found = {
                part: answer(cells[moved[part]], part) if part in moved else "" for part in kinds
            }
            return found | by_title(cells)

        return by_question if tagged else by_title

    def _row_fault(self, index: int) -> str | None:
        """Whether the row's cells may have slipped out of their columns."""
        table, titles = self.headings.table, self.headings.titles
        cells = table.rows[index]
        if index in table.misquoted:
            return "misquoted-row"
        if table.sheet or len(cells) == len(titles):
            return None
        if len(cells) > len(titles):
            return "long-row" if any(map(str.strip, cells[-1:])) or self._is_even else None
        last = max((each.column for each in self.asked.values()), default=0)
        return "short-row" if len(cells) <= last else None

    def _is_finished(self, cells: list[str]) -> bool:
        if not self._columns["status"]:
            return True
        # In any language, an unfinished attempt has no time of completion.
        untimed = self._columns["time"] and not self._cell(cells, "time")
        return not (untimed or re.fullmatch(UNFINISHED, fold(self._cell(cells, "status"))))

    def _cell(self, cells: list[str], role: Role) -> str:
        columns = self._columns[role]
        return " ".join([value(cells, column) for column in columns]).strip() if columns else ""

    def _list(self, reason: str, person: Person, index: int) -> None:
        who = {"student": person.student, "name": person.name}
        self.review.append(Review.for_reason(reason, {}, source=f"{self.name}:{index + 1}", **who))


def pasted_cells(headings: Headings) -> dict[int, dict[int, str]]:
    """The hand-ins that are pasted into the sheet, by row and column."""
    found = {
        index: {column: text for column, text in enumerate(map(pasted_handin, cells)) if text}
        for index, cells in headings.body()
        if "{" in "".join(cells)
    }
    return {index: texts for index, texts in found.items() if texts}


def _letter(version: str) -> str:
    """The paper that a cell names.

    >>> [_letter(cell) for cell in ("b", "Ａ卷", "Version 2", "乙", "AB")]
    ['B', 'A', 'B', 'B', '']
    """
    found = _VERSION.fullmatch(re.sub(r"\W", "", unicodedata.normalize("NFKC", version).upper()))
    return found[1].translate(_LETTERS) if found else ""
