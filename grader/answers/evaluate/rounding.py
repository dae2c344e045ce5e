"""The rounding rule: which decimals pass for a key, and which come close."""

import math
from fractions import Fraction
from typing import NamedTuple

from grader.answers.tree import Apply, Name, Number, Tree

FLOAT_DIGITS = 12


def _unit(places: int) -> Fraction:
    return Fraction(1, 10**places) if places >= 0 else Fraction(10**-places)


def units_of(value: Fraction, places: int, halves: int = 1) -> int:
    """How many of the last place the value rounds to; with no halves added, is cut off to."""
    top, bottom = value.as_integer_ratio()
    if places < 0:
        bottom *= 10**-places
    else:
        top *= 10**places
    units = (2 * abs(top) + halves * bottom) // (2 * bottom)
    return units if top >= 0 else -units


def round_half_up(value: Fraction, places: int) -> Fraction:
    """The value to that many decimal places, halves going away from zero.

    >>> round_half_up(Fraction(29, 200), 2)
    Fraction(3, 20)
    """
    return units_of(value, places) * _unit(places)


def _places_showing(digits: int, value: Fraction) -> int:
    """The decimal places that show so many significant digits of the value."""
    top, bottom = value.as_integer_ratio()
    if not top:
        return digits
    guess = math.floor(math.log10(abs(top)) - math.log10(bottom))
    # The logarithms may be out by one, either way.
    return digits - 1 - guess + 2 - len(str(abs(units_of(value, 1 - guess, halves=0))))


def round_to_digits(value: Fraction, digits: int) -> Fraction:
    """The value to that many significant digits."""
    return round_half_up(value, _places_showing(digits, value))


def required_places(key: Fraction, kind: str, places: int | None, digits: int | None) -> int:
    """The r of the rounding rule. It is negative where three digits end left of the point."""
    if places is None and digits is not None:
        places = _places_showing(digits, key)
    if places is None:
        three = _places_showing(3, key)
        places = min(three, max(three - 1, 3))
    if kind == "probability" and 0 < key.numerator < key.denominator:
        while places < 1 or units_of(key, places) in (0, 10**places):
            # Straight to where it first could differ from 0 and 1, as that may be far.
            places = max(places + 1, _places_showing(0, min(key, 1 - key)))
    return places


class Decimal(NamedTuple):
    """A lone decimal or percentage as typed: so many units of its last place."""

    units: int
    places: int
    is_whole: bool  # Typed as plain digits, which a pasted float never is.
    goes_on: bool = False  # Followed by dots.

    def passes_for(self, key: Fraction, required: int) -> bool:
        """Whether it is the key properly rounded, or cut off after more than enough places."""
        units, places, is_whole, goes_on = self
        if places > required and units == units_of(key, places, halves=0) != 0:
            return True
        if goes_on and abs(units) % 100 % 11 == 0:  # Its last digit recurs, as in 0.66….
            ninths = Fraction(abs(units) % 10, 9 if units > 0 else -9)
            if (units + ninths) * _unit(places) == key:
                return True
        if places < required:
            units, places = units * 10 ** (required - places), required
        if units == units_of(key, places):
            return True
        if is_whole or abs(self.units) < 10**FLOAT_DIGITS:
            return False
        value = units * _unit(places)
        return round_to_digits(value, FLOAT_DIGITS) == round_to_digits(key, FLOAT_DIGITS)

    def is_near(self, key: Fraction, required: int) -> bool:
        """Whether it is the key too coarsely rounded, cut off, padded, or off by one at the end."""
        units, places = self[:2]
        if not units or not key:
            return False
        error = abs(units - units_of(key, places))
        if abs(units) < 10:  # One digit says too little for anything but the rounding itself.
            return not error
        if error <= 1:
            return not error or places >= required or units == units_of(key, places, halves=0)
        return units % 10 == 0 and self.shortest().passes_for(key, required)

    def restates(self, key: Fraction) -> bool:
        """Whether it is the key rightly rounded to two digits or more."""
        return abs(self.units) >= 10 and self.units == units_of(key, self.places)

    def shortens(self, value: Fraction) -> bool:
        """Whether it is the value rounded or cut off, to two digits or more."""
        is_cut_off = self.units == units_of(value, self.places, halves=0)
        return self.restates(value) or (is_cut_off and abs(self.units) >= 10)

    def shortest(self) -> "Decimal":
        """Without its trailing zeros."""
        units, places = self[:2]
        for zeros in (100, 1):  # Not by way of `str`, which refuses very long numbers.
            while units and units % 10**zeros == 0:
                units, places = units // 10**zeros, places - zeros
        return Decimal(units, places, is_whole=True)


def lone_decimal(tree: Tree) -> Decimal | None:
    """The decimal that the tree is, if it is no more: -0.5, 63.2% or 6.32×10^-1."""
    if isinstance(tree, Number):
        places, text = tree.places, tree.text
        return Decimal(units_of(tree.value, places), places, text.isdecimal(), "…" in text)
    if isinstance(tree, Name) or tree.operation not in ("negate", "multiply"):
        return None
    first, last = tree.arguments[0], tree.arguments[-1]
    if tree.operation == "negate" and (decimal := lone_decimal(first)):
        return decimal._replace(units=-decimal.units)
    if isinstance(last, Apply) and last.operation == "power":  # Patterns are slow to match.
        match tree:
            case Apply("multiply", (Number(), Apply(_, (Number(_, "10"), up)))):
                mantissa, power = lone_decimal(first), lone_decimal(up)
                if mantissa and power and power.is_whole:
                    return Decimal(mantissa.units, mantissa.places - power.units, is_whole=False)
    return None
