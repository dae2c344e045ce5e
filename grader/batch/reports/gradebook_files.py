"""A gradebook's file, and a copy of it in which chosen cells are replaced and no others."""

import codecs
import io
import re
import zipfile
from collections.abc import Mapping
from fractions import Fraction

from grader.batch.file_formats import zip_bytes
from grader.batch.model import plain_number
from grader.batch.tables.files import InputFile, Table, decode
from grader.batch.tables.reader import read_tables, records, separator_of
from grader.messages import UserError

Edits = Mapping[int, Mapping[int, str | Fraction]]  # By row and column. A fraction is a mark.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


class TextFile:
    """Delimited text, whose encoding, quoting and line ends are kept."""

    def __init__(self, file: InputFile, encoding: str | None) -> None:
        self._file, self.suffix = file, file.suffix
        text, self._encoding = decode(file, encoding)
        self._separator = separator_of(text)
        self._records = list(records(text, self._separator))
        misquoted = frozenset(row for row, each in enumerate(self._records) if each.misquoted)
        cells = [record.cells for record in self._records]
        self.tables = [Table(file.name, cells, misquoted=misquoted)]

    def edited(self, _table: Table, edits: Edits, decimal_comma: bool) -> bytes:
        """The copy."""
        lines = [record.raw for record in self._records]
        for row, cells in edits.items():
            for column, value in cells.items():
                if isinstance(value, Fraction):
                    value = plain_number(value).replace(".", "," if decimal_comma else ".")
                lines[row] = _with_cell(lines[row], self._separator, column, value)
        for mark, encoding in _BYTE_ORDER_MARKS.items():
            if self._file.data.startswith(mark):
                return mark + "".join(lines).encode(encoding)
        return "".join(lines).encode(self._encoding, "replace")  # GBK lacks a comment's ½.


class ExcelFile:
    """An .xlsx workbook, whose other cells, styles and sheets are kept."""

    suffix = ".xlsx"

    def __init__(self, file: InputFile) -> None:
        self._file, self.tables = file, read_tables(file)
        if b"xl/workbook.xml" not in file.data:
            raise UserError("grading.gradebook-workbook", file=file.name)

    def edited(self, table: Table, edits: Edits, _decimal_comma: bool) -> bytes:
        """The copy."""
        from openpyxl import load_workbook
        from openpyxl.writer.excel import ExcelWriter

        stream = io.BytesIO()
        try:
            book = load_workbook(io.BytesIO(self._file.data), rich_text=True)
            for row, cells in edits.items():
                for column, value in cells.items():
                    content = float(plain_number(value)) if isinstance(value, Fraction) else value
                    book[table.sheet].cell(row + 1, column + 1).value = content
            ExcelWriter(book, zipfile.ZipFile(stream, "w")).save()  # Unlike `save`, adds no time.
        except Exception:  # openpyxl has no one error for a file that it cannot follow.
            raise UserError("grading.gradebook-workbook", file=self._file.name) from None
        archive = zipfile.ZipFile(stream)
        return zip_bytes((name, archive.read(name)) for name in archive.namelist())


def _with_cell(line: str, separator: str, column: int, text: str) -> str:
    """One record with one cell replaced, quoted if it was or has to be."""
    body = line.rstrip("\r\n")
    gap = re.escape(separator)
    cells = re.findall(rf'( *"(?:[^"]|"")*"|[^{gap}]*){gap}', body + separator)
    cells += [""] * (column + 1 - len(cells))
    is_quoted = cells[column].endswith('"') or separator in text or '"' in text
    cells[column] = '"' + text.replace('"', '""') + '"' if is_quoted else text
    return separator.join(cells) + line[len(body) :]
