"""What to tell someone whose facts are too few, or cannot hold together."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

from grader.answers.limits import Refusal
from grader.answers.tree import Name, Tree
from grader.events.algebra.world import World
from grader.events.notation.chance import Chance, as_chance, chances_in, events_in
from grader.events.notation.claims import (
    Claim,
    Comparison,
    Disjoint,
    Fact,
    Independent,
    Never,
    claims_of,
)
from grader.events.notation.event import CERTAIN, Event, factors, joined, named, negated
from grader.events.notation.writing import value_tree
from grader.events.steps.rules import Rules

_MOST_SUBSETS = 130
_MOST_CANDIDATES = 24
_MOST_MISSING = 4
_STEPS = 50_000  # For each trial.
_FEW_COMBINATIONS = 16  # Past this, each trial is slow enough to make fewer.
_MOST_COMBINATIONS = 128  # Past this, advice would take much longer than the answer.


def conflict(facts: Sequence[Fact], size: int) -> list[Fact]:
    """A smallest set of the facts that cannot hold together. They have `size` combinations."""

    def clash(some: Sequence[Fact]) -> bool:
        with suppress(Refusal):
            return not World(claims_of(some), limit=max(size, _MOST_COMBINATIONS)).is_possible()
        return False

    needed = list(facts)
    for fact in reversed(facts):
        if clash(rest := [other for other in needed if other is not fact]):
            needed = rest
    # None of these can be spared, but there may be a shorter conflict among the others.
    shorter = (some for count in range(1, len(needed)) for some in combinations(facts, count))
    spared = (some for some in islice(shorter, _MOST_SUBSETS) if not set(some) <= set(needed))
    return list(next(filter(clash, spared), needed))


def missing(world: World, question: Tree) -> list[Chance]:
    """One more probability that would settle the question, or else a few, if any are found."""
    if len(world.space.cells) > _MOST_COMBINATIONS:
        return []
    if not world.ordered:
        return _missing_with_letters(world, question)
    asked = [world.space.key(itself)] if (itself := as_chance(question)) else []
    asked += [(given & ~both, given) for both, given in asked]
    unique: dict[object, Chance] = {}
    for chance in _candidates(world, question):
        both, given = key = world.space.key(chance)
        if both not in (0, given) and key not in asked and (given & ~both, given) not in unique:
            unique.setdefault(key, chance)
    open_ = (chance for chance in unique.values() if world.value(chance) is None)
    is_large = len(world.space.cells) > _FEW_COMBINATIONS
    is_slow = is_large or any(case.waiting for case in world.cases)
    candidates = list(islice(open_, _MOST_CANDIDATES // (4 if is_slow else 1)))
    for chance in candidates:
        if _knowing(world, [chance]).fixes(question):
            return [chance]
    chosen: list[Chance] = []
    fuller = world
    for chance in candidates[: _MOST_MISSING if is_large else None]:
        if (more := _knowing(fuller, [chance])) is not fuller:
            fuller, chosen = more, [*chosen, chance]
            if fuller.fixes(question):
                break
    else:
        return []
    for chance in chosen[:-1]:
        rest = [other for other in chosen if other != chance]
        chosen = rest if _knowing(world, rest).fixes(question) else chosen
    return chosen if len(chosen) <= _MOST_MISSING else []


def unstated_partition(world: World, question: Tree) -> tuple[Event, ...]:
    """Events that would settle the question if they formed a partition, as its author may assume.

    They are the conditions of the facts, or two words such as "positive" and "negative".
    """
    stated = Rules(world).stated
    conditions = tuple(dict.fromkeys(each.given for each in stated if each.given.kind == "name"))
    words = [named(name) for name in world.space.names if not re.fullmatch("[A-Z][0-9]*", name)]
    pairs = combinations(words, 2) if len(world.space.cells) <= _MOST_COMBINATIONS else ()
    for cases in [conditions, *islice(pairs, _MOST_CANDIDATES)]:
        names = {case.name for case in cases}
        if len(cases) > 1 and all(len(names & {*each.names}) < 2 for each in stated):
            covering = Never(Event("minus", (CERTAIN, Event("either", cases))))
            if _is_settled_by([Disjoint(cases), covering], world, question):
                return cases
    return ()


def unstated_independence(world: World, question: Tree) -> tuple[Event, ...]:
    """The events of the question, if their independence would settle it."""
    events = tuple(map(named, events_in(question)))
    claim = Independent(tuple((event,) for event in events), CERTAIN)
    return events if len(events) > 1 and _is_settled_by([claim], world, question) else ()


def _is_settled_by(claims: list[Claim], world: World, question: Tree) -> bool:
    """Not so if the claims fix a letter, or make the question a certainty."""
    with suppress(Refusal):
        fuller = World([*world.claims, *claims], world.space.names, world.unknowns, steps=_STEPS)
        is_possible = fuller.unknowns == world.unknowns and fuller.cases
        return bool(is_possible) and fuller.span(question).value not in (None, 0, 1)
    return False


def _missing_with_letters(world: World, question: Tree) -> list[Chance]:
    for chance in islice(_candidates(world, question), _MOST_MISSING * 2):
        if Name(chance) != question:
            with suppress(Refusal):
                fuller = World(
                    [*world.claims, Comparison(Name(chance), "=", Name("_"))], world.space.names
                )
                if not fuller.unknowns and fuller.fixes(question):
                    return [chance]
    return []


def _candidates(world: World, question: Tree) -> Iterator[Chance]:
    """Probabilities that a problem might have stated, the likeliest first."""
    rules, asked = Rules(world), chances_in(question)
    stated = [chance for chance in rules.stated if chance.given != CERTAIN]
    causes = [chance.given for chance in stated]
    yield from (Chance(cause) for cause in causes if cause.kind != "not")
    effects = [chance.given for chance in asked if chance.given != CERTAIN]
    for effect in [*effects, *(chance.event for chance in [*stated, *asked])]:
        for cause in causes:
            family = next((each for each in rules.families if cause in each), None)
            for case in family or _states(cause):
                if set(Chance(effect).names).isdisjoint(Chance(case).names):
                    yield Chance(effect, case)
    events = [named(name) for name in world.space.names]
    yield from map(Chance, events)
    pairs = list(combinations(events, 2))
    yield from (Chance(joined("both", list(pair))) for pair in pairs)
    yield from (Chance(later, first) for first, later in pairs)
    yield from (Chance(event) for chance in asked for event in (chance.given, chance.event))
    yield from (Chance(world.space.event_of(index)) for index in range(len(world.space.cells)))


def _states(event: Event) -> Iterator[Event]:
    """The event, and those that differ from it in one factor."""
    parts = factors(event)
    yield event
    for part in parts:
        yield joined("both", [negated(each) if each == part else each for each in parts])


def _knowing(world: World, chances: Sequence[Chance]) -> World:
    """The world with each probability given a value inside its range, and not a special one."""
    for chance in chances:
        with suppress(Refusal):
            if not world.fixes(Name(chance)) and (value := world.typical(chance)) is not None:
                fact = Comparison(Name(chance), "=", value_tree(value))
                claims = [*world.claims, fact]
                fuller = World(claims, world.space.names, world.unknowns, steps=_STEPS)
                world = fuller if fuller.cases else world
    return world
