"""Does the arithmetic in an author's formula that can be done, and leaves the rest as a tree."""

from contextlib import suppress

from grader.answers.evaluate.exact import Exact, Irrational, bits
from grader.answers.evaluate.quantities import Quantity, overlap
from grader.answers.evaluate.variables import POINTS, Variables, sample_point
from grader.answers.limits import (
    MAX_EXPONENT,
    MAX_PRINTED_BITS,
    Budget,
    Refusal,
    TooLarge,
    Undefined,
)
from grader.answers.tree import (
    BINDERS,
    Apply,
    Name,
    Number,
    Tree,
    literal,
    quotient,
    substitute,
    total,
    walk,
)

_STEPS = 500_000


def fold(tree: Tree, variables: Variables) -> Tree:
    """The tree with no sum, integral, max or min left, and its fractions worked out."""
    return _Folder(variables).fold(tree)


class _Folder:
    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.exact = Exact(Budget(_STEPS))

    def fold(self, tree: Tree) -> Tree:
        self.exact.budget.spend(10)
        if not isinstance(tree, Apply):
            return literal(tree.value) if isinstance(tree, Number) else tree
        if tree.operation in BINDERS:
            return self.fold(self._unbound(tree))
        arguments = []
        for argument in tree.arguments:
            arguments.append(self.fold(argument))
        if tree.operation in ("max", "min"):
            return self._extreme(tree, arguments)
        if tree.operation == "power" and arguments[1] == literal(0):
            return literal(1)  # Even of 0, as in the first term of a binomial sum.
        if tree.operation in ("add", "multiply"):
            return self._gathered(tree, arguments)
        return self._worked(tree.on(arguments))

    def _worked(self, tree: Apply) -> Tree:
        if all(isinstance(argument, Number) for argument in tree.arguments):
            with suppress(Irrational):
                if bits(value := self.exact.evaluate(tree)) <= MAX_PRINTED_BITS:
                    return literal(value)
        return tree

    def _gathered(self, tree: Apply, arguments: list[Tree]) -> Tree:
        """A sum or a product with its numbers as one, which is left out if it does nothing."""
        numbers = tuple(argument for argument in arguments if isinstance(argument, Number))
        others = [argument for argument in arguments if not isinstance(argument, Number)]
        neutral = literal(0 if tree.operation == "add" else 1)
        number = self._worked(tree.on(numbers)) if numbers else neutral
        if tree.operation == "multiply" and isinstance(number, Number) and number.value < 0:
            positive = self._gathered(tree, [literal(-number.value), *others])
            return self._worked(Apply("negate", (positive,)))
        if tree.operation == "add" and others and isinstance(number, Number) and number.value < 0:
            return tree.on((*others, Apply("negate", (literal(-number.value),))))
        kept = others if others and number == neutral else [number, *others]
        return tree.on(kept) if len(kept) > 1 else kept[0]

    def _extreme(self, tree: Apply, arguments: list[Tree]) -> Tree:
        """The larger of x and y is (x + y + |x - y|)/2, which serves for formulas too."""
        best, *others = arguments
        for other in others:
            gap = total([best], [other])
            if (value := Quantity(gap, self.variables).value) is not None:
                best = best if (value > 0) == (tree.operation == "max") else other
            else:
                spread: Tree = Apply("abs", (gap,))
                spread = spread if tree.operation == "max" else Apply("negate", (spread,))
                best = quotient(Apply("add", (best, other, spread)), literal(2))
                self.exact.budget.spend(100 * sum(1 for _ in walk(best)))
        return best

    def _unbound(self, tree: Apply) -> Tree:
        """A finite sum term by term. Any other sum, and any integral, is sympy's to do."""
        body, bound, *ends = tree.arguments
        low, high = (self.fold(end) for end in ends)
        if tree.operation == "sum" and isinstance(low, Number) and isinstance(high, Number):
            assert isinstance(bound, Name)
            if low.value.denominator != 1 or high.value.denominator != 1:
                raise Refusal("no-closed-form", tree.at, text="sum")
            if high.value - low.value > MAX_EXPONENT:
                raise TooLarge("too-much-work", tree.at)
            steps = range(int(low.value), int(high.value) + 1)
            self.exact.budget.spend(len(steps) * sum(1 for _ in walk(body)))
            terms = [substitute(body, {bound.text: literal(step)}) for step in steps]
            return Apply("add", (literal(0), *terms), tree.at)
        from grader.answers.evaluate.symbolic import closed_form

        closed = closed_form(tree, self.variables)
        if tree.operation == "sum" and not all(
            self._matches(tree, closed, index) for index in range(POINTS)
        ):
            raise Refusal("no-closed-form", tree.at, text="sum")
        return closed

    def _matches(self, tree: Apply, closed: Tree, index: int) -> bool:
        """sympy's form of a sum can fail in part of the range, as where the sum has no terms."""
        point = sample_point(self.variables, index)
        fixed = {name: literal(value) for name, value in point.items()}
        with suppress(Irrational, TooLarge, Undefined):
            low, high = map(Exact(Budget(_STEPS), point).evaluate, tree.arguments[2:])
            if low.denominator == high.denominator == 1:
                found = Quantity(fold(substitute(tree, fixed), ()), ()).bounds()
                expected = Quantity(closed, self.variables).bounds(index)
                return not (found and expected) or overlap(found, expected)
        return True
