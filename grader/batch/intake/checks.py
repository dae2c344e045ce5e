"""Whether a sheet can be graded for an assignment, and who is on the sheets that are not graded."""

from collections.abc import Iterator
from contextlib import suppress

from grader.batch.assignments.assignment import Assignment
from grader.batch.intake.questions import Parts
from grader.batch.intake.sheets import Sheet
from grader.batch.model import Note, Review
from grader.batch.tables.headings import Headings
from grader.batch.tables.people import is_no_student, people_in
from grader.messages import UserError


def keep_assigned_parts(sheet: Sheet, assignment: Assignment, parts: Parts) -> Iterator[Review]:
    """Refuse questions from another issue, and drop those that the assignment does not ask."""
    for tag in sorted(sheet.tags(), key=str):
        assignment.require_stamp(tag.stamp, sheet.name)
    for part in list(sheet.asked):
        if not parts.question(part):
            raise UserError("intake.unknown-part", file=sheet.name, part=part)
        if assignment.points and part not in assignment.points:
            del sheet.asked[part]
            yield Review.for_reason("part-not-assigned", source=sheet.name, part=part)
    if not sheet.asked:
        raise UserError("intake.nothing-assigned", file=sheet.name)


def check_ids(sheet: Sheet, assignment: Assignment) -> Iterator[Review]:
    """Refuse a sheet that cannot say whose numbers a row answers, and list doubtful ids."""
    headings = sheet.headings
    if assignment.versions and not headings.columns("version"):
        raise UserError("intake.no-version-column", file=sheet.name, columns=headings.listed())
    if assignment.roster or sheet.student is None:
        return
    if assignment.stamp and not assignment.versions and not sheet.holds_ids:
        column = headings.titles[sheet.student]
        raise UserError("intake.issued-without-ids", file=sheet.name, column=column)
    if sheet.has_shortened_ids():
        yield Review.for_reason("numeric-ids", source=sheet.name)


def each_student(headings: Headings, column: str | None, reason: str, why: Note) -> list[Review]:
    """A row of the review list for each student on a sheet, if it has a column of ids."""
    table, people = headings.table, {}
    with suppress(UserError):
        people = people_in(headings, headings.student_column(column))
    return [
        Review(
            reason=reason,
            why=why,
            student=who.student,
            name=who.name,
            source=f"{table.name}:{row + 1}",
        )
        for row, who in people.items()
        if not is_no_student(who.student, table.rows[row])
    ]
