"""Chooses how a problem is solved: by the rules alone, through equations, or from a table."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import combinations, islice
from typing import TypeAlias

from grader.answers.limits import Refusal
from grader.answers.tree import (
    Name,
    Tree,
    arguments_of,
    free_names,
    quotient,
    substitute,
    total,
    walk,
)
from grader.events.algebra.linear import Scalar
from grader.events.algebra.polynomials import Ratio
from grader.events.algebra.space import members
from grader.events.notation.chance import Chance, chances_in
from grader.events.notation.event import named
from grader.events.notation.writing import PLAIN, nearly
from grader.events.steps.odds import by_odds
from grader.events.steps.rules import Relation, Rules
from grader.events.steps.search import Plan, Search
from grader.events.steps.step import Step
from grader.events.steps.writer import FalseStep, Writer, line_of

_MOST_RETRIES = 30
_MOST_EFFORT = 150_000
_MOST_GUESSES = 16  # Choices of what to call x.
_MOST_ROWS = 32  # Of a table of combinations.
_SMALL = 20  # Probabilities, below which a further ring of rules is cheap.
_USUAL = {"given", "earlier", "complement", "partition", "total", "bayes", "multiplication"}
_USUAL |= {"independence", "equal-cases"}

# By problem: the facts and earlier results that a plan starts from, and the plan if there is one.
Plans: TypeAlias = dict[object, tuple[list[Relation], Plan | None]]


def _merged(steps: list[Step]) -> list[Step]:
    """Like steps in a row become one, under a single sentence."""
    merged: list[Step] = []
    for step in steps:
        if merged and (merged[-1].rule, merged[-1].about) == (step.rule, step.about):
            step = Step(step.rule, merged.pop().lines + step.lines, step.about)
        merged.append(step)
    return merged


def _early(steps: list[Step]) -> list[Step]:
    """Complements of what is given come first, where they do not break up the argument."""
    given = {line[0] for step in steps if step.rule == "given" for line in step.lines}

    def is_early(step: Step) -> bool:
        needs = map(Name, chances_in(step.lines[-1][1])) if step.rule == "complement" else None
        return step.rule == "given" or (needs is not None and given.issuperset(needs))

    ordered = sorted(steps[:-1], key=lambda step: (step.rule != "given", not is_early(step)))
    return [*ordered, *steps[-1:]]


class Derivation:
    """The steps to a formula's value: by the rules, or through an equation, or from a table."""

    def __init__(
        self,
        rules: Rules,
        goal: Tree,
        value: Scalar,
        earlier: Sequence[str] = (),
        plans: Plans | None = None,
    ) -> None:
        """`plans` are those of the same facts with other numbers. This one's is added to them."""
        self.world, self.goal, self.value = rules.world, goal, value
        self.plans = {} if plans is None else plans
        self.search = Search(rules, goal)
        self.known = [each for name in earlier for each in self._as_known(name)]

    def _as_known(self, name: str) -> Iterator[Relation]:
        try:
            value = self.world.span(Name(name)).value
        except Refusal:
            return
        if value is not None:
            yield Relation("earlier", Name(name), self.world.shown(value))

    def direct(self) -> tuple[Plan, list[Step]] | None:
        """A plan that needs no equation to be solved, and its steps."""
        sources = [*self.search.facts, *self.known]
        problem = (
            self.goal,
            tuple(each.left for each in self.known),
            (*self.world.letters, *self.world.unknowns),
            tuple(self.search.rules.zeros),
        )
        if problem not in self.plans:
            self.plans[problem] = sources, self._searched and self._searched[0]
            return self._searched
        old_sources, old_plan = self.plans[problem]
        if old_plan is None:
            return None
        # Each step is checked as it is written, so a plan that these numbers break is not used.
        renewed = dict(zip(old_sources, sources, strict=True))
        plan = {
            quantity: way._replace(relation=renewed.get(way.relation, way.relation))
            for quantity, way in old_plan.items()
        }
        writer = Writer(self.search, plan)
        with suppress(FalseStep, Refusal):
            if self._concluded(writer, *writer.work(self.goal)):
                return plan, self._with_givens(writer)
        return self._searched

    @cached_property
    def _searched(self) -> tuple[Plan, list[Step]] | None:
        while self.search.widen():
            plan = self.search.plan(self.known, until=[self.goal])
            if self.search.needed(self.goal) <= plan.keys():
                if len(self.search.expanded) < _SMALL and not self._is_usual(plan):
                    self.search.widen()
                if writer := self._finished(self.known):
                    return writer.plan, self._with_givens(writer)
        writer = self._finished(self.known)
        return (writer.plan, self._with_givens(writer)) if writer else None

    def _is_usual(self, plan: Plan) -> bool:
        """Whether it takes only the commonest rules, so that no neater plan need be looked for."""
        ends = (plan[quantity] for quantity in self.search.needed(self.goal))
        ways = (plan[quantity] for end in ends for quantity in end.costs)
        return all(way.relation.rule in _USUAL and not way.is_turned for way in ways)

    def steps(self) -> list[Step]:
        """The solution. Its last line ends with the value."""
        direct = self.direct()
        steps = direct[1] if direct else by_odds(self.search.rules, self.goal, self._steps_to)
        if not steps or sum(step.rule == "same-event" for step in steps) > 1:
            # The neatest of the first few solutions that give something a letter.
            found = [*[steps] * bool(steps), *islice(self._with_letters(), 3)]
            steps = min(found, key=_clumsiness) if found else self._from_table()
        steps = _merged(_early(steps))
        return [*steps[:-1], replace(steps[-1], nearly=nearly(self.value))]

    def _steps_to(self, goal: Tree, value: Scalar) -> list[Step]:
        direct = Derivation(self.search.rules, goal, value).direct()
        return direct[1] if direct else []

    def _with_givens(self, *writers: Writer) -> list[Step]:
        givens = {fact: line for writer in writers for fact, line in writer.givens.items()}
        lines = tuple(givens[fact] for fact in dict.fromkeys(self.search.facts) if fact in givens)
        steps = [step for writer in writers for step in writer.steps]
        return list(dict.fromkeys([Step("given", lines)] * bool(lines) + steps))

    def _written(
        self, trees: Sequence[Tree], known: list[Relation], without: Sequence[Relation] = ()
    ) -> tuple[Writer, list[tuple[Ratio, Tree]]] | None:
        """The trees worked out, by the cheapest plan that has no false step."""
        letters = [PLAIN.formula(each.right) for each in known if each.rule == "unknown"]
        for _ in range(_MOST_RETRIES):
            plan = self.search.plan(known, without, trees)
            if self.search.needed(*trees) - plan.keys():
                break
            writer = Writer(self.search, plan, letters)
            try:
                return writer, [writer.work(tree) for tree in trees]
            except FalseStep as false:
                self.search.banned.add((false.way.relation, false.way.name))
            except Refusal:
                break
        return None

    def _finished(self, known: list[Relation]) -> Writer | None:
        """The steps to the goal, if they end at its value."""
        if not (written := self._written([self.goal], known)):
            return None
        writer, [(value, numbers)] = written
        return writer if self._concluded(writer, value, numbers) else None

    def _concluded(self, writer: Writer, value: Ratio, numbers: Tree) -> bool:
        """Whether the writer has reached the goal's value. If so, its last step then states it."""
        if value.constant is None or value.constant != self.value:
            return False
        if not isinstance(self.goal, Name) or not (writer.steps or writer.givens):
            line = line_of(self.goal, numbers, writer.result(value, numbers))
            writer.steps.append(Step("result", (line,)))
        return True

    def _guesses(self) -> list[tuple[str, ...]]:
        """What might be given a letter: the events' own probabilities first."""
        plan = self.search.plan(self.known)
        plain = [Chance(named(name)) for name in self.world.space.names]
        others = [name for name in self.search.expanded if isinstance(name, Chance)]
        others = [each for each in others if self.world.value(Chance(each.given)) != 0]
        others.sort(key=lambda chance: (len(chance.names), "'" in chance, "|" in chance))
        asked = [name for name in chances_in(self.goal) if len(name.names) == 1]
        stated = [name for name in self.search.rules.stated if "|" in name]

        def unknown(names: Sequence[str]) -> list[str]:
            first = {self.search.quantity(name): name for name in reversed(names)}
            wanted = {name for quantity, name in first.items() if quantity not in plan}
            return [name for name in dict.fromkeys(names) if name in wanted]

        singles = unknown([*self.world.unknowns, *asked, *plain, *stated, *others])[:_MOST_GUESSES]
        base = unknown(self.world.unknowns) if len(self.world.unknowns) > 1 else unknown(plain)
        several = [each for size in (2, 3, 4) for each in combinations(base[:5], size)]
        first = [(name,) for name in singles]
        return list(
            dict.fromkeys(
                [*first[:2], *several[-1:], *first, *several, *combinations(singles[:6], 2)]
            )
        )

    def _with_letters(self) -> Iterator[list[Step]]:
        _ = self._searched  # It lists the rules that the guesses draw on.
        spare = [letter for letter in "xyzuvw" if letter not in self.world.letters]
        for names in self._guesses():
            letters = [
                s if isinstance(n, Chance) else n for n, s in zip(names, spare, strict=False)
            ]
            if len(letters) < len(names) or self.search.effort > _MOST_EFFORT:
                continue
            lines = tuple((Name(n), Name(s)) for n, s in zip(names, letters, strict=True))
            known = [*(Relation("unknown", *line) for line in lines), *self.known]
            naming = tuple(line for line in lines if line[0] != line[1])
            # The letters may drop out of the result, and then need not be found.
            cancelled = self._finished(known)
            if writers := [cancelled] if cancelled else self._solving(lines, known):
                writers[0].steps[:0] = [Step("unknown", naming)] * bool(naming)
                yield self._with_givens(*writers)

    def _solving(self, lines: Sequence[tuple[Name, Name]], known: list[Relation]) -> list[Writer]:
        """Work some facts out in the letters, so that each gives an equation."""
        found = [each for name, _ in lines for each in self._as_known(name.text)]
        if len(found) < len(lines) or not (ending := self._finished([*found, *self.known])):
            return []
        spent: list[Relation] = []
        for fact in sorted(self.search.facts, key=_most_involved_first):
            trial = [*spent, fact]
            written = self._written([side for each in trial for side in each[1:3]], known, trial)
            if not written:
                continue
            writer, sides = written
            values = [value for value, _ in sides]
            pairs = list(zip(values[::2], values[1::2], strict=True))
            if all(left.plus(right, -1).top for left, right in pairs):
                spent = trial
            if len(spent) == len(lines):
                for each, pair in zip(spent, pairs, strict=True):
                    equation = each[1:3], tuple(map(writer.tree, pair))
                    writer.steps.append(Step("equation", equation))
                solved = (
                    line_of(*line, each.right) for line, each in zip(lines, found, strict=True)
                )
                writer.steps.append(Step("solution", tuple(solved)))
                if self.goal == lines[-1][0]:
                    ending.steps.clear()
                return [writer, ending]
        return []

    def _from_table(self) -> list[Step]:
        space, result = self.world.space, self.world.shown(self.value)
        if len(space.cells) <= _MOST_ROWS:
            cells = [Chance(space.event_of(index)) for index in range(len(space.cells))]
            values = enumerate(map(self.world.value, cells))
            trees = {at: self.world.shown(value) for at, value in values if value is not None}
            sums: dict[str, Tree] = {}
            for chance in chances_in(self.goal):
                both, given = (list(members(mask)) for mask in space.key(chance))
                sides = [both] if len(given) == len(cells) else [both, given]
                if all(index in trees for side in sides for index in side):
                    top, *bottom = (total([trees[index] for index in side]) for side in sides)
                    sums[chance] = quotient(top, bottom[0]) if bottom else top
            if sums and sums.keys() == set(self.search.names_in(self.goal)):
                table = tuple((Name(cells[index]), tree) for index, tree in trees.items())
                line = line_of(self.goal, substitute(self.goal, sums), result)
                return [Step("combinations", table), Step("from-table", (line,))]
        return [Step("elimination", ((self.goal, result),))]


def _clumsiness(steps: list[Step]) -> int:
    """Each step counts. Unknowns, dividing by them and respelling events count for more."""
    nodes = (node for step in steps for line in step.lines for node in walk(line[-1]))
    divisors = [node for node in nodes if arguments_of("invert", node)]
    unknowns = sum(len(step.lines) for step in steps if step.rule == "unknown")
    respelt = sum(step.rule == "same-event" for step in steps)
    return (
        len(steps) + 2 * (unknowns + respelt) + 3 * sum(1 for each in divisors if free_names(each))
    )


def _most_involved_first(fact: Relation) -> int:
    return -max(
        (len(chance.names) - ("|" in chance) * 2 for chance in chances_in(*fact[1:3])), default=0
    )
