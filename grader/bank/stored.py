"""Reading the versioned TOML and JSON files that users keep."""

import re
import tomllib
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.messages import Text, UserError

Shape = TypeVar("Shape")


def read_stored(path: Path, shape: type[Shape], examples: Mapping[str, str] = {}) -> Shape:
    """The file as that shape, or an error that names the file, the field and the cause.

    For a file that people write, `examples` has a sound value for each field.
    """
    try:
        return msgspec.convert(read_fields(path), shape, dec_hook=own_types)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `")
        field = where.rstrip("`").rpartition("$")[2].lstrip(".")
        raise _fault(path, field, cause, examples) from None


def _fault(path: Path, field: str, cause: str, examples: Mapping[str, str]) -> UserError:
    """msgspec's own words are English and a programmer's, so they are the last resort."""
    name, why = re.sub(r"\[.*?\]", "", field).rpartition(".")[2], UserError("bank.wrong-value")
    if found := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", cause):
        name, field = found[2], f"{field}.{found[2]}".lstrip(".")
        why = UserError("bank.missing-field")
        if examples and found[1] == "contains unknown":
            why = UserError("bank.unknown-field", name=name, known=", ".join(examples))
            return UserError("bank.bad-field", path=path, field=field, cause=why)
    name = name if name in examples else field.partition(".")[0]
    if name not in examples:
        return UserError("bank.bad-field", path=path, field=field or "-", cause=cause)
    example = f"{name} = {examples[name]}"
    return UserError("bank.bad-field-example", path=path, field=field, cause=why, example=example)


def read_fields(path: Path, newest: int = 1) -> dict[str, Any]:
    """The file's top-level table, once its format is known to be one that this release reads."""
    try:
        text = path.read_text("utf-8-sig")  # Notepad writes a byte-order mark.
        is_json = path.suffix.lower() == ".json"
        fields = msgspec.json.decode(text) if is_json else tomllib.loads(text, parse_float=Decimal)
    except OSError as error:
        raise UserError("bank.cannot-open", path=path, cause=error.strerror) from None
    except UnicodeDecodeError:
        raise UserError("bank.not-utf8", path=path) from None
    except (ValueError, RecursionError) as error:
        if found := re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error)):
            line = text.split("\n")[int(found[2]) - 1].strip()[:60]
            details = {"line": found[2], "text": "".join(filter(str.isprintable, line))}
            raise UserError("bank.bad-line", path=path, cause=found[1], **details) from None
        raise UserError("bank.bad-syntax", path=path, cause=error) from None
    version = fields.get("format") if isinstance(fields, dict) else None
    if type(version) is not int or version < 1:
        raise UserError("bank.no-format", path=path, newest=newest)
    if version > newest:
        raise UserError("bank.newer-format", path=path, format=version, newest=newest)
    return dict(fields)


def own_types(shape: type, value: object) -> Fraction | Text:
    """For msgspec: a text in its languages, and 0.1 or "1/3" as it is written."""
    if shape is Text:
        return Text(msgspec.convert(value, dict[str, str]))
    if shape is not Fraction:
        raise NotImplementedError(shape)
    try:
        return Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"Expected a number, got `{value}`") from None
