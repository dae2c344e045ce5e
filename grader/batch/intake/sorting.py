"""Tells from its content what each of an instructor's files is. Its own reader then checks it."""

import re
from itertools import islice
from pathlib import Path
from typing import Literal

from grader.batch.assignments.tags import find_tag
from grader.batch.intake.handins import handin_text
from grader.batch.intake.sheets import pasted_cells
from grader.batch.tables.files import InputFile, is_bundle, read_file, unbundle
from grader.batch.tables.headings import Headings, find_headings
from grader.batch.tables.layouts import IDENTIFYING, TAKES_MARKS
from grader.batch.tables.reader import read_tables
from grader.messages import UserError

Kind = Literal[
    "export", "handins", "assignment", "issued", "exercise", "picture", "roster", "gradebook",
    "overrides", "unknown",
]  # fmt: skip

# A field that only one kind of file has. A file with a syntax error is still known by it.
_FIELDS: dict[Kind, bytes] = {
    "exercise": rb"(?m)^\s*(?:\[parts\.|story(?:\.\w+)?\s*=|\[story\])",
    "overrides": rb"(?m)^(?:\xef\xbb\xbf)?\s*(?:overrides\s*=|\[\[overrides\]\])",
    "assignment": rb"(?m)^(?:\xef\xbb\xbf)?\s*exercises\s*=",
    "issued": rb'^\W*"format"[^{]*"stamp"\s*:',
    "picture": rb"^(?:\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP|(?:<\?xml[^>]*>\s*)?<svg)",
}
_ANSWER = re.compile(r"[=≈]?\d*(?:[.,/]\d+%?|%)")


def guess_kind(path: Path) -> Kind:
    """What a file is. A folder or a zip archive holds hand-ins or exports."""
    try:
        return _bundle_kind(path) if is_bundle(path) else _file_kind(read_file(path))
    except UserError:
        return "unknown"


def _bundle_kind(path: Path) -> Kind:
    files = (file for file in islice(unbundle(path), 50) if isinstance(file, InputFile))
    has_handins = any(file.suffix == ".json" or handin_text(file) for file in files)
    return "handins" if has_handins else "export"


def _file_kind(file: InputFile) -> Kind:
    if file.suffix not in (".csv", ".tsv"):  # A student's code may hold any of those lines.
        for kind, field in _FIELDS.items():
            if re.search(field, file.data[:200_000]):
                return kind
    if handin_text(file) is not None:
        return "handins"
    sheets = (find_headings(table, _names_a_part) for table in read_tables(file))
    kinds = set(map(_sheet_kind, filter(None, sheets)))
    best_first: tuple[Kind, ...] = ("export", "gradebook", "roster")
    return next((kind for kind in best_first if kind in kinds), "unknown")


def _sheet_kind(headings: Headings) -> Kind:
    layout = headings.layout.name
    if layout in ("canvas-gradebook", "moodle-worksheet"):
        return "gradebook"
    if layout != "plain" or any(map(_names_a_part, headings.titles)) or pasted_cells(headings):
        return "export"
    has_ids = any(role in IDENTIFYING for role in headings.roles)
    others = [column for column, role in enumerate(headings.roles) if role is None]
    if has_ids and any(TAKES_MARKS.fullmatch(headings.titles[column]) for column in others):
        return "gradebook"
    rows = islice(headings.body(), 50)
    if any(_ANSWER.fullmatch(cells[column].strip()) for _, cells in rows for column in others):
        return "export"
    return "roster" if has_ids else "unknown"


def _names_a_part(title: str) -> bool:
    return bool(find_tag(title) or find_tag(f"[{title}]"))
