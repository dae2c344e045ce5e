"""Arithmetic in fractions, within the limits."""

import math
from collections.abc import Mapping
from fractions import Fraction

from grader.answers.evaluate.algebra import Algebra
from grader.answers.functions import Function
from grader.answers.limits import MAX_BITS, MAX_EXPONENT, Budget, Refusal, TooLarge, Undefined
from grader.answers.tree import Apply, Number, Pair, Tree

_SMALL_BITS = 512
_ON_PAIRS = frozenset({"add", "negate", "multiply", "invert", "power", "binomial"})
PAST_A_THOUSAND = ("exponent-too-large", "factorial-too-large")


class FactorialPole(Undefined):
    """The factorial of a negative whole number. Custom lets n!/(n-1)! stand for n even at 0."""


class Irrational(Exception):
    """A value that fractions cannot hold, or not plainly."""


def bits(value: Fraction) -> int:
    """The size of a fraction's longer half."""
    top, bottom = value.as_integer_ratio()
    return (abs(top) | bottom).bit_length()


def check_size(value: Fraction, code: str, at: int | None = None) -> None:
    """Refuse an exponent, or a factorial's argument, that is past the limit."""
    if abs(value.numerator) > MAX_EXPONENT * value.denominator:
        raise TooLarge(code, at, limit=MAX_EXPONENT)


def lowest(top: int, bottom: int) -> Pair:
    """The fraction in lowest terms."""
    common = math.gcd(top, bottom)
    return top // common, bottom // common


def _inverse(top: int, bottom: int) -> Pair:
    if not top:
        raise Undefined("division-by-zero")
    return (bottom, top) if top > 0 else (-bottom, -top)


