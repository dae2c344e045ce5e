"""The parts of one variant, with the hints and the solution that go with them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grader.answers import value_of
from grader.bank.building.facts import legend
from grader.bank.building.fields import Abandoned, Fields
from grader.bank.building.workings import Workings
from grader.bank.kinds import KINDS, kind_of
from grader.bank.problem import Part, Question
from grader.bank.solutions import joined, sections
from grader.messages import LANGUAGES, Text, UserError

_PART = {
    "kind": '"probability"',
    "ask": '"How likely is she to be late?"',
    "points": "2",
    "needs": '["a"]',
    "hints": '["Split the days into rainy and dry."]',
    "solution": '"She is late on {a:%} of days."',
    "remark": '"Most late days are dry, because most days are."',
}


def build_parts(work: Workings) -> tuple[list[Part], Text]:
    """The parts that have no fault, and the whole solution."""
    built = list(_keyed_parts(work))
    # Only now, since hints and solutions may show the value of any part.
    parts = [replace(part, hints=_hints(part, written, work)) for part, written in built]
    return parts, _solution(built, work)


def _keyed_parts(work: Workings) -> Iterator[tuple[Part, Fields]]:
    with suppress(Abandoned):
        work.file.need("parts", dict[str, Any], len)
    for name in work.parts:
        try:
            part, written = _part(name, work)
        except Abandoned:
            work.failed.add(name)
            continue
        if kind_of(part.question).is_number:
            work.values[name], work.numbers[name] = part.key[0], part.question.kind
        yield part, written


def _part(name: str, work: Workings) -> tuple[Part, Fields]:
    parts = work.parts
    with parts.at(name):
        if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
            raise UserError("bank.bad-part-name")
    kind = parts.need(name, dict[str, Any]).get("kind", "probability")
    with parts.at(f"{name}.kind"):
        if not isinstance(kind, str) or kind not in KINDS:
            raise UserError("bank.unknown-kind", kind=kind, kinds=", ".join(KINDS))
    written = parts.table(name, _PART | KINDS[kind].examples)
    ask, earlier = work.text(written, "ask"), list(parts)[: list(parts).index(name)]
    mentioned = re.findall(r"(?<![A-Za-z])[(（](\w+)[)）]", " ".join(ask.values()))
    needs = written.optional("needs", list[str], mentioned, lambda names: {*names} <= {*earlier})
    part = Part(
        name=name,
        question=Question(kind=kind, ask=ask),
        key=[],
        needs=[other for other in earlier if other in needs],
    )
    with written.trying("points"):
        if (points := value_of(work.key(written.optional("points", str | int, 1)))) < 0:
            raise UserError("bank.negative-points")
        part = replace(part, points=str(points))
    return KINDS[kind].build(part, written, work), written


def _hints(part: Part, written: Fields, work: Workings) -> list[Text]:
    if part.name in work.facts.asked and "hints" not in written and "hints" not in work.file:
        with written.trying("answer"):
            return work.facts.hints(part)
    return work.optional_texts(written, "hints")


def _solution(built: list[tuple[Part, Fields]], work: Workings) -> Text:
    """For each part its own solution, or else its section of the file's, or else a derived one."""
    whole, names = work.optional_text(work.file, "solution"), [part.name for part, _ in built]
    found = {lang: sections(whole[lang], names) for lang in LANGUAGES}
    before = joined(found[LANGUAGES[0]])
    is_unmarked = bool(whole) and all(len(each) == 1 for each in found.values())
    is_derived = False
    for part, written in built:
        own = work.optional_text(written, kind_of(part.question).solution_field)
        remark = work.optional_text(written, "remark")
        is_covered = own or is_unmarked or any(part.name in each for each in found.values())
        if part.name in work.facts.asked and not is_covered:
            with written.trying("answer"):
                own, is_derived = work.facts.solution(part), True
        for lang, by_part in found.items():
            section = by_part.pop(part.name, "")  # Put back last, so the parts come in order.
            by_part[part.name] = f"{own[lang] or section}\n\n{remark[lang]}".strip()
    if joined(found[LANGUAGES[0]]) == before:
        return whole
    for lang, by_part in found.items():
        # An author's own steps may use the events' letters too, unless an opening names them.
        if is_derived or (not by_part[""] and "P(" in joined(by_part)):
            by_part[""] = f"{legend(work.facts.events(), lang)}\n\n{by_part['']}".strip()
    return Text({lang: joined(by_part) for lang, by_part in found.items()})
