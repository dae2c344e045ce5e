"""Every way in which a typed answer can be read, before any key is looked at."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from grader.answers.evaluate.quantities import Quantity, check_exponents
from grader.answers.evaluate.variables import Variables
from grader.answers.limits import MAX_CHARACTERS, Refusal
from grader.answers.reading.remarks import without_ranges
from grader.answers.reading.restatements import relation
from grader.answers.reading.statements import Chain, Link, Reader
from grader.answers.syntax.characters import plain_text
from grader.answers.syntax.forks import Forks, other_readings
from grader.answers.syntax.lexer import lexer_for
from grader.answers.syntax.numerals import per
from grader.answers.syntax.printing import show
from grader.answers.tree import (
    Apply,
    Number,
    Tree,
    arguments_of,
    is_times_100,
    literal,
    multiplied,
    quotient,
)

# Two decimals that end the text, with a dash, a ~ or "to" between them.
_DECIMAL = r"([0-9]*\.?[0-9]+) *(%?)"
_MAY_BE_RANGE = re.compile(r"[^+*/^~-]*(?:[-~]|to)[^-+*/^]*$")
_RANGE = rf"(?<![-+*/^0-9.(]){_DECIMAL} *([-~]|to) *{_DECIMAL}[^-+*/^0-9)]*$"
_EARLIER_CHAINS = 4  # How many of them may be the answer, with the rest an afterthought.
_UNLIKELY_SHARE = 8  # An unlikely reading gets this much less of the work allowed.


@dataclass(slots=True, eq=False, repr=False)
class Claim:
    """What one reading gives as the answer: values that must all be the key."""

    values: list[Quantity]  # None are left if the answer is all notation.
    shown: str
    chains: list[Chain]  # All of the text, working included.
    links: list[Link]  # Those that the values come from.
    habit: str = ""  # What parts this reading from the first, and where.
    at: int = 0

    @property
    def hedge(self) -> int | None:
        """Where a second value starts that is not known to restate the first."""
        return next((link.at for link in self.links[1:] if link.sign == "or"), None)


class Readings:
    """The readings of one text. Making it refuses text that has none."""

    __slots__ = (
        *("_all", "_first", "_lexer", "_unlikely", "kind", "likely", "text", "typed", "variables"),
    )

    def __init__(self, typed: str, kind: str, variables: Variables) -> None:
        if len(typed) > MAX_CHARACTERS:
            raise Refusal("too-long", MAX_CHARACTERS, limit=MAX_CHARACTERS)
        self.typed = typed
        text = plain_text(typed)
        if text != typed and typed.lstrip()[:1] in "−$\\" and text.lstrip().startswith("- "):
            text = text.replace("- ", " -", 1)  # LaTeX sets a minus sign so.
        self.text = without_ranges(text, variables) if variables else text
        self.kind = kind
        self.variables = variables
        self._first = Forks()
        self._unlikely: list[Claim] | None = None
        self._lexer = lexer_for(tuple([each.name for each in variables]) if variables else ())
        try:
            self._all = [self._read(self._first)]
        except Refusal:
            if not (others := self._others(likely=True)):
                raise
            self._all = others
        else:
            if self._first.met:
                self._all += self._others(likely=True)
        self.likely = _distinct(self._all) if len(self._all) > 1 else self._all

    @property
    def workings(self) -> list[list[Chain]]:
        """The chains of each likely reading, which may differ in their P(…) alone."""
        return [claim.chains for claim in self._all]

    def unlikely(self) -> list[Claim]:
        """Readings that earn nothing, but are asked about where they alone would be right."""
        if self._unlikely is None:
            found = self._others(likely=False) if self._first.met else []
            for claim in self.likely:
                if self.kind == "probability" or len(claim.links) > 1:
                    with suppress(Refusal):  # An irrational value is worked out only now.
                        if large := self._percentages_in(claim):
                            found.append(self._as_percentages(claim, large))
                if len(claim.chains) > 1:
                    found += self._earlier_chains(claim)
            self._unlikely = found and _distinct(self.likely + found)[len(self.likely) :]
        return self._unlikely

    def _others(self, *, likely: bool) -> list[Claim]:
        found = []
        for forks, claim in other_readings(self._first, self._read, likely=likely):
            claim.habit, claim.at = forks.turn()
            found.append(claim)
        return found

    def _read(self, forks: Forks) -> Claim:
        chains = Reader(self.text, self._lexer, self.kind, forks).chains()
        share = 1
        if forks.taken:
            share = 2 ** len(forks.taken) * (1 if forks.is_likely else _UNLIKELY_SHARE)
        return self._claim(_answering_links(chains), chains, share)

    def _claim(self, links: list[Link], chains: list[Chain], share: int) -> Claim:
        if not links:
            return Claim([], " = ".join(show(link.tree) for link in chains[-1]), chains, links)
        trees, shown = {}, ""
        for link in links:
            text = show(link.tree, grouped=True)
            trees[text] = link.tree
            shown = f"{shown} {link.sign} {text}" if shown else text
        values = []
        try:
            for tree in trees.values():
                quantity = Quantity(tree, self.variables, share * ((len(trees) + 1) // 2))
                if not quantity.is_constant:  # Working a constant out has checked it.
                    check_exponents(quantity)
                values.append(quantity)
        except Refusal as refusal:
            refusal.reading = shown
            raise
        return Claim(values, shown, chains, links)

    def _percentages_in(self, claim: Claim) -> list[Tree]:
        """A probability above 1 may lack its %, as may the first link of 12/19*100 = 63.2%."""
        has_percent = len(claim.links) > 1 and "%" in claim.shown
        large = []
        for quantity in claim.values:
            top, bottom = (self.kind == "probability" and quantity.value_as_pair()) or (0, 1)
            if bottom < top <= 100 * bottom or (has_percent and is_times_100(quantity.tree)):
                large.append(quantity.tree)
        return large

    def _as_percentages(self, claim: Claim, large: list[Tree]) -> Claim:
        links = [
            replace(link, tree=_percent(link.tree)) if link.tree in large else link
            for link in claim.links
        ]
        scaled = self._claim(links, claim.chains, _UNLIKELY_SHARE)
        return replace(scaled, habit="percent-sign", at=links[0].at)

    def _earlier_chains(self, claim: Claim) -> Iterator[Claim]:
        """The student may have answered and then gone on, to check the result for instance."""
        for chain in claim.chains[:-1][-_EARLIER_CHAINS:]:
            if chain[0].has_notation and (links := _answering_links([chain])):
                with suppress(Refusal):
                    earlier = self._claim(links, claim.chains, _UNLIKELY_SHARE)
                    yield replace(earlier, habit="earlier", at=chain[0].at)

    def span(self) -> tuple[Fraction, Fraction] | None:
        """The ends of the range that the text may be, as 16%-17% and 0.16 to 0.17 are."""
        found = _MAY_BE_RANGE.match(self.text) and re.search(_RANGE, self.text)
        if not found or self.variables or (found[3] == "to" and self.kind == "odds"):
            return None
        low, high = Fraction(found[1]), Fraction(found[4])
        scale = 100 if found[2] or found[5] else 1
        return (low / scale, high / scale) if low < high else None


@lru_cache(maxsize=16)
def readings_of(typed: str, kind: str, variables: Variables) -> Readings | Refusal:
    """The readings, or why there are none. A wrong answer is looked at once for each mistake."""
    try:
        return Readings(typed, kind, variables)
    except Refusal as refusal:
        return refusal.with_traceback(None)


def _distinct(claims: list[Claim]) -> list[Claim]:
    kept: dict[object, Claim] = {}
    for claim in claims:
        kept.setdefault(claim.shown, claim)
    return list(kept.values())


def _answering_links(chains: list[Chain]) -> list[Link]:
    """The numbers of the last chain, and of every earlier one that is not working."""
    last = chains[-1]
    links = []
    for link in last:
        if not link.has_notation:
            links.append(link)
    for chain in chains[-2::-1]:
        numbers = [link for link in chain if not link.has_notation]
        if not numbers:
            continue
        sign = relation(numbers[-1].tree, links[0].tree) if links else None
        is_equation = any(link.has_notation and isinstance(link.tree, Apply) for link in chain)
        is_working = (chain[0].has_notation or is_equation) and chain[0].tree != last[0].tree
        # A line that only repeats a result belongs to the chain that gave it.
        if not is_working or (sign and len(last) == 1 and chain is chains[-2]):
            links = numbers + [replace(link, sign=sign or "or") for link in links[:1]] + links[1:]
    return links


def _percent(tree: Tree) -> Tree:
    if isinstance(tree, Number) and tree.text[-1] not in "%‰":
        return per(tree, 2)
    if (factors := arguments_of("multiply", tree)) and factors[-1] == literal(100):
        return multiplied(factors[:-1])
    return quotient(tree, literal(100))
