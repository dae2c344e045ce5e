"""Finds what a page's Markdown places: exercises, figures, paths, the practice list and cells."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum

from grader.messages import UserError
from grader.prose import directive_words

_FENCE = re.compile(r"( *)(`{3,}|~{3,}) *([^`]*)")
_DIRECTIVE = re.compile(r"( *):::(.*)")
_KEYWORDS = ("desk", "exercise", "figure", "path", "practice", "solver")
_MARKER = re.compile(r"(?:<p>)?graderplacement(\d+)(?:</p>)?")


@dataclass(frozen=True)
class PlacedExercise:
    id: str
    show: str = field(default="", compare=False)  # How much of its solution is open.


@dataclass(frozen=True)
class PlacedFigure:
    name: str
    settings: dict[str, str]


@dataclass(frozen=True)
class PlacedPath:
    name: str
    lessons: list[str]


class PlacedTool(Enum):
    PRACTICE = "practice"
    DESK = "desk"
    SOLVER = "solver"


@dataclass(frozen=True)
class PlacedCell:
    code: str


Placement = PlacedExercise | PlacedFigure | PlacedPath | PlacedTool | PlacedCell


def extract(markdown: str) -> tuple[str, list[Placement]]:
    """The Markdown with a marker for each placement, and the placements in order.

    What stands inside an ordinary fenced block is an example, and is left alone.
    """
    kept: list[str] = []
    placements: list[Placement] = []

    def place(placement: Placement, indent: str) -> None:
        kept.append(f"\n{indent}graderplacement{len(placements)}\n")
        placements.append(placement)

    lines = iter(markdown.splitlines())
    for line in lines:
        if fence := _FENCE.fullmatch(line):
            block = list(_through_closing(fence[2], lines))
            if fence[3].split() != ["python", "run"]:
                kept += [line, *block]
            elif block and _closes(fence[2], block[-1]):
                place(PlacedCell(textwrap.dedent("\n".join(block[:-1]))), fence[1])
            else:
                raise UserError("site.unclosed-cell")
        elif (directive := _DIRECTIVE.fullmatch(line)) and _is_ours(directive[2].strip()):
            placement = _read_directive(directive[2].strip())
            if isinstance(placement, PlacedExercise) and placement in placements:
                raise UserError("site.placed-twice", id=placement.id)
            place(placement, directive[1])
        else:
            kept.append(line)
    return "\n".join(kept), placements


def insert(html: str, render: Callable[[int], str]) -> str:
    """The page's HTML with each marker replaced by `render(index of its placement)`."""
    return _MARKER.sub(lambda marker: render(int(marker[1])), html)


def between(marked: str) -> list[str]:
    """The Markdown before, between and after the markers."""
    return _MARKER.split(marked)[::2]


def _closes(fence: str, line: str) -> bool:
    return line.strip().startswith(fence) and not line.strip().strip(fence[0])


def _through_closing(fence: str, lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        yield line
        if _closes(fence, line):
            return


def _is_ours(text: str) -> bool:
    """Whether it was meant for us, even if misspelt. mkdocstrings writes `::: some.module`."""
    if re.fullmatch(r"[\w.]+", text):  # Alone, `figures` is more likely a module than a slip.
        return text in _KEYWORDS or ("." not in text and _resembles(text, ["practice"]))
    return _resembles(re.split(r"\W", text)[0], _KEYWORDS)


def _resembles(word: str, keywords: Iterable[str]) -> bool:
    return bool(get_close_matches(word.lower(), keywords, cutoff=0.75))


def _read_directive(text: str) -> Placement:
    try:
        match directive_words(text):
            case ["exercise", exercise]:
                return PlacedExercise(exercise)
            case ["exercise", exercise, option] if re.fullmatch(r"show=\w+", option):
                return PlacedExercise(exercise, option.removeprefix("show="))
            case ["path", name, *lessons] if lessons:
                return PlacedPath(name, lessons)
            case ["practice" | "desk" | "solver" as tool]:
                return PlacedTool(tool)
            case ["figure", name, *settings]:
                return PlacedFigure(name, dict(pair.split("=", 1) for pair in settings))
    except ValueError:  # An open quotation, or a setting with no "=".
        pass
    raise UserError("site.bad-directive", line=f"::: {text}")
