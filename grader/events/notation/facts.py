"""Reads facts, and formulas in P(…)."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations, pairwise, product

from grader.answers.limits import Refusal
from grader.answers.syntax.lexer import lexer_for
from grader.answers.syntax.parser import parse_expression
from grader.answers.syntax.tokens import is_notation
from grader.answers.tree import (
    Name,
    Tree,
    free_names,
    multiplied,
    quotient,
    substitute,
    total,
)
from grader.events.notation.chance import Chance, chances_in
from grader.events.notation.claims import Claim, Comparison, Disjoint, Fact, Independent, Never
from grader.events.notation.event import CERTAIN, IMPOSSIBLE, Event, joined, negated
from grader.events.notation.pieces import (
    ARROW,
    MAX_COMBINATIONS,
    MAX_EVENTS,
    Piece,
    Unreadable,
    event_texts,
    is_about_events,
    is_several,
    sides_and_signs,
)
from grader.events.notation.reading import find_names, read_chance, read_list
from grader.events.notation.sentences import NOTATION, listing_in


@contextmanager
def _reading(piece: Piece) -> Iterator[None]:
    """Tells a refusal which fact or question met it."""
    try:
        yield
    except Refusal as refusal:
        raise Unreadable(refusal, piece) from None


class Reader:
    """Reads facts and formulas, knowing the names of a problem's events."""

    def __init__(
        self, pieces: Sequence[Piece], declared: Collection[str] = (), *, words: bool = False
    ) -> None:
        """With `words`, "1 in 100" is a number, as in an answer. An author's words are names."""
        texts = [text for piece in pieces for text in event_texts(piece.plain)]
        names = [re.sub(r"_(?=[0-9])", "", name) for name in declared]
        self.names = find_names(texts, [*names, *_labels(pieces)])
        self.words = words

    def with_chances(self, tree: Tree) -> Tree:
        """The tree, with each name that is a P(…) read as a `Chance`, and an O(…) as two."""
        chances: dict[str, Tree] = {}
        for name in filter(is_notation, free_names(tree)):
            chance = read_chance(name[2:-1], self.names)
            against = Name(chance.opposite)
            chances[name] = quotient(Name(chance), against) if name[0] == "O" else Name(chance)
        return substitute(tree, chances)

    def formula(self, piece: Piece) -> Tree:
        """A question, or an author's formula."""
        with _reading(piece):
            if is_several(piece.plain):
                raise Refusal("several-questions")
            return self._formula(piece.plain)

    def dependence(self, piece: Piece) -> Tree | None:
        """P(AB) - P(A)P(B), if the question is whether A and B are independent."""
        kind, text = listing_in(piece.plain) or ("", "")
        if kind != "independent":
            return None
        with _reading(piece):
            events, given = read_list(text, self.names)
            if len(events) != 2:
                raise Refusal("two-at-a-time")
        both, *each = (Name(Chance(event, given)) for event in (joined("both", events), *events))
        return total([both], [multiplied(each)])

    def _formula(self, plain: str) -> Tree:
        if not plain.strip():
            raise Refusal("side-missing")
        if self.words and not NOTATION.search(plain):
            with suppress(Refusal):
                return self.with_chances(parse_expression(plain, lexer_for(()), "key"))
        return self.with_chances(parse_expression(plain, lexer_for(None), "key"))

    def fact(self, piece: Piece) -> Fact:
        """One fact."""
        with _reading(piece):
            return Fact(piece.typed, tuple(self._claims(piece.plain)))

    def _claims(self, plain: str) -> Iterator[Claim]:
        if listing := listing_in(plain):
            kind, text = listing
            yield from self._network(text) if kind == "network" else self._listed(kind, text)
            return
        sides, signs = sides_and_signs(plain)
        if not signs:
            if NOTATION.search(plain):
                self._formula(plain)  # An unclosed bracket hides the sign, and is the better clue.
            raise Refusal("not-a-fact")
        if set(signs) == {"⊥"}:
            yield from self._listed("independent", ",".join(sides))
        elif is_about_events(sides, signs):
            for sign, (left, right) in zip(signs, pairwise(map(self._event, sides)), strict=True):
                if sign not in "⊂⊃=":
                    raise Refusal("not-a-fact")
                if sign in "⊂=":
                    yield Never(Event("minus", (left, right)))
                if sign in "⊃=":
                    yield Never(Event("minus", (right, left)))
        elif signs == ["="] and plain.count(":") > 2:
            yield from self._proportions(*(side.split(":") for side in sides))
        else:
            yield from _comparisons([self._side(side, plain) for side in sides], signs)

    def _side(self, side: str, plain: str) -> Tree:
        try:
            return self._formula(side)
        except Refusal as refusal:
            refusal.at = plain.find(side) + (refusal.at or 0)
            raise

    def _proportions(self, left: list[str], right: list[str]) -> Iterator[Claim]:
        """P(A):P(B):P(C) = 5:3:2."""
        if len(left) != len(right):
            raise Refusal("not-a-fact")
        shares = [
            quotient(self._formula(a), self._formula(b)) for a, b in zip(left, right, strict=True)
        ]
        return (Comparison(share, "=", shares[0]) for share in shares[1:])

    def _event(self, text: str) -> Event:
        events, given = read_list(text, self.names)
        if given != CERTAIN:
            raise Refusal("not-an-event", text="|")
        return joined("both", events)

    def _listed(self, kind: str, text: str) -> Iterator[Claim]:
        events, given = read_list(text, self.names)
        if len(events) < 2:
            raise Refusal("needs-two")
        if len(events) > MAX_EVENTS:
            raise Refusal("too-many-events", events=MAX_EVENTS, combinations=MAX_COMBINATIONS)
        if kind in ("independent", "pairwise"):
            for group in combinations(events, 2 if kind == "pairwise" else len(events)):
                yield Independent(tuple((event,) for event in group), given)
            return
        if kind == "equally":
            yield from _comparisons(
                [Name(Chance(e, given)) for e in events], ["="] * len(events[1:])
            )
            return
        if kind != "exhaustive":
            yield Disjoint(tuple(joined("both", [event, given]) for event in events))
        if kind != "disjoint":
            yield Never(Event("minus", (given, joined("either", events))))

    def _network(self, text: str) -> Iterator[Claim]:
        """Given its parents, each event is independent of the others that come before it."""
        parents: dict[Event, list[Event]] = {}
        for path in text.split(","):
            nodes = [self._event(node) for node in re.split(ARROW, path)]
            for index, node in enumerate(nodes):
                parents.setdefault(node, []).extend(nodes[max(index - 1, 0) : index])
        earlier: list[Event] = []
        while waiting := [node for node in parents if node not in earlier]:
            node = next(
                (each for each in waiting if set(parents[each]) <= set(earlier)), IMPOSSIBLE
            )
            if node.kind != "name" or len(parents) > 10:
                raise Refusal("bad-network")
            others = tuple(other for other in earlier if other not in parents[node])
            states = [(parent, negated(parent)) for parent in dict.fromkeys(parents[node])]
            for state in product(*states) if others else ():
                yield Independent(((node,), others), joined("both", list(state)))
            earlier.append(node)


def _labels(pieces: Iterable[Piece]) -> Iterator[str]:
    """Cases that cannot be intersections, as in partition(A, B, AB, O) or partition(I, II, III)."""
    for kind, text in filter(None, (listing_in(piece.plain) for piece in pieces)):
        cases = [case.strip() for case in re.split("[,、]", text)]
        runs = [case for case in cases if re.fullmatch("[A-Z]{2,}", case)]
        is_labelled = any(len(set(run)) < len(run) or set(run) & set(cases) for run in runs)
        if kind in ("partition", "disjoint") and is_labelled:
            yield from runs


def _comparisons(trees: list[Tree], signs: list[str]) -> Iterator[Comparison]:
    """P(A) = P(B) = 1/4 gives each probability its value."""
    values = [tree for tree in trees if not chances_in(tree)]
    if set(signs) == {"="} and values:
        yield from (Comparison(tree, "=", values[-1]) for tree in trees if tree is not values[-1])
    else:
        for sign, (left, right) in zip(signs, pairwise(trees), strict=True):
            yield Comparison(left, sign, right)
