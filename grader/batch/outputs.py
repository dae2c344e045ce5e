"""Writes a folder of outputs whole or not at all, and never over a person's own work.

The next state of the folder is built beside it, and the two then change places in one step.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

import msgspec

from grader.bank.stored import read_stored
from grader.messages import UserError

RECORD = ".grader-outputs.json"
OVERRIDES = "overrides.toml"  # Lies among the results, but is the instructor's own.
_MOST_CARRIED = 1000  # A folder with more files of a person's own is updated where it stands.


class Subject(msgspec.Struct, omit_defaults=True):
    """What a folder's outputs are about."""

    id: str = ""
    stamp: str | None = None
    parts: list[str] = []
    inputs: list[str] = []  # The names of the files that were graded.
    submissions: dict[str, str] = {}  # A sample: the student's id, by fingerprint.
    times: list[str] = []  # Of the same sample, as written.
    answers: dict[str, int] = {}  # By student: a checksum of the answers that counted.
    marks: dict[str, str] = {}  # By student: the points for each part, with spaces between.

    @property
    def name(self) -> str:
        """What a person would know it by."""
        return self.id or ", ".join(self.inputs or self.parts)


class Record(msgspec.Struct, omit_defaults=True):
    """What the last run wrote, which is all that the next one may replace."""

    format: int
    files: dict[str, str]  # SHA-256 by relative path.
    subject: Subject | None = None
    replacing: dict[str, str] = {}  # The earlier files, while they are replaced one by one.

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1)


def record_in(folder: Path) -> Record:
    """The record of the last run into that folder. It is empty if there was none."""
    path = folder / RECORD
    return read_stored(path, Record) if path.exists() else Record(1, {})


def written_in(folder: Path) -> set[str]:
    """The files that the last run wrote there."""
    record = record_in(folder)
    return {*record.files, *record.replacing}


@contextmanager
def writing(folder: Path) -> Iterator["Outputs"]:
    """The folder, for one run at a time. Nothing in it changes unless `publish` is called."""
    real = Path(os.path.realpath(folder))
    try:
        with _lock(real):
            outputs = Outputs(folder, real)
            try:
                yield outputs
            finally:
                outputs.clear_away()
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise UserError("grading.cannot-write", folder=folder, cause=cause) from None


