"""From a student's text to a verdict. Each reading is judged, and a difference is asked about."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import inf
from typing import NamedTuple

from grader.answers.evaluate.quantities import Quantity
from grader.answers.evaluate.rounding import lone_decimal, required_places
from grader.answers.evaluate.variables import Variables
from grader.answers.judge.claims import STATUSES, Target, judge_claim
from grader.answers.judge.keys import BadKey, Ranges, as_text, declare, read_key, value_of
from grader.answers.limits import MAX_CHARACTERS, Refusal
from grader.answers.reading.readings import Claim, Readings, readings_of
from grader.answers.reading.remarks import gives_up
from grader.answers.reading.statements import Link
from grader.answers.syntax.characters import normalise, plain_text
from grader.answers.tree import Tree
from grader.answers.verdict import Status, Verdict
from grader.messages import catalogue, default_language, word

KINDS = ("probability", "number", "odds", "formula", "proportional")
_FULL, _NONE = Fraction(1), Fraction(0)
_RIGHT = frozenset(code for code, status in STATUSES.items() if status.is_right)
_LEAVES_OUT_LINKS = ("label", "earlier", "marker")
_MATHEMATICS = r"(?:[0-9(.-]|\\frac)(?:[-+*/^:0-9.()%{} ]|\\frac)*"


@dataclass(frozen=True, slots=True)
class Reading:
    """How an answer was understood, before any key is looked at."""

    reading: str
    others: tuple[str, ...] = ()  # Less likely ways to read it.


class Step(NamedTuple):
    """One expression of a student's working, as it stands in what they typed."""

    tree: Tree
    typed: str
    at: int
    end: int
    sign: str  # What joins it to the one before: =, ≈, or "or" if nothing says they are equal.


def read(answer: str, *, kind: str = "number", variables: Ranges = ()) -> Reading | Verdict:
    """How the answer reads, or why it does not. It needs no key, and so gives none away."""
    found = _readings(answer, kind, declare(variables))
    if isinstance(found, Verdict):
        return found
    first, *others = found.likely
    if others:
        return _ambiguous(found, first, others[0])
    if first.hedge is not None and not found.variables:
        return _refused(Refusal("several-answers", first.hedge), found.typed, first.shown)
    if not first.values:
        return _verdict("no-number", first, found)
    possible = (claim for claim in found.unlikely() if claim.habit != "earlier")
    return Reading(first.shown, tuple(claim.shown for claim in possible if claim.hedge is None))


def working(answer: str, *, kind: str = "number", variables: Ranges = ()) -> list[list[list[Step]]]:
    """The chains of each likely reading, P(…) and all, or nothing if the text cannot be read.

    >>> [step.typed for step in working("解：Ｐ（Ｂ） = 1 - 0.7", kind="probability")[0][0]]
    ['Ｐ（Ｂ）', '1 - 0.7']
    """
    found = _readings(answer, kind, declare(variables))
    if isinstance(found, Verdict):
        return []
    origins = normalise(answer).origins

    def step(link: Link) -> Step:
        at, end = origins[link.at], origins[link.end]
        typed = answer[at:end].rstrip()
        return Step(link.tree, typed, at, at + len(typed), link.sign)

    return [[list(map(step, chain)) for chain in chains] for chains in found.workings]


def check(
    answer: object,
    key: object,
    *,
    kind: str = "number",
    variables: Ranges = (),
    places: int | None = None,
    exact: bool = False,
    digits: int | None = None,
    tolerance: object = None,
) -> Verdict:
    """Judge an answer: text, a number or a sympy expression. Only a bad key raises, `BadKey`.

    >>> check("63.2%", "12/19", kind="probability").status
    <Status.ROUNDED: 'rounded'>
    """
    declared = declare(variables)
    near = None if tolerance is None else str(tolerance)
    target = _target(as_text(key), declared, kind, places, digits, exact, near)
    found = _readings(answer, kind, declared)
    if isinstance(found, Verdict):
        return found
    judged, refusal = [], None
    for claim in found.likely:
        try:
            judged.append((judge_claim(claim, target), claim))
        except Refusal as error:
            refusal = refusal or _refused(error, found.typed, claim.shown)
    if not judged:
        assert refusal is not None
        return refusal
    return _weigh(judged, found, target)


def _weigh(judged: list[tuple[str, Claim]], found: Readings, target: Target) -> Verdict:
    """One verdict from those on the likely readings, and on the rest if none is right."""
    for code, claim in judged:
        if code in _RIGHT:
            return _if_unrivalled(code, claim, judged, found)
    for claim in found.unlikely():
        with suppress(Refusal):
            if (code := judge_claim(claim, target)) in _RIGHT:
                return _if_unrivalled(code, claim, judged, found)
    code, claim = judged[0]
    if target.value is not None and (span := found.span()) and span[0] <= target.value <= span[1]:
        return _refused(Refusal("range", claim.chains[-1][0].at), found.typed, None)
    if len(judged) == 1:
        return _verdict(code, claim, found)
    verdict = _verdict(*max(judged, key=lambda pair: STATUSES[pair[0]].needs_review), found)
    is_one_value = len({_value(other) for _, other in judged}) == 1
    return verdict if is_one_value else replace(verdict, value=None)  # Nothing is built on either.


