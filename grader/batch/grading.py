"""Grading a class from its files to its results. The command and the desk both come here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.bank.library import Bank
from grader.batch.assignments.assignment import Assignment
from grader.batch.intake.gathering import Choices, Intake
from grader.batch.marking.marker import Memory
from grader.batch.marking.override_file import overrides_text
from grader.batch.marking.overrides import Overrides
from grader.batch.marking.pipeline import grade_class
from grader.batch.model import Progress, no_progress
from grader.batch.outputs import OVERRIDES, writing
from grader.batch.reports import Results, write_reports
from grader.batch.reports.gradebook import Gradebook
from grader.batch.reports.history import History, subject_of
from grader.batch.tables.people import read_people
from grader.code.calling import Runner
from grader.messages import Language


class ClassWork:
    """A class's submissions, read once. Marking them again judges no answer twice."""

    def __init__(
        self,
        files: Sequence[Path],
        given: Assignment | None,
        bank: Bank,
        choices: Choices,
        run_code: Runner,
        progress: Progress = no_progress,
        roster: Path | None = None,
    ) -> None:
        given = given and replace(given, roster=roster or given.roster)
        self.intake = Intake(bank, given, choices)
        self.intake.read(files, progress)
        parts = self.intake.asked
        self.assignment = given or replace(Assignment.of_parts(parts, bank), roster=roster)
        self.subject = subject_of(self.assignment, self.intake, files)
        self._files, self._memory, self._progress = files, Memory(run_code), progress

    def mark(self, overrides: Overrides, gradebook: Gradebook | None, lang: Language) -> Results:
        """The class's marks under those decisions, with what is still to review."""
        if gradebook:
            self.intake.add_receipts(gradebook.path)
        graded = grade_class(self.intake, self.assignment, overrides, self._memory, self._progress)
        filled = gradebook.fill(graded, self.assignment, lang) if gradebook else None
        review = overrides.settle([*graded.review, *(filled.review if filled else ())])
        return Results(replace(graded, review=tuple(review)), filled, len(overrides.used))

    def write(
        self, folder: Path, overrides: Sequence[Path], gradebook: Gradebook | None, lang: Language
    ) -> Results:
        """Mark the class with the folder's own decisions and those files', and fill the folder."""
        assignment, roster = self.assignment, self.assignment.roster
        with writing(folder) as out:
            history = History(out, self.subject, self.intake.submissions)
            own = [folder / OVERRIDES] if (folder / OVERRIDES).is_file() else []
            decided = Overrides(assignment, [*own, *overrides])
            results = self.mark(decided, gradebook, lang)
            subject = history.compare(results, decided)
            people = read_people(roster, self.intake.choices.encoding) if roster else []
            with self._progress("reports", len(results.graded.results)) as advance:
                write_reports(results, assignment, people, out, lang, advance)
            inputs = [roster, gradebook.path if gradebook else None]
            out.publish(
                subject,
                [*self._files, *overrides, *filter(None, inputs)],
                starters=[(OVERRIDES, overrides_text(assignment, [], lang).encode())],
            )
        return results
