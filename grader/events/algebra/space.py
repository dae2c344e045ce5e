"""The combinations of events that can happen. An event is the set of them, as an int's bits."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import and_, or_

from grader.answers.limits import TooLarge
from grader.events.notation.chance import Chance
from grader.events.notation.claims import Claim, Disjoint, Never, values_of_one_variable
from grader.events.notation.event import Event, in_order, named, names_of, negated
from grader.events.notation.pieces import MAX_COMBINATIONS, MAX_EVENTS

Key = tuple[int, int]  # A probability as two sets: event and condition together, and condition.


def members(mask: int) -> Iterator[int]:
    """The combinations in a set."""
    return (index for index, bit in enumerate(bin(mask)[:1:-1]) if bit == "1")


class Space:
    """Built one event at a time, so that a partition into n causes costs n and not 2^n."""

    def __init__(self, names: Sequence[str], claims: Iterable[Claim], limit: int) -> None:
        if len(names) > MAX_EVENTS:
            raise TooLarge("too-many-events", events=MAX_EVENTS, combinations=MAX_COMBINATIONS)
        self.names = names
        self._keys: dict[str, Key] = {}
        # Books write AB and not BA, but otherwise a cause comes before its effect.
        self.order = tuple(sorted(names) if all(name[0] in "ABCD" for name in names) else names)
        barred = list(_barred([*claims, *values_of_one_variable(names)]))
        # Events that exclude others come first, while the combinations are still few.
        order = list(dict.fromkeys([*(name for each in barred for name in names_of(each)), *names]))
        due: dict[str, list[Event]] = {}
        for event in barred:
            due.setdefault(max(names_of(event), key=order.index, default=""), []).append(event)
        self._hold([frozenset()], due.get("", []))
        for name in order:
            doubled = [each for cell in self.cells for each in (cell | {name}, cell)]
            self._hold(doubled, due.get(name, []))
            if len(self.cells) > limit:
                raise TooLarge("too-many-events", events=MAX_EVENTS, combinations=MAX_COMBINATIONS)

    def _hold(self, cells: list[frozenset[str]], barred: list[Event]) -> None:
        """Keep those of the combinations that lie in none of the barred events."""
        self.cells, self.all = cells, (1 << len(cells)) - 1
        self._masks: dict[Event, int] = {}
        if gone := reduce(or_, map(self.mask, barred), 0):
            self._hold([cells[index] for index in members(self.all & ~gone)], [])

    def mask(self, event: Event) -> int:
        """The combinations in which the event happens."""
        if (mask := self._masks.get(event)) is None:
            parts = [self.mask(part) for part in event.parts]
            if event.kind == "name":
                mask = sum(1 << at for at, cell in enumerate(self.cells) if event.name in cell)
            elif event.kind == "both":
                mask = reduce(and_, parts, self.all)
            elif event.kind == "either":
                mask = reduce(or_, parts, 0)
            else:
                mask = (parts[0] if event.kind == "minus" else self.all) & ~parts[-1]
            self._masks[event] = mask
        return mask

    def common(self, events: Iterable[Event]) -> int:
        """The combinations in which all the events happen."""
        return self.mask(Event("both", tuple(events)))

    def key(self, chance: Chance) -> Key:
        """What the probability is of, however it is spelt."""
        if (key := self._keys.get(chance)) is None:
            given = self.mask(chance.given)
            key = self._keys[chance] = self.mask(chance.event) & given, given
        return key

    def atoms(self, events: Iterable[Event]) -> list[int]:
        """The sets into which the events cut the space."""
        atoms = [self.all]
        for mask in map(self.mask, events):
            atoms = [part for atom in atoms for part in (atom & mask, atom & ~mask) if part]
        return atoms

    def event_of(self, index: int) -> Event:
        """One combination, named by no more events than it needs."""
        cell = self.cells[index]
        parts = [named(name) if name in cell else negated(named(name)) for name in self.names]
        return self.shortest(sorted(parts, key=lambda part: part.kind != "not"))

    def shortest(self, parts: list[Event]) -> Event:
        """The intersection, in the events' order, less each part in turn that adds nothing."""
        whole = self.common(parts)
        for part in parts:
            rest = [other for other in parts if other != part]
            if rest and self.common(rest) == whole:
                parts = rest
        return self.both(parts)

    def both(self, parts: Iterable[Event]) -> Event:
        """The intersection, with its events in their usual order."""
        return in_order(parts, self.order)


def _barred(claims: list[Claim]) -> Iterator[Event]:
    for claim in claims:
        if isinstance(claim, Disjoint):
            yield from (Event("both", pair) for pair in combinations(claim.events, 2))
    yield from (claim.event for claim in claims if isinstance(claim, Never))