def _if_unrivalled(
    code: str, right: Claim, judged: list[tuple[str, Claim]], found: Readings
) -> Verdict:
    """Credit for a right reading, unless a likely one gets another mark."""
    # In 11!/6!5! = 462, the student's own chain says which reading was meant.
    is_settled = right.habit not in _LEAVES_OUT_LINKS
    if right.habit == "percent-sign":  # So does 12/19*100 = 63.2%, but not 12/19 = 63.2.
        is_settled = "%" in judged[0][1].shown.rpartition(" ")[2]
    for its, rival in judged:
        if its not in _RIGHT and not (is_settled and its == "broken-chain"):
            # They are shown in the order of the preview, which does not tell which one is right.
            return _ambiguous(found, *((right, rival) if right is judged[0][1] else (rival, right)))
    return _verdict(code, right, found)


@lru_cache(maxsize=4096)
def _target(
    text: str,
    variables: Variables,
    kind: str,
    places: int | None,
    digits: int | None,
    exact: bool,
    tolerance: str | None,
) -> Target:
    key = read_key(text, variables)
    value = key.value
    required = 0 if value is None else required_places(value, kind, places, digits)
    distance = None if tolerance is None else _distance(tolerance, value or _NONE)
    return Target(key, value, kind, required, exact, distance)


def _distance(tolerance: str, key: Fraction) -> Fraction:
    """How far from the key a tolerance reaches: "1%" is a share of the key, and 0.001 is not."""
    with suppress(BadKey):
        if (amount := value_of(tolerance)) >= 0:
            return amount * abs(key) if plain_text(tolerance).rstrip().endswith("%") else amount
    raise BadKey(word("answers.bad-tolerance", default_language(), text=tolerance))


def _readings(answer: object, kind: str, variables: Variables) -> Readings | Verdict:
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")
    typed = (answer if isinstance(answer, str) else _as_typed(answer))[: MAX_CHARACTERS + 1]
    found = readings_of(typed, kind, variables)
    if isinstance(found, Readings):
        return found
    plain = plain_text(typed)
    if found.code != "too-long" and gives_up(plain):
        return Verdict(status=Status.BLANK, code="blank")
    verdict = _refused(found, typed, found.reading)
    if found.code in ("unknown-word", "unknown-name", "unexpected") and not variables:
        return replace(verdict, suggestion=_suggestion(plain, kind))
    return verdict


def _as_typed(answer: object) -> str:
    try:
        return "" if answer is None else as_text(answer)
    except ValueError:  # A whole number with more digits than Python prints.
        return "9" * (MAX_CHARACTERS + 1)


def _suggestion(plain: str, kind: str) -> str | None:
    """The last number among words that were not understood, for a person to consider."""
    if not re.search(r"[^\W\d]{2}|[一-鿿]", plain):
        return None
    runs = [run.strip(" .:") for run in re.findall(_MATHEMATICS, plain) if re.search("[0-9]", run)]
    for run in runs[:-4:-1]:
        found = readings_of(run, kind, ())
        if isinstance(found, Readings) and len(found.likely) == 1:
            return found.likely[0].shown
    return None


def _value(claim: Claim) -> str | None:
    """The most exact of the claim's values, written as a key."""
    if len(claim.values) == 1:
        return claim.values[0].text
    if not claim.values or claim.hedge is not None:
        return None
    return max(claim.values, key=_places).text


def _places(quantity: Quantity) -> float:
    decimal = lone_decimal(quantity.tree)
    return decimal.places if decimal else inf


def _verdict(code: str, claim: Claim, found: Readings) -> Verdict:
    if code == "several-answers":
        return _refused(Refusal(code, claim.hedge), found.typed, claim.shown)
    credit = _FULL if code in _RIGHT else _NONE
    return Verdict(STATUSES[code], code, credit, claim.shown, _value(claim))


def _ambiguous(found: Readings, first: Claim, second: Claim) -> Verdict:
    code = "missing-percent" if second.habit == "percent-sign" else f"ambiguous-{second.habit}"
    code = code if code in catalogue("answers") else "ambiguous"
    refusal = Refusal(code, second.at, first=first.shown, second=second.shown)
    return replace(_refused(refusal, found.typed, None), status=Status.AMBIGUOUS)


def _refused(refusal: Refusal, typed: str, reading: str | None) -> Verdict:
    at = refusal.at or 0
    if refusal.code != "too-long":
        plain, origins = normalise(typed)
        at = origins[min(at, len(plain))]
    details = tuple((name, str(value)) for name, value in {"at": at + 1, **refusal.details}.items())
    return Verdict(status=Status.UNREADABLE, code=refusal.code, reading=reading, details=details)
