"""Finds the cheapest way from the facts to a probability, through the rules."""

import heapq
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple, TypeAlias

from grader.answers.tree import Apply, Name, Tree, arguments_of, multiplied, quotient, total
from grader.events.algebra.space import Key
from grader.events.notation.chance import Chance, chances_in, leaves
from grader.events.notation.event import CERTAIN, Event, factors
from grader.events.steps.rules import Relation, Rules

Quantity: TypeAlias = Key | str  # A probability, or a letter that is to be found.

_MOST_EXPANDED = 200  # Probabilities whose rules are listed.
_TURNING = 0.25  # The cost of solving a rule for something on its right.
_RESPELLING = 0.5  # Of a step that says that two events are the same.
_BRACKET = 0.3  # Of each pair of brackets inside a P(…).
_NETWORK_RULES = ("definition", "enumeration", "chain")


class Way(NamedTuple):
    """How one quantity is worked out, and the cost of each quantity on the way to it."""

    relation: Relation
    name: str
    costs: dict[Quantity, float]

    @property
    def is_turned(self) -> bool:
        return self.relation.left != Name(self.name)

    @property
    def formula(self) -> Tree:
        left, right = self.relation.left, self.relation.right
        sides = (left, right) if self.name in leaves(left) else (right, left)
        formula = _isolated(self.name, *sides)
        assert formula  # It was tried before the way was offered.
        return formula


Plan: TypeAlias = dict[Quantity, Way]


def _isolated(name: str, side: Tree, other: Tree) -> Tree | None:
    """`side` = `other` solved for a name that occurs once in `side`."""
    if not isinstance(side, Apply):
        return other
    inner = next(each for each in side.arguments if name in leaves(each))
    rest = [each for each in side.arguments if each is not inner]
    flipped = inner.arguments[0] if isinstance(inner, Apply) else inner
    match side.operation, getattr(inner, "operation", None):
        case "add", "negate":
            return _isolated(name, flipped, total(rest, [other]))
        case "add", _:
            return _isolated(name, inner, total([other, *map(_negated, rest)]))
        case "multiply", "invert":
            return _isolated(name, flipped, quotient(multiplied(rest), other))
        case "multiply", _:
            return _isolated(name, inner, quotient(other, multiplied(rest)))
    return None


@lru_cache(maxsize=4096)
def shape(name: str) -> object:
    """What two spellings share if a reader sees at once that they are the same."""
    if not isinstance(name, Chance):
        return name
    return tuple(frozenset(map(_unordered, factors(side))) for side in (name.event, name.given))


def _unordered(event: Event) -> object:
    return frozenset(event.parts) if event.kind == "either" else event


def _negated(tree: Tree) -> Tree:
    return next(iter(arguments_of("negate", tree)), Apply("negate", (tree,)))


