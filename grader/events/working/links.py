"""Checks an answer under an exercise's facts, and finds the first false link of its working."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from grader import answers
from grader.answers import Status, Verdict
from grader.answers.evaluate.rounding import lone_decimal
from grader.answers.evaluate.variables import Variables
from grader.answers.judge.judging import Step
from grader.answers.judge.keys import Ranges, as_text, declare, read_key
from grader.answers.syntax.tokens import is_notation
from grader.answers.tree import (
    Name,
    Number,
    Tree,
    is_times_100,
    literal,
    quotient,
    replaced,
    walk,
)
from grader.answers.verdict import FalseLink
from grader.events.model import Model
from grader.events.notation.chance import as_chance, chances_in, leaves
from grader.events.solving import as_lines
from grader.events.working.diagnosis import Diagnosis
from grader.events.working.values import Values

_JUDGED = (Status.CORRECT, Status.ROUNDED, Status.CARRIED, Status.IMPRECISE, Status.WRONG)


class _Fault(NamedTuple):
    link: Step
    tree: Tree
    true: list[Tree]  # The links before it.


@lru_cache(maxsize=512)
def _model(facts: str) -> Model:
    return Model(facts)


@lru_cache(maxsize=512)
def _values(model: Model, variables: Variables) -> Values:
    return Values(model, variables)


def _as_model(facts: Model | str | Iterable[str]) -> Model:
    return facts if isinstance(facts, Model) else _model(as_lines(facts))


@lru_cache(maxsize=4096)
def _key(model: Model, key: str) -> str:
    return model.formula(key)


def check(answer: Any, key: object, *, facts: Model | str | Iterable[str], **rule: Any) -> Verdict:
    """`answers.check`, with a key that may be written in P(…), and with the working examined.

    >>> facts = "partition(A, B); P(A) = 0.7; P(D|A) = 0.01; P(D|B) = 0.04"
    >>> check("P(B|D) = P(D|B) = 0.04", "P(B|D)", facts=facts).first_false
    'P(D|B)'
    """
    model = _as_model(facts)
    worked = _key(model, as_text(key))
    verdict = answers.check(answer, worked, **rule)
    kind, variables = rule.get("kind", "number"), rule.get("variables", ())
    return with_working(verdict, answer, worked, model, kind, variables)


def with_working(
    verdict: Verdict,
    answer: object,
    key: str,
    facts: Model | str | Iterable[str],
    kind: str = "number",
    variables: Ranges = (),
) -> Verdict:
    """The verdict with its `false_link`, if there is one. The mark itself never changes."""
    if not isinstance(answer, str) or verdict.status not in _JUDGED or kind == "proportional":
        return verdict
    readings = answers.working(answer, kind=kind, variables=variables)
    if not readings or sum(map(len, readings[0])) < 2:
        return verdict
    declared = declare(variables)
    values, key_tree = _values(_as_model(facts), declared), read_key(key, declared).tree
    workings = [_Working(chains, values, key_tree, verdict) for chains in readings]
    faults = [working.first_fault() for working in workings]
    # Where the text can be read in two ways, a link is false only if it is so in both.
    if None in faults or not (fault := max(faults, key=lambda each: each.link.at if each else 0)):
        return verdict
    cause = Diagnosis(values, fault.true, fault.tree).cause()
    is_slip = cause == "arithmetic" and not verdict.status.is_right
    is_slip = is_slip and workings[faults.index(fault)].has_true_method(fault)
    start, text = fault.link.at, fault.link.typed.rstrip("$ ")
    return replace(verdict, false_link=FalseLink(text, start, start + len(text), cause, is_slip))


class _Working:
    """The chains of one reading."""

    def __init__(
        self, chains: list[list[Step]], values: Values, key: Tree, verdict: Verdict
    ) -> None:
        self.values, self.key, self.is_right = values, key, verdict.status.is_right
        read = [[(link, values.read(link.tree)) for link in chain] for chain in chains]
        has_own_letters = any(tree is None for chain in read for _, tree in chain)
        has_own_letters = has_own_letters or self._renames(read[-1][0][1])
        self.chains = [list(self._usable(chain, has_own_letters=has_own_letters)) for chain in read]

    def _renames(self, start: Tree | None) -> bool:
        """Whether the last chain starts from a P(…) that shows our letters used for other events.

        It is certain or impossible in ours, or it leads to the right answer without being the key
        or the key reversed.
        """
        if not start or not (chance := as_chance(start)) or self._is_key(start):
            return False
        is_reversed = self._is_key(Name(chance.converse))
        is_trivial = not self.values.quantity(start) or self.values.of(start) in (0, 1)
        return is_trivial or (self.is_right and not is_reversed)

    def _usable(
        self, chain: list[tuple[Step, Tree | None]], *, has_own_letters: bool
    ) -> Iterator[tuple[Step, Tree]]:
        """The links that have a value.

        A student who brings other letters may mean something else by ours too. Their notation
        then counts only in a chain that starts from what was asked.
        """
        start = chain[0][1]
        is_ours = not has_own_letters or (start is not None and self._is_key(start))
        for link, tree in chain:
            if (
                tree is not None
                and (is_ours or not _has_notation(link))
                and self.values.quantity(tree)
            ):
                yield link, tree

    def _is_key(self, tree: Tree) -> bool:
        return bool(self.values.are_equal(tree, self.key))

    def first_fault(self) -> _Fault | None:
        """The first link that is not equal to the start of its chain."""
        seen: list[Tree] = []
        for chain in self.chains:
            true: list[Tree] = []
            is_marked_right = self.is_right and chain is self.chains[-1]
            for link, tree in chain:
                if link.sign == "or" and true:
                    break
                is_passed = (
                    is_marked_right and not _has_notation(link) and true and self._is_key(true[0])
                )
                if true and not is_passed and not self._holds(tree, true[0], [*seen, *true]):
                    return _Fault(link, tree, true)
                true.append(tree)
            seen += true
        return None

    def _holds(self, link: Tree, start: Tree, earlier: list[Tree]) -> bool:
        if self.values.are_equal(link, start) is not False:
            return True
        truth, value = self.values.of(start), self.values.of(link)
        if truth is None or value is None:
            return False
        # 12/19*100 = 63.2% leaves the sign off the first link.
        if is_times_100(link) and value == 100 * truth:
            return True
        if is_times_100(start) and self._holds(link, quotient(start, literal(100)), earlier):
            return True
        # A chain may also start from a rounded number: 0.632 ≈ 12/19.
        is_backwards = not chances_in(start) and self.values.is_rounding(start, value, [])
        return is_backwards or self.values.is_rounding(link, truth, earlier)

    def has_true_method(self, slip: _Fault) -> bool:
        """Whether the last chain puts the right numbers into a true formula, but for the slip."""
        wrong, right = self.values.of(slip.tree), self.values.of(slip.true[0])
        if right is None or (key := self.values.of(self.key)) is None:
            return False
        for link, tree in self.chains[-1]:
            if _has_notation(link):
                if not self._is_key(tree):
                    return False
                continue
            carried = {
                each: literal(right)
                for each in walk(tree)
                if isinstance(each, Number) and each.value == wrong
            }
            forms = [tree, replaced(tree, carried)] if link.at > slip.link.at else [tree]
            return _is_calculation(tree) and any(
                self._holds(each, literal(key), []) for each in forms
            )
        return False


def _has_notation(link: Step) -> bool:
    return any(map(is_notation, leaves(link.tree)))


def _is_calculation(tree: Tree) -> bool:
    """More than a result: 0.012/0.019 is, but 0.632 and 12/19 are not."""
    numbers = [node for node in walk(tree) if isinstance(node, Number)]
    is_fraction = len(numbers) == 2 and not any(each.places for each in numbers)
    return len(numbers) > 1 and not is_fraction and not lone_decimal(tree)
