"""Parts whose key is worked out from a formula: a probability, a number or odds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, cast

from grader.answers import (
    BadKey,
    Status,
    Verdict,
    check,
    names_in,
    places_needed,
    round_half_up,
    value_of,
)
from grader.bank.formats import decimal
from grader.bank.kinds.base import Answer, Earlier, Kind
from grader.bank.kinds.follow_through import RANGES, followed, is_possible
from grader.bank.kinds.nearness import could_give
from grader.bank.problem import Mistake, Part, Question
from grader.messages import Language, UserError, catalogue, word

if TYPE_CHECKING:
    from grader.bank.building.fields import Fields
    from grader.bank.building.workings import Workings

_OWN_MISTAKE = {"answer": '"rain*wet"', "why": '"This leaves out the dry days."'}


class Keyed(Kind):
    """What numbers, formulas, rows and tables have in common."""

    examples: ClassVar = {
        "answer": '"rain*wet / a"',
        "asks": '"P(R|L)"',
        "cause": "2",
        "model": '{ priors = ["rain", "1-rain"], likelihoods = ["wet", "dry"] }',
        "mistakes": '{ joint-occurrence = "rain*wet" }',
    }

    def build(self, part: Part, written: Fields, work: Workings) -> Part:
        question = self.posed(part.question, written, work)
        answer = written.need("answer", object)
        with written.at("answer"):
            part = replace(part, question=question, key=_values(question, answer, work))
            if bad := [value for value in part.key if not is_possible(value, question.value_kind)]:
                raise UserError("bank.out-of-range", value=bad[0], kind=question.value_kind)
            self.judge(part, "")  # A key that cannot be used must fail here, not before a student.
            formulas, free = flattened(answer), question.variables
            work.formulas[part.name] = [work.facts.without_events(each, free) for each in formulas]
        mistakes = list(self._own_mistakes(part, written.table("mistakes"), work))
        own = [mistake.id for mistake in mistakes]
        for name, wrong in self._standard_mistakes(part, written, work):
            with suppress(BadKey):  # With these numbers, that slip divides by zero.
                key = [work.key(formula, free) for formula in wrong]
                if name not in own and not self.earns_credit(part, key):
                    mistakes.append(Mistake(id=name, key=key))
        asked = work.facts.asked.get(part.name, [])
        return replace(part, mistakes=mistakes, asks=asked[0] if len(asked) == 1 else "")

    def posed(self, question: Question, written: Fields, work: Workings) -> Question:
        """The question with this kind's own fields."""
        return question

    def judge(self, part: Part, answer: Answer, earlier: Earlier | None = None) -> Verdict:
        text = answer if isinstance(answer, str) else "; ".join(cast(list[str], answer))
        return judge_value(part, 0, text, earlier)

    def _own_mistakes(self, part: Part, mistakes: Fields, work: Workings) -> Iterator[Mistake]:
        values_of = partial(_values, part.question, work=work)
        for name, slip in mistakes.items():
            with mistakes.trying(name):
                if isinstance(slip, dict):
                    yield own_mistake(name, mistakes, work, values_of)
                elif name in catalogue("mistakes"):
                    yield Mistake(id=name, key=values_of(slip))
                else:
                    raise UserError("bank.not-a-standard-mistake")

    def _standard_mistakes(
        self, part: Part, written: Fields, work: Workings
    ) -> list[tuple[str, list[str]]]:
        """From what the part asks: in terms of the events, or else of a `model`."""
        free, asks = part.question.variables, written.get("asks")
        field = "asks" if work.facts.is_about_events(str(asks), free) else "answer"
        if work.facts.is_about_events(str(asked := written[field]), free):
            with written.at(field):
                others = _values(part.question, asked, work) if field == "asks" else part.key
                for key, other in zip(part.key, others, strict=True):
                    if key != other and check_value(part.question, other, key).code != "correct":
                        raise UserError("bank.facts-differ", key=key, other=other)
                work.facts.asked[part.name] = flattened(asked)
                if asks in (None, asked):
                    return list(work.facts.mistakes(part))
        asks = written.optional("asks", Literal["evidence", "posterior", "odds"], "")
        if not asks:
            return []
        from grader.events.mistakes import standard_mistakes

        priors, likelihoods = work.model(written, free)
        cause = written.optional("cause", int, 1)
        with written.at("asks"):
            if not 1 <= cause <= len(priors):
                raise UserError("bank.no-such-cause", cause=cause, count=len(priors))
            if self.has_cells and (asks != "posterior" or len(part.key) != len(priors)):
                raise UserError("bank.row-asks")
        work.models[part.name] = priors, likelihoods, asks, None if self.has_cells else cause - 1
        return list(standard_mistakes(*work.models[part.name]))


