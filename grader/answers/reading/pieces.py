"""Cuts an answer's tokens into expressions and the signs and words between them."""

import re
from dataclasses import dataclass
from itertools import accumulate

from grader.answers.syntax.forks import Forks
from grader.answers.syntax.tokens import CLOSERS, NESTING, NUMERALS, Token, is_notation, token_of

RELATIONS = frozenset("=≈∝")
BETWEEN = frozenset({"word", "about", "or", ",", ";", "\n", *RELATIONS})
VALUE_ENDS = frozenset({*NUMERALS, *")]}%‰!", "...", "name"})
_OPERATORS = frozenset("+-*/^")
MAY_CUT = BETWEEN | {":"}
_MAY_PART = MAY_CUT | {"name"}


@dataclass(slots=True, eq=False, repr=False)
class Piece:
    """An expression's tokens, and those that stand between it and the one before."""

    before: list[Token]
    run: list[Token]


def cut(tokens: list[Token], text: str, forks: Forks) -> list[Piece]:
    """The pieces in order. Only the last may have no expression."""
    pieces, depth = [Piece([], [])], 0
    tokens = _with_asides_opened(tokens)
    for index, token in enumerate(tokens):
        run = pieces[-1].run
        if token.kind not in _MAY_PART:
            depth += NESTING.get(token.kind, 0)
            run.append(token)
        elif token.kind in ("word", "about") and run and run[-1].kind in _OPERATORS:
            run.append(token)  # As in p*prior, where it is meant as a name.
        elif depth <= 0 and (token.kind in BETWEEN or _ends_heading(tokens, index, pieces[-1])):
            if run:
                pieces.append(Piece([], []))
            pieces[-1].before.append(token)
        elif depth <= 0 and run and _starts_line(tokens, index, text, forks):
            pieces.append(Piece([token_of(";", "", token.at, token.at)], [token]))
        else:
            run.append(token)
    return pieces


def partner_of(tokens: list[Token], start: int) -> int | None:
    """The index of the bracket that pairs with that one. Any other token is its own partner."""
    is_opener = tokens[start].kind in CLOSERS
    depth = 0
    for token in tokens[start:] if is_opener else tokens[start::-1]:
        if token.kind in NESTING:
            depth += NESTING[token.kind]
        if not depth:
            return tokens.index(token, start if is_opener else 0)
    return None


def _with_asides_opened(tokens: list[Token]) -> list[Token]:
    """The brackets of 12/19 (about 0.632) hold more than an expression, so they act as commas."""
    opened, end = list(tokens), -1
    for start, token in enumerate(tokens):
        if token.kind in CLOSERS and start > end:
            end = partner_of(tokens, start) or len(tokens) - 1
            if end - start > 1 and _is_aside(tokens, start, end):
                for index in start, end:
                    bracket = tokens[index]
                    opened[index] = token_of(",", bracket.text, bracket.at, bracket.end)
    return opened


def _is_aside(tokens: list[Token], start: int, end: int) -> bool:
    before = tokens[start - 1].kind if start else ","
    after = tokens[end + 1].kind if end + 1 < len(tokens) else ","
    return (
        tokens[start].kind + tokens[end].kind in ("()", "[]")
        and (before in VALUE_ENDS or before in MAY_CUT)
        and (after in BETWEEN or after in "([")
        and _holds_more_than_an_expression(tokens[start + 1 : end])
    )


def _holds_more_than_an_expression(tokens: list[Token]) -> bool:
    depths = accumulate(NESTING.get(token.kind, 0) for token in tokens)
    pairs = zip(tokens, depths, strict=True)
    return any(token.kind in BETWEEN and not depth for token, depth in pairs)


def _ends_heading(tokens: list[Token], index: int, piece: Piece) -> bool:
    """Whether this is the colon of "Answer:" or "P(A):", and not that of odds."""
    if tokens[index].text != ":":
        return False
    if not piece.run:
        return bool(piece.before) and piece.before[-1].kind in ("word", "about")
    following = tokens[index + 1].text if index + 1 < len(tokens) else ""
    return len(piece.run) == 1 and is_notation(piece.run[0].text) and not is_notation(following)


def _starts_line(tokens: list[Token], index: int, text: str, forks: Forks) -> bool:
    """Some forms turn line breaks into spaces, and give P(D) = 0.019 P(B|D) = …."""
    last, token = tokens[index - 1 : index + 1]
    return (
        is_notation(token.text)
        and last.kind in ("digits", "%", "}")
        and last.end < token.at
        and bool(re.match(" *[=≈]", text[token.end :]))
        and not forks.take("line", token.at, is_even=True)
    )
