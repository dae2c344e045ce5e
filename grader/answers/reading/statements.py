"""The grammar of a whole answer: chains of expressions that are said to be equal.

Lines part the chains. Earlier chains that start with a P(…) are working, and the last one is the
answer. Anything else that stands beside it must say the same.
"""

import re
from dataclasses import dataclass

from grader.answers.limits import Refusal, TooLarge
from grader.answers.reading.labels import label_end
from grader.answers.reading.markers import NEVER_NEGATIVE, without_markers
from grader.answers.reading.pieces import MAY_CUT, RELATIONS, Piece, cut
from grader.answers.reading.remarks import without_notes
from grader.answers.reading.restatements import at_dash, before_last_bracket, relation, restated
from grader.answers.syntax.forks import Forks
from grader.answers.syntax.lexer import Lexer
from grader.answers.syntax.parser import Parser
from grader.answers.syntax.tokens import Token, is_notation
from grader.answers.tree import Apply, Name, Number, Tree

_MOST_LABELS = 16
_NEEDS_A_VALUE = RELATIONS | {"or"}


@dataclass(slots=True, eq=False, repr=False)
class Link:
    """One expression of a chain, and where it stands in the plain text."""

    tree: Tree
    at: int
    end: int
    sign: str  # What joins it to the one before: =, ≈, ∝, or "or" if nothing says they are equal.
    has_notation: bool  # It holds a P(…).


Chain = list[Link]


def _ends_in_word(tokens: list[Token]) -> bool:
    return bool(tokens) and tokens[-1].kind == "word"


def _has_notation(tokens: list[Token]) -> bool:
    return any(is_notation(token.text) for token in tokens if token.kind == "name")


