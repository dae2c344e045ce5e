"""XLSX, XLS and ODS cells as the text that they stand for."""

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

from grader.batch.tables.files import (
    MAX_CELLS,
    ZIP_FAULTS,
    InputFile,
    Table,
    open_archive,
    read_member,
    require_few_cells,
)
from grader.messages import UserError

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ZEROS = re.compile("0{2,20}")  # A format such as 00000, with which people keep an id's zeros.
_XLWT_AUTHOR = b"\x5c\x00\x70\x00None "  # A spreadsheet program replaces this record on saving.
_EMPTY_RESULT = b"\x03\x00\x00\x00\x00\x00\xff\xff"


class StoredNumber(str):
    """The text of a cell that was stored as a number, and so is not quite what was typed."""

    __slots__ = ()


def is_workbook(file: InputFile) -> bool:
    """Whether the bytes are a workbook's. Blackboard names plain text `.xls`."""
    return file.data.startswith((_ZIP, _OLE))


def read_workbook(file: InputFile) -> list[Table]:
    """Every sheet that holds cells, hidden ones too."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    text = lru_cache(maxsize=100_000, typed=True)(_text)
    sheets, cells = [], 0
    try:
        archive = open_archive(file) if file.data.startswith(_ZIP) else None
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        if _has_untyped_cells(archive) if archive else _has_uncomputed_formulas(file):
            raise UserError("intake.untyped-cells", file=file.name)
        written = _as_written(file) if archive and _has_formulas_or_zeros(archive) else None
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            cells += (sheet.total_height + 1) * (sheet.total_width + 1)
            require_few_cells(file, cells)
            values: list[list[Any]] = sheet.to_python(
                skip_empty_area=False, preserve_errors=True, empty_as_none=True
            )
            if written:
                _restore(values, written[about.name])
            values.reverse()  # Each row is let go as it is turned into text.
            rows = [
                [text(getattr(value, "value", value)) for value in values.pop()]
                for _ in range(len(values))
            ]
            is_hidden = about.visible != SheetVisibleEnum.Visible
            sheets.append(Table(f"{file.name}[{about.name}]", rows, about.name, hidden=is_hidden))
    except (CalamineError, ElementTree.ParseError, KeyError, TypeError, *ZIP_FAULTS) as error:
        if "limit exceeded" in str(error).lower():
            require_few_cells(file, MAX_CELLS + 1)
        raise UserError("intake.damaged-file", file=file.name) from None
    return sheets


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return value
        case bool():
            return str(value).upper()
        case int() | float():  # A spreadsheet keeps 15 digits; the rest is noise.
            return StoredNumber(f"{value:.15g}")
        case datetime():
            return value.isoformat(" ", "seconds")
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _has_formulas_or_zeros(archive: zipfile.ZipFile) -> bool:
    """Whether an XLSX file holds what calamine does not report."""
    signs = {"xl/styles.xml": b'formatCode="00', "xl/worksheets/": b"</f>"}
    return any(
        sign in read_member(archive, member)
        for member in archive.infolist()
        for place, sign in signs.items()
        if member.filename.startswith(place)
    )


def _as_written(file: InputFile) -> Any:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter here.
        return openpyxl.load_workbook(io.BytesIO(file.data), read_only=True)


def _restore(values: list[list[Any]], sheet: Any) -> None:
    """Put back the zeros that a format shows, and each formula that has no result.

    A script that writes a student's `=1/6` stores no result for it, or 0.
    """
    sheet.reset_dimensions()
    for cell in (cell for row in sheet.rows for cell in row if cell.value is not None):
        if cell.data_type == "f" and isinstance(cell.value, str):
            values.extend([] for _ in range(cell.row - len(values)))
            row = values[cell.row - 1]
            row.extend([None] * (cell.column - len(row)))
            if row[cell.column - 1] in (None, 0) or hasattr(row[cell.column - 1], "value"):
                row[cell.column - 1] = cell.value
        elif type(cell.value) is int and _ZEROS.fullmatch(cell.number_format):
            values[cell.row - 1][cell.column - 1] = str(cell.value).zfill(len(cell.number_format))


def _has_uncomputed_formulas(file: InputFile) -> bool:
    """Whether xlwt wrote an XLS file with formulas. It computes none, so they read as blanks."""
    return _XLWT_AUTHOR in file.data and _EMPTY_RESULT in file.data


def _has_untyped_cells(archive: zipfile.ZipFile) -> bool:
    """Whether an ODS file has text or formulas with no type, which calamine reads as blanks."""
    if "content.xml" not in archive.namelist():
        return False
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag.endswith("}table-cell"):
                names = {name.rpartition("}")[2] for name in element.attrib}
                if "value-type" not in names and ("formula" in names or element.findtext("{*}p")):
                    return True
                element.clear()
    return False
