"""The files that were dropped on the desk, and what the page sends with them."""

import shutil
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PureWindowsPath
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from grader.bank.library import Bank
from grader.bank.stored import own_types
from grader.batch.assignments.assignment import Assignment, load_assignment
from grader.batch.assignments.frozen import frozen_path
from grader.batch.assignments.settings import Settings, read_settings
from grader.batch.intake.sorting import guess_kind
from grader.messages import UserError

Shape = TypeVar("Shape")


class Dropped:
    """A folder's entries, each with its kind. `kinds` corrects a guess, by the entry's name."""

    def __init__(self, folder: Path, kinds: Mapping[str, str] | None = None) -> None:
        self._folder = folder
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
        self.kinds = {path.name: (kinds or {}).get(path.name, guess_kind(path)) for path in paths}

    def of(self, *kinds: str) -> list[Path]:
        """The entries of those kinds, in order of name."""
        return [self._folder / name for name, kind in self.kinds.items() if kind in kinds]

    def one(self, kind: str) -> Path | None:
        """The entry of a kind that there may be only one of."""
        found = self.of(kind)
        if len(found) > 1:
            raise UserError("decisions.only-one", files=", ".join(path.name for path in found))
        return found[0] if found else None

    @cached_property
    def bank(self) -> Bank:
        """The bundled exercises and the dropped ones, which are set apart from other TOML files."""
        own = self._folder / ".exercises"
        shutil.rmtree(own, ignore_errors=True)
        own.mkdir()
        for path in self.of("exercise", "picture"):
            shutil.copyfile(path, own / path.name)
        return Bank([own])

    def assignment(self) -> Assignment | None:
        """The dropped assignment, if there is one."""
        path = self.one("assignment")
        return load_assignment(path, self.bank, self.settings(path)) if path else None

    def settings(self, assignment: Path) -> Settings:
        """An assignment's settings, with the dropped files in place of the paths that it gives."""
        settings, roster = read_settings(assignment), self.one("roster")
        if settings.roster:
            named = self._folder / PureWindowsPath(settings.roster).name
            roster = named if named.exists() else roster
            if roster is None:
                raise _missing(assignment, settings.roster)
        if settings.folders and not (self.of("exercise") or frozen_path(assignment).exists()):
            raise _missing(assignment, ", ".join(f"{each}/*.toml" for each in settings.folders))
        return replace(settings, folders=[], roster=roster and str(roster.absolute()))


def from_page(fields: object, shape: type[Shape]) -> Shape:
    """Plain data as that shape."""
    try:
        return msgspec.convert(fields, shape, dec_hook=own_types)
    except msgspec.ValidationError as error:
        raise UserError("decisions.bad-request", cause=error) from None


def _missing(assignment: Path, file: str) -> UserError:
    return UserError("decisions.missing-file", assignment=assignment.name, file=file)
