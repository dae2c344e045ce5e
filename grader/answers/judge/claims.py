"""Marks one reading of an answer: each of its values, and then the chain that they form."""

from dataclasses import dataclass
from fractions import Fraction

from grader.answers.evaluate.quantities import Quantity
from grader.answers.evaluate.rounding import Decimal, lone_decimal
from grader.answers.judge.closeness import has_rounded_constants, is_near_arithmetic
from grader.answers.prove.comparing import PartlyUndefined, equal, proportional
from grader.answers.reading.readings import Claim
from grader.answers.tree import Number, Pair, Tree
from grader.answers.verdict import Status

_NEARLY_CERTAIN = Fraction(9, 10)  # Below this, 1 is no near miss, though 0.6 does round to it.
STATUSES = {  # A chain gets the first of these that any of its values gets.
    "several-answers": Status.UNREADABLE,
    "no-number": Status.WRONG,
    "broken-chain": Status.WRONG,
    "undefined-in-range": Status.WRONG,
    "over-one": Status.WRONG,
    "not-a-probability": Status.WRONG,
    "wrong": Status.WRONG,
    "undecided": Status.UNDECIDED,
    "exact-needed": Status.IMPRECISE,
    "rounded-too-early": Status.IMPRECISE,
    "rounded-constant": Status.IMPRECISE,
    "imprecise": Status.IMPRECISE,
    "correct": Status.CORRECT,
    "within-tolerance": Status.ROUNDED,
    "rounded": Status.ROUNDED,
}


@dataclass(slots=True, eq=False, repr=False)
class Target:
    """A key and the rule that it is marked by."""

    key: Quantity
    value: Fraction | None  # None for a formula.
    kind: str
    required: int  # Decimal places.
    exact: bool
    tolerance: Fraction | None  # The largest distance from the key that earns credit.


def judge_claim(claim: Claim, target: Target) -> str:
    """The code for one reading."""
    if len(claim.values) == 1:
        return _judge_value(claim.values[0], target)
    if not claim.values:
        return "no-number"
    codes = [_judge_value(quantity, target) for quantity in claim.values]
    has_right = any(STATUSES[code].is_right for code in codes)
    if has_right:
        decimals = (lone_decimal(quantity.tree) for quantity in claim.values)
        codes = [c for c, d in zip(codes, decimals, strict=True) if not _is_carried(c, d, target)]
    code = min(codes, key=list(STATUSES).index)
    if STATUSES[code] is not Status.WRONG or all(STATUSES[c] is Status.WRONG for c in codes):
        return code
    if claim.hedge is not None:
        return "several-answers"
    return "broken-chain" if has_right else code


def _is_carried(code: str, decimal: Decimal | None, target: Target) -> bool:
    """A right link excuses a rough one, as in 12/19 ≈ 0.63 and 1 - 0.368 = 0.632."""
    if STATUSES[code].is_right or target.value is None:
        return False
    return decimal.restates(target.value) if decimal else code == "rounded-too-early"


def _judge_value(quantity: Quantity, target: Target) -> str:
    key, expected, kind = target.key, target.value, target.kind
    try:
        same = proportional(quantity, key) if kind == "proportional" else equal(quantity, key)
    except PartlyUndefined:
        return "undefined-in-range"
    if same:
        return "correct"
    if expected is not None and (value := quantity.value_as_pair()):
        code = _judge_closeness(quantity.tree, value, expected, target)
        if same is False or STATUSES[code].is_right:
            return code
    if same is None:
        return "undecided"
    is_near = kind != "proportional" and has_rounded_constants(quantity, key)
    return "rounded-constant" if is_near else "wrong"


def _judge_closeness(tree: Tree, value: Pair, key: Fraction, target: Target) -> str:
    """The code for a number that is not exactly the key."""
    top, bottom = value
    is_outside = target.kind == "probability" and not 0 < top < bottom
    is_certain = is_outside and top in (0, bottom)
    # Rounding never makes a probability certain or impossible, or takes it past 1.
    may_pass = not is_certain and not (
        is_outside and top > bottom and key.numerator < key.denominator
    )
    if (
        target.tolerance is not None
        and may_pass
        and abs(Fraction(*value) - key) <= target.tolerance
    ):
        return "within-tolerance"
    if (decimal := lone_decimal(tree)) is None:
        if is_near_arithmetic(tree, value, key, target.required):
            return "rounded-too-early"
    elif may_pass and decimal.passes_for(key, target.required):
        return "exact-needed" if target.exact else "rounded"
    elif decimal.is_near(key, target.required) and (may_pass or key >= _NEARLY_CERTAIN):
        return "exact-needed" if target.exact else "imprecise"
    if not is_outside or is_certain:
        return "wrong"
    is_bare = isinstance(tree, Number) and tree.text[-1].isdecimal()
    return "over-one" if is_bare and bottom < top <= 100 * bottom else "not-a-probability"
