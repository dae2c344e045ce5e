"""What a set of facts implies about any formula in its probabilities."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import groupby, islice
from typing import NamedTuple

from grader.answers.limits import Budget, Refusal, TooLarge, Undefined
from grader.answers.tree import Name, Number, Tree, walk
from grader.events.algebra.cases import Case, Constraint, Group
from grader.events.algebra.linear import ONE, Impossible, Scalar
from grader.events.algebra.polynomials import (
    Polynomial,
    Ratio,
    degree,
    plus,
    ratio_of,
    times,
    variables_of,
)
from grader.events.algebra.space import Key, Space
from grader.events.notation.chance import Chance, chances_in
from grader.events.notation.claims import (
    Claim,
    Comparison,
    Independent,
    events_of,
    letters_in,
    sides_of,
)
from grader.events.notation.pieces import MAX_COMBINATIONS
from grader.events.notation.writing import value_tree

STEPS = 600_000  # For the facts, and again for each question.
_MAX_SAMPLES = 40


class Span(NamedTuple):
    """The values that a formula can take. None is a bound that is infinite, or not known."""

    low: Scalar | None
    high: Scalar | None
    choices: tuple[Scalar, ...] = ()  # All the values, where they are few.

    @property
    def value(self) -> Scalar | None:
        """The one value, if there is only one."""
        return self.choices[0] if len(self.choices) == 1 else None


class World:
    """Letters are left as they are, except for `unknowns` and those that the facts decide."""

    def __init__(
        self,
        claims: Sequence[Claim],
        events: Iterable[str] = (),
        unknowns: Iterable[str] = (),
        limit: int = MAX_COMBINATIONS,
        steps: int = STEPS,
    ) -> None:
        self.claims = claims
        names = [*(name for claim in claims for name in events_of(claim)), *events]
        self.space = Space(list(dict.fromkeys(names)), claims, limit)
        self.comparisons = [claim for claim in claims if isinstance(claim, Comparison)]
        self.groups = [self._group(claim) for claim in claims if isinstance(claim, Independent)]
        self.letters = letters_in(*sides_of(claims))
        self.unknowns = list(unknowns)
        self.budget = Budget(steps)
        self._values: dict[Key, Scalar | None] = {}
        while True:
            try:
                self.cases = self._cases()
            except Impossible as impossible:
                self.unknowns.append(max(impossible.residue.letters, key=self.letters.index))
                continue
            if self.cases or self.ordered:
                return
            self.unknowns = self.letters  # They may yet hold for special values of the letters.

    @property
    def ordered(self) -> bool:
        """Whether no letters are left, so that values can be compared."""
        return all(letter in self.unknowns for letter in self.letters)

    @cached_property
    def prefers_decimals(self) -> bool:
        """Whether the facts are written with decimals, and not with fractions only."""
        nodes = (node for side in sides_of(self.claims) for node in walk(side))
        return any(isinstance(node, Number) and node.places > 0 for node in nodes)

    def shown(self, value: Scalar) -> Tree:
        """A value as a formula, in the kind of numbers that the facts use."""
        return value_tree(value, decimal=self.prefers_decimals)

    def _group(self, claim: Independent) -> Group:
        given = self.space.mask(claim.given)
        cut = ([atom & given for atom in self.space.atoms(each)] for each in claim.members)
        return Group([[atom for atom in atoms if atom] for atoms in cut], given)

    def _cases(self) -> list[Case]:
        if not self.space.cells:
            return []
        root = Case(len(self.space.cells), len(self.unknowns), self.budget, ordered=self.ordered)
        root.groups, nulls = list(self.groups), self._nulls()
        for left, sign, right in self.comparisons:
            if sign in "<≤":
                left, sign, right = right, ">" if sign == "<" else "≥", left
            try:
                (first, needs), (second, more) = self._read(left), self._read(right)
            except Undefined:
                return []
            top, bottom = first.plus(second, -1)
            if sign in ">≥" and not _is_positive(bottom):
                top = times(top, bottom)
            root.waiting.append(Constraint(top, sign))
            root.waiting += [need for need in needs + more if not _is_within(need, nulls)]
        return list(root.cases())

    def _nulls(self) -> int:
        """The events that are given a probability of 0 in so many words.

        P(E|H) = 0.9 says that P(H) > 0, except where H is such a cause: its branch is then empty.
        """
        nulls = 0
        for left, sign, right in self.comparisons:
            match left, sign, right:
                case Name(Chance() as chance), "=", Number(value) if value in (0, 1):
                    both, given = self.space.key(chance)
                    nulls |= (given & ~both if value else both) * (given == self.space.all)
        return nulls

    def _read(self, tree: Tree) -> tuple[Ratio, list[Constraint]]:
        """The formula, and what must hold for it to have a value."""
        divisors: list[Polynomial] = []
        ratio = ratio_of(tree, self.meaning, divisors)
        divisors += [self._set(self.space.mask(chance.given)) for chance in chances_in(tree)]
        needs = [
            Constraint(each, ">" if _is_positive(each) else "≠")
            for each in divisors
            if degree(each)
        ]
        return ratio, needs

    def _set(self, mask: int) -> Polynomial:
        return {(() if mask == self.space.all else (mask,)): ONE} if mask else {}

    def meaning(self, name: str) -> Ratio:
        """A probability or a letter, in the variables of the algebra."""
        if isinstance(name, Chance):
            both, given = self.space.key(name)
            if not given:
                raise Undefined("null-condition")
            return Ratio(self._set(both), self._set(given))
        if name in self.unknowns:
            return Ratio({(~self.unknowns.index(name),): ONE})
        from grader.events.algebra.symbolic import letter

        return Ratio.of(letter(name))

    @cached_property
    def _numeric(self) -> "World":
        """The same facts with every letter unknown."""
        return World(self.claims, self.space.names, self.letters)

    def is_possible(self) -> bool:
        """Whether the facts can all hold. Raises a `Refusal` if that cannot be told."""
        self.budget.spent = 0
        if not self.cases:
            return False
        if not self.ordered:
            with suppress(Refusal):  # A formula in letters is right for all that the facts allow.
                return self._numeric.is_possible()
            return True
        if any(any(case.samples([])) for case in self.cases):
            return True
        raise Refusal("not-linear")

    def value(self, chance: Chance) -> Scalar | None:
        """The probability, if the facts fix it."""
        key = self.space.key(chance)
        if key not in self._values:
            self._values[key] = self._plain_value(Name(chance))
        return self._values[key]

    def span(self, tree: Tree) -> Span:
        """Raises `Undefined` if the formula has no value, or a `Refusal` if that is not known."""
        self.budget.spent = 0
        try:
            ratio, needs = self._read(tree)
        except Refusal as refusal:
            if refusal.code != "not-a-polynomial":
                raise
            return _only(ratio_of(tree, self._fixed, []).constant)
        cases = [part for case in self.cases for part in _where(case, needs)]
        if not cases:
            raise Undefined("null-condition")
        if self.ordered:
            return _over(cases, ratio)
        value = self._plain_value(tree)
        return self._with_letters(tree) if value is None else _only(value)

    def fixes(self, tree: Tree) -> bool:
        """Whether the formula plainly has one value."""
        return self._plain_value(tree) is not None

    def _plain_value(self, tree: Tree) -> Scalar | None:
        """Where the facts are not linear, only their equations are asked, as bounds are slow."""
        with suppress(Refusal):
            if self.ordered and not any(case.waiting for case in self.cases):
                return self.span(tree).value
            self.budget.spent = 0
            ratio, needs = self._read(tree)
            values = [part.constant(ratio) for case in self.cases for part in _where(case, needs)]
            if values and all(value == values[0] for value in values):
                return values[0]
        return None

    def typical(self, chance: Chance) -> Scalar | None:
        """A value that the probability can have, and if possible not a special one."""
        self.budget.spent = 0
        ratio, needs = self._read(Name(chance))
        samples = (each for case in _where(self.cases[0], needs) for each in case.samples([]))
        if not (sample := next(samples, None)) or not (span := _span(sample, ratio)):
            return None
        low, high = span.low or 0, span.high or 0
        return low + (high - low) * Fraction(len(self.claims) + 7, 2 * len(self.claims) + 23)

    def _fixed(self, name: str) -> Ratio:
        if (value := self.span(Name(name)).value) is None:
            raise Refusal("not-a-polynomial")
        return Ratio.of(value)

    def _with_letters(self, tree: Tree) -> Span:
        """The formula is open if it is so for some values of the letters."""
        numeric = self._numeric
        ratio, needs = numeric._read(tree)
        letters: list[Polynomial] = [{(~n, ~n): ONE} for n in range(len(self.letters))]
        for case in (part for each in numeric.cases for part in _where(each, needs)):
            for sample in islice(case.samples(letters), 3):
                if (span := _span(sample, ratio)) and span.value is None:
                    return Span(None, None)
        raise Refusal("depends-on-letters")


def _is_positive(polynomial: Polynomial) -> bool:
    """Whether it is a sum of products of probabilities."""
    return all(
        isinstance(value, Fraction) and value > 0 and min(term, default=0) >= 0
        for term, value in polynomial.items()
    )


def _is_within(need: Constraint, nulls: int) -> bool:
    return all(0 < variable == variable & nulls for variable in variables_of([need.polynomial]))


def _where(case: Case, needs: list[Constraint]) -> Iterable[Case]:
    """The parts of a case in which a formula has a value."""
    open_ = []
    for need in needs:
        value = case.constant(Ratio(need.polynomial)) if not case.waiting else None
        if value is None:
            open_.append(need)
        elif not value:
            return []
    return case.with_(*open_).cases() if open_ else [case]


def _only(value: Scalar) -> Span:
    return Span(value, value, (value,))


def _union(spans: list[Span]) -> Span:
    if not spans:
        raise Refusal("not-linear")
    lows = [span.low for span in spans if span.low is not None]
    highs = [span.high for span in spans if span.high is not None]
    choices = [each for each, _ in groupby(sorted(each for s in spans for each in s.choices))]
    return Span(
        min(lows) if len(lows) == len(spans) else None,
        max(highs) if len(highs) == len(spans) else None,
        tuple(choices) if all(span.choices for span in spans) else (),
    )


def _over(cases: list[Case], ratio: Ratio) -> Span:
    """The ratio's values. A case that may be empty does not matter if it could add none."""
    spans = [_span(case, ratio) for case in cases]
    whole = _union([span for span in spans if span])
    for case in (case for case, span in zip(cases, spans, strict=True) if not span):
        outer = _outer(case, ratio)
        if not outer or _union([whole, outer])[:2] != whole[:2]:
            if whole.value is not None:
                raise Refusal("not-linear")
            return Span(None, None)
        whole = _union([whole, outer]) if outer.value in whole.choices else Span(*whole[:2])
        whole = _only(whole.low) if whole.low is not None and whole.low == whole.high else whole
    return whole


