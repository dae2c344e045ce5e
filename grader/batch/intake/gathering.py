"""From the files that a user names to submissions: sheets, hand-ins, folders and archives."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.bank.library import Bank
from grader.batch.assignments.assignment import Assignment
from grader.batch.intake.checks import check_ids, each_student, keep_assigned_parts
from grader.batch.intake.columns import Column, check_uses, columns_named, describe, settle_roles
from grader.batch.intake.handins import handin_text, read_handin, sent_in
from grader.batch.intake.questions import SKIP, Asked, Parts, find_questions
from grader.batch.intake.receipts import Receipts, lists_receipts, with_receipt
from grader.batch.intake.sheets import ColumnUse, Sheet, pasted_cells
from grader.batch.model import Note, Progress, Review, Submission, no_progress
from grader.batch.tables.files import BadFile, InputFile, is_bundle, read_file, unbundle
from grader.batch.tables.headings import Headings, find_headings, sections
from grader.batch.tables.reader import read_tables
from grader.messages import UserError

_NEEDS_ASSIGNMENT = ("issue.stamp-needs-assignment", "issue.stamp-unissued")
SHEET_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# An untagged sheet with one of these faults may be notes or a roster, beside the real answers.
_MAY_BE_NOTES = (
    "intake.no-student-column",
    "intake.no-such-column",
    "intake.no-submissions",
    "intake.no-questions",
    "intake.needs-parts",
)


class Choices(Struct, frozen=True, kw_only=True):
    """What the user has settled that a file cannot."""

    parts: Sequence[str] = ()
    columns: Mapping[str, str] = {}  # A use, by a column's title or key.
    student_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    day_first: bool | None = None


class Intake:
    """Collects a class's submissions, and what there is to say about the files."""

    def __init__(self, bank: Bank, assignment: Assignment | None, choices: Choices) -> None:
        self.submissions: list[Submission] = []
        self.review: list[Review] = []
        self.sheets: list[ColumnUse] = []
        self.columns: dict[str, list[Column]] = {}  # By sheet, even one that was refused.
        self.passed_over: list[str] = []  # A workbook's sheets that can hold no one's answers.
        self.handins = 0
        self.asked: dict[str, None] = {}  # The parts in the input, in order.
        self.choices = choices
        self._numbers = assignment or Assignment.of_parts([], bank)
        self._parts = Parts(bank, assignment)
        self._faults: list[UserError] = []
        self._receipts = Receipts()
        self._mentioned: list[Review] = []
        self._unmatched = dict.fromkeys(choices.columns)
        self._progress: Progress = no_progress
        check_uses(choices.columns, self._parts)
        for place, part in enumerate(choices.parts):
            if part != SKIP and not self._parts.question(part):
                raise UserError("intake.unknown-part-given", part=part)
            if part != SKIP and part in choices.parts[:place]:
                raise UserError("intake.part-given-twice", part=part)

    def read(self, paths: Sequence[Path], progress: Progress = no_progress) -> None:
        """Take in every path. A sheet or bundle must give something; a hand-in may be bad."""
        self._progress = progress
        unique = {path.resolve(): path for path in paths}.values()
        names = Counter(path.name for path in unique)
        for path in unique:
            before, faults = (len(self.submissions), len(self.sheets)), len(self._faults)
            if is_bundle(path):
                for file in unbundle(path):
                    self._take_bundled(file)
            else:
                file = read_file(path, path.as_posix() if names[path.name] > 1 else "")
                if self._take_handin(file):
                    continue
                self._take_sheets(file)
            if (len(self.submissions), len(self.sheets)) == before:
                raise _most_telling(self._faults[faults:], path)
        if not self.submissions:
            raise _most_telling(self._faults, paths[0])
        for key in self._unmatched:
            titles = (column.title for columns in self.columns.values() for column in columns)
            raise UserError(
                "intake.no-column-to-correct", column=key, columns=", ".join(titles)[:600]
            )
        self.submissions = list(map(self._receipts.added_to, self.submissions))

    def add_receipts(self, gradebook: Path) -> None:
        """Time the hand-ins by a gradebook, if it is Moodle's grading worksheet."""
        if not any(each.own_clock for each in self.submissions):
            return
        for table in read_tables(read_file(gradebook), self.choices.encoding):
            headings = find_headings(table, lambda title: False)
            if headings and headings.layout.name == "moodle-worksheet":
                sheet = Sheet(headings, headings.student_column(), {}, self._parts)
                for row, _ in sheet.rows(self.choices.day_first):
                    self._receipts.add(row, headings)
        self.submissions = list(map(self._receipts.added_to, self.submissions))

    def without_answers(self, is_known: Callable[[str], object]) -> list[Review]:
        """Students whom only a sheet with no questions mentions."""
        receipts = [Review.of("no-answers", row) for row in self._receipts.unclaimed()]
        rows = (*self._mentioned, *receipts)
        return [row for row in rows if row.student and not is_known(row.student)]

    def _take_bundled(self, file: InputFile | BadFile) -> None:
        """Students may have put anything in a folder, so no one file there stops the rest."""
        if isinstance(file, BadFile):
            self._skip(file.name, file.error)
        elif self._take_handin(file):
            return
        elif file.suffix not in SHEET_SUFFIXES:
            self._skip(file.name, UserError("intake.unknown-file", file=file.name))
        else:
            try:
                self._take_sheets(file)
            except UserError as error:
                self._skip(file.name, error)

    def _take_handin(self, file: InputFile) -> bool:
        """Whether the file is a hand-in, sound or not."""
        try:
            if (text := handin_text(file)) is None:
                return False
            handin = read_handin(text, file.name, self._numbers)
        except UserError as error:
            self._skip(file.name, error)
        else:
            self._add_handin(with_receipt(handin))
        return True

    def _add_handin(self, handin: Submission) -> None:
        chosen = self.choices.parts
        asked = [part for part in self._numbers.points if not chosen or part in chosen]
        if not asked:
            raise UserError("intake.nothing-assigned", file=handin.source)
        answers = {part: handin.answers.get(part, "") for part in asked}
        self.submissions.append(replace(handin, answers=answers))
        self.asked |= dict.fromkeys(asked)
        self.handins += 1

    def _take_sheets(self, file: InputFile) -> None:
        choices, wanted = self.choices, self.choices.sheet
        tables = read_tables(file, choices.encoding, hidden=True)
        chosen = [table for table in tables if not wanted or table.sheet in ("", wanted)]
        if wanted and not chosen:
            sheets = ", ".join(table.sheet for table in tables)
            raise UserError("intake.no-such-sheet", file=file.name, sheet=wanted, sheets=sheets)

        def is_wanted(title: str) -> bool:
            return bool(self._parts.tag_of(title)) or title in choices.columns

        found = [find_headings(table, is_wanted, choices.student_column) for table in chosen]
        if not any(found):
            raise UserError("intake.empty", file=file.name)
        for headings in filter(None, found):
            if headings.table.hidden and not wanted:
                self._list_hidden(headings)
                continue
            for section in sections(headings, self._parts.tag_of):
                self._take_table(section)

    def _list_hidden(self, headings: Headings) -> None:
        """A hidden sheet may be an old copy, so its students are listed and not graded."""
        table = headings.table
        error = UserError("intake.hidden-sheet", file=table.name, sheet=table.sheet)
        self._faults.append(error)
        why = Note.of(error)
        students = each_student(headings, self.choices.student_column, "hidden-sheet", why)
        self.review += students or [Review(reason="hidden-sheet", why=why, source=table.name)]

    def _take_table(self, headings: Headings) -> None:
        table, choices = headings.table, self.choices
        uses = settle_roles(headings, choices.columns, self._parts)
        named = None if "student" in uses.values() else choices.student_column
        self._unmatched = {key: None for key in self._unmatched if not columns_named(headings, key)}
        student: int | None = None
        asked: dict[str, Asked] = {}
        is_tagged = any(map(self._parts.tag_of, headings.titles))
        try:
            if not any(headings.body()):
                raise UserError("intake.no-submissions", file=table.name)
            student = headings.student_column(named)
            asked = find_questions(headings, student, self._parts, choices.parts, uses)
        except UserError as error:
            needs_no_questions = pasted_cells(headings) or (
                student is not None and lists_receipts(headings, error)
            )
            if error.key not in _MAY_BE_NOTES or (is_tagged and any(headings.body())):
                self._describe(headings, student, uses)
                raise
            if not needs_no_questions:
                self._describe(headings, student, uses)
                self._pass_over(headings, error)
                return
        sheet = Sheet(headings, student, asked, self._parts)
        sheet.holds_ids |= bool(named)
        self.columns[table.name] = describe(headings, sheet.uses())
        passed = [] if choices.parts else sheet.parts_passed_over(uses)
        self._take_sheet(sheet)
        for part in passed:
            self.review.append(Review.for_reason("question-not-read", source=sheet.name, part=part))

    def _describe(self, headings: Headings, student: int | None, uses: dict[int, str]) -> None:
        """Show as much of a refused sheet as was understood, so that it can be corrected."""
        tags = enumerate(map(self._parts.tag_of, headings.titles))
        tagged = {c: tag.part for c, tag in tags if tag and headings.roles[c] is None}
        known = Sheet(headings, student, {}, self._parts).uses()
        self.columns[headings.table.name] = describe(headings, tagged | known | uses)

    def _pass_over(self, headings: Headings, error: UserError) -> None:
        table = headings.table
        is_prose = all(sum(map(bool, cells)) <= 1 for cells in table.rows)
        if table.sheet and (is_prose or error.key == "intake.no-questions"):
            self._faults.append(error)
            self.passed_over.append(table.name)
            why = Note("review.no-answers")
            self._mentioned += each_student(headings, None, "no-answers", why)
        else:
            self._skip(table.name, error)

    def _take_sheet(self, sheet: Sheet) -> None:
        if sheet.asked:
            self.review += keep_assigned_parts(sheet, self._numbers, self._parts)
            self.review += check_ids(sheet, self._numbers)
        with self._progress("reading", len(sheet.headings.table.rows)) as advance:
            rows = []
            for row in sheet.rows(self.choices.day_first):
                rows.append(row)
                advance()
        for submission, pasted in rows[::-1] if sheet.headings.layout.newest_first else rows:
            for text in pasted:
                self._take_pasted(text, submission, sheet)
            if pasted and submission.is_blank:
                continue
            if sheet.asked:
                self.submissions.append(submission)
            elif sheet.pasted:
                self.review.append(Review.of("no-handin", submission))
            else:
                self._receipts.add(submission, sheet.headings)
        self.review += sheet.review
        self.sheets.append(sheet.column_use(len(rows)))
        self.asked |= dict.fromkeys(sheet.asked)

    def _take_pasted(self, text: str, row: Submission, sheet: Sheet) -> None:
        try:
            handin = read_handin(text, row.source, self._numbers)
        except UserError as error:
            if error.key in _NEEDS_ASSIGNMENT and not sheet.asked:
                raise
            self._faults.append(error)
            self.review.append(Review.of("not-read", row, cause=error.worded))
            return
        submission = sent_in(row, handin, sheet.holds_ids)
        if submission.student != handin.student:
            self.review.append(Review.of("other-handin", row, other=handin.student))
        self._add_handin(submission)

    def _skip(self, source: str, error: UserError) -> None:
        if error.key in _NEEDS_ASSIGNMENT:  # Every other file would fail in the same way.
            raise error
        self._faults.append(error)
        self.review.append(Review.for_reason("not-read", {"cause": error.worded}, source=source))


def columns_of(
    paths: Sequence[Path], bank: Bank, assignment: Assignment | None, choices: Choices
) -> dict[str, list[Column]]:
    """What each sheet's columns are taken for, up to and with the first sheet that is refused."""
    intake = Intake(bank, assignment, choices)
    with suppress(UserError):
        intake.read(paths)
    return intake.columns


def _most_telling(faults: list[UserError], path: Path) -> UserError:
    """Why nothing was read. A stray PDF is the least likely reason."""
    ordered = sorted(faults, key=lambda fault: fault.key == "intake.unknown-file")
    return ordered[0] if ordered else UserError("intake.no-submissions", file=path)
