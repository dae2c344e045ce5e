"""Any spreadsheet or delimited text file as rows of text."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.tables.files import MAX_FILE, InputFile, Table, decode, require_few_cells
from grader.batch.tables.layouts import heads_ids
from grader.batch.tables.workbook_reader import is_workbook, read_workbook
from grader.messages import UserError

SEPARATORS = [",", ";", "\t", "|"]
RARE_SEPARATORS = ["，", "；", ":", "~", "^"]
MAX_MISQUOTED = 100  # Rows. Each may cost a search to the end of the file.


class Record(Struct, frozen=True):
    """One row of delimited text."""

    raw: str  # With its line end.
    cells: list[str]
    misquoted: bool = False


def read_tables(file: InputFile, encoding: str | None = None, hidden: bool = False) -> list[Table]:
    """The sheets of a file, and the hidden ones if asked. Its content says what it is."""
    if is_workbook(file):
        sheets = [sheet for sheet in read_workbook(file) if hidden or not sheet.hidden]
        is_alone = sum(not sheet.hidden for sheet in sheets) == 1
        return [replace(s, name=file.name) if is_alone and not s.hidden else s for s in sheets]
    text, encoding = decode(file, encoding)
    separator = separator_of(text)
    require_few_cells(file, text.count(separator) + max(text.count("\n"), text.count("\r")))
    shared = lru_cache(maxsize=100_000)(str)  # A class repeats itself: keep one copy of each text.
    rows, misquoted = [], set()
    for number, record in enumerate(records(text, separator)):
        rows.append(list(map(shared, record.cells)))
        if record.misquoted:
            misquoted.add(number)
            if len(misquoted) > MAX_MISQUOTED:
                raise UserError("intake.damaged-file", file=file.name)
    require_few_cells(file, len(rows) * max(map(len, rows), default=0))
    return [
        Table(
            file.name, rows, misquoted=frozenset(misquoted), encoding=encoding, separator=separator
        )
    ]


def separator_of(text: str) -> str:
    """What stands between the cells, judged from the first lines.

    Titles and answers are full of commas and semicolons, so counting them misleads. The true
    separator is the one that sets off the heading of the ids, and gives rows of one width.
    """
    start = "".join(islice(io.StringIO(text[:100_000], newline=None), 40))

    def fit(separator: str) -> tuple[bool, bool, int]:
        rows = [record.cells for record in records(start, separator) if len(record.cells) > 1]
        widths = Counter(map(len, rows))
        has_ids = any(heads_ids(cell) for cells in rows for cell in cells if len(cell) < 60)
        is_usual = separator in SEPARATORS
        return has_ids and (is_usual or len(rows) > 1), is_usual, max(widths.values(), default=0)

    return max(
        [",", *(each for each in SEPARATORS[1:] + RARE_SEPARATORS if each in start)], key=fit
    )


def records(text: str, separator: str) -> Iterator[Record]:
    """The rows of delimited text. A stray quotation mark spoils its own line and no other."""
    csv.field_size_limit(MAX_FILE)
    lines = io.StringIO(text, newline="").readlines()
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        first = start
        try:
            for cells in reader:
                end = first + reader.line_num
                yield Record("".join(lines[start:end]), cells)
                start = end
        except csv.Error:
            line = lines[start]
            lenient = csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True)
            yield Record(line, next(lenient), misquoted=True)
            start += 1
