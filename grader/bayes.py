"""Total probability, Bayes' formula and its odds form, exactly.

Numbers come back as `Fraction`; 0.7, "0.7", "70%" and "7/10" all mean 7/10. Give a sympy
expression anywhere and the result is one too.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Any
from unicodedata import east_asian_width

Number = Any  # An int, float, Fraction, Decimal, text or sympy expression.
Exact = Any  # A Fraction or a sympy expression; sympy has no type annotations.

FLOAT_NOISE = Fraction(1, 10**12)


@dataclass(frozen=True)
class Table:
    """A Bayes table: each list has an entry for each cause."""

    causes: list[str]
    priors: list[Exact]
    likelihoods: list[Exact]
    joints: list[Exact]
    evidence: Exact
    posteriors: list[Exact]

    def __repr__(self) -> str:
        columns: list[list[object]] = [
            ["", *self.causes, "Σ"],
            ["P(H)", *self.priors, sum(self.priors)],
            ["P(E|H)", *self.likelihoods, ""],
            ["P(H)P(E|H)", *self.joints, self.evidence],
            ["P(H|E)", *self.posteriors, 1],
        ]
        padded = [_right_aligned([str(cell) for cell in column]) for column in columns]
        return "\n".join("  ".join(row) for row in zip(*padded, strict=True))


def exact(number: Number) -> Exact:
    """The number as a `Fraction`. A float means the decimal that it prints as.

    >>> exact(0.1) + exact("20%")
    Fraction(3, 10)
    """
    if isinstance(number, int | Fraction):
        return Fraction(number)
    if hasattr(number, "free_symbols"):
        from sympy import Float, Rational

        return number.xreplace({part: Rational(str(part)) for part in number.atoms(Float)})
    text = str(number).strip()
    if len(text.lower().partition("e")[2].lstrip("+-0")) > 4 and text[-1].isdigit():
        raise ValueError(f"the exponent of {text} is too large to work with exactly")
    try:
        return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{number!r} is not a number") from None


def evidence(priors: Iterable[Number], likelihoods: Iterable[Number]) -> Exact:
    """P(E), by the law of total probability.

    >>> evidence([0.7, 0.3], [0.01, 0.04])
    Fraction(19, 1000)
    """
    return sum(_joints(_priors(priors), _not_negative(likelihoods, "a likelihood")))


def posterior(priors: Iterable[Number], likelihoods: Iterable[Number]) -> list[Exact]:
    """P(cause | E) for each cause.

    >>> posterior([0.7, 0.3], [0.01, 0.04])
    [Fraction(7, 19), Fraction(12, 19)]
    """
    return table(priors, likelihoods).posteriors


def table(
    priors: Iterable[Number], likelihoods: Iterable[Number], causes: Iterable[str] | None = None
) -> Table:
    """Every step from the priors to the posteriors.

    >>> table([0.7, 0.3], [0.01, 0.04], "AB")
       P(H)  P(E|H)  P(H)P(E|H)  P(H|E)
    A  7/10   1/100      7/1000    7/19
    B  3/10    1/25       3/250   12/19
    Σ     1             19/1000       1
    """
    priors, likelihoods = _priors(priors), _not_negative(likelihoods, "a likelihood")
    joints = _joints(priors, likelihoods)
    total = sum(joints)
    if _is_zero(total):
        raise ValueError("the evidence is impossible under every cause, so there is no posterior")
    names = [f"H{n + 1}" for n in range(len(priors))] if causes is None else [*map(str, causes)]
    if len(names) != len(priors):
        raise ValueError(f"there are {len(priors)} priors but {len(names)} causes")
    return Table(names, priors, likelihoods, joints, total, [joint / total for joint in joints])


def updates(
    priors: Iterable[Number], observations: Iterable[Iterable[Number]]
) -> list[list[Exact]]:
    """The posterior after each observation, which is given as its likelihood under each cause.

    The observations must be independent given the cause.

    >>> [str(red_box) for red_box, _ in updates([0.5, 0.5], [[0.7, 0.3], [0.7, 0.3]])]
    ['7/10', '49/58']
    """
    beliefs = [_priors(priors)]
    for likelihoods in observations:
        beliefs.append([_cancelled(belief) for belief in posterior(beliefs[-1], likelihoods)])
    return beliefs[1:]


def odds(probability: Number) -> Exact:
    """The odds in favour, p / (1 - p).

    >>> odds("1/6")
    Fraction(1, 5)
    """
    chance = _probability(probability)
    if _is_zero(1 - chance):
        raise ValueError("a probability of 1 has no finite odds")
    return chance / (1 - chance)


def probability(odds: Number) -> Exact:
    """The probability that has these odds in favour.

    >>> probability("1/5")
    Fraction(1, 6)
    """
    [ratio] = _not_negative([odds], "odds")
    return ratio / (1 + ratio)


def update_odds(prior_odds: Number, *likelihood_ratios: Number) -> Exact:
    """The posterior odds after evidence that is independent given the cause.

    >>> update_odds("1/99", "99/5")
    Fraction(1, 5)
    """
    return prod(_not_negative([prior_odds, *likelihood_ratios], "odds or a likelihood ratio"))


def log_odds(probability: Number) -> Exact:
    """The natural logarithm of the odds, as a sympy expression; infinite at 0 and 1.

    >>> log_odds("1/6")
    -log(5)
    """
    from sympy import log, oo

    chance = _probability(probability)
    if _is_zero(chance):
        return -oo
    return oo if _is_zero(1 - chance) else log(odds(chance))


def _priors(numbers: Iterable[Number]) -> list[Exact]:
    given = list(numbers)
    priors = _not_negative(given, "a prior")
    if not priors:
        raise ValueError("there must be at least one cause")
    # The floats 0.7 and 1 - 0.7 sum to just over 1, though 1 was meant.
    slack = FLOAT_NOISE if any(isinstance(number, float) for number in given) else 0
    # Less than 1 is fine: the causes need only cover the evidence.
    if _is_negative(1 + slack - sum(priors)):
        raise ValueError(f"the priors sum to {sum(priors)}, which is more than 1")
    return priors


def _joints(priors: list[Exact], likelihoods: list[Exact]) -> list[Exact]:
    if len(priors) != len(likelihoods):
        raise ValueError(f"there are {len(priors)} priors but {len(likelihoods)} likelihoods")
    return [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]


def _probability(number: Number) -> Exact:
    [chance] = _not_negative([number], "a probability")
    if _is_negative(1 - chance):
        raise ValueError(f"a probability cannot be more than 1, as {chance} is")
    return chance


def _not_negative(numbers: Iterable[Number], what: str) -> list[Exact]:
    """There is no upper bound, as a likelihood may be a density."""
    values = [exact(number) for number in numbers]
    for value in values:
        if _is_negative(value):
            raise ValueError(f"{what} cannot be negative, as {value} is")
    return values


def _is_negative(value: Exact) -> bool:
    return value < 0 if isinstance(value, Fraction) else bool(value.is_negative)


def _is_zero(value: Exact) -> bool:
    return bool(_cancelled(value) == 0)


def _cancelled(value: Exact) -> Exact:
    return value if isinstance(value, Fraction) else value.factor()


def _right_aligned(cells: list[str]) -> list[str]:
    # A Chinese character takes two columns.
    widths = [sum(1 + (east_asian_width(letter) in "WF") for letter in cell) for cell in cells]
    return [" " * (max(widths) - width) + cell for cell, width in zip(cells, widths, strict=True)]
