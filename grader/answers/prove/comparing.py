"""Whether two quantities are the same: disproved at sample points, or else proved."""

import math
from collections.abc import Iterable
from contextlib import suppress

from grader.answers.evaluate.exact import FactorialPole
from grader.answers.evaluate.quantities import PRECISIONS, Quantity, overlap
from grader.answers.evaluate.variables import POINTS, sample_point
from grader.answers.limits import PROOF_STEPS, REFUSAL_STEPS, Budget, Refusal, TooLarge, Undefined
from grader.answers.prove.cases import Case, NeedsCases, by_value
from grader.answers.tree import Apply, free_names, literal, substitute

_MAX_VALUES = 400  # Of a range that is tried value by value.
_CASE_STEPS = 500


class PartlyUndefined(Exception):
    """The answer has no value at a point where the key has one."""


def _has_whole(quantity: Quantity) -> bool:
    return any(variable.is_whole for variable in quantity.variables)


def _is_isolated(undefined: Undefined, key: Quantity) -> bool:
    """Whether a point with no value may be passed over. Every whole number counts."""
    if _has_whole(key):
        return isinstance(undefined, FactorialPole)
    return undefined.code == "division-by-zero"


def _agree(answer: Quantity, key: Quantity, indices: Iterable[int], precision: int) -> bool | None:
    """Whether they agree at the first of these points where both surely have a value."""
    pole = None
    for index in indices:
        if expected := key.bounds_if_any(index, precision):
            try:
                found = answer.bounds(index, precision)
            except Undefined as undefined:
                if answer.is_constant:
                    raise
                if not _is_isolated(undefined, key):
                    raise PartlyUndefined from None
                pole = undefined  # A formula may have a pole at one point, but not at all.
                continue
            return found and overlap(found, expected)
    if pole:
        raise pole
    return None


def _first_look(answer: Quantity, key: Quantity) -> bool | None:
    for precision in PRECISIONS:
        if (agree := _agree(answer, key, range(POINTS), precision)) is not None:
            return agree
    return None


def _differ_somewhere(answer: Quantity, key: Quantity, precisions: Iterable[int] = ()) -> bool:
    """Whether they differ at some point, or at the first one with these higher precisions."""
    indices = range(0 if answer.is_constant and key.is_constant else POINTS)
    looks = [(index, PRECISIONS[0]) for index in indices] + [(0, bits) for bits in precisions]
    for index, precision in looks:
        with suppress(Refusal):
            if _agree(answer, key, [index], precision) is False:
                return True
    return False


def equal(answer: Quantity, key: Quantity) -> bool | None:
    """True if proved equal wherever the key has a value, False if disproved, else None."""
    if answer.pair and key.pair:
        return answer.pair == key.pair
    if answer.is_infinite or key.is_infinite:
        return answer.is_infinite and key.is_infinite
    if not (agree := _first_look(answer, key)):
        return agree
    if answer.text == key.text:
        return True
    # A proof passes over single points, and a whole variable's first values are such points.
    if _has_whole(key) and _differ_somewhere(answer, key):
        return False
    budget = answer.budget(PROOF_STEPS)
    try:
        proved = _prove(answer, key, budget)
    except TooLarge as refusal:
        if budget.spent * answer.shares <= REFUSAL_STEPS:
            refusal.at = None  # Its place may be in the key.
            raise
        proved = None
    return False if proved is None and _differ_somewhere(answer, key, PRECISIONS[1:]) else proved


def _prove(answer: Quantity, key: Quantity, budget: Budget) -> bool | None:
    """A proof over the whole range at once, or else case by case."""
    from grader.answers.prove.proofs import prove_equal

    variables = key.variables
    both = Apply("add", (answer.tree, key.tree))
    finite = [
        v for v in variables if v.is_whole and v.size < math.inf and v.name in free_names(both)
    ]
    shortest = min(finite, key=lambda variable: variable.size, default=None)
    try:
        proved = None
        if not shortest or shortest.size > 1:
            proved = prove_equal(answer.tree, key.tree, variables, budget)
        # Formulas that differ between the whole numbers of a finite range may still agree on them.
        if proved or not shortest:
            return proved
        if shortest.size > _MAX_VALUES:
            return None
        cases = by_value(variables, shortest)
    except NeedsCases as needed:
        cases = needed.cases
    proved = True
    for case in cases:
        budget.spend(_CASE_STEPS)
        if (holds := _holds_in(case, answer, key, budget)) is False:
            return False
        proved = proved and holds
    return proved


def _holds_in(case: Case, answer: Quantity, key: Quantity, budget: Budget) -> bool | None:
    try:
        expected = Quantity(substitute(key.tree, case.values), case.variables)
        if expected.is_constant:
            expected.bounds()
    except Undefined:
        return True  # Nothing is asked where the key has no value.
    if _is_undefined(expected):
        return True
    try:
        found = Quantity(substitute(answer.tree, case.values), case.variables)
        agree = _first_look(found, expected)
    except FactorialPole:
        return case.is_exception or None
    except Undefined:
        raise PartlyUndefined from None
    budget.spend(found.spent + expected.spent)
    if not agree or (found.pair and expected.pair):
        return agree
    proved = _prove(found, expected, budget)
    if proved is None:
        differs = _differ_somewhere(found, expected)
        budget.spend(found.spent + expected.spent)
        return False if differs else None
    return proved


def _is_undefined(key: Quantity) -> bool:
    """Whether it has no value at all. The points do not reach far along a whole variable."""
    names = free_names(key.tree)
    if any(variable.is_whole and variable.name in names for variable in key.variables):
        return False
    for index in range(POINTS):
        with suppress(Undefined):
            key.bounds(index)
            return False
    return True


def proportional(answer: Quantity, key: Quantity) -> bool | None:
    """Whether the answer is a positive multiple of the key: equal, once both are scaled alike."""
    if _first_look(answer, key) is None:  # This also refuses an answer that has no value.
        return None
    for index in range(POINTS):
        expected, found = key.bounds_if_any(index), answer.bounds_if_any(index)
        if not expected or not found or expected[0] <= 0 <= expected[1]:
            continue
        if found[1] <= 0 if expected[0] > 0 else found[0] >= 0:
            return False
        if found[0] <= 0 <= found[1]:
            continue
        point = {name: literal(value) for name, value in sample_point(key.variables, index).items()}
        left = Apply("multiply", (answer.tree, substitute(key.tree, point)))
        right = Apply("multiply", (key.tree, substitute(answer.tree, point)))
        others = [other for other in range(POINTS) if other != index]
        scaled = [Quantity(side, key.variables, answer.shares) for side in (left, right)]
        return _agree(scaled[0], scaled[1], others, PRECISIONS[0]) and equal(*scaled)
    # No point shows both clear of zero, so there is no scale to try but 1.
    if equal(answer, key):
        return True
    return False if equal(answer, Quantity(literal(0), key.variables)) else None
