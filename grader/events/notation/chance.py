"""Probabilities, which stand as names in the answers' trees."""

from collections.abc import Iterator
from typing import Self

from grader.answers.tree import Apply, Name, Tree
from grader.events.notation.event import CERTAIN, Event, joined, names_of, negated
from grader.events.notation.writing import PLAIN


class Chance(str):
    """P(event | given). It is its own text, so that it can be a `Name` in a formula."""

    event: Event
    given: Event

    def __new__(cls, event: Event, given: Event = CERTAIN) -> Self:
        chance = super().__new__(cls, PLAIN.chance(event, given))
        chance.event, chance.given = event, given
        return chance

    def __getnewargs__(self) -> tuple[Event, Event]:  # type: ignore[override]
        return self.event, self.given

    @property
    def names(self) -> list[str]:
        """The events that it speaks of."""
        return names_of(self.given) + names_of(self.event)

    @property
    def opposite(self) -> "Chance":
        """P(A'|B), for P(A|B)."""
        return Chance(negated(self.event), self.given)

    @property
    def converse(self) -> "Chance":
        """P(B|A), for P(A|B)."""
        return Chance(self.given, self.event)

    @property
    def joint(self) -> "Chance":
        """P(BA), for P(A|B)."""
        return Chance(joined("both", [self.given, self.event]))


def as_chance(tree: Tree | None) -> Chance | None:
    """The probability that a formula is, if it is no more."""
    return tree.text if isinstance(tree, Name) and isinstance(tree.text, Chance) else None


def leaves(tree: Tree) -> Iterator[str]:
    """The probabilities and letters of a formula, from left to right, with repeats."""
    if isinstance(tree, Name):
        yield tree.text
    elif isinstance(tree, Apply):
        for argument in tree.arguments:
            yield from leaves(argument)


def chances_in(*trees: Tree) -> list[Chance]:
    """The probabilities in the formulas, from left to right, with repeats."""
    return [leaf for tree in trees for leaf in leaves(tree) if isinstance(leaf, Chance)]


def events_in(*trees: Tree) -> list[str]:
    """The names of the events that the formulas speak of, each once."""
    return list(dict.fromkeys(name for chance in chances_in(*trees) for name in chance.names))
