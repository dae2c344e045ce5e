"""Names the likely cause of a false link, by finding a small change that would make it true."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from grader.answers import BadKey, value_of
from grader.answers.evaluate.rounding import lone_decimal
from grader.answers.tree import (
    Apply,
    Name,
    Number,
    Tree,
    literal,
    multiplied,
    quotient,
    replaced,
    substitute,
    total,
    walk,
)
from grader.events.causes import causes_of
from grader.events.notation.chance import Chance, as_chance, chances_in
from grader.events.notation.event import CERTAIN, Event, factors, joined, negated
from grader.events.working.values import Values, holes

_HOLE = Name("?")
_MOST_LEAVES = 16
_MOST_NUMBERS = 24
_MISTAKES = {  # The standard mistakes that are one of these causes.
    "inverse-conditional": "reversed-conditional",
    "base-rate-only": "assumed-independence",
    "joint-occurrence": "missing-denominator",
    "equal-priors": "missing-weight",
    "unweighted-sum": "missing-weight",
    "unweighted-mean": "missing-weight",
    "swapped-weights": "wrong-number",
    "false-alarm-complement": "wrong-number",
    "missing-branch": "missing-branch",
    "odds-for-probability": "missing-branch",
}


class Diagnosis:
    """`true` are the links before the false one, all of them equal to the first."""

    def __init__(self, values: Values, true: list[Tree], link: Tree) -> None:
        self.values, self.link = values, link
        self.start, self.before = true[0], true[-1]
        self.asked = as_chance(self.start)
        self.holes = list(islice(holes(link, _HOLE), _MOST_LEAVES))

    def cause(self) -> str:
        """A code of the catalogue's `working` area: the likeliest cause, or "not-equal"."""
        if chances_in(self.link):
            searches = [self._in_formula(), self._by_value()]
        elif not chances_in(self.before):
            return "arithmetic" if isinstance(self.before, Apply) else "not-equal"
        elif len(chances_in(self.before)) > 1 or (self._is_stated() and lone_decimal(self.link)):
            searches = [self._in_numbers(), self._by_value()]
        else:
            searches = [self._by_value(), self._in_numbers()]
        return next((cause for search in searches for cause in search), "not-equal")

    def _is_stated(self) -> bool:
        space, stated = self.values.model.world.space, self.values.model.rules.stated
        return self.asked is not None and space.key(self.asked) in map(space.key, stated)

    def _is_true(self, tree: Tree) -> bool:
        return bool(self.values.are_equal(tree, self.start))

    def _is_true_with(self, holed: Tree, filler: Tree) -> bool:
        return self._is_true(substitute(holed, {_HOLE.text: filler}))

    def _in_formula(self) -> Iterator[str]:
        written = [
            (leaf.text, holed) for leaf, holed in self.holes if isinstance(leaf.text, Chance)
        ]
        conditionals = [(each, holed) for each, holed in written if each.given != CERTAIN]
        for chance, holed in conditionals:
            if self._is_true_with(holed, Name(chance.converse)):
                yield "reversed-conditional"
        joints = {str(each): Name(each.joint) for each, _ in conditionals}
        if self._is_true(substitute(self.link, joints)) or any(
            self._is_true_with(holed, Name(chance.joint)) for chance, holed in conditionals
        ):
            yield "missing-weight"
        flipped = {str(each): Name(each.converse) for each, _ in conditionals}
        if self._is_true(substitute(self.link, flipped)):
            yield "reversed-conditional"
        if self.asked and self._is_true(quotient(self.link, Name(Chance(self.asked.given)))):
            yield "missing-denominator"
        chances = chances_in(self.start, self.link)
        events = [
            part for each in chances for side in (each.given, each.event) for part in _parts(side)
        ]
        for chance, holed in written:
            for event in islice(dict.fromkeys(events), _MOST_LEAVES // 2):
                fuller = Chance(chance.event, joined("both", [chance.given, event]))
                is_new = set(Chance(event).names).isdisjoint(chance.names)
                if is_new and self._is_true_with(holed, Name(fuller)):
                    yield "assumed-independence"
        for chance, holed in written:
            otherwise = Chance(chance.event, negated(chance.given))
            others = chance.opposite, otherwise, otherwise.opposite
            if any(self._is_true_with(holed, Name(other)) for other in others):
                yield "wrong-event"

    def _by_value(self) -> Iterator[str]:
        """The link has the value that a known mistake gives."""
        if self.asked is None:
            return
        for code, tree in self._mistaken(self.asked):
            value, typed = self.values.of(tree), lone_decimal(self.link)
            if value is None:
                continue
            if value == self.values.of(self.link) or (typed and typed.shortens(value)):
                yield code

    def _mistaken(self, asked: Chance) -> Iterator[tuple[str, Tree]]:
        model = self.values.model
        if asked.given != CERTAIN:
            yield "reversed-conditional", Name(asked.converse)
        for name, formula in model.mistakes(asked):
            with suppress(BadKey):
                if name in _MISTAKES:
                    yield _MISTAKES[name], literal(value_of(formula))
        table = causes_of(model.rules, Name(asked))
        if table and table.asks == "posterior" and isinstance(table.total, Fraction):
            for joint in table.joints:
                if joint != table.total:
                    share = table.joints[table.asked or 0] / (table.total - joint)
                    yield "missing-branch", literal(share)
        yield "wrong-event", Name(asked.opposite)
        parts = [Name(Chance(part, asked.given)) for part in _parts(asked.event)]
        if len(parts) > 1 and asked.event.kind == "either":
            yield "assumed-disjoint", total(parts)
        elif len(parts) > 1:
            yield "assumed-independence", multiplied(parts)

    def _in_numbers(self) -> Iterator[str]:
        """The formula was true, so look for the number that does not belong in it."""
        if not isinstance(self.link, Apply) or lone_decimal(self.link):
            if self._is_stated() and self.before == self.start:
                yield "wrong-number"
            return
        needed = [self.values.of(Name(chance)) for chance in chances_in(self.before)]
        pool = dict.fromkeys(
            each for each in (*needed, *self.values.usual.values()) if each is not None
        )
        for value in map(literal, islice(pool, _MOST_NUMBERS)):
            for leaf, holed in self.holes:
                if isinstance(leaf, Number) and (
                    self._is_true_with(holed, value)
                    or self._is_true(replaced(self.link, {leaf: value}))
                ):
                    yield "wrong-number"
        if len(needed) > 1 and _outline(self.link) == _outline(self.before):
            yield "wrong-number"


def _parts(event: Event) -> list[Event]:
    return list(event.parts) if event.kind == "either" else factors(event)


def _outline(tree: Tree) -> list[str]:
    return [node.operation for node in walk(tree) if isinstance(node, Apply)]
