"""The outcome of a typed problem, its steps and its pictures, as the page shows them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from grader.answers.limits import Refusal
from grader.answers.tree import Name, Tree, arguments_of
from grader.events.causes import Causes, causes_of
from grader.events.notation.chance import Chance
from grader.events.notation.event import negated
from grader.events.notation.writing import PLAIN, escaped, rounded
from grader.events.page.markup import Markup, maths, tag
from grader.events.page.pictures import pictures
from grader.events.solution import Solution
from grader.events.solving import Problem
from grader.events.steps.step import Step
from grader.messages import Language, word

_MOST_FURTHER = 4


def solve(facts: str, question: str, lang: Language) -> dict[str, object]:
    """What the page asks for. `line` is where the text is unreadable, with 0 for the question."""
    problem = Problem(facts, question)
    found, rules, asked = problem.solution, problem.rules, problem.question
    write = Markup(lang, decimal=rules is not None and rules.world.prefers_decimals)
    details = []
    if found.steps and rules and asked:
        steps = tag("ol", "".join(_step(step, write) for step in found.steps), "g-derivation")
        details.append(tag("section", tag("h2", write.say("steps")) + steps))
        with suppress(Refusal):
            if table := causes_of(rules, asked):
                details += [*pictures(table, write), _further(table, asked, write)]
    return {
        "status": found.status,
        "outcome": _outcome(found, write),
        "details": "".join(details),
        "line": found.line,
        "text": found.text(lang),
        "latex": found.markdown(lang),
    }


def _outcome(found: Solution, write: Markup) -> str:
    if found.status != "solved":
        offers = "".join(_offers(found, write))
        return _message(found, write) + tag("div", offers, "g-actions") * bool(offers)
    (question,), (value,) = found.formulas["question"], found.formulas["value"]
    line = _links((question, value), next(iter(found.formulas.get("nearly", ())), None), write)
    if isinstance(found.value, Fraction) and isinstance(question, Name) and 0 < found.value < 1:
        near = rounded(100 * found.value, unlike=100)
        line += tag("span", f"{'≈ ' * (near.value != 100 * found.value)}{near.text}%", "g-percent")
    remarks = replace(found, codes=found.codes[1:])
    return tag("div", line, "g-line g-value") + _message(remarks, write) * bool(remarks.codes)


def _message(found: Solution, write: Markup) -> str:
    return tag("p", found.worded(write.lang, write.style, maths, escaped))


def _offers(found: Solution, write: Markup) -> Iterator[str]:
    """Buttons that add a fact which would settle an open question."""
    facts = {
        f"{text} = ": write.formula(tree)
        for text, tree in zip(found.missing, found.formulas.get("missing", ()), strict=True)
    }
    if cases := found.formulas.get("cases"):
        fact = word("events.partition-fact", write.lang, cases=", ".join(map(PLAIN.formula, cases)))
        facts = {fact: escaped(fact)}
    for fact, shown in facts.items():
        yield _button(write.say("add", chance=shown), data_add=fact)


def _button(inner: str, **attributes: str) -> str:
    return tag("button", inner, "g-button", type="button", **attributes)


def _links(line: tuple[Tree, ...], nearly: Tree | None, write: Markup) -> str:
    """A line that wraps at its equals signs, and if need be between the terms of a sum."""
    style, links = write.style, []
    for place, link in enumerate(line):
        terms = arguments_of("add", link) or (link,)
        first = style.sign("=") * bool(place) + style.formula(terms[0])
        links.append([first, *map(style.term, terms[1:])])
    if nearly:
        links[-1].append(style.sign("≈") + style.formula(nearly))
    return "".join(tag("span", _flowing(link)) for link in links)


def _flowing(pieces: list[str]) -> str:
    return "".join(tag("math", piece, displaystyle="true") for piece in pieces)


def _step(step: Step, write: Markup) -> str:
    lines = [
        tag("div", _links(line, step.nearly if line is step.lines[-1] else None, write), "g-line")
        for line in step.lines
    ]
    sentence = tag("p", step.sentence(write.lang, write.formula))
    return tag("li", sentence + tag("div", "".join(lines), "g-chains"), data_rule=step.rule)


def _further(table: Causes, question: Tree, write: Markup) -> str:
    """Buttons that ask the same facts something else."""
    evidence, first = table.evidence, table.causes[table.asked or 0]
    chances = [Chance(evidence), Chance(first, evidence)]
    chances += [Chance(first, negated(evidence))] * (table.total != 1)
    chances += [Chance(cause, evidence) for cause in table.causes]
    others = (each for each in dict.fromkeys(chances) if Name(each) != question)
    buttons = "".join(
        _button(write.formula(Name(each)), data_ask=each, aria_label=each)
        for each in islice(others, _MOST_FURTHER)
    )
    return tag(
        "section", tag("h2", write.say("further")) + tag("div", buttons, "g-actions"), "g-further"
    )
