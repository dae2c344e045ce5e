"""The textbook's rules, each as an equation between probabilities."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import combinations, product
from operator import or_
from typing import NamedTuple

from grader.answers.tree import Apply, Name, Tree, literal, multiplied, quotient, total
from grader.events.algebra.cases import Group
from grader.events.algebra.world import World
from grader.events.notation.chance import Chance, chances_in
from grader.events.notation.claims import Disjoint, Never, sides_of
from grader.events.notation.event import (
    CERTAIN,
    Event,
    factors,
    in_order,
    joined,
    named,
    names_of,
    negated,
)

_MOST_OVERLAPPING = 4  # Events in one use of the addition rule.
_MOST_HIDDEN = 4  # Events that one sum runs over.


class Relation(NamedTuple):
    """`left` = `right`. A solution with a lower total `cost` reads better."""

    rule: str
    left: Tree
    right: Tree
    cost: float = 1
    turns: bool = True  # Whether it may be solved for something on the right.
    because: Tree | None = None


@lru_cache(maxsize=16384)
def _name(events: tuple[Event, ...], given: tuple[Event, ...], order: tuple[str, ...]) -> Name:
    return Name(Chance(in_order(events, order), in_order(given, order)))


class Rules:
    """The rules that bear on the probabilities of one problem."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.space = space = world.space
        self.mask = space.mask
        self.stated = chances_in(*sides_of(world.claims))
        self.families = [claim.events for claim in world.claims if isinstance(claim, Disjoint)]
        self._named = {self.mask(named(name)): named(name) for name in reversed(space.names)}
        self._about: dict[Chance, list[Relation]] = {}

    def p(self, events: Iterable[Event], given: Iterable[Event] = ()) -> Name:
        """The probability of all the events, given all the conditions."""
        return _name(tuple(events), tuple(given), self.space.order)

    def opposite(self, event: Event) -> Event:
        """The complement, by its own name if it has one, and by De Morgan's laws if they help."""
        parts = factors(event)
        if event.kind == "either":
            return self.space.both(map(self.opposite, event.parts))
        if len(parts) > 1 and all(part.kind == "not" for part in parts):
            return joined("either", [negated(part) for part in parts])
        if event.kind == "name":
            return self._named.get(self.mask(negated(event)), negated(event))
        return negated(event)

    def about(self, chance: Chance) -> list[Relation]:
        """The equations that hold this probability, most of them on their left."""
        if chance not in self._about:
            self._about[chance] = list(self._relations(chance))
        return self._about[chance]

    def _relations(self, chance: Chance) -> Iterator[Relation]:
        both, whole = self.space.key(chance)
        left, parts, given = Name(chance), factors(chance.event), factors(chance.given)
        if not whole:
            return
        if both in (0, whole):
            yield Relation("certain" if both else "impossible", left, literal(int(both > 0)), 0.2)
            return
        for zero in self.zeros:
            if not both & ~self.space.key(zero)[0] and whole == self.mask(zero.given):
                yield Relation("inside-null", left, literal(0), 0.5, False, Name(zero))
        if definition := self._definitions.get(chance.event):
            yield from self.about(Chance(definition, chance.given))
        yield from self._complement(left, chance.event, given)
        if given:
            yield from self._conditional(left, parts, given)
        if len(parts) > 1:
            yield from self._intersection(left, parts, given)
        yield from self._union(left, parts, given)
        yield from self._independence(left, parts, given)
        yield from self._cases(left, chance)

    @cached_property
    def _definitions(self) -> dict[Event, Event]:
        """What each name stands for, by facts such as E = A∪B."""
        inside = [claim.event.parts for claim in self.world.claims if isinstance(claim, Never)]
        equal = (pair for pair in inside if pair[::-1] in inside)
        return {name: event for name, event in equal if name.kind == "name" != event.kind}

    @cached_property
    def zeros(self) -> list[Chance]:
        """The probabilities that are stated to be 0, or whose complements are stated to be 1."""
        values = {chance: self.world.value(chance) for chance in self.stated}
        sure = [(chance, value) for chance, value in values.items() if value in (0, 1)]
        return [chance.opposite if value else chance for chance, value in sure]

    def _complement(self, left: Name, event: Event, given: list[Event]) -> Iterator[Relation]:
        opposite = self.opposite(event)
        other = self.p(factors(opposite), given)
        is_plain = len(names_of(event)) == 1 or negated(event) == opposite
        rule, cost = ("complement", 0.4) if is_plain else ("de-morgan", 0.9)
        cost += 1.5 * any(each.kind == "either" for each in given)
        yield Relation(rule, left, total([literal(1)], [other]), cost, turns=False)
        yield Relation(rule, other, total([literal(1)], [left]), cost, turns=False)
        for family in self.families:
            rest = [each for each in family if self.mask(each) != self.mask(event)]
            if len(rest) == len(family) - 1 > 1 and self._cover(family, self.space.both(given)):
                others = [self.p([each], given) for each in rest]
                yield Relation("partition", left, total([literal(1)], others), 0.6, turns=False)
            is_member = len(rest) < len(family)
            if is_member and not given and self._are_alike(family) and self._cover(family, CERTAIN):
                yield Relation("equal-cases", left, literal(Fraction(1, len(family))), 0.6, False)

    def _are_alike(self, family: Sequence[Event]) -> bool:
        """Whether the facts say that the events are equally likely, and give them no number."""
        chances = [Chance(event) for event in family]
        said = sum(
            sign == "=" and {left, right} <= set(map(Name, chances))
            for left, sign, right in self.world.comparisons
        )
        share = Fraction(1, len(family))
        return said >= len(family) - 1 and all(self.world.value(each) == share for each in chances)

    def _conditional(
        self, left: Name, parts: list[Event], given: list[Event]
    ) -> Iterator[Relation]:
        joint = self._simplest([*given, *parts])
        yield Relation("definition", left, quotient(self.p(joint), self.p(given)), turns=False)
        yield Relation("multiplication", self.p(joint), multiplied([self.p(given), left]))
        top = multiplied([self.p(parts), self.p(given, parts)])
        yield Relation("bayes", left, quotient(top, self.p(given)), 1.1, turns=False)
        for last in given if len(given) > 1 else ():  # One piece of evidence after the others.
            rest = [each for each in given if each != last]
            top = multiplied([self.p(parts, rest), self.p([last], parts + rest)])
            yield Relation("bayes", left, quotient(top, self.p([last], rest)), 1.3, turns=False)

    def _simplest(self, parts: list[Event]) -> list[Event]:
        """The same intersection, less what adds nothing: AB for B(A∪B'), and A for A(A∪B)."""
        whole = self.space.common(parts)
        unions = [part for part in parts if part.kind == "either"]
        shorter = [
            joined("either", [term for term in part.parts if self.mask(term) & whole] or [part])
            for part in unions
        ]
        flat = [each for part in shorter for each in factors(part)]
        return factors(self.space.shortest([*flat, *(p for p in parts if p not in unions)]))

    def _intersection(
        self, left: Name, parts: list[Event], given: list[Event]
    ) -> Iterator[Relation]:
        for part in parts:
            rest = [each for each in parts if each != part]
            for first, then in ((rest, [part]), ([part], rest))[: len(rest)]:
                both = multiplied([self.p(first, given), self.p(then, given + first)])
                yield Relation("multiplication", left, both)
            other = self.p([*rest, *factors(self.opposite(part))], given)
            cost = 1 if part.kind == "not" else 1.2
            yield Relation("difference", left, total([self.p(rest, given)], [other]), cost, False)
            yield Relation("split", self.p(rest, given), total([left, other]), 1.2, turns=False)
        if len(parts) == 2 and not given:
            either = self.p([joined("either", parts)])
            yield Relation("addition", either, total([self.p([each]) for each in parts], [left]))
        if len(parts) > 2 and not given and (chain := self._chain(parts)):
            yield Relation("chain", left, multiplied(chain), 1.2, turns=False)

    def _chain(self, parts: list[Event]) -> list[Tree] | None:
        """P(A)P(B|A)P(C|AB), with each factor on the condition that the facts give it."""
        done: list[Event] = []
        chain: list[Tree] = []
        while len(done) < len(parts):
            for part in parts:
                if part not in done and (condition := self._condition(part, done)):
                    break
            else:
                return None
            chain.append(self.p([part], factors(condition)))
            done.append(part)
        return chain

    def _condition(self, part: Event, done: list[Event]) -> Event | None:
        """A stated condition for the part that makes it as likely as all of `done` does."""
        before = self.space.both(done)
        for stated in self._stated_about(part):
            if self.mask(stated.given) == self.mask(before):
                return stated.given
            if self.world.groups and not self.mask(before) & ~self.mask(stated.given):
                near, far = (self.world.value(Chance(part, on)) for on in (stated.given, before))
                if near is not None and (near == far or self._is_null(before)):
                    return stated.given
        return None

    def _stated_about(self, event: Event) -> list[Chance]:
        masks = self.mask(event), self.mask(negated(event))
        return [chance for chance in self.stated if self.mask(chance.event) in masks]

    def _union(self, left: Name, parts: list[Event], given: list[Event]) -> Iterator[Relation]:
        union = next((part for part in parts if part.kind == "either"), None)
        if union is None:
            return
        shared = [part for part in parts if part != union]

        def of(events: Iterable[Event]) -> list[Tree]:
            together = [*shared, *(each for event in events for each in factors(event))]
            return [self.p(together, given)] if self.space.common(together + given) else []

        terms = union.parts
        singles = [name for term in terms for name in of([term])]
        if not any(of(pair) for pair in combinations(terms, 2)):
            yield Relation("disjoint-addition", left, total(singles), 0.9)
        elif len(terms) <= _MOST_OVERLAPPING:
            signed = [
                name if size % 2 else Apply("negate", (name,))
                for size in range(1, len(terms) + 1)
                for events in combinations(terms, size)
                for name in of(events)
            ]
            yield Relation("addition", left, total(signed), 0.6 + 0.2 * len(terms))
            for first, second in (terms, terms[::-1]) if len(terms) == 2 else ():
                pieces = of([first]) + of([second, self.opposite(first)])
                yield Relation("split", left, total(pieces), 1.3)

    def _independence(
        self, left: Name, parts: list[Event], given: list[Event]
    ) -> Iterator[Relation]:
        whole = self.space.common(given)
        for group in self.world.groups:
            if whole & ~group.given:
                continue
            kept = [each for each in given if not group.given & ~self.mask(each)]
            dropped = [each for each in given if each not in kept]
            if self.space.common(kept) != group.given:
                continue
            if dropped:
                if self._are_apart([parts, dropped], group):
                    yield Relation("independence", left, self.p(parts, kept), 0.6)
            elif len(parts) > 1 and self._are_apart([[part] for part in parts], group):
                singles = [self.p([part], given) for part in parts]
                yield Relation("independence", left, multiplied(singles), 0.8)
            else:
                for part in parts if len(parts) > 2 else ():
                    sides = [[part], [each for each in parts if each != part]]
                    if self._are_apart(sides, group):
                        both = multiplied([self.p(side, given) for side in sides])
                        yield Relation("independence", left, both)

    def _are_apart(self, sides: list[list[Event]], group: Group) -> bool:
        """Whether each side is made from members of the group that no other side uses."""
        used = [self._members(Event("both", tuple(side)), group) for side in sides]
        found = [each for each in used if each is not None]
        return len(found) == len(used) and len(set().union(*found)) == sum(map(len, found))

    def _members(self, event: Event, group: Group) -> set[int] | None:
        for index, atoms in enumerate(group.members):
            if all(atom & self.mask(event) in (0, atom) for atom in atoms):
                return {index}
        used = [self._members(part, group) for part in event.parts]
        found = [each for each in used if each is not None]
        return set().union(*found) if used and len(found) == len(used) else None

    def _cases(self, left: Name, chance: Chance) -> Iterator[Relation]:
        parts, given = factors(chance.event), factors(chance.given)
        for family in self.partitions(chance):
            cases = [factors(case) for case in family]
            if len(cases) > 1:
                terms = [multiplied([self.p(c, given), self.p(parts, given + c)]) for c in cases]
                yield Relation("total", left, total(terms), 1.1)
                yield Relation("split", left, total([self.p(parts + c, given) for c in cases]), 1.3)
        hidden = [] if given else self._ancestors(names_of(chance.event))
        if 0 < len(hidden) <= _MOST_HIDDEN:
            states = product(*((named(name), negated(named(name))) for name in hidden))
            joints = [[*parts, *state] for state in states]
            terms = [self.p(joint) for joint in joints if self.space.common(joint)]
            yield Relation("enumeration", left, total(terms), 1.5, turns=False)

    def _ancestors(self, names: list[str]) -> list[str]:
        """The other events that the facts condition these on, and so on back."""
        found = list(dict.fromkeys(names))
        for name in found:
            for stated in self._stated_about(named(name)):
                parents = dict.fromkeys(names_of(stated.given))
                found += [each for each in parents if each not in found]
        return [name for name in found if name not in names]

    def partitions(self, chance: Chance) -> Iterator[list[Event]]:
        """Ways to part the event into cases. Those that the facts condition it on come first."""
        both, _ = self.space.key(chance)
        conditions = {
            self.mask(each.given): each.given for each in self._stated_about(chance.event)
        }
        conditions.pop(self.space.all, None)
        listed = {name for family in self.families for each in family for name in names_of(each)}
        pairs = [
            (named(name), self.opposite(named(name)))
            for name in self.space.names
            if name not in chance.names
            if name not in listed or self.mask(negated(named(name))) in conditions
        ]
        seen, own = [], set(factors(chance.event))
        for family in [tuple(conditions.values()), *self.families, *pairs]:
            cases = [case for case in family if self.mask(case) & both]
            masks = sorted(map(self.mask, cases))
            is_disjoint = sum(masks) == reduce(or_, masks, 0)
            if cases and masks not in seen and is_disjoint and own.isdisjoint(cases):
                seen.append(masks)
                if self._cover(cases, joined("both", [chance.event, chance.given])):
                    yield cases

    def _cover(self, cases: Sequence[Event], event: Event) -> bool:
        return self._is_null(Event("minus", (event, Event("either", tuple(cases)))))

    def _is_null(self, event: Event) -> bool:
        return not self.mask(event) or self.world.value(Chance(event, CERTAIN)) == 0
