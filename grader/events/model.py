"""The facts of one exercise, with its numbers put in, and all that can be derived from them."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from functools import lru_cache

from grader.answers import BadKey
from grader.answers.limits import Refusal, Undefined
from grader.answers.syntax.printing import show
from grader.answers.tree import Name, Number, Tree, substitute
from grader.events import solving
from grader.events.algebra.polynomials import Ratio, ratio_of
from grader.events.algebra.world import World
from grader.events.causes import Causes, causes_of
from grader.events.mistakes import standard_mistakes
from grader.events.notation.chance import chances_in, events_in, leaves
from grader.events.notation.claims import Fact, claims_of, sides_of
from grader.events.notation.facts import Reader
from grader.events.notation.pieces import Piece, Unreadable, question_piece, split_facts
from grader.events.notation.sentences import NOTATION
from grader.events.notation.writing import number, value_tree
from grader.events.solution import Solution
from grader.events.steps.derivation import Derivation, Plans
from grader.events.steps.rules import Rules
from grader.events.steps.search import Way


class BadFacts(BadKey):
    """Facts that cannot be read or cannot hold, or that do not fix a key."""


@contextmanager
def _authors_fault() -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise BadFacts(solving.unreadable(error).message) from None
    except Refusal as refusal:
        raise BadFacts(solving.undecided(refusal).message) from None


@lru_cache(maxsize=256)
def _read(text: str, events: tuple[str, ...]) -> tuple[Reader, list[Fact], Plans]:
    """What all the variants of an exercise share."""
    pieces = split_facts(text)
    reader = Reader(pieces, events)
    return reader, [reader.fact(piece) for piece in pieces], {}


@lru_cache(maxsize=4096)
def _formula(reader: Reader, text: str) -> tuple[Piece, Tree]:
    piece = question_piece(text)
    return piece, reader.formula(piece)


class Model:
    """`givens` are the values of names in the facts, and `events` any events' declared names.

    >>> model = Model("P(A) = share; P(D|A) = 1%; P(D|A') = 4%", {"share": "0.7"})
    >>> model.formula("1000*P(D)")
    '1000*(19/1000)'
    """

    def __init__(
        self,
        facts: str | Iterable[str],
        givens: Mapping[str, object] | None = None,
        events: Iterable[str] = (),
    ) -> None:
        with _authors_fault():
            self.reader, stated, self._plans = _read(solving.as_lines(facts), tuple(events))
            self._givens = givens or {}
            filled = solving.with_values(stated, self._values(*sides_of(claims_of(stated))))
            self.world = World(claims_of(filled), sorted(self.reader.names))
            if not self.world.is_possible():
                raise BadFacts(solving.contradictory(filled, self.world).message)
        self.rules = Rules(self.world)

    def _values(self, *trees: Tree) -> dict[str, Tree]:
        """The givens that the formulas use: as decimals, unless one of them does not end."""
        used = {name for tree in trees for name in leaves(tree) if name in self._givens}
        values = {name: self._tree(str(self._givens[name])) for name in used}
        plain = {
            name: Fraction(ratio_of(tree, Ratio.of, []).constant or 0)
            for name, tree in values.items()
            if set(show(tree)) <= set("0123456789./%-")
        }
        decimal = all("/" not in number(value, decimal=True).text for value in plain.values())
        for name, value in plain.items():
            values[name] = Number(value, number(value, decimal=decimal).text, int(decimal))
        return values

    def _tree(self, formula: str) -> Tree:
        piece, tree = _formula(self.reader, formula)
        for name in events_in(tree):
            if name not in self.world.space.names:
                raise Unreadable(Refusal("unknown-event", text=name), piece)
        return tree

    def _question(self, formula: str) -> Tree:
        tree = self._tree(formula)
        return substitute(tree, self._values(tree))

    def _fixed(self, tree: Tree) -> Tree:
        value = None
        with suppress(Undefined):
            value = self.world.span(tree).value
        if value is None:
            raise BadFacts(solving.answer(self.rules, tree).message)
        return value_tree(value)

    def formula(self, formula: str) -> str:
        """An author's formula with each P(…) replaced by its value. Other names stay."""
        if not NOTATION.search(formula):
            return formula
        with _authors_fault():
            # A ratio may be fixed as a whole, though its two sides are not.
            filled = self.in_numbers(self._tree(formula)) or self._fixed(self._question(formula))
            return show(filled)

    def in_numbers(self, tree: Tree) -> Tree | None:
        """The tree with each probability replaced by its value, if the facts fix them all."""
        values = {str(chance): self.world.value(chance) for chance in chances_in(tree)}
        if any(value is None for value in values.values()):
            return None
        return substitute(tree, {name: value_tree(value) for name, value in values.items()})

    def solve(self, formula: str, known: Iterable[str] = ()) -> Solution:
        """The worked solution. Probabilities that are `known` already get no steps."""
        with _authors_fault():
            earlier = list(self._asked(known))
            return solving.answer(self.rules, self._question(formula), earlier, self._plans)

    def _asked(self, formulas: Iterable[str]) -> dict[str, str]:
        """Those of the formulas that are a single probability, by that probability."""
        trees = {each: self._tree(each) for each in formulas if NOTATION.search(each)}
        return {tree.text: each for each, tree in trees.items() if isinstance(tree, Name)}

    def causes(self, formula: str) -> Causes | None:
        """The Bayes table behind a posterior, its odds, or the probability of some evidence."""
        with _authors_fault():
            return causes_of(self.rules, self._tree(formula)) if NOTATION.search(formula) else None

    def mistakes(self, formula: str) -> list[tuple[str, str]]:
        """Each standard mistake's id, and a formula for what it gives."""
        if not (table := self.causes(formula)):
            return []
        priors = [show(value_tree(value)) for value in table.priors]
        likelihoods = [show(value_tree(value)) for value in table.likelihoods]
        found = standard_mistakes(priors, likelihoods, table.asks, table.asked or 0)
        return [(name, formulas[0]) for name, formulas in found]

    def in_terms_of(self, formula: str, earlier: Mapping[str, str]) -> str | None:
        """The formula in numbers and the names of earlier parts, if its solution uses any."""
        if not NOTATION.search(formula):
            return None
        with _authors_fault():
            goal, asked = self._question(formula), self._asked(earlier.values())
            parts = {text: name for name, text in earlier.items()}
            value = self.world.span(goal).value
            derivation = Derivation(self.rules, goal, value, list(asked), self._plans)
            if value is None or not (direct := derivation.direct()):
                return None
            plan, search = direct[0], derivation.search

            def spelt_out(tree: Tree) -> Tree:
                ways = {name: plan[search.quantity(name)] for name in search.names_in(tree)}
                return substitute(tree, {name: meaning(way) for name, way in ways.items()})

            def meaning(way: Way) -> Tree:
                is_earlier = way.relation.rule == "earlier"
                return Name(parts[asked[way.name]]) if is_earlier else spelt_out(way.formula)

            whole = spelt_out(goal)
            return show(whole) if earlier.keys() & leaves(whole) else None
