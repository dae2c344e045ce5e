"""What a fact can claim."""

import operator
import re
from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from grader.answers.tree import CONSTANTS, Apply, Name, Tree
from grader.events.notation.chance import events_in, leaves
from grader.events.notation.event import CERTAIN, Event, named, names_of, negated, value_in

_ORDERS = {"=": operator.eq, "<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}


class Comparison(NamedTuple):
    """Two formulas, and one of = ≠ < ≤ > ≥."""

    left: Tree
    sign: str
    right: Tree


class Never(NamedTuple):
    """An event that cannot happen: A ⊂ B says this of A-B."""

    event: Event


class Disjoint(NamedTuple):
    """Events of which no two happen together."""

    events: tuple[Event, ...]


class Independent(NamedTuple):
    """Members that are mutually independent given a condition. A member may be several events."""

    members: tuple[tuple[Event, ...], ...]
    given: Event


Claim: TypeAlias = Comparison | Never | Disjoint | Independent


class Fact(NamedTuple):
    """One statement, as it was typed and as what it claims."""

    text: str
    claims: tuple[Claim, ...]


def claims_of(facts: Iterable[Fact]) -> list[Claim]:
    """All that the facts claim."""
    return [claim for fact in facts for claim in fact.claims]


def sides_of(claims: Iterable[Claim]) -> list[Tree]:
    """The formulas that the claims compare."""
    comparisons = (claim for claim in claims if isinstance(claim, Comparison))
    return [side for claim in comparisons for side in (claim.left, claim.right)]


def events_of(claim: Claim) -> list[str]:
    """The names of the events that a claim speaks of."""
    match claim:
        case Comparison(left, _, right):
            return events_in(left, right)
        case Never(event):
            events = [event]
        case Disjoint():
            events = list(claim.events)
        case Independent(members, given):
            events = [given, *(event for member in members for event in member)]
    return [name for event in events for name in names_of(event)]


def letters_in(*trees: Tree) -> list[str]:
    """The names that stand for numbers."""
    names = (name for tree in trees for name in leaves(tree) if not name.startswith("P("))
    return [name for name in dict.fromkeys(names) if name not in CONSTANTS]


def products_of(letters: Collection[str]) -> dict[str, Tree]:
    """Where p and q are both letters, pq is their product."""
    return {
        word: Apply("multiply", tuple(map(Name, word)))
        for word in letters
        if len(word) > 1 and all(letter in letters for letter in word)
    }


def values_of_one_variable(names: Iterable[str]) -> Iterator[Disjoint | Never]:
    """X=0 and X=1 cannot both happen, and X>1 implies X>0."""
    variables: dict[str, dict[Event, tuple[str, str]]] = {}
    for name in names:
        if parts := value_in(name):
            variables.setdefault(parts[0], {})[named(name)] = parts[1:]
    for events in variables.values():
        yield Disjoint(tuple(event for event, (sign, _) in events.items() if sign == "="))
        if any(sign != "=" for sign, _ in events.values()):
            yield Never(Event("minus", (CERTAIN, _possible(events))))


def _possible(events: dict[Event, tuple[str, str]]) -> Event:
    """The combinations of one variable's events that some real number gives."""
    tests = {
        event: (_ORDERS[sign], Fraction(value))
        for event, (sign, value) in events.items()
        if re.fullmatch(r"-?[0-9]{0,99}\.?[0-9]{1,99}", value)
    }
    ends = sorted({end for _, end in tests.values()}) or [Fraction(0)]
    points = [ends[0] - 1, *ends, *((a + b) / 2 for a, b in pairwise(ends)), ends[-1] + 1]
    combinations = (
        tuple(
            event if holds(point, end) else negated(event) for event, (holds, end) in tests.items()
        )
        for point in points
    )
    return Event("either", tuple(Event("both", each) for each in combinations))