class Outputs:
    """Stages files out of sight, until they are published together."""

    def __init__(self, folder: Path, real: Path) -> None:
        self.folder, self._real = folder, real
        self._can_swap = not real.exists() or not (
            Path.cwd().is_relative_to(real)  # The shell would be left in a folder that is gone.
            or os.path.ismount(real)
            or not os.access(real.parent, os.W_OK)
        )
        self._work = (real.parent if self._can_swap else real) / f".{real.name}.writing"
        self._staged, self._old = self._work / "new", self._work / "old"
        self.clear_away()  # After a run that was killed.
        self.record = record_in(folder)
        self._digests: dict[str, str] = {}
        self._subfolders: set[str] = set()

    def path(self, name: str) -> Path:
        """Where to write the file or folder that will become `name`."""
        path = self._staged / name
        if (subfolder := name.rpartition("/")[0]) not in self._subfolders:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._subfolders.add(subfolder)
        return path

    def write(self, name: str, data: bytes) -> None:
        """Stage one file."""
        self.path(name).write_bytes(data)
        self._digests[name] = _digest(data)

    def is_ours(self, name: str) -> bool:
        """Whether that file in the folder is still as a run wrote it."""
        path, record = self._real / name, self.record
        known = {record.files.get(name), record.replacing.get(name)} - {None}
        return bool(known) and path.is_file() and _digest_of(path) in known

    def publish(
        self,
        subject: Subject,
        inputs: Iterable[Path] = (),
        first: tuple[Path, bytes] | None = None,
        starters: Iterable[tuple[str, bytes]] = (),
    ) -> None:
        """Put the staged files in the folder.

        `first` is a file elsewhere that they must never exist without. `starters` are written
        only where they are missing, and are the user's own from then on.
        """
        files = {
            name: self._digests.get(name) or _digest_of(self._staged / name)
            for name in sorted(_files_in(self._staged))
        }
        stale = self._stale(files, {path.resolve() for path in inputs})
        started = [(name, data) for name, data in starters if not (self._real / name).exists()]
        record = Record(1, files, subject)
        for name, data in [*started, (RECORD, record.encoded())]:
            self.write(name, data)
        with ExitStack() as undo:
            if first:
                _replace_undoably(*first, undo)
            try:
                if not (self._can_swap and self._swap(stale)):
                    self._move_in([*files, *dict(started)], stale, record)
            finally:
                # Ctrl-C may come just after the last step, and then `first` has to stay.
                if record_in(self._real) == record != self.record:
                    undo.pop_all()
            undo.pop_all()

    def clear_away(self) -> None:
        """Remove what was staged or set aside."""
        if self._old.exists() and not self._real.exists():
            self._old.rename(self._real)
        shutil.rmtree(self._work, ignore_errors=True)

    def _stale(self, files: dict[str, str], inputs: set[Path]) -> set[str]:
        """The earlier files that may go. A file that is in the way and may not go is an error."""
        stale = set()
        for name in sorted({*files, *self.record.files, *self.record.replacing}):
            path = self._real / name
            if not os.path.lexists(path):
                continue
            real = path.resolve()
            is_ours = real.is_relative_to(self._real) and self.is_ours(name)
            if name not in files:
                stale |= {name} if is_ours and real not in inputs else set()
            elif real in inputs:
                raise UserError("grading.would-overwrite-input", file=self.folder / name)
            elif is_ours or (path.is_file() and _digest_of(path) == files[name]):
                stale.add(name)
            else:
                raise UserError("grading.would-overwrite-edit", file=self.folder / name)
        return stale

    def _swap(self, stale: set[str]) -> bool:
        """Whether the staged folder, with the person's own files added, took the folder's place."""
        if not self._real.exists():
            self._staged.rename(self._real)
            return True
        own = (name for name in _files_in(self._real) if name not in stale and name != RECORD)
        carried = list(islice(own, _MOST_CARRIED + 1))
        if len(carried) > _MOST_CARRIED:
            return False
        try:
            for name in carried:
                _carry(self._real / name, self.path(name))
            shutil.copymode(self._real, self._staged)
            if not _exchange(self._staged, self._real):
                self._real.rename(self._old)
                self._staged.rename(self._real)
        except OSError:  # Windows moves no folder that a program is looking at.
            if not self._real.exists():
                raise
            return False
        return True

    def _move_in(self, names: list[str], stale: set[str], record: Record) -> None:
        """Replace the files one by one. If that is cut short, the next run knows both versions."""
        replacing = {name: _digest_of(self._real / name) for name in stale}
        with ExitStack() as undo:
            both = msgspec.structs.replace(record, replacing=replacing)
            _replace_undoably(self._real / RECORD, both.encoded(), undo)
            for number, name in enumerate([*names, *stale.difference(names)]):
                target, kept = self._real / name, self._work / str(number)
                target.parent.mkdir(parents=True, exist_ok=True)
                if name in stale:
                    _carry(target, kept)
                    undo.callback(_restore, kept, target)
                else:
                    undo.callback(target.unlink, missing_ok=True)
            for name in names:  # All else is ready, so the folder is mixed for milliseconds only.
                (self._staged / name).replace(self._real / name)
            for name in stale.difference(names):
                (self._real / name).unlink()
            (self._staged / RECORD).replace(self._real / RECORD)
            undo.pop_all()


@contextmanager
def _lock(folder: Path) -> Iterator[None]:
    if sys.platform == "emscripten":  # A page's files are its own.
        yield
        return
    from filelock import FileLock

    name = _digest(os.fsencode(os.path.normcase(folder)))[:24]
    path = Path(tempfile.gettempdir(), f"grader-{name}.lock")
    with FileLock(path, mode=0o666):
        try:
            yield
        finally:
            with suppress(OSError):  # A run that waits for this file notices, and makes another.
                path.unlink()


def _exchange(one: Path, other: Path) -> bool:
    """Whether the system made two folders change places in one step. Python has no call for it."""
    if sys.platform in ("win32", "emscripten"):
        return False
    import ctypes

    system, paths, swap, here = ctypes.CDLL(None), (bytes(one), bytes(other)), 2, -100
    if sys.platform == "darwin":
        return bool(system.renamex_np(*paths, swap) == 0)
    rename = getattr(system, "renameat2", None)
    return bool(rename and rename(here, paths[0], here, paths[1], swap) == 0)


def _carry(source: Path, target: Path) -> None:
    """Give a file a second name, or where the disk has no links, a copy."""
    if source.is_dir() and not source.is_symlink():
        target.mkdir(exist_ok=True)
        return
    try:
        os.link(source, target, follow_symlinks=False)
    except (OSError, NotImplementedError, AttributeError):  # Pyodide has no `os.link`.
        shutil.copy2(source, target, follow_symlinks=False)


def _restore(kept: Path, target: Path) -> None:
    with suppress(PermissionError):  # A file that Excel holds open was never replaced.
        kept.replace(target)


def _replace_undoably(path: Path, data: bytes, undo: ExitStack) -> None:
    if path.exists():
        undo.callback(_replace, path, path.read_bytes())
    else:
        undo.callback(path.unlink, missing_ok=True)
    _replace(path, data)


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _files_in(folder: Path, prefix: str = "") -> Iterator[str]:
    """The relative path of each file, link and empty folder."""
    with os.scandir(folder) as found:
        entries = list(found)
    if prefix and not entries:
        yield prefix.rstrip("/")
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(Path(entry), f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
