"""Reads one numeral, in digits or in Chinese, to its exact value."""

import re
from fractions import Fraction

from grader.answers.limits import MAX_EXPONENT, Refusal, TooLarge
from grader.answers.syntax.forks import Forks
from grader.answers.tree import Number

_MAX_DIGITS = 4_000  # Python reads no integer of more than 4,300.
_MAX_CHINESE = 40  # Characters before the point: enough for any count below 10^16.
_DIGITS = str.maketrans("零一二三四五六七八九", "0123456789")
_VARIANTS = str.maketrans("〇两兩萬億點点", "零二二万亿..")
_UNITS = {"亿": 10**8, "万": 10**4, "千": 1000, "百": 100, "十": 10}
CHINESE = "零〇一二两兩三四五六七八九十百千万萬亿億点點"
_WITH_COMMAS = r"([0-9.]+(?:,[0-9]+)+(?:\.[0-9]+)?)([eE][-+]?[0-9]+)?"
_THOUSANDS = r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?"
_CONTINENTAL = r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+"


def settle_commas(text: str, at: int, end: int, forks: Forks) -> tuple[str, int]:
    """The digits that a comma follows, as far as they go and without commas, and their end.

    A comma may group thousands, mark decimals, or part two values.
    """
    whole = re.compile(_WITH_COMMAS).match(text, at)
    if not whole:
        return text[at:end], end
    mantissa, exponent = whole.groups("")
    grouped = re.fullmatch(_THOUSANDS, mantissa) and mantissa.replace(",", "")
    decimal = re.fullmatch(_CONTINENTAL, mantissa) and mantissa.replace(".", "").replace(",", ".")
    if grouped and decimal:  # Few would write ten as 10,000.
        is_decimal = forks.take("comma", at, is_even=not mantissa.endswith(",000"))
        return (decimal if is_decimal else grouped) + exponent, whole.end()
    if grouped or (decimal and not forks.take("list", at)):
        return f"{grouped or decimal}{exponent}", whole.end()
    if mantissa.count(",") > 1 and "." not in mantissa:
        raise Refusal("bad-number", at, text=mantissa)
    return text[at:end], end


def read_digits(text: str, at: int) -> Number:
    """A numeral such as 0.632 or 6.32e-1.

    >>> read_digits(".50E-02", 0)
    Number(value=Fraction(1, 200), text='0.50e-2', places=4)
    """
    mantissa, mark, exponent = text.lower().partition("e")
    whole, _, decimals = mantissa.partition(".")
    if "." in decimals:
        raise Refusal("bad-number", at, text=text)
    if len(text) > _MAX_DIGITS:
        raise TooLarge("number-too-large", at)
    units, places = int(whole + decimals), len(decimals)
    shown = f"{whole or 0}.{decimals}" if decimals else whole
    if mark:
        if abs(power := int(exponent)) > MAX_EXPONENT:
            raise TooLarge("exponent-too-large", at, limit=MAX_EXPONENT)
        places, shown = places - power, f"{shown}e{power}"
    value = Fraction(units, 10**places) if places > 0 else Fraction(units * 10**-places)
    return Number(value, shown, places)


def recurring(front: Number, digits: str) -> Fraction:
    """The decimal in which these digits recur after the front ones."""
    return front.value + Fraction(int(digits), (10 ** len(digits) - 1) * 10**front.places)


def read_chinese(text: str, at: int) -> Number:
    """A numeral such as 六十三点二, 零点632 or 1.5万.

    >>> read_chinese("一万零二十点五", 0).text
    '10020.5'
    """
    plain = text.translate(_VARIANTS)
    if scaled := re.fullmatch(r"([^万亿]+\.[^十百千万亿]+)([万亿])", plain):
        return read_digits(
            f"{read_chinese(text[:-1], at).text}e{4 if scaled[2] == '万' else 8}", at
        )
    whole, point, decimals = plain.partition(".")
    decimals = decimals.translate(_DIGITS)
    try:
        if len(whole) > _MAX_CHINESE or (point and not decimals.isdecimal()):
            raise ValueError(text)
        return read_digits(f"{_whole(whole)}{point}{decimals}", at)
    except ValueError:
        raise Refusal("bad-number", at, text=text) from None


def _whole(text: str) -> int:
    """Only the standard spelling: 一百二 is 120 to some and 102 to others."""
    for sign, unit in _UNITS.items():
        head, found, tail = text.partition(sign)
        if not found:
            continue
        count = _whole(head) if head else 1
        rest = _whole(tail.removeprefix("零")) if tail else 0
        skips_a_place = tail and rest * 10 < unit and tail[0] not in "零0"
        if not 0 < count < (10 if unit < 10**4 else 10**8) or rest >= unit or skips_a_place:
            raise ValueError(text)
        return count * unit + rest
    return int(text.translate(_DIGITS) if len(text) == 1 else text)


def per(number: Number, zeros: int) -> Number:
    """So many in a hundred, a thousand or ten thousand."""
    top, bottom = number.value.as_integer_ratio()
    text = number.text + ("%" if zeros == 2 else "‰" if zeros == 3 else f"/{10**zeros}")
    return Number(Fraction(top, bottom * 10**zeros), text, number.places + zeros)
