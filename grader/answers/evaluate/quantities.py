"""An expression together with its values, each worked out once."""

from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from grader.answers.evaluate.exact import PAST_A_THOUSAND, Exact, Irrational, bits, check_size
from grader.answers.evaluate.rounding import round_to_digits
from grader.answers.evaluate.variables import Variables, sample_point
from grader.answers.limits import ARITHMETIC_STEPS, MAX_PRINTED_BITS, Budget, Refusal, TooLarge
from grader.answers.syntax.printing import show
from grader.answers.tree import Apply, Number, Tree, free_names, walk

PRECISIONS = (200, 800, 3600)  # Bits. The last tells apart any two decimals that can be typed.
_DIGITS = 50

Bounds = tuple[Fraction, Fraction]


def overlap(first: Bounds, second: Bounds) -> bool:
    """Whether the two could be one value."""
    return first[0] <= second[1] and second[0] <= first[1]


class Quantity:
    """A number or a formula. Making one refuses what has no value or is plainly too large.

    The links of a long chain share the work that is allowed: each gets one of `shares`.
    """

    def __init__(
        self, tree: Tree, variables: Variables, shares: int = 1, exact: Fraction | None = None
    ) -> None:
        self.tree = tree
        self.variables = variables
        self.shares = shares
        self._shown: str | None = None
        self._budgets: list[Budget] = []
        self.is_constant = not variables or free_names(tree).isdisjoint(v.name for v in variables)
        self.is_infinite = False  # Odds of 1:0.
        self.exact = self._work_out() if exact is None and self.is_constant else exact
        self._bounds: dict[tuple[int, int], Bounds | None] = {}

    def budget(self, steps: int) -> Budget:
        """This quantity's share of that much work."""
        self._budgets.append(budget := Budget(steps // self.shares))
        return budget

    @property
    def spent(self) -> int:
        """All the work that has been done on it."""
        return sum(budget.spent for budget in self._budgets)

    def _work_out(self) -> Fraction | None:
        tree = self.tree
        if isinstance(tree, Number):
            return tree.value
        exact = Exact(self.budget(ARITHMETIC_STEPS))
        try:
            if isinstance(tree, Apply) and tree.operation == "ratio":
                favour, against = map(exact.evaluate, tree.arguments)
                if against < 0 and favour <= 0:
                    raise Refusal("negative-odds", tree.at)
                self.is_infinite = favour > 0 and not against
            return None if self.is_infinite else exact.evaluate(tree)
        except Irrational:
            return None

    def bounds(self, index: int = 0, precision: int = PRECISIONS[0]) -> Bounds | None:
        """Bounds on the value at a sample point; None if it is unsure that there is a value."""
        if self.exact is not None:
            return self.exact, self.exact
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
        if self.exact is not None or self.is_infinite or not self.is_constant:
            return self.exact
        return self._approximate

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
        if self.exact is not None and bits(self.exact) <= MAX_PRINTED_BITS:
            return str(self.exact)
        if self._shown is None and not self.is_infinite:
            self._shown = show(self.tree)
        return self._shown


def check_exponents(answer: Quantity) -> None:
    """Refuse p^1001. An exponent that passes 1,000 only for some values of a variable is fine."""
    exact = Exact(answer.budget(ARITHMETIC_STEPS))
    for node in walk(answer.tree):
        if isinstance(node, Apply) and node.operation in ("power", "exp", "factorial"):
            code = "factorial-too-large" if node.operation == "factorial" else "exponent-too-large"
            with suppress(Irrational):
                check_size(exact.evaluate(node.arguments[-1]), code, node.at)