class Search:
    """Lists the rules outwards from the facts and the goal, a ring at a time."""

    def __init__(self, rules: Rules, goal: Tree) -> None:
        self.rules = rules
        self.banned: set[tuple[Relation, str]] = set()
        self.effort = 0  # Relations looked at, over all the plans.
        self.facts = [
            Relation("given", left, right, 0.5 if len(self.names_in(left, right)) > 1 else 0)
            for left, sign, right in rules.world.comparisons
            if sign == "="
        ]
        self._uses: dict[Quantity, list[int]] = defaultdict(list)
        self._relations: list[tuple[Relation, list[tuple[str, Quantity]]]] = []
        self._sizes: list[int] = []  # How many quantities each relation holds.
        self._ring = dict.fromkeys(self.names_in(goal))
        self._asked = {self.quantity(name): name for name in self._ring}
        self.expanded: dict[str, None] = {}
        for fact in self.facts:
            self._add(fact)

    def quantity(self, name: str) -> Quantity:
        return self.rules.space.key(name) if isinstance(name, Chance) else name

    def names_in(self, *trees: Tree) -> list[str]:
        """The names in formulas whose values have to be found."""
        unknowns = self.rules.world.unknowns
        names = (name for tree in trees for name in leaves(tree))
        return [name for name in names if isinstance(name, Chance) or name in unknowns]

    def needed(self, *trees: Tree) -> set[Quantity]:
        """What a plan must reach for the formulas to be worked out."""
        return set(map(self.quantity, self.names_in(*trees)))

    def _add(self, relation: Relation) -> None:
        trees = filter(None, (relation.left, relation.right, relation.because))
        names = [(name, self.quantity(name)) for name in self.names_in(*trees)]
        quantities = {quantity for _, quantity in names}
        self._sizes.append(len(quantities))
        for quantity in quantities:
            self._uses[quantity].append(len(self._relations))
        self._relations.append((relation, names))
        self._ring.update((name, None) for name, _ in names)

    def widen(self) -> bool:
        """List the rules of the next ring of probabilities. False if there are no more."""
        ring = [name for name in self._ring if isinstance(name, Chance)]
        self._ring, before = {}, len(self.expanded)
        for chance in ring:
            if chance not in self.expanded and len(self.expanded) < _MOST_EXPANDED:
                self.expanded[chance] = None
                for relation in self.rules.about(chance):
                    self._add(relation)
                    if self._leads_on(chance, relation, is_first=not before):
                        ring += chances_in(relation.right)
        return len(self.expanded) > before

    def _leads_on(self, chance: Chance, relation: Relation, *, is_first: bool) -> bool:
        """With independence a solution is many rings deep, so the usual way is taken at once."""
        if not self.rules.world.groups or chance in self.rules.stated:
            return False
        if not is_first or relation.rule == "disjoint-addition":
            return relation.rule == "disjoint-addition"
        if len(self.rules.space.names) > 3 and relation.rule in _NETWORK_RULES:
            return True
        if relation.rule == "bayes":
            return chance in self._asked.values()
        return relation.rule == "total" and chance.given == CERTAIN and len(chance.names) > 1

    def plan(
        self,
        known: Iterable[Relation] = (),
        without: Collection[Relation] = (),
        until: Sequence[Tree] = (),
    ) -> Plan:
        """The cheapest way to each quantity that can be reached, by Dijkstra's method.

        It stops early once it has reached all that the formulas of `until` need.
        """
        wanted = self.needed(*until)
        self.effort += len(self._relations)
        plan: Plan = {}
        order = count()
        missing = list(self._sizes)
        offers = [
            Way(relation, name, {self.quantity(name): 0})
            for relation in known
            for name in leaves(relation.left)
        ]
        ready = [index for index, number in enumerate(missing) if number == 1]
        waiting: list[tuple[float, int, Way]] = []
        while True:
            offers += [way for index in ready for way in self._way(index, plan, without)]
            for way in offers:
                heapq.heappush(waiting, (round(sum(way.costs.values()), 3), next(order), way))
            offers, ready = [], []
            if not waiting or (until and wanted <= plan.keys()):
                return plan
            way = heapq.heappop(waiting)[2]
            if (quantity := self.quantity(way.name)) not in plan:
                plan[quantity] = way
                for index in self._uses[quantity]:
                    missing[index] -= 1
                    if missing[index] == 1:
                        ready.append(index)

    def _way(self, index: int, plan: Plan, without: Collection[Relation]) -> Iterator[Way]:
        """The way that a relation offers once all but one of its quantities are known."""
        relation, names = self._relations[index]
        (name, wanted), *repeats = [pair for pair in names if pair[1] not in plan]
        is_turned = relation.left != Name(name)
        if repeats or (is_turned and not relation.turns) or relation in without:
            return
        if self.banned and (relation, name) in self.banned:
            return
        if relation.rule == "given":
            sides = sorted(relation[1:3], key=lambda side: name not in leaves(side))
            if _isolated(name, *sides) is None:
                return
        costs: dict[Quantity, float] = {}
        cost = relation.cost + _TURNING * is_turned + _BRACKET * max(name.count("(") - 1, 0)
        for other, quantity in names:
            if quantity != wanted:
                costs |= plan[quantity].costs
                cost += _RESPELLING * (shape(other) != shape(plan[quantity].name))
        if wanted in self._asked and shape(name) != shape(self._asked[wanted]):
            cost += _RESPELLING
        yield Way(relation, name, costs | {wanted: cost})
