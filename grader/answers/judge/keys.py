"""Keys, and the authors' formulas that they are worked out from."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from grader.answers.evaluate.folding import fold
from grader.answers.evaluate.quantities import Quantity
from grader.answers.evaluate.rounding import required_places
from grader.answers.evaluate.variables import POINTS, Variable, Variables, sample_point
from grader.answers.limits import MAX_KEY_CHARACTERS, Refusal
from grader.answers.prove.comparing import equal
from grader.answers.syntax.characters import plain_text
from grader.answers.syntax.lexer import lexer_for
from grader.answers.syntax.parser import parse_expression
from grader.answers.syntax.printing import show
from grader.answers.tree import (
    CONSTANTS,
    Apply,
    Number,
    Tree,
    free_names,
    literal,
    substitute,
    walk,
)
from grader.messages import default_language, word

Ranges = Iterable[str] | Mapping[str, Any]
_NEEDS_WORKING = re.compile(r"\b(?:sum|integral|max|min) *\(")
_WORKED_OUT = re.compile(r"([0-9]{1,100})(?:/([1-9][0-9]{0,99}))?")  # As most keys are.
_INFINITIES = {"inf", "oo"}


class BadKey(ValueError):
    """A key, an author's formula or a variable's range that cannot be used."""


@contextmanager
def _blaming(text: str) -> Iterator[None]:
    """What would be a verdict on a student's text is an error in an author's."""
    try:
        yield
    except Refusal as refusal:
        at = (refusal.at or 0) + 1
        why = word(f"answers.{refusal.code}", default_language(), at=at, **refusal.details)
        raise BadKey(f"{text[:200]}: {why}") from None


@lru_cache(maxsize=4096)
def _parse(text: str, names: tuple[str, ...] | None) -> Tree:
    if len(text) > MAX_KEY_CHARACTERS:
        raise Refusal("too-long", MAX_KEY_CHARACTERS, limit=MAX_KEY_CHARACTERS)
    return parse_expression(plain_text(text), lexer_for(names), "key")


def as_text(key: object) -> str:
    """A key given as a number or a sympy expression, in the checker's grammar."""
    if hasattr(key, "doit"):
        return re.sub(r"\bE\b", "exp(1)", str(key.doit()))
    return str(key)


def declare(variables: Ranges) -> Variables:
    """The variables with their ranges: (0, 1) unless given as [low, high] or with "integer"."""
    if not variables:
        return ()
    if isinstance(variables, Mapping):
        return _declare(tuple((name, *map(str, ends)) for name, ends in variables.items()))
    return _declare(tuple((str(name), "0", "1") for name in variables))


@lru_cache(maxsize=256)
def _declare(ranges: tuple[tuple[str, ...], ...]) -> Variables:
    return tuple({name: _variable(name, entries) for name, *entries in ranges}.values())


def _variable(name: str, entries: list[str]) -> Variable:
    if name.isidentifier() and len(entries) >= 2 and entries[2:] in ([], ["integer"]):
        low = None if entries[0] in ("-inf", "-oo") else value_of(entries[0])
        high = None if entries[1].lstrip("+") in _INFINITIES else value_of(entries[1])
        variable = Variable(name, low, high, is_whole=len(entries) > 2).trimmed()
        if variable.size > 0:
            return variable
    raise BadKey(word("answers.bad-range", default_language(), text=name))


@lru_cache(maxsize=4096)
def read_key(text: str, variables: Variables) -> Quantity:
    """A key, sure to have a value."""
    if worked := _WORKED_OUT.fullmatch(text):
        value = Fraction(int(worked[1]), int(worked[2] or 1))
        return Quantity(Number(value, str(value)), variables)
    with _blaming(text):
        if _NEEDS_WORKING.search(text):
            return _valued(fold(_filled(text, {}, variables), variables), variables)
        return _valued(_parse(text, tuple(v.name for v in variables)), variables)


def _valued(tree: Tree, variables: Variables) -> Quantity:
    key = Quantity(tree, variables)
    if key.is_infinite or key.value is not None:
        return key
    if key.is_constant or not any(key.bounds_if_any(index) for index in range(POINTS)):
        key.bounds()  # For the reason, if it knows one.
        raise Refusal("undefined")
    return key


def _filled(formula: str, values: Mapping[str, object], variables: Variables) -> Tree:
    tree = _parse(formula, None)
    used, free = free_names(tree), [variable.name for variable in variables]
    given = {
        name: read_key(as_text(values[name]), variables).tree
        for name in used
        if name in values and name not in free
    }
    if unknown := used.difference(given, free, CONSTANTS, _INFINITIES):
        names = ", ".join([*values, *free]) or "-"
        raise Refusal("unknown-name", formula.find(min(unknown)), text=min(unknown), names=names)
    return substitute(tree, given)


def work_out(formula: str, values: Mapping[str, str], variables: Ranges = ()) -> str:
    """An author's formula as a key: values put in, sums and integrals done, variables left free.

    >>> work_out("share*rate / a", {"share": "0.3", "rate": "4%"}, ["a"])
    '(3/250)/a'
    """
    declared = declare(variables)
    with _blaming(formula):
        key = read_key(show(fold(_filled(formula, values, declared), declared)), declared)
        if not key.pair and key.value is not None:  # exp(ln(3)) is better known as 3.
            simple = key.value.limit_denominator(10**15)
            if abs(simple - key.value) * 10**45 <= abs(key.value) < 10**15:
                with suppress(Refusal):
                    if equal(Quantity(literal(simple), declared), key):
                        return str(simple)
        return key.text or show(key.tree)


def to_sympy(formula: str, values: Mapping[str, str], variables: Ranges = ()) -> Any:
    """The same formula worked wholly by sympy, as an independent derivation of the key."""
    from grader.answers.evaluate.symbolic import Symbolic

    declared = declare(variables)
    with _blaming(formula):
        return Symbolic(declared).evaluate(_filled(formula, values, declared))


def quadrature_differs(
    formula: str, values: Mapping[str, str], key: str, variables: Ranges = ()
) -> float | None:
    """What numerical quadrature makes of a formula with an integral, if that is not the key."""
    declared = declare(variables)
    with _blaming(formula):
        tree = _filled(formula, values, declared)
        if not any(isinstance(node, Apply) and node.operation == "integral" for node in walk(tree)):
            return None
        from grader.answers.evaluate.quadrature import other_value

        bounds = read_key(key, declared).bounds_if_any(0)
        return bounds and other_value(tree, sample_point(declared, 0), bounds[0])


@lru_cache(maxsize=4096)
def names_in(formula: str) -> frozenset[str]:
    """The free names in an author's formula, constants included."""
    with _blaming(formula):
        return frozenset(free_names(_parse(formula, None)) - _INFINITIES)


def value_of(key: object) -> Fraction:
    """A numeric key's value: exact if rational, else to 50 digits."""
    text = as_text(key)
    with _blaming(text):
        if (value := read_key(text, ()).value) is None:
            raise Refusal("division-by-zero")
    return value


def places_needed(
    key: object, *, kind: str, places: int | None = None, digits: int | None = None
) -> int:
    """The fewest decimal places that a rounded answer may have."""
    return max(0, required_places(value_of(key), kind, places, digits))
