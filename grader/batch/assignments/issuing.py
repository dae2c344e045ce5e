"""Issuing an assignment: freeze its numbers, then write what is handed out and what is kept."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.bank.audit import audit
from grader.bank.building.fields import BadExercise
from grader.bank.library import Bank
from grader.batch.assignments.assignment import Assignment, assemble, bank_of
from grader.batch.assignments.frozen import (
    Frozen,
    freeze,
    freeze_exercise,
    frozen_path,
    read_frozen,
    with_corrected_keys,
)
from grader.batch.assignments.handouts import Handouts
from grader.batch.assignments.settings import Settings, read_settings
from grader.batch.assignments.tags import Tag
from grader.batch.assignments.titles import question_titles
from grader.batch.documents import shown_key
from grader.batch.filenames import file_name
from grader.batch.model import Note, plain_number
from grader.batch.outputs import Outputs, Subject, writing
from grader.batch.tables.people import Person, read_people
from grader.batch.workbook_writer import Column, Workbook
from grader.messages import Language, UserError, word

PageWriter = Callable[[Assignment, Path, Language], None]


class Issue(Struct, frozen=True, kw_only=True):
    """What one run of `grader issue` hands out."""

    path: Path  # Of the frozen file.
    frozen: Frozen
    earlier: Frozen | None
    assignment: Assignment
    people: list[Person]
    corrected: Sequence[str]

    def summary(self) -> Iterator[Note]:
        """What was issued, and what differs from the last time."""
        assignment, earlier = self.assignment, self.earlier
        yield Note(
            "issue.issued-again" if earlier else "issue.issued",
            {
                "stamp": assignment.stamp,
                "parts": len(assignment.points),
                "points": plain_number(sum(assignment.points.values(), Fraction(0))),
                "students": len(self.people),
            },
        )
        if assignment.versions:
            yield Note("intake.papers", {"names": ", ".join(assignment.versions)})
        if self.frozen.numbers != "same":
            if fixed := [name for name, count in assignment.counts.items() if count == 1]:
                yield Note("issue.one-variant", {"names": ", ".join(fixed)})
            if assignment.roster is None and not assignment.versions:
                yield Note("issue.no-roster")
        if earlier is None:
            return
        before, after = earlier.students, self.frozen.students
        changes = {
            "students-added": sorted({*after} - {*before}),
            "students-removed": sorted({*before} - {*after}),
            "exercises-added": [
                each for each in assignment.counts if each not in earlier.exercises
            ],
            "keys-corrected": list(self.corrected),
        }
        for code, names in changes.items():
            if names:
                shown = ", ".join([*names[:10], "…"] if len(names) > 10 else names)
                yield Note(f"issue.{code}", {"names": shown, "n": len(names)})


def issue_to(
    folder: Path,
    path: Path,
    bank: Bank,
    lang: Language,
    *,
    corrections: Sequence[str] = (),
    encoding: str | None = None,
    write_page: PageWriter | None = None,
    settings: Settings | None = None,
) -> Issue:
    """Issue the assignment in `path`: its frozen file goes beside it, and the rest in `folder`."""
    with writing(folder) as out:
        issue = _prepare(path, settings or read_settings(path), bank, corrections, encoding)
        assignment, earlier = issue.assignment, out.record.subject
        if "scores.csv" in out.record.files or (earlier and earlier.id != assignment.id):
            other = earlier.name if earlier else "scores.csv"
            raise UserError("grading.folder-of-other", folder=folder, other=other)
        _write_papers(issue, out, lang)
        if write_page and not assignment.versions:
            write_page(assignment, out.path("public"), lang)
        subject = Subject(id=assignment.id, stamp=assignment.stamp, parts=[*assignment.points])
        out.publish(subject, [path, issue.path], first=(issue.path, issue.frozen.encoded()))
    return issue


def _prepare(
    path: Path, settings: Settings, bank: Bank, corrections: Sequence[str], encoding: str | None
) -> Issue:
    """Freeze what is new in an assignment. What was frozen stays, but for `corrections` of keys."""
    earlier = read_frozen(path, settings)
    bank = bank_of(path, settings, earlier, bank)
    people = read_people(path.parent / settings.roster, encoding) if settings.roster else []

    issued = earlier.exercises if earlier else {}
    for name in corrections:
        if name not in issued:
            raise UserError(
                "issue.nothing-to-correct", exercise=name, issued=", ".join(issued) or "-"
            )
    added = [name for name in settings.exercise_ids if name not in issued]
    _refuse_faults(bank, [*added, *corrections])

    frozen = earlier or freeze(settings, bank)
    later = (name for name in added if name not in frozen.exercises)
    new = {name: freeze_exercise(bank[name], frozen.numbers, settings.rounding) for name in later}
    corrected = {name: with_corrected_keys(issued[name], bank[name]) for name in corrections}
    frozen = replace(
        frozen,
        exercises=frozen.exercises | new | corrected,
        rounding=settings.rounding,
        students=[person.student for person in people],
    )
    assignment = assemble(path, settings, frozen, bank)
    return Issue(
        path=frozen_path(path),
        frozen=frozen,
        earlier=earlier,
        assignment=assignment,
        people=people,
        corrected=corrections,
    )


def _write_papers(issue: Issue, out: Outputs, lang: Language) -> None:
    """All but the homework page. Nothing under `public` holds a key or a student."""
    assignment = issue.assignment
    people = [] if assignment.versions else issue.people
    handouts = Handouts(assignment, lang)
    out.write("public/questions.txt", question_titles(assignment, lang).encode())
    if not assignment.numbers_differ:
        out.write("public/handout.html", "".join(handouts.document([None])).encode())
    for version in assignment.versions:
        paper = "".join(handouts.document([None], version))
        out.write(f"private/paper-{version}.html", paper.encode())
    if people:
        with out.path("private/handouts.html").open("w", encoding="utf-8", newline="") as file:
            file.writelines(handouts.document(people))
    for person in people:
        page = "".join(handouts.document([person]))
        out.write(f"private/handouts/{file_name(person.student)}.html", page.encode())
    _write_sheets(issue, out, lang)


def _write_sheets(issue: Issue, out: Outputs, lang: Language) -> None:
    """For work done on paper: everyone's keys, and an empty sheet to type answers into."""
    assignment = issue.assignment
    who = [Column(word(f"documents.{heading}", lang), 16) for heading in ("student", "name")]
    version = [Column(word("documents.version", lang), 12)] if assignment.versions else []
    tags = [str(Tag(part, assignment.stamp)) for part in assignment.points]
    book = Workbook(out.path("private/blank-sheet.xlsx"), len(issue.people))
    book.add(
        word("documents.sheet-answers", lang),
        [*who, *version, *(Column(tag, len(tag) + 5) for tag in tags)],
        ([person.student, person.name] for person in issue.people),
    )
    book.close()

    keys = {
        id(part): shown_key(part, lang)
        for problems in assignment.variants.values()
        for problem in problems
        for part in problem.parts
    }

    def keys_of(student: str) -> list[str]:
        problems = assignment.problems(student).values()
        asked = {name: part for each in problems for name, part in assignment.asked(each).items()}
        return [keys[id(asked[name])] for name in assignment.points]

    if version or issue.people or not assignment.numbers_differ:
        people = [[person.student, person.name] for person in issue.people] or [["", ""]]
        rows = [[letter] for letter in assignment.versions] or people
        book = Workbook(out.path("private/keys.xlsx"), len(issue.people))
        book.add(
            word("documents.sheet-keys", lang),
            [
                *(version or who),
                *(Column(part, max(24, len(part) + 5)) for part in assignment.points),
            ],
            ([*row, *keys_of(row[0])] for row in rows),
        )
        book.close()


def _refuse_faults(bank: Bank, names: Iterable[str]) -> None:
    """A key is proved before it is frozen."""
    found = audit([bank[name] for name in names]).faults
    if faults := [fault for fault in found if fault.key != "bank.unchecked"]:  # It changes no mark.
        raise BadExercise(faults)
