"""Words and numerals, as a figure shows them."""

import re
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Context
from fractions import Fraction
from math import inf, isnan

from grader import bayes
from grader.figures.drawing.inputs import listed, option
from grader.figures.drawing.style import HYPOTHESES, Look
from grader.messages import LANGUAGES, Language, catalogue, default_language, word

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def decimal(number: Fraction | float, digits: int = 4) -> str:
    """A short numeral, with halves rounded up as the course rounds them.

    >>> decimal(Fraction(29, 200), 2), decimal(12345), decimal(-1.25e-7)
    ('0.15', '12,345', '−1.3×10⁻⁷')
    """
    if number < 0:
        return "−" + decimal(-number, digits)
    top, bottom = bayes.exact(number).as_integer_ratio()
    plain = not top or (bottom <= top * 10**4 and top < bottom * 10**6)
    if plain and top >= bottom * 10**digits:
        return f"{(2 * top + bottom) // (2 * bottom):,}"
    context = Context(digits if plain else 2, ROUND_HALF_UP)
    rounded = context.divide(top, bottom).normalize(context)
    if plain:
        return f"{rounded:,f}"
    exponent = rounded.adjusted()
    if abs(exponent) > 99:
        return ("<" if exponent < 0 else ">") + power_of_ten(-99 if exponent < 0 else 99)
    return f"{rounded.scaleb(-exponent)}×{power_of_ten(exponent)}".removeprefix("1×")


def percent(chance: Fraction | float) -> str:
    """Only certainty is shown as 0% or 100%.

    >>> percent(Fraction(1, 6)), percent(0.99999), percent(2e-9)
    ('16.7%', '>99.99%', '2×10⁻⁹')
    """
    if 0 < chance * 10**5 < 1:
        return decimal(chance)
    text = decimal(bayes.exact(chance) * 100, 4 if chance > 0.999 else 3)
    return ">99.99%" if text == "100" and chance < 1 else text + "%"


def _mentions(label: str, code: str) -> bool:
    """Whether the label has one of that message's words, in any language."""
    words = ",".join(catalogue("figures")[code].values()).split(",")
    patterns = (rf"\b{each}\b" if each.isascii() else each for each in words)
    return bool(re.search("|".join(patterns), label, re.IGNORECASE | re.ASCII))


def looks_for(labels: Sequence[str]) -> list[Look]:
    """A look for each hypothesis: the colour that its label names, or else the usual one."""
    chosen: dict[int, Look] = {}
    for index, label in enumerate(labels):
        named = [look for n, look in enumerate(HYPOTHESES, 1) if _mentions(label, f"colour-{n}")]
        if len(named) == 1 and named[0] not in chosen.values() and not _mentions(label, "denials"):
            chosen[index] = named[0]
    for index in range(len(labels)):
        free = (look for look in (HYPOTHESES[index], *HYPOTHESES) if look not in chosen.values())
        chosen[index] = chosen.get(index) or next(free)
    return [chosen[index] for index in range(len(labels))]


class Wording:
    """The figures' messages in one language."""

    def __init__(self, lang: Language | None) -> None:
        self.lang: Language = option("lang", lang or default_language(), LANGUAGES)

    def __call__(self, code: str, /, **details: object) -> str:
        return word(f"figures.{code}", self.lang, **details)

    def percent(self, chance: Fraction | float | None) -> str:
        """None is a probability given something impossible."""
        return self("undefined") if chance is None else percent(chance)

    def decimal(self, chance: Fraction | None, digits: int = 4) -> str:
        """The same, as a decimal."""
        return self("undefined") if chance is None else decimal(chance, digits)

    def signed(self, log: float) -> str:
        """A logarithm, to two places."""
        if isnan(log):
            return self("undefined")
        size = "∞" if abs(log) == inf else f"{abs(log):.2f}"
        return "0" if size == "0.00" else "+−"[log < 0] + size

    def join(self, phrases: Iterable[str]) -> str:
        return self("separator").join(phrases)

    def names(self, labels: Iterable[object] | None, count: int, usual: str = "H") -> list[str]:
        """The caller's labels, else those of the message `usual`, else that letter numbered."""
        if labels is not None:
            return [str(label) for label in listed("labels", labels, count, count)]
        if len(usual) > 1:
            return self(usual).split(",")
        return [usual + subscript(index + 1) for index in range(count)]

    def outcomes(self, evidence: str | Iterable[str] | None, usual: str = "E") -> list[str]:
        """Names for the evidence and for its absence, given one of them or both."""
        if evidence is None and len(usual) == 1:
            evidence = usual
        if isinstance(evidence, str):
            return [evidence, self("not", event=evidence)]
        return self.names(evidence, 2, usual)
