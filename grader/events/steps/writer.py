"""Turns a plan into steps with their numbers, and checks each against the algebra."""

from collections.abc import Sequence
from fractions import Fraction

from grader.answers.limits import Refusal
from grader.answers.tree import (
    Apply,
    Name,
    Number,
    Tree,
    literal,
    multiplied,
    quotient,
    substitute,
    total,
    walk,
)
from grader.events.algebra.linear import ONE, Scalar
from grader.events.algebra.polynomials import Polynomial, Ratio, ratio_of
from grader.events.notation.chance import Chance, leaves
from grader.events.notation.writing import PLAIN
from grader.events.steps.rules import Relation
from grader.events.steps.search import Plan, Quantity, Search, Way, shape
from grader.events.steps.step import Step

_SOURCES = ("earlier", "unknown")


class FalseStep(Exception):
    """A rule does not apply here, as when it would divide by 0."""

    def __init__(self, way: Way) -> None:
        super().__init__()
        self.way = way


def line_of(*links: Tree) -> tuple[Tree, ...]:
    """The links, less any that reads like the one before."""
    return tuple({PLAIN.formula(link): link for link in links}.values())


class Writer:
    """Follows one plan. The values are polynomials in any quantities that were given letters."""

    def __init__(self, search: Search, plan: Plan, letters: Sequence[str] = ()) -> None:
        self.world, self.search = search.rules.world, search
        self.plan, self.letters = plan, letters
        self.values: dict[Quantity, Ratio] = {}
        self.shown: dict[Quantity, Tree] = {}
        self.spelt: set[object] = set()
        self.givens: dict[Relation, tuple[Tree, ...]] = {}
        self.steps: list[Step] = []

    def work(self, tree: Tree) -> tuple[Ratio, Tree]:
        """A formula's value, and the formula with its numbers put in, after the steps to them."""
        values = {name: self._reach(name) for name in self.search.names_in(tree)}

        def meaning(name: str) -> Ratio:
            if name in self.letters and name not in values:
                return Ratio({(self.letters.index(name),): ONE})
            return values[name] if name in values else self.world.meaning(name)

        value = ratio_of(tree, meaning, [])
        shown = {name: self.shown[self.search.quantity(name)] for name in values}
        return value, substitute(tree, shown)

    def _reach(self, name: str) -> Ratio:
        quantity = self.search.quantity(name)
        way = self.plan[quantity]
        if quantity not in self.values:
            self.values[quantity], self.shown[quantity] = self._follow(way)
            self.spelt.add(shape(way.name))
        if shape(name) not in self.spelt:
            self.spelt.add(shape(name))
            line = (Name(name), Name(way.name), self.shown[quantity])
            self.steps.append(Step("same-event", (line,)))
        return self.values[quantity]

    def _follow(self, way: Way) -> tuple[Ratio, Tree]:
        relation, formula = way.relation, way.formula
        if relation.rule == "unknown" and isinstance(relation.right, Name):
            return Ratio({(self.letters.index(relation.right.text),): ONE}), relation.right
        try:
            value, numbers = self.work(formula)
            self._confirm(way, value.constant)
        except Refusal:
            raise FalseStep(way) from None
        result = self.result(value, numbers)
        line = line_of(Name(way.name), formula, numbers, result)
        if relation.rule == "given" and not self.search.names_in(formula):
            self.givens[relation] = (
                line[::2] if isinstance(formula, Number) and len(line) > 2 else line
            )
        elif relation.rule not in _SOURCES:
            if relation.because:
                self.work(relation.because)
            law = ((relation.left, relation.right),) * (way.is_turned and len(line) > 3)
            if isinstance(formula, Name) and formula.text in self.letters:
                self.givens[relation] = line
            else:
                rule = "fact" if relation.rule == "given" else relation.rule
                self.steps.append(Step(rule, (*law, line), relation.because))
        return value, result

    def result(self, value: Ratio, numbers: Tree) -> Tree:
        """The value as a formula. One in letters is left as it stands, unless it simplifies."""
        simplified = self.tree(value)
        is_plain = isinstance(value.constant, Fraction | None)
        repeats = len(list(leaves(numbers))) - len(list(leaves(simplified)))
        is_shorter = _size(simplified) < _size(numbers) - 2 or repeats > 0
        return (
            simplified
            if is_plain or (is_shorter and _size(simplified) <= _size(numbers))
            else numbers
        )

    def _confirm(self, way: Way, value: Scalar | None) -> None:
        if not isinstance(way.name, Chance):
            return
        if value is None:
            is_sound = self.world.value(Chance(way.name.given)) != 0
        else:
            is_sound = self.world.value(way.name) == value
        if not is_sound:
            raise FalseStep(way)

    def tree(self, value: Ratio) -> Tree:
        """A value as a formula."""
        if (constant := value.constant) is not None:
            return self.world.shown(constant)
        top, bottom = map(self._polynomial, value)
        return top if value.bottom == {(): ONE} else quotient(top, bottom)

    def _polynomial(self, polynomial: Polynomial) -> Tree:
        terms: list[Tree] = []
        order = sorted(polynomial, key=lambda term: (len(term), term))
        for term in order[::-1] if _is_negative(polynomial[order[0]]) else order:
            is_negative = _is_negative(polynomial[term])
            size = -polynomial[term] if is_negative else polynomial[term]
            factor, below = self.world.shown(size), []
            if term and isinstance(factor, Number) and "/" in factor.text:
                factor, below = (
                    literal(size.numerator),
                    [Apply("invert", (literal(size.denominator),))],
                )
            parts = [] if term and PLAIN.formula(factor) == "1" else [factor]
            for variable in dict.fromkeys(term):
                letter, times = Name(self.letters[variable]), term.count(variable)
                parts.append(Apply("power", (letter, literal(times))) if times > 1 else letter)
            product = multiplied([*parts, *below])
            terms.append(Apply("negate", (product,)) if is_negative else product)
        return total(terms)


def _is_negative(value: Scalar) -> bool:
    return isinstance(value, Fraction) and value < 0


def _size(tree: Tree) -> int:
    return sum(1 for _ in walk(tree))