def _outer(case: Case, ratio: Ratio) -> Span | None:
    """Bounds that leave out the constraints that are not linear."""
    if (value := case.constant(ratio)) is not None:
        return _only(value)
    sides = case.rewritten(list(ratio))
    return _linear_span(case, *sides) if max(map(degree, sides)) < 2 else None


def _span(case: Case, ratio: Ratio) -> Span | None:
    """The ratio's values in one case, or None if they cannot be told."""
    outer = _outer(case, ratio)
    if outer and not case.waiting:
        return outer
    # The outer bounds are exact if samples reach them.
    found: list[Span] = []
    with suppress(TooLarge):
        for sample in islice(case.samples(list(ratio)), _MAX_SAMPLES):
            found.append(_linear_span(sample, *sample.rewritten(list(ratio))))
            if outer and _union(found)[:2] == outer[:2]:
                return outer
    from grader.events.algebra.curves import values_at_extremes

    with suppress(Refusal):
        if extremes := values_at_extremes(case, ratio):
            low, high = min(extremes), max(extremes)
            return _only(low) if low == high else Span(low, high)
    if not found or (inner := _union(found)).value is not None:
        return None
    low, high = (end if outer and end == outer[at] else None for at, end in enumerate(inner[:2]))
    return Span(low, high)


def _linear_span(case: Case, above: Polynomial, below: Polynomial) -> Span:
    linear = case.linear
    if (most := linear.maximum(case.form(below))) is not None and most <= 0:
        above, below = plus({}, above, -1), plus({}, below, -1)
    bottom = case.form(below)
    low, high = (linear.greatest_ratio(case.form(plus({}, above, s)), bottom) for s in (-1, 1))
    if low is not None and -low == high:
        return _only(high)
    return Span(None if low is None else -low, high)
