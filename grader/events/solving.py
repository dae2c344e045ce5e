"""From the text of a problem to its `Solution`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.answers.limits import Refusal, Undefined
from grader.answers.syntax.characters import normalise
from grader.answers.tree import Name, Tree, substitute
from grader.events import advice
from grader.events.algebra.linear import Scalar
from grader.events.algebra.world import Span, World
from grader.events.notation.chance import events_in
from grader.events.notation.claims import (
    Claim,
    Comparison,
    Fact,
    claims_of,
    events_of,
    letters_in,
    products_of,
    sides_of,
)
from grader.events.notation.event import value_in
from grader.events.notation.facts import Reader
from grader.events.notation.pieces import Piece, Unreadable, question_piece, split_facts
from grader.events.notation.writing import nearly
from grader.events.solution import Solution
from grader.events.steps.derivation import Derivation, Plans
from grader.events.steps.rules import Rules
from grader.messages import catalogue


def solve(facts: str | Iterable[str], question: str) -> Solution:
    """Answer a question about events from the facts, assuming nothing else. No text raises.

    >>> found = solve("P(A) = 0.7; P(D|A) = 1%; P(D|A') = 4%", "P(A'|D)")
    >>> found.status, found.value
    ('solved', Fraction(12, 19))
    >>> print(found.steps[-1].text("en"))
    By Bayes' formula:
        P(A'|D) = P(A')P(D|A')/P(D) = 0.3 × 0.04/0.019 = 12/19 ≈ 0.6316
    """
    return Problem(facts, question).solution


class Problem:
    """A typed problem. `rules` and `question` are there once it has been read and is possible."""

    rules: Rules | None = None
    question: Tree | None = None

    def __init__(self, facts: str | Iterable[str], question: str) -> None:
        try:
            self.solution = self._solve(facts, question)
        except Unreadable as error:
            self.solution = unreadable(error)
        except Refusal as refusal:
            self.solution = undecided(refusal)

    def _solve(self, text: str | Iterable[str], question: str) -> Solution:
        pieces, asked = split_facts(as_lines(text)), question_piece(question)
        reader = Reader([*pieces, asked], words=True)
        facts, dependence = [reader.fact(piece) for piece in pieces], reader.dependence(asked)
        tree = dependence or reader.formula(asked)
        products = products_of(letters_in(tree, *sides_of(claims_of(facts))))
        facts, tree = with_values(facts, products), substitute(tree, products)
        claims, events = claims_of(facts), events_in(tree)
        known = letters_in(*sides_of(claims))
        if strangers := [name for name in letters_in(tree) if name not in known]:
            raise Unreadable(Refusal("not-a-question", text=strangers[0]), asked)
        world = World(claims, events, [] if events else known)
        if not world.is_possible():
            return contradictory(facts, world)
        self.rules, self.question = Rules(world), tree
        found = answer(self.rules, tree)
        if dependence and isinstance(found.value, Fraction):
            code = "events.are-dependent" if found.value else "events.are-independent"
            return replace(found, codes=(*found.codes, code))
        return found


def as_lines(facts: str | Iterable[str]) -> str:
    """Facts given as one text, or as several."""
    return facts if isinstance(facts, str) else "\n".join(facts)


def with_values(facts: Iterable[Fact], values: Mapping[str, Tree]) -> list[Fact]:
    """The facts with values put in for some of their letters."""

    def filled(claim: Claim) -> Claim:
        if not isinstance(claim, Comparison):
            return claim
        left, sign, right = claim
        return Comparison(substitute(left, values), sign, substitute(right, values))

    return [Fact(text, tuple(map(filled, claims))) for text, claims in facts]


def unreadable(error: Unreadable) -> Solution:
    """Says which fact cannot be read, and why."""
    refusal, piece = error.refusal, error.piece
    if refusal.code == "too-many-events":
        return undecided(refusal)
    area = "events" if refusal.code in catalogue("events") else "answers"
    words = {"piece": piece.typed[:60], "line": piece.line, "at": _place(refusal, piece)}
    where = "in-fact" if piece.line else "in-question" if piece.typed else "no-question"
    codes = (f"events.{where}", f"{area}.{refusal.code}")[: 1 + bool(piece.typed)]
    return Solution("unreadable", line=piece.line, codes=codes, words=words | refusal.details)


def _place(refusal: Refusal, piece: Piece) -> int:
    plain, origins = normalise(piece.typed)[:2]
    return origins[min(max(plain.find(piece.plain), 0) + (refusal.at or 0), len(plain))] + 1


def undecided(refusal: Refusal) -> Solution:
    """Says what the solver could not do."""
    code = refusal.code if refusal.code in catalogue("events") else "too-much-work"
    return Solution("undecided", codes=(f"events.{code}",), words=refusal.details)


def contradictory(facts: Sequence[Fact], world: World) -> Solution:
    """Names the facts that cannot hold together."""
    clashing = tuple(fact.text for fact in advice.conflict(facts, len(world.space.cells)))
    code = "contradictory" if len(clashing) > 1 else "impossible-fact"
    return Solution("contradictory", conflict=clashing, codes=(f"events.{code}",))


def answer(
    rules: Rules, question: Tree, earlier: Sequence[str] = (), plans: Plans | None = None
) -> Solution:
    """The solution under facts that can hold. `earlier` probabilities need no steps."""
    world = rules.world
    try:
        span = world.span(question)
    except Undefined:
        return Solution("undefined", codes=("events.no-value",), formulas={"question": (question,)})
    if span.value is None:
        return _open(world, question, span)
    steps = Derivation(rules, question, span.value, earlier, plans).steps()
    formulas = {"question": (question,), "value": steps[-1].lines[-1][-1:]}
    if steps[-1].rule in ("given", "solution"):
        formulas["value"] = (world.shown(span.value),)
    if near := nearly(span.value):
        formulas["nearly"] = (near,)
    codes: tuple[str, ...] = ("events.solved-nearly" if near else "events.solved",)
    if strangers := _strangers(world, question):  # The value stands, but a name may be mistyped.
        formulas["strangers"] = strangers
        codes += ("events.strangers",)
    return Solution("solved", _public(span.value), tuple(steps), codes=codes, formulas=formulas)


def _strangers(world: World, question: Tree) -> tuple[Tree, ...]:
    """The events of the question that no fact mentions."""
    stated = {name for claim in world.claims for name in events_of(claim)}
    asked = events_in(question)
    return tuple(Name(name) for name in asked if name not in stated and not value_in(name))


def _public(value: Scalar | None) -> Any:
    return value if value is None or isinstance(value, Fraction) else value.neat


def _open(world: World, question: Tree, span: Span) -> Solution:
    wanted = []
    with suppress(Refusal):
        wanted = advice.missing(world, question)
    formulas = {
        "question": (question,),
        "missing": tuple(map(Name, wanted)),
        "choices": tuple(map(world.shown, span.choices)),
    }
    ends = {name: end for name, end in (("low", span.low), ("high", span.high)) if end is not None}
    formulas |= {name: (world.shown(end),) for name, end in ends.items()}
    codes = ["open", "open-choices" if span.choices else "-".join(["open", *ends])]
    if cases := advice.unstated_partition(world, question):
        formulas["cases"] = tuple(Name(case.name) for case in cases)
        codes.append("unstated-partition")
    elif strangers := _strangers(world, question):
        formulas["strangers"] = strangers
        codes.append("strangers")
    elif wanted:
        codes.append("missing-one" if len(wanted) == 1 else "missing-several")
    elif events := advice.unstated_independence(world, question):
        formulas["events"] = tuple(Name(event.name) for event in events)
        codes.append("unstated-independence")
    return Solution(
        "open",
        low=_public(span.low),
        high=_public(span.high),
        missing=tuple(map(str, wanted)),
        codes=tuple(f"events.{code}" for code in dict.fromkeys(codes)),
        formulas=formulas,
    )
