"""Tokens, and the common pieces of text that are one token wherever they stand."""

import re
from collections.abc import Callable

from grader.answers.syntax.numerals import read_digits
from grader.answers.tree import Number

CLOSERS = {"(": ")", "[": "]", "{": "}"}
NUMERALS = frozenset({"digits", "chinese", "english"})
NESTING = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)

# Most of an answer is signs that start no longer one, digits that no exponent or Chinese character
# makes more of, and commas and letters as in C(5,2). This finds those, each with the spaces after
# it, up to the first thing that is none of them. That gives an empty piece.
COMMON = re.compile(
    r"((?:[+/^%()\[\]{},]|[0-9.][0-9.]*+(?![eE一-\U0010ffff])|\*(?!\*)|-(?![>a-z])"
    r"|[A-Za-z](?=\()) *+)|(?s:.+)"
)
_SIGNS = frozenset("+-*/^%()[]{}")
_DECIMAL = re.compile(r"[0-9]{0,99}\.?[0-9]{1,99}")
_MOST_KNOWN = 4096

# A token's kind, text and number, and the length of its piece without and with the spaces.
_Fields = tuple[str, str, Number | None, int, int]


class Token:
    """`kind` is one of `NUMERALS`, name, function, stranger, end, a kind from `words`, or next,
    which is the comma between a function's arguments.
    """

    # With an `__init__`, the scan would take a quarter longer.
    __slots__ = ("at", "end", "kind", "number", "text")
    kind: str
    text: str
    at: int
    end: int
    number: Number | None  # That of some digits, if it has been read already.


def token_of(kind: str, text: str, at: int, end: int) -> Token:
    """A token with its fields filled in."""
    token = Token()
    token.kind, token.text, token.number = kind, text, None
    token.at, token.end = at, end
    return token


def is_notation(name: str) -> bool:
    """Whether a name is such as P(A|B) or the odds O(A|B). `grader.events` reads what it holds."""
    return name.startswith(("P(", "O("))


class Known(dict[str, _Fields | None]):
    """The token of each of the `COMMON` pieces, or None where that depends on its neighbours.

    They are kept, since a class types the question's own numbers over and over.
    """

    def __init__(self, function_called: Callable[[str], str | None]) -> None:
        self.function_called = function_called

    def __missing__(self, piece: str) -> _Fields | None:
        typed = piece.rstrip(" ")
        token: tuple[str, str, Number | None] | None = None
        if typed in _SIGNS:
            token = typed, typed, None
        elif _DECIMAL.fullmatch(typed):
            token = "digits", typed, read_digits(typed, 0)
        elif name := self.function_called(typed):
            token = "function", name, None
        if len(self) >= _MOST_KNOWN:
            self.clear()
        self[piece] = fields = token and (*token, len(typed), len(piece))
        return fields
