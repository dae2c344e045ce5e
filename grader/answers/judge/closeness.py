"""Wrong answers that rounding explains. They earn nothing, but are `imprecise`, not `wrong`."""

from contextlib import suppress
from fractions import Fraction

from grader.answers.evaluate.quantities import Quantity
from grader.answers.evaluate.rounding import (
    FLOAT_DIGITS,
    Decimal,
    lone_decimal,
    round_to_digits,
    units_of,
)
from grader.answers.limits import Refusal
from grader.answers.tree import Apply, Number, Pair, Tree, replaced, walk

_MAX_CONSTANTS = 4
_POINTS = 4


def is_near_arithmetic(tree: Tree, pair: Pair, key: Fraction, required: int) -> bool:
    """Whether a calculation misses the key only as one on rounded numbers would."""
    is_odds = type(tree) is Apply and tree.operation == "ratio"
    if is_odds and _has_rounded_side(tree, key):
        return True
    (a, b), (c, d) = pair, key.as_integer_ratio()
    gap, size = abs(a * d - c * b), abs(c * b)
    if 10 * gap > size:
        return False
    value = Fraction(a, b)
    # It must agree to two digits, or within half a percent, as 0.6349 and 0.6351 round apart.
    if 200 * gap > size and round_to_digits(value, 2) != round_to_digits(key, 2):
        return False
    error = abs(units_of(value, required) - units_of(key, required))
    ends = 10**FLOAT_DIGITS % value.denominator == 0
    if (error > 1 and not ends) or not value or not key:
        return False
    if not any(isinstance(node, Number) and node.places > 0 for node in walk(tree)):
        return ends and not error and not is_odds  # 632/1000, but not 3/5, nor 1:1000 for 1:999.
    decimal = Decimal(units_of(value, FLOAT_DIGITS), FLOAT_DIGITS, is_whole=True)
    return error <= 1 or decimal.shortest().is_near(key, required)


def _has_rounded_side(odds: Tree, key: Fraction) -> bool:
    """1:22 for 5:111. One digit would say too little: 1:5 is no near miss for 2:9."""
    match odds:
        case Apply(_, (Number(1), side)) if key:
            key = 1 / key
        case Apply(_, (side, Number(1))):
            pass
        case _:
            return False
    decimal = lone_decimal(side)
    return bool(decimal and decimal.shortens(key))


def has_rounded_constants(answer: Quantity, key: Quantity) -> bool:
    """Whether a formula is off by no more than its decimals are unsure: 0.333x for x/3.

    A decimal counts as rounded if it has three digits or more, and is not one of the key's own.
    """
    decimals = {
        node
        for node in walk(answer.tree)
        if isinstance(node, Number) and node.places > 0 and node.value * 10**node.places >= 100
    }
    if not decimals or answer.is_constant or len(decimals) > _MAX_CONSTANTS:
        return False
    given = {node.value for node in walk(key.tree) if isinstance(node, Number)}
    with suppress(Refusal):
        shares = answer.shares * _MAX_CONSTANTS
        nudged = [
            Quantity(_nudged(answer.tree, decimal), answer.variables, shares)
            for decimal in decimals
            if decimal.value not in given
        ]
        return all(_is_within_nudges(answer, key, nudged, index) for index in range(_POINTS))
    return False


def _nudged(tree: Tree, decimal: Number) -> Tree:
    """The tree with half a unit of its last place added to that decimal."""
    half = Fraction(1, 2 * 10**decimal.places)
    return replaced(tree, {decimal: Number(decimal.value + half, decimal.text, decimal.places)})


def _is_within_nudges(answer: Quantity, key: Quantity, nudged: list[Quantity], index: int) -> bool:
    expected, found, *moved = (each.bounds_if_any(index) for each in (key, answer, *nudged))
    if not (expected and found):
        return False
    error = max(found[0] - expected[1], expected[0] - found[1])
    return 0 < error <= sum(abs(bounds[0] - found[0]) for bounds in moved if bounds)
