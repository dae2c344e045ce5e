"""What a graded class is turned into: scores, a workbook, a report, and each student's feedback."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from grader.batch.assignments.assignment import Assignment
from grader.batch.file_formats import csv_bytes, zip_bytes
from grader.batch.filenames import file_name
from grader.batch.model import GradedClass
from grader.batch.outputs import Outputs
from grader.batch.reports.analysis import analyse
from grader.batch.reports.feedback import feedback_pages
from grader.batch.reports.gradebook import Filled
from grader.batch.reports.returning import MAIL_HEADINGS, mail_rows, moodle_names
from grader.batch.reports.spreadsheets import review_rows, score_rows, write_workbook
from grader.batch.reports.summary import summary_page
from grader.batch.tables.people import Person
from grader.messages import Language


class Results(Struct):
    """A marked class whose review list holds only what is still open, with its gradebook."""

    graded: GradedClass
    filled: Filled | None
    applied: int  # Overrides.
    extras: dict[str, int] = {}  # Optional files, and their entries.


def write_reports(
    results: Results,
    assignment: Assignment,
    roster: Sequence[Person],
    out: Outputs,
    lang: Language,
    advance: Callable[[], object],
) -> None:
    """Write them all, advancing once for each student. The same class gives the same bytes."""
    graded, filled = results.graded, results.filled
    out.write("scores.csv", csv_bytes(score_rows(graded)))
    out.write("review.csv", csv_bytes(review_rows(graded, lang)))
    if filled:
        out.write(filled.name, filled.data)
    analysis = analyse(graded)
    write_workbook(graded, analysis, out.path("results.xlsx"), lang)
    out.write("report.html", summary_page(graded, analysis, assignment, lang).encode())

    certain = [result for result in graded.results if result.student not in graded.contested]
    for_moodle, zipped = moodle_names(certain, filled.participants if filled else {}), []
    for student, page in feedback_pages(graded, assignment, lang):
        out.write(f"feedback/{file_name(student)}.html", page)
        zipped += [(for_moodle[student], page)] if student in for_moodle else []
        advance()
    if zipped:
        out.write("moodle-feedback.zip", zip_bytes(zipped))
        results.extras["moodle-feedback.zip"] = len(zipped)
    addresses = dict(filled.addresses if filled else {})
    addresses |= {person.student: person.email for person in roster if person.email}
    if letters := list(mail_rows(certain, addresses, graded, assignment, lang)):
        out.write("mail-merge.csv", csv_bytes([MAIL_HEADINGS, *letters]))
        results.extras["mail-merge.csv"] = len(letters)
