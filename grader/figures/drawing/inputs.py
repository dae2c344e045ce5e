"""Reads callers' arguments, and names the argument when one is bad."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from math import inf, isfinite
from typing import Any, TypeVar

from grader import bayes
from grader.bayes import Number
from grader.figures.drawing.style import HYPOTHESES
from grader.messages import UserError

Chosen = TypeVar("Chosen")

LARGEST = 10**9


def number(name: str, value: Number, low: float = -LARGEST, high: float = LARGEST) -> Fraction:
    """The value exactly, if it lies from `low` to `high`."""
    try:
        exact = bayes.exact(value)
        if not isinstance(exact, Fraction):  # From sympy.
            exact = bayes.exact(str(exact) if exact.is_Rational else float(exact))
    except (ValueError, TypeError):
        raise UserError("figures.not-a-number", name=name, value=_quoted(value)) from None
    if not low <= float(min(max(exact, -2 * LARGEST), 2 * LARGEST)) <= high or exact < 0 <= low:
        raise UserError("figures.out-of-range", name=name, value=_quoted(value), low=low, high=high)
    return Fraction(exact)


def probability(name: str, value: Number) -> Fraction:
    # A value within rounding error of 1 passes as a float; it must not leave a negative rest.
    return min(number(name, value, 0, 1), Fraction(1))


def whole(name: str, value: Number, low: int = 0, high: int = LARGEST) -> int:
    count = number(name, value, low, high)
    if count.denominator != 1:
        raise UserError("figures.not-whole", name=name, value=_quoted(value))
    return int(count)


def real(name: str, value: Number, *, gaps: bool = False) -> float:
    """A value to plot. With `gaps`, infinities and NaN are let through."""
    try:
        result = float(bayes.exact(value) if isinstance(value, str) else value)
    except OverflowError:
        result = inf
    except (ValueError, TypeError):
        raise UserError("figures.not-a-number", name=name, value=_quoted(value)) from None
    if abs(result) <= 1e300 or (gaps and not isfinite(result)):
        return result
    raise UserError("figures.out-of-range", name=name, value=result, low=-1e300, high=1e300)


def listed(name: str, values: Iterable[Any], fewest: int, most: int) -> list[Any]:
    """The values as a list, if there are from `fewest` to `most` of them."""
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise UserError("figures.not-a-list", name=name, value=_quoted(values))
    items = list(islice(values, most + 1))
    if not fewest <= len(items) <= most:
        code = "figures.wrong-length" if fewest == most else "figures.wrong-lengths"
        raise UserError(code, name=name, fewest=fewest, most=most)
    return items


def probabilities(name: str, values: Iterable[Number], fewest: int, most: int) -> list[Fraction]:
    return [probability(name, value) for value in listed(name, values, fewest, most)]


def option(name: str, value: Chosen, options: Iterable[object]) -> Chosen:
    if value not in (options := list(options)):
        listing = ", ".join(map(str, options))
        raise UserError("figures.not-an-option", name=name, value=_quoted(value), options=listing)
    return value


def causes(
    priors: Iterable[Number], likelihoods: Iterable[Number]
) -> tuple[list[Fraction], list[Fraction]]:
    """Priors that sum to at most 1, and a likelihood for each."""
    shares = probabilities("priors", priors, 1, len(HYPOTHESES))
    total = sum(shares, Fraction())
    if abs(total - 1) < bayes.FLOAT_NOISE:
        shares = [share / total for share in shares]
    elif total > 1:
        raise UserError("figures.priors-over-one", total=float(total))
    return shares, probabilities("likelihoods", likelihoods, len(shares), len(shares))


def _quoted(value: object) -> str:
    return f"{value!s:.40}"