class Reader:
    """Finds the chains of a normalised answer, in one of its readings."""

    __slots__ = ("forks", "found", "has_names", "kind", "labels", "lexer", "text")

    def __init__(self, text: str, lexer: Lexer, kind: str, forks: Forks) -> None:
        text = without_markers(text, forks, lexer.variables, kind)
        self.text = without_notes(text, lexer.variables)
        self.lexer = lexer
        self.kind = kind
        self.forks = forks
        self.found: list[Chain] = []
        self.labels = 0

    def chains(self) -> list[Chain]:
        """All of them, in order."""
        tokens, kinds = self.lexer.scan(self.text, self.forks)
        self.has_names = "name" in kinds
        is_whole = kinds.isdisjoint(MAY_CUT)
        waiting = [Piece([], tokens)] if is_whole else cut(tokens, self.text, self.forks)[::-1]
        while waiting:
            piece = waiting.pop()
            if not piece.run:
                self._finish(piece.before)
                break
            try:
                self._add(piece, waiting)
            except Refusal as refusal:
                waiting = self._after_label(piece, waiting, refusal)
        return self.found

    def _finish(self, closing: list[Token]) -> None:
        if not self.found or any(token.kind in _NEEDS_A_VALUE for token in closing):
            raise Refusal("unfinished", len(self.text.rstrip()))

    def _after_label(self, piece: Piece, waiting: list[Piece], refusal: Refusal) -> list[Piece]:
        """What is left to read, if the piece that failed starts a label."""
        self.labels += 1
        in_chain = any(token.kind in RELATIONS for token in piece.before) and self._has_numbers()
        if isinstance(refusal, TooLarge) or in_chain or self.labels > _MOST_LABELS:
            raise refusal
        words = [token for token in piece.before[-1:] if token.kind == "word"]
        ends = (label_end(self.text, token.at, self.kind) for token in (piece.run[0], *words))
        if not (end := next(filter(None, ends), None)):
            raise refusal
        pieces = [piece, *reversed(waiting)]
        rest = [token for each in pieces for token in each.before + each.run if token.at >= end]
        first, *others = cut(rest, self.text, self.forks)
        # The label's own = joins nothing.
        joint = [*piece.before, *(token for token in first.before if token.kind not in RELATIONS)]
        if not first.run:
            raise Refusal("unfinished", len(self.text.rstrip()))
        return [Piece(joint, first.run), *others][::-1]

    def _has_numbers(self) -> bool:
        return bool(self.found) and not all(link.has_notation for link in self.found[-1])

    def _parse(self, run: list[Token]) -> Tree:
        return Parser(self.text, run, self.lexer, self.kind, self.forks).whole()

    def _add(self, piece: Piece, following: list[Piece]) -> None:
        before, run = piece.before, piece.run
        if before or run[-1].kind == "!" or run[0].kind == "name":
            run = self._trimmed(before, run, is_last=not following)
        parts = self._expressions(run)
        may_be_label = following and not self.found and self._may_be_label(*parts[0])
        if may_be_label and self.forks.take("label", run[0].at, is_even=True):
            return
        for tokens, tree in parts:
            has_notation = self.has_names and _has_notation(tokens)
            sign, is_new = self._joint(before, tokens) if self.found else ("", True)
            if sign == "or" and not is_new:
                sign = relation(self.found[-1][-1].tree, tree) or sign
            if is_new:
                self.found.append([])
            self.found[-1].append(Link(tree, tokens[0].at, tokens[-1].end, sign, has_notation))
            before = []

    def _trimmed(self, before: list[Token], run: list[Token], *, is_last: bool) -> list[Token]:
        """The run without what is punctuation or a name, and no part of its value."""
        for token in before:
            if token.kind == "∝" and self.kind != "proportional":
                raise Refusal("unexpected", token.at, text=token.text)
        if run[-1].kind == "!":
            run = self._without_exclamation(run, in_sentence=_ends_in_word(before))
        if run[0].kind == "-" and _ends_in_word(before):
            run = self._without_dash(run, before[-1])
        return self._without_notation(run) if is_last and is_notation(run[0].text) else run

    def _joint(self, before: list[Token], run: list[Token]) -> tuple[str, bool]:
        """The sign that joins an expression to the last one, and whether it starts a new chain."""
        kinds = {token.kind for token in before}
        if gap := re.search(r"(?<![0-9./])[0-9]+\. [0-9]+$", self.text[: run[0].end]):  # 0. 632.
            raise Refusal("bad-number", gap.start(), text=gap[0])
        if "or" in kinds:
            return "or", False
        if kinds & {";", "\n"} or (
            not kinds & RELATIONS and is_notation(run[0].text) and self._has_numbers()
        ):
            return "or", True
        if signs := kinds & RELATIONS:
            return "≈" if "about" in kinds else max(signs), False
        return "or" if self._has_numbers() else "=", False

    def _expressions(self, run: list[Token]) -> list[tuple[list[Token], Tree]]:
        """The run as one expression, or as a value and its restatements."""
        split = before_last_bracket(run) or at_dash(run)
        if split and (halves := restated(split, self._parse, self.forks)):
            return [*self._expressions(halves[0]), (halves[1], self._parse(halves[1]))]
        try:
            tree = self._parse(run)
        except Refusal as refusal:
            if refusal.code != "missing-sign":
                raise
            index = next((i for i, token in enumerate(run) if token.at == refusal.at), 0)
            try:  # As in 1/6 16.7%.
                parts = [(half, self._parse(half)) for half in (run[:index], run[index:])]
            except Refusal:
                raise refusal from None
            if not relation(parts[0][1], parts[1][1]):
                raise
            return parts
        return [(run, self._odds_with_dash(tree, run) if self.kind == "odds" else tree)]

    def _odds_with_dash(self, tree: Tree, run: list[Token]) -> Tree:
        match tree:
            case Apply("add", (Number() as left, Apply("negate", (Number() as right,)))):
                if self.forks.take("dash", run[1].at):
                    return Apply("ratio", (left, right))
        return tree

    def _without_dash(self, run: list[Token], word: Token) -> list[Token]:
        """The dash of "Answer - 0.5" is punctuation, unless the answer can be negative."""
        if not run[1:] or run[1].at == run[0].end or word.text.lower() in ("is", "是", "为"):
            return run
        may_be_sign = self.kind not in NEVER_NEGATIVE
        return (
            run if may_be_sign and self.forks.take("marker", run[0].at, is_even=True) else run[1:]
        )

    def _without_notation(self, run: list[Token]) -> list[Token]:
        """P(A) 0.3 and P(A) - 0.3 may only lack their equals sign."""
        value = run[2:] if run[1:] and run[1].kind == "-" else run[1:]
        is_number = value and value[0].kind in ("digits", r"\frac")
        if not is_number or _has_notation(value):
            return run
        return value if self.forks.take("no-equals", run[0].at) else run

    def _without_exclamation(self, run: list[Token], *, in_sentence: bool) -> list[Token]:
        """A closing ! may be a factorial. After a decimal or in a sentence it hardly is."""
        bare = list(run)
        while bare and bare[-1].kind == "!":
            bare.pop()
        if self.text.startswith("=", run[-1].end):  # As in 5!=120, and in P(A) != 0.5.
            if _has_notation(bare):
                raise Refusal("unexpected", run[-1].at, text="!=")
            return run
        if not bare or any(token.kind == "!" for token in bare):
            return run
        typed = self.text[run[0].at : run[-1].end]
        is_usual = bool(re.search(r"(?:\.[0-9]+|%|\}|[^ -~]|/ *[0-9]+ *!) *!+$", typed))
        is_fraction = bool(re.fullmatch(r"[0-9. ]+[/:] *[0-9]+ *!", typed))
        is_usual |= is_fraction and (in_sentence or ":" in typed)
        is_even = is_fraction and not is_usual
        is_exclaimed = self.forks.take("exclaimed", run[-1].at, is_even=is_even) != is_usual
        return bare if is_exclaimed else run

    def _may_be_label(self, run: list[Token], tree: Tree) -> bool:
        """In `f = …` and `f(p) = …` the f may name the answer, though it is also a variable."""
        match tree:
            case Name(name) | Apply("multiply", (Name(name), Name())):
                is_named = re.compile(" *[=≈∝]").match(self.text, run[-1].end)
                return bool(is_named) and not is_notation(name)
        return False