class Numeric(Keyed):
    """Numbers, which may be rounded and may follow from earlier answers."""

    examples: ClassVar = Keyed.examples | {
        "places": "2",
        "exact": "true",
        "tolerance": '"1%"',
        "carry": "0.5",
        "signed": "true",
    }

    def posed(self, question: Question, written: Fields, work: Workings) -> Question:
        places = written.optional("places", int, None, lambda places: 0 <= places <= 50)
        exact = written.optional("exact", bool, False)
        tolerance = written.optional("tolerance", str | int, None, _is_tolerance)
        if exact and tolerance:
            written.faults.add(written.place("tolerance"), UserError("bank.exact-tolerance"))
        return replace(question, places=places, exact=exact, tolerance=tolerance and str(tolerance))

    def build(self, part: Part, written: Fields, work: Workings) -> Part:
        part = super().build(part, written, work)
        formulas = work.formulas[part.name]
        with written.at("answer"):
            named = {name for formula in formulas for name in names_in(formula)}
            uses = {name: RANGES[kind] for name, kind in work.numbers.items() if name in named}
            follows = [work.key(formula, uses) for formula in formulas] if uses else []
        with written.at("carry"):
            carry = value_of(work.key(written.optional("carry", str | int, "1/2")))
            if not 0 <= carry <= 1:
                raise UserError("bank.not-a-share")
        return replace(
            part,
            uses=list(uses),
            follows=follows,
            carry=str(carry),
            given=work.stated_numbers() if uses else [],
            signed=written.optional("signed", bool, False),
        )

    def rounds_the_key(self, part: Part, verdict: Verdict) -> bool:
        return all(
            cell.status.is_right or (cell.status is Status.IMPRECISE and _is_rounding(cell, key))
            for cell, key in zip(verdict.cells or [verdict], part.key, strict=True)
        )

    def fits(self, part: Part, mistake: Mistake, answer: Answer, verdict: Verdict) -> bool:
        question = part.question
        if not could_give(question, verdict, mistake.key):
            return False
        if not all(is_possible(value, question.value_kind) for value in mistake.key):
            # A mistake can give a "probability" of 1.04, which is no key for one.
            question = replace(question, cells="number", kind="number")
        if question.exact:  # A mistake is recognised in rounded form too.
            question = replace(question, exact=False)
        mistaken = Part(name=part.name, question=question, key=mistake.key)
        return self.judge(mistaken, answer).status.is_right

    def rule(self, question: Question, lang: Language) -> str:
        if question.exact:
            rounding = word("parts.rule-exact", lang)
        elif question.tolerance:
            rounding = word("parts.rule-tolerance", lang, tolerance=question.tolerance)
        elif question.places is not None:
            code = {0: "rule-whole", 1: "rule-one-place"}.get(question.places, "rule-places")
            rounding = word(f"parts.{code}", lang, places=question.places)
        else:
            rounding = word("parts.rule-digits", lang, digits=question.digits or 3)
        return word(f"parts.rule-{question.value_kind}", lang, rounding=rounding)

    def answers_giving(self, part: Part, key: list[str]) -> Iterator[Answer]:
        """Exactly, and then as coarsely rounded as is allowed."""
        yield "; ".join(key)
        if not part.question.exact:
            yield "; ".join(_rounded(part.question, value) for value in key)


class Number(Numeric):
    is_number = True


def check_value(question: Question, text: str, key: str) -> Verdict:
    """One typed value against one key, under the question's rules."""
    return check(
        text,
        key,
        kind=question.value_kind,
        variables=question.variables,
        places=question.places,
        digits=question.digits,
        exact=question.exact,
        tolerance=question.tolerance or None,
    )


def judge_value(part: Part, place: int, text: str, earlier: Earlier | None) -> Verdict:
    """One of the part's values, which may follow from the student's own earlier answers."""
    against = partial(check_value, part.question, text)
    verdict = against(part.key[place])
    if not earlier or verdict.status not in (Status.WRONG, Status.IMPRECISE):
        return verdict
    return followed(part, place, verdict, earlier, against)


def own_mistake(
    name: str, mistakes: Fields, work: Workings, key_of: Callable[[Any], list[str]]
) -> Mistake:
    """A mistake with the author's own answer and reason."""
    if name in list(Status):
        raise UserError("bank.mistake-named-status")
    slip = mistakes.table(name, _OWN_MISTAKE)
    return Mistake(id=name, key=key_of(slip.need("answer", object)), why=work.text(slip, "why"))


def flattened(answer: object) -> list[str]:
    """A formula, a row of them or a table of them, as one list."""
    if isinstance(answer, list):
        return [formula for item in answer for formula in flattened(item)]
    return [str(answer)]


def _values(question: Question, answer: object, work: Workings) -> list[str]:
    rows = answer if question.rows and isinstance(answer, list) else [answer]
    height, width = len(question.rows) or 1, len(question.columns) or 1
    if [len(flattened(row)) for row in rows] != [width] * height:
        raise UserError("bank.wrong-size", height=height, width=width)
    return [work.key(formula, question.variables) for formula in flattened(answer)]


def _rounded(question: Question, value: str) -> str:
    kind = question.value_kind if is_possible(value, question.value_kind) else "number"
    return decimal(value_of(value), places_needed(value, kind=kind, places=question.places))


def _is_rounding(verdict: Verdict, key: str) -> bool:
    typed, exact = value_of(verdict.value), value_of(key)
    return any(round_half_up(exact, places) == typed for places in range(-9, 30))


def _is_tolerance(written: str | int) -> bool:
    return bool(re.fullmatch(r"(?=.*[1-9])[0-9]+(\.[0-9]+)?(%|E-[0-9]+)?", str(written)))
