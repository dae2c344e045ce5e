"""Printing a key's value as a decimal, a percentage, a fraction or odds."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from grader.answers import BadKey, places_needed, value_of
from grader.answers.evaluate.rounding import units_of
from grader.messages import default_language, word

_RATIONAL = re.compile(r"-?\d+(/\d+)?")
_ROUNDED = re.compile(r"(?:~|\.(?P<places>\d\d?))(?P<percent>%?)")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=4096)  # Each language, and many variants, show the same numbers.
def formatted(key: str, form: str, in_maths: bool) -> str:
    """The value in one of the manual's formats, as LaTeX or as plain text."""
    text = _plain(key, form)
    if not in_maths:
        text = re.sub(r"e(-?\d+)", lambda power: "×10" + power[1].translate(_SUPERSCRIPTS), text)
        return text.replace("-", "−")
    text = re.sub(r"e(-?\d+)", r"\\times 10^{\1}", text)
    text = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", text)
    return text.replace("%", r"\%").replace("≈", r"\approx").replace(",", "{,}")


def decimal(value: Fraction, places: int) -> str:
    """The value rounded half up, with exactly that many places."""
    units = units_of(value, places)
    return f"{Decimal(f'{units}e{-places}'):f}"


def _plain(key: str, form: str) -> str:
    value = value_of(key)
    if rounded := _ROUNDED.fullmatch(form):
        scale, sign = (100, "%") if rounded["percent"] else (1, "")
        if rounded["places"]:
            return decimal(value * scale, int(rounded["places"])) + sign
        return _approximate(key, scale) + sign
    if form not in ("d", ",", "%", "f", "odds", "="):
        raise BadKey(word("bank.unknown-format", default_language(), form=form))
    if not _RATIONAL.fullmatch(key):
        raise BadKey(word("bank.no-exact-format", default_language(), key=key, form=form))
    if form == "odds":
        return f"{value.numerator}:{value.denominator}"
    if form == "%" and (percent := _terminating(value * 100, 10)):
        return f"{percent}%"
    if form == "," and (digits := _terminating(value, 12)):
        return f"{Decimal(digits):,f}"
    if form == "=":
        return _terminating(value, 6) or f"{value} ≈ {_approximate(key, 1)}"
    return (_terminating(value, 12) if form == "d" else None) or str(value)


def _terminating(value: Fraction, most: int) -> str | None:
    places = next((n for n in range(most + 1) if 10**n % value.denominator == 0), None)
    return None if places is None else decimal(value, places)


def _approximate(key: str, scale: int) -> str:
    value = value_of(key) * scale
    if value == 0:
        return "0"
    power = (Decimal(value.numerator) / value.denominator).adjusted()
    if not -7 < power < 12:
        return f"{decimal(value / Fraction(10) ** power, 2)}e{power}"
    places = max(2 - power, 0)
    if 0 < value < scale:  # What the text prints must pass as an answer, so never 1 or 100%.
        places = max(places, places_needed(key, kind="probability") - (2 if scale == 100 else 0))
    return _terminating(value, places) or decimal(value, places)
