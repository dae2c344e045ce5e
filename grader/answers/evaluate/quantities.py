"""An expression together with its values, each worked out once."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from grader.answers.evaluate.exact import PAST_A_THOUSAND, Exact, Irrational, check_size, lowest
from grader.answers.evaluate.rounding import round_to_digits
from grader.answers.evaluate.variables import Variables, sample_point
from grader.answers.limits import ARITHMETIC_STEPS, MAX_PRINTED_BITS, Budget, Refusal, TooLarge
from grader.answers.syntax.printing import show
from grader.answers.tree import Apply, Number, Pair, Tree, free_names, walk

PRECISIONS = (200, 800, 3600)  # Bits. The last tells apart any two decimals that can be typed.
_DIGITS = 50
_PRINTED = 2**MAX_PRINTED_BITS

Bounds = tuple[Fraction, Fraction]


def overlap(first: Bounds, second: Bounds) -> bool:
    """Whether the two could be one value."""
    return first[0] <= second[1] and second[0] <= first[1]


class Quantity:
    """A number or a formula. Making one refuses what has no value or is plainly too large.

    The links of a long chain share the work that is allowed: each gets one of `shares`.
    """

    is_infinite = False  # Odds of 1:0.

    def __init__(self, tree: Tree, variables: Variables, shares: int = 1) -> None:
        self.tree = tree
        self.variables = variables
        self.shares = shares
        self._budgets: list[Budget] = []
        self._bounds: dict[tuple[int, int], Bounds | None] = {}
        self.is_constant = not variables or free_names(tree).isdisjoint(v.name for v in variables)
        self.pair: Pair | None = None  # A rational constant's value, in lowest terms.
        if type(tree) is Number:
            self.pair = tree.pair
        elif self.is_constant:
            exact = Exact(self.budget(ARITHMETIC_STEPS))
            try:
                if type(tree) is Apply and tree.operation == "ratio":
                    self.is_infinite = _is_infinite(tree, exact)
                if not self.is_infinite:
                    top, bottom = exact.pair(tree)
                    self.pair = lowest(top, bottom)
            except Irrational:
                pass

    def budget(self, steps: int) -> Budget:
        """This quantity's share of that much work."""
        self._budgets.append(budget := Budget(steps // self.shares))
        return budget

    @property
    def spent(self) -> int:
        """All the work that has been done on it."""
        return sum(budget.spent for budget in self._budgets)

    @property
    def exact(self) -> Fraction | None:
        """A rational constant's value."""
        return self.pair and Fraction(*self.pair)

    def bounds(self, index: int = 0, precision: int = PRECISIONS[0]) -> Bounds | None:
        """Bounds on the value at a sample point; None if it is unsure that there is a value."""
        if (exact := self.exact) is not None:
            return exact, exact
        place = 0 if self.is_constant else index, precision
        if place not in self._bounds:
            self._bounds[place] = self._bounds_at(sample_point(self.variables, place[0]), precision)
        return self._bounds[place]

    def bounds_if_any(self, index: int, precision: int = PRECISIONS[0]) -> Bounds | None:
        """The same, with None for a refusal: a key need not have a value at every point."""
        try:
            return self.bounds(index, precision)
        except Refusal:
            return None

    def _bounds_at(self, point: dict[str, Fraction], precision: int) -> Bounds | None:
        try:
            value = Exact(self.budget(ARITHMETIC_STEPS), point).evaluate(self.tree)
            return value, value
        except Irrational:
            pass
        except TooLarge as refusal:
            if self.is_constant or refusal.code not in PAST_A_THOUSAND:
                raise
        from grader.answers.evaluate.intervals import enclose

        budget = self.budget(2 * ARITHMETIC_STEPS)
        return enclose(self.tree, point, precision, budget, is_formula=not self.is_constant)

    @property
    def value(self) -> Fraction | None:
        """A constant's value: exact if rational, else to 50 digits. None if it is unsure."""
        if self.pair or self.is_infinite or not self.is_constant:
            return self.exact
        return self._approximate

    def value_as_pair(self) -> Pair | None:
        """The same as two whole numbers, which are much quicker to come by."""
        return self.pair or (None if self.value is None else self.value.as_integer_ratio())

    @cached_property
    def _approximate(self) -> Fraction | None:
        for precision in PRECISIONS:
            if bounds := self.bounds(0, precision):
                low, high = bounds
                if (high - low) * 10 ** (_DIGITS + 3) <= abs(low):
                    return round_to_digits(low, _DIGITS)
        if bounds and low <= 0 <= high and (high - low) * 10**_DIGITS < 1:
            return Fraction(0)
        return None

    @property
    def text(self) -> str | None:
        """The quantity written as a key."""
        if self.pair:
            top, bottom = self.pair
            if abs(top) < _PRINTED > bottom:
                return f"{top}/{bottom}" if bottom > 1 else f"{top}"
        return None if self.is_infinite else self._shown

    @cached_property
    def _shown(self) -> str:
        return show(self.tree)


def _is_infinite(odds: Apply, exact: Exact) -> bool:
    favour, against = map(exact.evaluate, odds.arguments)
    if against < 0 and favour <= 0:
        raise Refusal("negative-odds", odds.at)
    return favour > 0 and not against


def check_exponents(answer: Quantity) -> None:
    """Refuse p^1001. An exponent that passes 1,000 only for some values of a variable is fine."""
    exact = Exact(answer.budget(ARITHMETIC_STEPS))
    for node in walk(answer.tree):
        if isinstance(node, Apply) and node.operation in ("power", "exp", "factorial"):
            code = "factorial-too-large" if node.operation == "factorial" else "exponent-too-large"
            with suppress(Irrational):
                check_size(exact.evaluate(node.arguments[-1]), code, node.at)
