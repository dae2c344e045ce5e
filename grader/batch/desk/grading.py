"""A class on the desk: its files, its marks, and the decisions on them."""

import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from grader.batch.desk.decisions import Decisions, Saved
from grader.batch.desk.dropped import Dropped, from_page
from grader.batch.desk.groups import Decision, Group, groups_of
from grader.batch.desk.views import (
    Plain,
    group_view,
    query_view,
    question_view,
    scores_view,
    worded,
)
from grader.batch.file_formats import zipped
from grader.batch.grading import ClassWork
from grader.batch.intake.gathering import Choices, columns_of
from grader.batch.marking.override_file import Override, overrides_text
from grader.batch.model import Progress, no_progress
from grader.batch.outputs import OVERRIDES
from grader.batch.reports.analysis import analyse
from grader.batch.reports.feedback import feedback_pages
from grader.batch.reports.gradebook import Gradebook, Scale, fillable_columns
from grader.batch.reports.history import is_same_work
from grader.batch.reports.summary import summary_page
from grader.code.calling import Runner
from grader.messages import Language, UserError


class Settings(Struct, forbid_unknown_fields=True):
    """What the instructor has corrected. They are the command's options."""

    kinds: dict[str, str] = {}  # By file name, where the desk's own guess was wrong.
    choices: Choices = Choices()
    gradebook_column: str | None = None
    gradebook_marks: Scale | None = None
    gradebook_comments: str | None = None


def columns_view(folder: Path, settings: Plain | None = None) -> Plain:
    """What each sheet's columns are taken for, even if it is refused, and the parts on offer."""
    chosen = from_page(settings or {}, Settings)
    dropped = Dropped(folder, chosen.kinds)
    given, bank = dropped.assignment(), dropped.bank
    found = columns_of(dropped.of("export", "handins"), bank, given, chosen.choices)
    parts = list(given.points) if given else []
    for name in () if given else bank.ids():
        with suppress(UserError):
            parts += [f"{name}.{part}" for part in bank[name].part_names]
    sheets = {name: list(map(asdict, columns)) for name, columns in found.items()}
    return {"sheets": sheets, "parts": parts, "is_assigned": given is not None}


