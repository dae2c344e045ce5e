"""What an exercise's events and facts give for one variant: keys, mistakes, hints and steps."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING

from grader.answers import names_in
from grader.answers.tree import Tree
from grader.bank.building.fields import Abandoned
from grader.bank.formats import formatted
from grader.events import Model, Solution
from grader.events.mistakes import standard_mistakes
from grader.events.notation.event import Event, names_of
from grader.events.notation.writing import PLAIN
from grader.events.steps.step import Step, latex_for
from grader.messages import LANGUAGES, Language, Text, word

if TYPE_CHECKING:
    from grader.bank.building.workings import Workings
    from grader.bank.problem import Part

_PROBABILITY = re.compile(r"\b(Pr?) *[(（]")
_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)
_MOST_BRANCHES = 4  # A taller tree no longer fits a phone's screen.
# The other mistakes are slips in Bayes' formula, and explain nothing where it is not needed.
_OF_A_RATIO = ("inverse-conditional", "joint-occurrence", "base-rate-only")


class Facts:
    """`asked` grows as the parts are worked out: each one's key in terms of the events."""

    def __init__(self, work: Workings) -> None:
        self._work = work
        self._models: dict[frozenset[str], Model] = {}
        self._has_tree = False
        self._shown: set[tuple[Tree, ...]] = set()  # The complements in the solutions so far.
        self.asked: dict[str, list[str]] = {}

    def is_about_events(self, formula: str, free: Collection[str] = ()) -> bool:
        """Whether it holds a P(…), and P is not the name of a number."""
        found = _PROBABILITY.search(formula)
        return bool(found and found[1] not in self._work.values and found[1] not in free)

    def model(self, free: Collection[str] = ()) -> Model:
        """The facts with the givens put in, apart from those that are a formula's variables."""
        work, letters = self._work, frozenset(free)
        if letters not in self._models:
            facts = self._written()
            if work.failed.intersection(_NAME.findall(" ".join(facts)), work.file.table("given")):
                raise Abandoned
            with work.file.at("facts"):
                self._models[letters] = Model(facts, work.known(free), work.file.table("events"))
        return self._models[letters]

    def _written(self) -> list[str]:
        facts = self._work.file.need("facts", list[str] | str, len)
        return [facts] if isinstance(facts, str) else list(facts)

    def events(self) -> dict[str, Text]:
        """What each letter stands for."""
        events = self._work.file.table("events")
        return {name: self._work.text(events, name) for name in events}

    def in_numbers(self) -> list[str]:
        """The facts, to be stored with the problem."""
        values, events = self._work.values, self._work.file.table("events")

        def number(name: re.Match[str]) -> str:
            if name[0] not in values or name[0] in events:
                return name[0]
            value = values[name[0]]
            shown = formatted(value, "d", False) if re.fullmatch(r"[\d/]+", value) else value
            return shown if re.fullmatch(r"[\d.]+", shown) else f"({shown})"

        with suppress(Abandoned):
            if "facts" in self._work.file and self.model():
                return [_NAME.sub(number, fact) for fact in self._written()]
        return []

    def without_events(self, formula: str, free: Collection[str]) -> str:
        """The formula in numbers and names, through any earlier parts that its solution uses."""
        if not self.is_about_events(formula, free):
            return formula
        model = self.model(free)
        plain = model.formula(formula)
        earlier = {name: self.asked[name][0] for name in self._work.numbers if name in self.asked}
        if free or not earlier or names_in(plain) & self._work.numbers.keys():
            return plain
        return model.in_terms_of(formula, earlier) or plain

    def mistakes(self, part: Part) -> Iterator[tuple[str, list[str]]]:
        """The id and formulas of each standard mistake."""
        model, asked = self.model(part.question.variables), self.asked[part.name]
        if len(asked) == 1:
            if table := model.causes(asked[0]):
                causes = {name for cause in table.causes for name in names_of(cause)}
                evidence = set(names_of(table.evidence))
                needs_bayes = _leads_to(model, causes, evidence)
                if needs_bayes or not _leads_to(model, evidence, causes):
                    for name, formula in model.mistakes(asked[0]):
                        if needs_bayes or name in _OF_A_RATIO:
                            yield name, [formula]
        elif tables := [each for each in map(model.causes, asked) if each]:
            first = tables[0]
            places = [each.asked for each in tables if each.evidence == first.evidence]
            if first.asks == "posterior" and len(asked) == len(first.priors) == len({*places}):
                priors = [first.priors[place or 0] for place in places]
                likelihoods = [first.likelihoods[place or 0] for place in places]
                yield from standard_mistakes(priors, likelihoods, "posterior", None)

    def hints(self, part: Part) -> list[Text]:
        """The rules that lead to the key, with no numbers."""
        first = next(self._solutions(part))
        by_lang = [first.hints(lang) for lang in LANGUAGES]
        return [Text(zip(LANGUAGES, hint, strict=True)) for hint in zip(*by_lang, strict=True)]

    def solution(self, part: Part) -> Text:
        """The steps. The first part that has a Bayes table behind it also gets the tree."""
        steps = [step for each in self._solutions(part) for step in each.steps]
        self._shown.update(_complements(steps))
        solution = Text()
        for lang in LANGUAGES:
            solution[lang] = "\n\n".join(dict.fromkeys(step.markdown(lang) for step in steps))
        is_weighted = any(step.rule in ("bayes", "total") for step in steps)
        if is_weighted and not self._has_tree and not part.question.variables:
            for lang in LANGUAGES:
                tree = self._tree(part, lang)
                solution[lang] += tree
                self._has_tree = bool(tree)
        return solution

    def _solutions(self, part: Part) -> Iterator[Solution]:
        """One for each of the part's values. What earlier parts found is not derived again."""
        free, asked = part.question.variables, self.asked[part.name]
        earlier = [] if free else list(self.asked)[: list(self.asked).index(part.name)]
        known = [each for name in earlier for each in self.asked[name] if each not in asked]
        for formula in asked:
            model, others = self.model(free), [each for each in known if each != formula]
            found = model.solve(formula, others)
            # The last step is the part's own result, so it stays even if it has been shown.
            if again := [line for line in _complements(found.steps[:-1]) if line in self._shown]:
                found = model.solve(formula, [*others, *(PLAIN.formula(each[0]) for each in again)])
            yield found
            known += [formula, *(step.formula.partition(" = ")[0] for step in found.steps)]

    def _tree(self, part: Part, lang: Language) -> str:
        table = self.model().causes(self.asked[part.name][0])
        if not table or len(table.priors) > _MOST_BRANCHES:
            return ""
        if not all(isinstance(value, Fraction) for value in table.priors + table.likelihoods):
            return ""

        def label(event: Event) -> str:
            text = PLAIN.event(event).replace(",", "")
            if latex_for(lang).bars:
                return re.sub(r"([A-Z])'", "\\1\N{COMBINING OVERLINE}", text)
            return text.replace("'", "\N{MODIFIER LETTER SMALL C}")

        settings: dict[str, Iterable[object]] = {
            "priors": table.priors,
            "likelihoods": table.likelihoods,
            "labels": map(label, table.causes),
            "evidence": map(label, [table.evidence, self.model().rules.opposite(table.evidence)]),
        }
        line = " ".join(f'{key}="{",".join(map(str, each))}"' for key, each in settings.items())
        return f"\n\n{word('parts.tree', lang)}\n\n::: figure tree {line} lang={lang}"


def _complements(steps: Iterable[Step]) -> list[tuple[Tree, ...]]:
    """The lines that take some probabilities away from 1."""
    taken = (step for step in steps if step.rule in ("complement", "partition"))
    return [line for step in taken for line in step.lines]


def _leads_to(model: Model, start: set[str], end: set[str]) -> bool:
    """Whether a chain of the stated conditional probabilities runs from some events to others."""
    reached: set[str] = set()
    for _ in model.rules.stated:
        for chance in model.rules.stated:
            if (start | reached).intersection(names_of(chance.given)):
                reached.update(names_of(chance.event))
    return bool(reached & end)


def legend(events: Mapping[str, Text], lang: Language) -> str:
    """The sentence that tells a solution's reader what its letters mean."""
    entries = [
        word("parts.event", lang, name=latex_for(lang).name(name).strip(), meaning=text[lang])
        for name, text in events.items()
    ]
    listed = word("parts.between-events", lang).join(entries)
    return word("parts.events", lang, events=listed) if entries else ""
