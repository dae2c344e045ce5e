"""The values of a student's links under an exercise's facts, and what rounding excuses."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import islice, permutations, product

from grader.answers.evaluate.quantities import Quantity
from grader.answers.evaluate.rounding import lone_decimal, units_of
from grader.answers.evaluate.variables import Variables
from grader.answers.limits import Refusal
from grader.answers.prove.comparing import PartlyUndefined, equal
from grader.answers.tree import Apply, Name, Number, Tree, literal, replaced, walk
from grader.events.model import Model
from grader.events.notation.chance import Chance, events_in
from grader.events.notation.event import named, negated

_MOST_TRIES = 64
_MOST_PAIRS = 40  # Of events, whose probabilities a student may have worked out on the way.
_SHARERS = 16  # One link gets this share of the work that a whole answer is allowed.


class Values:
    """Works out formulas in an exercise's probabilities."""

    def __init__(self, model: Model, variables: Variables) -> None:
        self.model = model
        self.variables = variables

    def read(self, tree: Tree) -> Tree | None:
        """The link with its P(…) read. None if it speaks of events that the exercise has not."""
        with suppress(Refusal):
            tree = self.model.reader.with_chances(tree)
            return tree if set(events_in(tree)) <= set(self.model.world.space.names) else None
        return None

    def quantity(self, tree: Tree) -> Quantity | None:
        """The formula with its probabilities put in, if the facts fix them and it has a value."""
        if filled := self.model.in_numbers(tree):
            with suppress(Refusal):
                return Quantity(filled, self.variables, _SHARERS)
        return None

    def of(self, tree: Tree) -> Fraction | None:
        """The formula's value, if it is a number."""
        with suppress(Refusal):
            quantity = self.quantity(tree)
            return quantity.value if quantity else None
        return None

    def are_equal(self, left: Tree, right: Tree) -> bool | None:
        """None where it cannot be told."""
        with suppress(Refusal, PartlyUndefined):
            first, second = self.quantity(left), self.quantity(right)
            return equal(first, second) if first and second else None
        return None

    @cached_property
    def usual(self) -> dict[Chance, Fraction]:
        """The probabilities that a solution is likely to use, the stated ones first."""
        stated = self.model.rules.stated
        chances = [*stated, *(each.opposite for each in stated)]
        chances += [each.joint for each in chances]
        events = [named(name) for name in self.model.world.space.names]
        events += map(negated, list(events))
        chances += map(Chance, events)
        chances += [Chance(*pair) for pair in islice(permutations(events, 2), _MOST_PAIRS)]
        values = {chance: self.model.world.value(chance) for chance in chances}
        return {chance: value for chance, value in values.items() if isinstance(value, Fraction)}

    def is_rounding(self, link: Tree, truth: Fraction, earlier: list[Tree]) -> bool:
        """Whether the link is the true value, but for numbers in it that have been rounded."""
        if (decimal := lone_decimal(link)) is not None:
            # It may round the link before it, which may itself hold rounded numbers.
            before = [self.of(each) for each in earlier[-1:]]
            return any(rounds(*decimal[:2], each) for each in (truth, *before) if each is not None)
        numbers = list(
            {node for node in walk(link) if isinstance(node, Number) and node.places > 0}
        )
        if not numbers:
            return False
        nodes = islice((node for tree in earlier[::-1] for node in walk(tree)), _MOST_TRIES)
        pool = {*self.usual.values(), *(self.of(node) for node in nodes), truth} - {None}
        choices = [[number.value, *_unrounded(number, pool, earlier)] for number in numbers]
        for values in islice(product(*choices), 1, _MOST_TRIES):
            changes = dict(zip(numbers, map(literal, values), strict=True))
            if self.of(replaced(link, changes)) == truth:
                return True
        value = self.of(link)
        is_long = any(abs(number.value) * 10**number.places >= 100 for number in numbers)
        return is_long and value is not None and abs(value - truth) * 1000 <= abs(truth)


def rounds(units: int, places: int, value: Fraction) -> bool:
    """Whether a decimal is the value rounded or cut off. No probability rounds to 0 or 1."""
    if places <= 0 and abs(units) <= 1:
        return False
    return units != 0 and units in (units_of(value, places), units_of(value, places, halves=0))


def _unrounded(
    number: Number, pool: Iterable[Fraction | None], earlier: list[Tree]
) -> list[Fraction]:
    """What a number may be the rounding of. One digit is too few, unless a link gave it."""
    units = units_of(number.value, number.places)
    if abs(units) < 10 and number not in earlier:
        return []
    near = (value for value in pool if value is not None and value != number.value)
    return sorted(value for value in near if rounds(units, number.places, value))


def holes(tree: Tree, filler: Name) -> Iterator[tuple[Number | Name, Tree]]:
    """Each number and name of the tree in turn, and the tree with `filler` in its place."""
    if not isinstance(tree, Apply):
        yield tree, filler
        return
    for index, argument in enumerate(tree.arguments):
        for leaf, inner in holes(argument, filler):
            arguments = (*tree.arguments[:index], inner, *tree.arguments[index + 1 :])
            yield leaf, tree.on(arguments)
