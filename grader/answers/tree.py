"""Expressions as trees.

Nodes are shared and never change. They say so by `Final`, since a frozen class is slow to make.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import eq
from typing import Final, NamedTuple, TypeAlias

CONSTANTS = frozenset({"e", "pi"})
BINDERS = ("sum", "integral")  # Their arguments: body, the name that it binds, lowest, highest.
_SIGNS = frozenset("-/%‰")

Pair = tuple[int, int]  # A numerator and a positive denominator.


@dataclass(slots=True, unsafe_hash=True)
class Number:
    """A literal. `places` counts as rounding does: 63.2% and 6.32e-1 both have three."""

    value: Final[Fraction]
    text: Final[str]
    places: Final[int] = 0
    pair: Pair = field(init=False, repr=False, compare=False)
    is_plain: bool = field(init=False, repr=False, compare=False)  # Unlike -1, 1/2 and 5%.

    def __post_init__(self) -> None:
        self.pair = self.value.as_integer_ratio()
        self.is_plain = _SIGNS.isdisjoint(self.text)


class Name(NamedTuple):
    """A variable, or one of the constants where no variable has that name."""

    text: str


@dataclass(slots=True, eq=False)
class Apply:
    """An operation of `Algebra`, or one of the `FUNCTIONS`, by its name."""

    operation: Final[str]
    arguments: Final[tuple["Tree", ...]]
    at: Final[int | None] = None

    def on(self, arguments: Iterable["Tree"]) -> "Apply":
        """The same operation on other arguments."""
        return Apply(self.operation, tuple(arguments), self.at)

    def __eq__(self, other: object) -> bool:
        return type(other) is Apply and all(map(eq, self._flat(), other._flat()))

    def __hash__(self) -> int:
        return hash(tuple(self._flat()))

    def _flat(self) -> Iterator[object]:
        """The nodes in a row. Comparing the deepest answer by recursion would fill the stack."""
        for node in walk(self):
            yield (node.operation, len(node.arguments), node.at) if type(node) is Apply else node


Tree: TypeAlias = Number | Name | Apply


def literal(value: Fraction | int) -> Number:
    """A number that nobody typed."""
    return Number(value if isinstance(value, Fraction) else Fraction(value), str(value))


def quotient(top: Tree, bottom: Tree, at: int | None = None) -> Tree:
    """One tree over another."""
    return Apply("multiply", (top, Apply("invert", (bottom,), at)), at)


def total(terms: Sequence[Tree], less: Sequence[Tree] = ()) -> Tree:
    """A sum, less some other terms."""
    terms = [*terms, *(Apply("negate", (term,)) for term in less)]
    return Apply("add", tuple(terms)) if len(terms) > 1 else terms[0] if terms else literal(0)


def multiplied(parts: Sequence[Tree]) -> Tree:
    """A product."""
    return Apply("multiply", tuple(parts)) if len(parts) > 1 else parts[0] if parts else literal(1)


def arguments_of(operation: str, tree: Tree) -> tuple[Tree, ...]:
    """The tree's arguments if it is that operation, and otherwise none."""
    return tree.arguments if isinstance(tree, Apply) and tree.operation == operation else ()


def is_times_100(tree: Tree) -> bool:
    """Whether it is a product such as 12/19*100, which may be meant as a percentage."""
    return literal(100) in arguments_of("multiply", tree)


def replaced(tree: Tree, changes: Mapping[Number, Number]) -> Tree:
    """The tree with some of its numbers changed, wherever they occur."""
    if not isinstance(tree, Apply):
        return changes.get(tree, tree) if isinstance(tree, Number) else tree
    arguments = []
    for argument in tree.arguments:  # A comprehension would double the depth of the stack.
        arguments.append(replaced(argument, changes))
    return tree.on(arguments)


def walk(tree: Tree) -> Iterator[Tree]:
    """Every node of the tree."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        yield node
        if isinstance(node, Apply):
            waiting += node.arguments


def free_names(tree: Tree) -> set[str]:
    """The names that no sum or integral binds."""
    if not isinstance(tree, Apply):
        return {tree.text} if isinstance(tree, Name) else set()
    names: set[str] = set()
    arguments = tree.arguments
    if tree.operation in BINDERS:
        names, arguments = free_names(arguments[0]) - free_names(arguments[1]), arguments[2:]
    for argument in arguments:
        names |= free_names(argument)
    return names


def substitute(tree: Tree, values: Mapping[str, Tree]) -> Tree:
    """The tree with values put in for its free names."""
    if not isinstance(tree, Apply):
        return values.get(tree.text, tree) if isinstance(tree, Name) else tree
    arguments: list[Tree] = []
    if tree.operation in BINDERS:
        body, bound = tree.arguments[:2]
        unbound = {name: value for name, value in values.items() if Name(name) != bound}
        arguments = [substitute(body, unbound), bound]
    for argument in tree.arguments[len(arguments) :]:
        arguments.append(substitute(argument, values))
    return tree.on(arguments)