class Exact(Algebra[Fraction]):
    """One calculation, with the variables at the given point."""

    def __init__(self, budget: Budget, point: Mapping[str, Fraction] | None = None) -> None:
        self.budget = budget
        self.point = point or {}

    def _reduced(self, top: int, bottom: int) -> Pair:
        """Lowest terms. Small numbers are left until the end."""
        self.budget.spend(top.bit_length() * bottom.bit_length() // 200_000)
        top, bottom = lowest(top, bottom)
        self._afford(max(top.bit_length(), bottom.bit_length()))
        return top, bottom

    def _afford(self, size: int) -> None:
        if size > MAX_BITS:
            raise TooLarge("number-too-large")
        self.budget.spend(3 + size // 500 + size**2 // 4_000_000)

    def number(self, value: Fraction) -> Fraction:
        return value

    def name(self, name: str) -> Fraction:
        if name not in self.point:
            raise Irrational
        return self.point[name]

    def rational(self, value: Fraction) -> Fraction:
        return value

    def evaluate(self, tree: Tree) -> Fraction:
        if type(tree) is Apply and tree.operation in _ON_PAIRS:
            top, bottom = self.pair(tree)
            return Fraction(top, bottom)
        return Algebra.evaluate(self, tree)

    def pair(self, tree: Tree) -> Pair:
        """The value, perhaps not in lowest terms. A `Fraction` costs more than the arithmetic."""
        if type(tree) is not Apply or (operation := tree.operation) not in _ON_PAIRS:
            return Algebra.evaluate(self, tree).as_integer_ratio()
        try:
            if operation == "multiply":
                self.budget.spend(3 * len(tree.arguments))
                top = bottom = 1
                for each in tree.arguments:
                    above, below = each.pair if type(each) is Number else self.pair(each)
                    top, bottom = top * above, bottom * below
                    if top.bit_length() + bottom.bit_length() > _SMALL_BITS:
                        top, bottom = self._reduced(top, bottom)
                return top, bottom
            if operation == "add":
                self.budget.spend(3 * len(tree.arguments))
                top, bottom = 0, 1
                for each in tree.arguments:
                    above, below = each.pair if type(each) is Number else self.pair(each)
                    top, bottom = top * below + above * bottom, bottom * below
                    if top.bit_length() + bottom.bit_length() > _SMALL_BITS:
                        top, bottom = self._reduced(top, bottom)
                return top, bottom
            first = tree.arguments[0]
            top, bottom = first.pair if type(first) is Number else self.pair(first)
            if operation == "invert":
                return _inverse(top, bottom)
            if operation == "negate":
                return -top, bottom
            second = tree.arguments[1]
            above, below = second.pair if type(second) is Number else self.pair(second)
            rule = self._power if operation == "power" else self._binomial
            return rule(top, bottom, above, below)
        except Refusal as refusal:
            refusal.at = tree.at if refusal.at is None else refusal.at
            raise

    def _on(self, operation: str, *values: Fraction) -> Fraction:
        return self.evaluate(Apply(operation, tuple([Number(value, "") for value in values])))

    def add(self, *terms: Fraction) -> Fraction:
        return self._on("add", *terms)

    def multiply(self, *factors: Fraction) -> Fraction:
        return self._on("multiply", *factors)

    def invert(self, value: Fraction) -> Fraction:
        return self._on("invert", value)

    def power(self, base: Fraction, exponent: Fraction) -> Fraction:
        return self._on("power", base, exponent)

    def binomial(self, total: Fraction, chosen: Fraction) -> Fraction:
        return self._on("binomial", total, chosen)

    def whole_power(self, base: Fraction, exponent: int) -> Fraction:
        """A power limited only by the size of its result."""
        self._afford_power(*base.as_integer_ratio(), exponent)
        return base if exponent == 1 else base**exponent

    def _afford_power(self, top: int, bottom: int, exponent: int) -> None:
        size = math.log2(abs(top) if abs(top) > bottom else bottom)
        self._afford(int(size * min(abs(exponent), MAX_BITS + 1)))

    def _power(self, top: int, bottom: int, times: int, degree: int) -> Pair:
        if abs(times) > MAX_EXPONENT * degree:
            raise TooLarge("exponent-too-large", limit=MAX_EXPONENT)
        if not top and times <= 0:
            raise Undefined("division-by-zero" if times else "undefined")
        (top, bottom), (times, degree) = lowest(top, bottom), lowest(times, degree)
        if degree > 1:
            if top < 0:
                raise Undefined("undefined")
            top, bottom = self._root(top, degree), self._root(bottom, degree)
        self._afford_power(top, bottom, times)
        if times < 0:
            (top, bottom), times = _inverse(top, bottom), -times
        return top**times, bottom**times

    def _binomial(self, total: int, total_below: int, chosen: int, chosen_below: int) -> Pair:
        (n, n_left), (k, k_left) = divmod(total, total_below), divmod(chosen, chosen_below)
        if not n_left and not k_left and 0 <= k <= n <= MAX_EXPONENT:
            self.budget.spend(n // 10)
            return math.comb(n, k), 1
        values = Fraction(total, total_below), Fraction(chosen, chosen_below)
        return self.by_table("binomial", *values).as_integer_ratio()

    def _root(self, whole: int, degree: int) -> int:
        """An exact root, by Newton's method from just above it."""
        size = whole.bit_length()
        if whole < 2:
            return whole
        if degree >= size:
            raise Irrational
        spare = max(size // degree - 40, 0)
        root = int(2 ** (math.log2(whole) / degree - spare) * (1 + 1e-9) + 1) << spare
        while True:
            self.budget.spend(2 + size**2 // 1_000_000)
            better = ((degree - 1) * root + whole // root ** (degree - 1)) // degree
            if better >= root:
                break
            root = better
        if root**degree != whole:
            raise Irrational
        return root

    def ln(self, value: Fraction) -> Fraction:
        if value <= 0:
            raise Undefined("undefined")
        if value != 1:
            raise Irrational
        return Fraction(0)

    def exp(self, value: Fraction) -> Fraction:
        check_size(value, "exponent-too-large")
        if value:
            raise Irrational
        return Fraction(1)

    def abs(self, value: Fraction) -> Fraction:
        return abs(value)

    def factorial(self, value: Fraction) -> Fraction:
        check_size(value, "factorial-too-large")
        if value.denominator > 1:
            raise Irrational
        if value < 0:
            raise FactorialPole("undefined")
        self.budget.spend(value.numerator // 10)
        return Fraction(math.factorial(value.numerator))

    def bounded(self, function: Function, value: Fraction) -> Fraction:
        if value:
            raise Irrational
        return value
