"""Reads the files to grade, from folders and zip archives too, within stated limits."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from grader.batch.outputs import OVERRIDES, written_in
from grader.messages import UserError

MEGABYTE = 1_000_000
MAX_FILE = 100 * MEGABYTE
MAX_UNPACKED = 400 * MEGABYTE  # For an archive, or a workbook, which is one.
MAX_MEMBERS = 200_000
MAX_DEPTH = 4  # Of archives within archives.
MAX_CELLS = 10_000_000  # In the rectangle from A1 to a sheet's last row and column.
UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
# Left to choose among all encodings, the detector reads a short GBK sheet as Korean or Big5.
CODE_PAGES = ["gb18030", "cp1252"]
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_UTF8_NAME = 0x800
_CONTROLS = bytes(range(1, 9)) + bytes(range(14, 32))  # They make text pass for binary data.


class InputFile(Struct, frozen=True):
    """A file's bytes, and the name under which a person would look for it."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        """The extension, in lower case."""
        return PurePosixPath(self.name).suffix.lower()


class BadFile(Struct, frozen=True):
    """A file in a folder or an archive that could not be read. The others still are."""

    name: str
    error: UserError


class Table(Struct, frozen=True):
    """One sheet. Empty rows are kept, so that a row has the number that a spreadsheet shows."""

    name: str
    rows: list[list[str]]
    sheet: str = ""  # Its name within a workbook.
    misquoted: frozenset[int] = frozenset()  # Rows in which a quotation mark is out of place.
    hidden: bool = False
    encoding: str = ""  # Of a text file.
    separator: str = ","


def read_file(path: Path, name: str = "") -> InputFile:
    """One file, refused unread if it is too large."""
    try:
        _require_small(str(path), path.stat().st_size)
        return InputFile(_writable(name or path.name), path.read_bytes())
    except FileNotFoundError:
        raise UserError("intake.missing-file", file=path) from None
    except OSError as error:
        raise UserError("intake.cannot-open", file=path, cause=error.strerror) from None


def decode(file: InputFile, encoding: str | None = None) -> tuple[str, str]:
    """A file's text, without a byte-order mark, and the encoding that it was in.

    A named code page leaves Unicode files as they are: a form's export often comes with a roster
    that Excel saved.
    """
    import chardet  # A workbook needs no decoding, and so should not wait for this.

    named = [encoding] if encoding else CODE_PAGES
    allowed = named if named[0].startswith("utf") else [*UNICODE, *named]
    # Only these lines tell encodings apart. Among many others, a few Chinese names are outvoted.
    telling = b"\n".join(line for line in file.data.splitlines() if not line.isascii())
    try:
        found = chardet.detect(
            telling.translate(None, _CONTROLS),
            include_encodings=allowed,
            compat_names=False,
            no_match_encoding=allowed[0],
            empty_input_encoding=allowed[0],
        )["encoding"]
        return file.data.decode(str(found)).removeprefix("\ufeff"), str(found)
    except (ValueError, LookupError):
        raise UserError("intake.encoding", file=file.name) from None


def is_bundle(path: Path) -> bool:
    """Whether the path stands for the files inside it."""
    return path.is_dir() or path.suffix.lower() == ".zip"


def unbundle(path: Path) -> Iterator[InputFile | BadFile]:
    """Every file in a folder or a zip archive, in order of name."""
    if not path.is_dir():
        yield from _members(read_file(path), [])
        return
    for found in _walk(path):
        name = _writable(found.relative_to(path.parent).as_posix())
        try:
            file = read_file(found, name)
            yield from _members(file, []) if file.suffix == ".zip" else [file]
        except UserError as error:
            yield BadFile(name, error)


def open_archive(file: InputFile, opened: list[zipfile.ZipInfo] | None = None) -> zipfile.ZipFile:
    """The archive, unless it would unpack past the limits, with those `opened` on the way to it."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(file.data))
    except ZIP_FAULTS:
        raise UserError("intake.damaged-file", file=file.name) from None
    members = [*(opened or ()), *archive.infolist()]
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise UserError(
            "intake.archive-too-large",
            file=file.name,
            limit=MAX_UNPACKED // MEGABYTE,
            members=MAX_MEMBERS,
        )
    return archive


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """A member's bytes. One that understates its size is cut there, and fails its checksum."""
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def require_few_cells(file: InputFile, cells: int) -> None:
    """Refuse a file that holds more cells than the limit."""
    if cells > MAX_CELLS:
        raise UserError("intake.too-many-cells", file=file.name, limit=MAX_CELLS)


def _members(
    file: InputFile, opened: list[zipfile.ZipInfo], depth: int = 1
) -> Iterator[InputFile | BadFile]:
    if depth > MAX_DEPTH:
        raise UserError("intake.archive-too-deep", file=file.name, limit=MAX_DEPTH)
    archive = open_archive(file, opened)
    opened += archive.infolist()
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        if member.is_dir() or _is_litter(PurePosixPath(member.filename).parts):
            continue
        name = f"{file.name}/{member.filename}"
        try:
            if not (member.flag_bits & _UTF8_NAME or member.filename.isascii()):
                # Windows and macOS zip names in their own encoding, and do not say which.
                name = f"{file.name}/{decode(InputFile(name, member.filename.encode('cp437')))[0]}"
            _require_small(name, member.file_size)
            inner = InputFile(name, read_member(archive, member))
            yield from _members(inner, opened, depth + 1) if inner.suffix == ".zip" else [inner]
        except UserError as error:
            yield BadFile(name, error)
        except ZIP_FAULTS:
            yield BadFile(name, UserError("intake.damaged-file", file=name))


def _walk(top: Path) -> Iterator[Path]:
    ours: set[Path] = set()  # Earlier results: scores.csv looks just like a sheet of answers.
    for parent, folders, names in os.walk(top):
        folder = Path(parent)
        ours.update(folder / name for name in [*written_in(folder), OVERRIDES])
        folders[:] = sorted(name for name in folders if not _is_litter([name]))
        paths = (folder / name for name in sorted(names) if not _is_litter([name]))
        yield from (path for path in paths if path not in ours and path.is_file())


def _is_litter(names: Iterable[str]) -> bool:
    """Whether it is one of the files that macOS, Windows and Office leave about."""
    return any(
        name in ("__MACOSX", "Thumbs.db", "desktop.ini")
        or (name.startswith((".", "~$")) and name != "..")
        for name in names
    )


def _writable(name: str) -> str:
    """Unpacked on Linux, a zip from Windows leaves names whose bytes are no text."""
    return name.encode(errors="replace").decode()


def _require_small(name: str, size: int) -> None:
    if size > MAX_FILE:
        raise UserError("intake.file-too-large", file=name, limit=MAX_FILE // MEGABYTE)
