"""What each page of one language places, and the HTML that takes its markers' places."""

import html
from collections.abc import Iterable, Sequence
from pathlib import Path

from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from grader.bank.exercise import Exercise
from grader.bank.library import Bank, exercise_files
from grader.messages import Language
from grader.site import widgets
from grader.site.building import directives
from grader.site.building.content import for_snippets
from grader.site.building.directives import (
    PlacedCell,
    PlacedExercise,
    PlacedFigure,
    PlacedPath,
    PlacedTool,
)
from grader.site.building.exercises import prepare
from grader.site.building.paths import Course
from grader.site.cells import cell_html
from grader.site.solver import solver_html

OUTPUTS = "cell_outputs"  # In a lab's `page.meta`: the HTML that each cell gave at build time.


class Placer:
    """Reads every page, then publishes the exercises, and only then fills the pages."""

    def __init__(
        self, folders: Sequence[Path], lang: Language, known: dict[Path, Exercise]
    ) -> None:
        self.known = known
        self.bank = Bank(folders)
        self.lang = lang
        self.has_own = bool(folders)
        self.placements: dict[str, list[directives.Placement]] = {}
        self.exercises: dict[str, Exercise] = {}
        self._use(path.stem.lower() for folder in folders for path in exercise_files(folder))

    def read(self, page: Page, markdown: str) -> str:
        """Notes what the page places, and gives its Markdown with markers there."""
        marked, placements = directives.extract(markdown)
        self.placements[page.file.src_uri] = placements
        self._use(each.id for each in placements if isinstance(each, PlacedExercise))
        if PlacedTool.PRACTICE in placements and not self.has_own:
            self._use(self.bank.ids())
        return marked

    def exercises_on(self, page: Page) -> list[Exercise]:
        """In the order of the page."""
        placements = self.placements.get(page.file.src_uri, [])
        return [self.exercises[each.id] for each in placements if isinstance(each, PlacedExercise)]

    def has_desk(self, page: Page | None = None) -> bool:
        """Whether that page places the grading desk or, with no page, whether any does."""
        pages = [page.file.src_uri] if page else self.placements
        return any(PlacedTool.DESK in self.placements.get(name, []) for name in pages)

    def publish(self, site: Path, cache: Path) -> None:
        """Audits the project's exercises and the bundled ones it uses, and writes their files."""
        self.rendered = prepare(self.exercises.values(), self.lang, cache)
        for each in self.exercises.values():
            path = site / widgets.variant_path(each, self.lang)
            write_file(self.rendered[each.id]["variants"].encode(), str(path))

    def for_search(self, page: Page, marked: str) -> str:
        """The page's prose and its exercises' stories."""

        def words(index: int) -> str:
            placed = self.placements[page.file.src_uri][index]
            return self.rendered[placed.id]["for_search"] if type(placed) is PlacedExercise else ""

        return for_snippets(directives.insert(marked, words))

    def for_reader(self, page: Page, marked: str, nav: Navigation) -> str:
        """The page's content with everything in place."""
        if not (placements := self.placements.get(page.file.src_uri)):
            return marked
        outputs = iter(page.meta.get(OUTPUTS, ()))

        def widget(index: int) -> str:
            match placements[index]:
                case PlacedExercise(id, ""):
                    return self.rendered[id]["html"]
                case PlacedExercise(id, show):
                    return widgets.exercise_html(self.exercises[id], self.lang, show)
                case PlacedPath(name, lessons):
                    course = Course(nav, self.exercises.values(), self.exercises_on, self.lang)
                    return course.path_html(name, lessons, page)
                case PlacedFigure(name, settings):
                    return widgets.figure_html(name, settings, self.lang)
                case PlacedCell(code):
                    return cell_html(code, self.lang, output=next(outputs, ""))
                case PlacedTool.DESK:
                    return widgets.desk_html(self._lessons(nav), self.lang)
                case PlacedTool.SOLVER:
                    return solver_html(self.lang)
                case PlacedTool.PRACTICE:
                    exercises = list(self.exercises.values())
                    return widgets.practice_html(exercises, self._lessons(nav), self.lang)

        progress = widgets.progress_html(self.exercises_on(page), self.lang)
        return directives.insert(marked, widget) + progress

    def _use(self, ids: Iterable[str]) -> None:
        for exercise in map(self.bank.__getitem__, ids):
            known = self.known.setdefault(exercise.path, exercise)
            if known.revision != exercise.revision:
                self.known[exercise.path] = exercise
            self.exercises[exercise.id] = self.known[exercise.path]

    def _lessons(self, nav: Navigation) -> dict[str, str]:
        """The titles of the pages that exercises name as their lesson, in the course's order."""
        return {
            page.file.name: html.unescape(str(page.title))
            for page in nav.pages
            if any(exercise.lesson == page.file.name for exercise in self.exercises_on(page))
        }