class Desk:
    """Reads a folder of dropped files once. After that, a decision only adds up the marks again."""

    def __init__(
        self,
        folder: Path,
        lang: Language,
        run_code: Runner,
        settings: Plain | None = None,
        saved: str = "",
        progress: Progress = no_progress,
    ) -> None:
        self.lang, self._settings = lang, from_page(settings or {}, Settings)
        self._dropped = dropped = Dropped(folder, self._settings.kinds)
        files = dropped.of("export", "handins")
        if not files:
            raise UserError("decisions.no-answers")
        choices, roster = self._settings.choices, dropped.one("roster")
        self._work = work = ClassWork(
            files, dropped.assignment(), dropped.bank, choices, run_code, progress, roster
        )
        earlier = Saved.decoded(saved) if saved else Saved(1, work.subject, [])
        if earlier.steps and not is_same_work(
            earlier.subject, work.subject, work.intake.submissions
        ):
            raise UserError("decisions.of-other-work", other=earlier.subject.name)
        self._decisions = Decisions(work.assignment, dropped.of("overrides"), earlier.steps, lang)
        self._gradebook_fault: UserError | None = None

    def view(self) -> Plain:
        """Mark the class, and give all that the page shows. Whatever the runner raises passes."""
        self._overrides, self._gradebook_fault = self._decisions.overrides(), None
        try:
            self._results = self._work.mark(self._overrides, self._gradebook, self.lang)
        except UserError as error:  # The marks are shown while a gradebook is being sorted out.
            if not self._dropped.of("gradebook"):
                raise
            self._results = self._work.mark(self._overrides, None, self.lang)
            self._gradebook_fault = error
        graded, intake, lang = self._results.graded, self._work.intake, self.lang
        self._groups = groups_of(graded, self._overrides)
        grouped = {
            (member.student, group.item.id, member.mark.doubt.reason)
            for group in self._groups.values()
            for member in group.members
            if member.mark.doubt
        }
        queries = (
            row for row in graded.review if (row.student, row.part, row.reason) not in grouped
        )
        return {
            "title": self._work.assignment.title[lang],
            "sheets": [asdict(use) for use in intake.sheets],
            "scores": scores_view(graded),
            "groups": [group_view(group, lang) for group in self._groups.values()],
            "queries": [query_view(row, lang) for row in queries],
            "open": len(graded.review),
            "gradebook": self._gradebook_view(),
            "can_undo": bool(self._decisions.steps),
            "saved": Saved(1, self._work.subject, self._decisions.steps).encoded(),
        }

    def decide(self, groups: Sequence[str], decision: Plain) -> None:
        """Settle those groups in one step. A whole kind is the list of its open groups."""
        chosen, found = from_page(decision, Decision), [self._group(name) for name in groups]
        added = [entry for group in found for entry in group.overrides(chosen)]
        earlier = (member.override for group in found for member in group.members)
        self._decisions.take(added, filter(None, earlier) if chosen.action == "clear" else ())

    def override(self, entries: list[Plain]) -> None:
        """Add lines as the overrides file has them, in one step.

        A student's mark for a part replaces any decision on their answer, which would outrank it.
        """
        added = from_page(entries, list[Override])
        marks = {(entry.student, entry.part) for entry in added if entry.student and entry.part}
        earlier = self._decisions.overrides().entries.values()
        self._decisions.take(added, (e for e in earlier if (e.student, e.part) in marks))

    def undo(self) -> None:
        """Take back the last step."""
        del self._decisions.steps[-1:]

    def answers(self, part: str) -> list[Plain]:
        """Every group of one part, those that need no review too."""
        groups = groups_of(self._results.graded, self._overrides, part)
        return [group_view(group, self.lang) for group in groups.values()]

    def question(self, group: str) -> Plain:
        """What that group was asked."""
        found = self._group(group)
        problems = self._work.assignment.variants[found.item.exercise]
        own = next(each for each in problems if each.part(found.item.part) is found.mark.part)
        return question_view(own, found, self.lang)

    def report(self) -> str:
        """The class report, as a whole HTML document."""
        graded = self._results.graded
        return summary_page(graded, analyse(graded), self._work.assignment, self.lang)

    def feedback(self, student: str) -> str:
        """One student's feedback, as a whole HTML document."""
        graded = self._results.graded
        alone = replace(graded, results=tuple(r for r in graded.results if r.student == student))
        return "".join(
            page.decode() for _, page in feedback_pages(alone, self._work.assignment, self.lang)
        )

    def overrides_file(self) -> str:
        """All decisions, the dropped files' too, for the command or another desk."""
        entries = self._decisions.overrides().entries.values()
        return overrides_text(self._work.assignment, entries, self.lang)

    def results(self) -> Plain:
        """The folder that the command writes, as a `zip`, and the `files` at its top by name.

        The decisions are its overrides file.
        """
        with tempfile.TemporaryDirectory() as top:
            folder = Path(top, "results")
            folder.mkdir()
            (folder / OVERRIDES).write_bytes(self.overrides_file().encode())
            self._work.write(folder, [], self._gradebook, self.lang)
            files = (path for path in folder.glob("[!.]*") if path.is_file())
            return {"zip": zipped(folder), "files": {f.name: f.read_bytes() for f in files}}

    @cached_property
    def _gradebook(self) -> Gradebook | None:
        path, chosen = self._dropped.one("gradebook"), self._settings
        options = chosen.gradebook_marks, chosen.choices.encoding, chosen.gradebook_comments
        return Gradebook(path, chosen.gradebook_column, *options) if path else None

    @cached_property
    def _gradebook_columns(self) -> list[str]:
        try:
            return fillable_columns(
                self._dropped.of("gradebook")[0], self._settings.choices.encoding
            )
        except UserError:
            return []

    def _gradebook_view(self) -> Plain | None:
        filled, fault = self._results.filled, self._gradebook_fault
        if not (filled or fault):
            return None
        return {
            "columns": self._gradebook_columns,
            "fault": fault and {"code": fault.key, "message": worded(fault, self.lang)},
            "column": filled and filled.column,
            "matched_by": filled and filled.matched_by,
            "count": filled.count if filled else 0,
        }

    def _group(self, name: str) -> Group:
        if name not in self._groups:
            self._groups |= groups_of(self._results.graded, self._overrides, name.partition(":")[0])
        if name not in self._groups:
            raise UserError("decisions.bad-request", cause=name)
        return self._groups[name]
