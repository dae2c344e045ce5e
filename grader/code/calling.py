"""Calling a student's function. This half runs beside their code, so it never sees a key."""

import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import redirect_stderr, redirect_stdout
from fractions import Fraction
from numbers import Integral, Rational
from types import ModuleType
from typing import Any, NotRequired, TypedDict

MOST_SECONDS = 10  # For one part, in the page and in a batch.
MOST_MEMORY = 2**29  # Bytes, for an interpreter that runs students' code.
MOST_OUTPUT = 100_000
LONGEST_RESULT = 100_000
LONGEST_SOURCE = 20_000
LONGEST_QUOTE = 400
GIVEN = {"Fraction": Fraction, "exit": sys.exit}  # Defined before an answer runs.
_FILE = "<answer>"


class Outcome(TypedDict):
    """A packed result for each call made, and the code of whatever ended the run early."""

    results: list[str]
    error: str
    detail: str
    line: NotRequired[int]  # Where the error arose, and what that line says.
    source: NotRequired[str]
    printed: NotRequired[list[str]]  # By the code outside the function, and then by each call.
    reached: NotRequired[list[str]]  # See `imports.names_reached`.
    contained: NotRequired[bool]  # See `imports.is_contained`.


Job = Sequence[tuple[str, str, list[str]]]  # One student's source, function and inputs, by part.
Runner = Callable[[Sequence[Job]], Iterator[list[Outcome]]]  # Runs each job in isolation.


def outcomes_that_count(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Of parts that ran in one interpreter, those that need not run again in a new one.

    A part that failed, or may have changed Python, could spoil or rescue the parts after it. An
    error may also come from the memory that an earlier part used.
    """
    for place, outcome in enumerate(outcomes):
        if not place or outcome["error"] in ("", "timeout"):
            yield outcome
        if not is_harmless(outcome):
            return


def is_harmless(outcome: Outcome) -> bool:
    """Whether the part ran to its end, and plainly left Python as it was."""
    return not outcome["error"] and bool(outcome.get("contained"))


class DownloadFailed(ImportError):
    """A package exists, but could not be fetched just now."""


class Flood(BaseException):
    """Not an `Exception`, so that a student's `except Exception` cannot swallow it."""


class Stdout(io.TextIOBase):
    """Lets code set the encoding, in either of the ways that are common on Windows."""

    encoding = "utf-8"
    buffer = property(lambda _: io.BytesIO())

    def reconfigure(self, **_: object) -> None:
        """Text is never encoded here, so there is nothing to change."""


class _Printer(Stdout):
    """Keeps the start of what is printed, in the last of its `pieces`."""

    def __init__(self, pieces: list[str]) -> None:
        self.pieces, self.written = pieces, 0

    def write(self, text: str) -> int:
        self.pieces[-1] += text[: LONGEST_QUOTE + 1 - len(self.pieces[-1])]
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            raise Flood
        return len(text)


def run_calls(
    source: str, function: str, inputs: list[str], defined: Mapping[str, object] = GIVEN
) -> Outcome:
    """Run the source, then call its function on each packed argument list until one raises."""
    outcome = Outcome(results=[], error="", detail="", printed=[""])
    sys.modules["answer"] = ModuleType("answer")  # Where dataclasses and pickle look for it.
    names = vars(sys.modules["answer"])
    names |= defined
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    printer: Any = _Printer(outcome["printed"])
    try:
        with redirect_stdout(printer), redirect_stderr(printer):
            outcome["error"] = _run(source, names, function, inputs, outcome)
    except Flood:
        pass
    except SystemExit:
        outcome["error"] = "exited"
    except DownloadFailed as fault:
        outcome["error"], outcome["detail"] = "not-downloaded", str(fault.name)
    except MemoryError:
        names.clear()  # Or there might be no room for the reply.
        outcome["error"] = "memory"
    except BaseException as fault:
        _describe(fault, source, outcome)
    finally:
        sys.stdin = keyboard
        sys.modules.pop("answer", None)
    if printer.written > MOST_OUTPUT:
        outcome["error"] = "flood"
    return outcome


def _run(
    source: str, names: dict[str, Any], function: str, inputs: list[str], outcome: Outcome
) -> str:
    # Every verdict imports this module, but only a run needs these.
    import ast

    from grader.code.imports import is_contained, names_reached, noting_calls
    from grader.code.pasted import compile_pasted

    if len(source) > LONGEST_SOURCE:
        return "too-long"
    source, code = compile_pasted(source, _FILE)
    tree = ast.parse(source)
    outcome["reached"] = reached = names_reached(tree)
    outcome["contained"] = is_contained(source, tree, reached)
    with noting_calls(source, names, reached):
        exec(code, names)
        if not callable(names.get(function)):
            return "no-function"
        reached.append(str(getattr(names[function], "__module__", "")))  # It may be borrowed whole.
        for arguments in inputs:
            outcome["printed"].append("")
            result = pack(names[function](*unpack(arguments)))
            if len(result) > LONGEST_RESULT:
                return "flood"
            outcome["results"].append(result)
    return ""


def _describe(fault: BaseException, source: str, outcome: Outcome) -> None:
    from traceback import walk_tb

    if isinstance(fault, SyntaxError) and fault.filename == _FILE:
        outcome["error"], outcome["detail"], lines = "syntax", fault.msg, [fault.lineno]
    else:
        outcome["error"], outcome["detail"] = "raised", f"{type(fault).__name__}: {fault!s:.200}"
        frames = walk_tb(fault.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == _FILE]
        if len(outcome["printed"]) == 1:  # No call has begun, so a line of theirs set this off.
            outcome["error"], lines = "raised-outside", lines[:1]
    written = dict(enumerate(io.StringIO(source, newline=None), 1))
    if lines and (line := lines[-1]) in written:
        outcome["line"], outcome["source"] = line, written[line].strip()[:LONGEST_QUOTE]


def pack(value: object) -> str:
    """A value as JSON that keeps fractions exact and lets no student's object through."""
    return json.dumps(_tagged(value), ensure_ascii=False, separators=(",", ":"))


def unpack(packed: str) -> Any:
    """The inverse of `pack`.

    >>> unpack(pack({("a", 1): [Fraction(1, 3), 0.5]}))
    {('a', 1): [Fraction(1, 3), 0.5]}
    """
    return json.loads(packed, object_hook=_untagged)


def _tagged(value: Any) -> object:
    if hasattr(value, "tolist"):  # numpy's arrays and scalars.
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Rational):
        return {"fraction": [int(value.numerator), int(value.denominator)]}
    if isinstance(value, Mapping):
        return {"dict": [[_tagged(key), _tagged(item)] for key, item in value.items()]}
    if isinstance(value, Set):
        return {"set": [_tagged(item) for item in sorted(value, key=repr)]}
    if isinstance(value, Iterable):
        items = [_tagged(item) for item in value]
        return {"tuple": items} if isinstance(value, tuple) else items
    return float(value)


def _untagged(tagged: dict[str, Any]) -> object:
    [(tag, items)] = tagged.items()
    if tag == "fraction":
        numerator, denominator = items
        return Fraction(numerator, denominator)
    return {"dict": dict, "set": set, "tuple": tuple}[tag](items)
