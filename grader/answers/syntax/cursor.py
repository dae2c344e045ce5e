"""A place in a run of tokens, and all else that the parser keeps while it reads them."""

from grader.answers.limits import MAX_DEPTH, Refusal
from grader.answers.syntax.forks import Forks
from grader.answers.syntax.lexer import Lexer
from grader.answers.syntax.tokens import Token, token_of

_WORDS = ("stranger", "word", "about", "counted")
_CODES = {"end": "unfinished", "or": "several-answers", "±": "several-answers"}


class Cursor:
    """`token` is the next one to read. `kind` is the kind of answer asked, or "key"."""

    __slots__ = (
        *("depth", "end", "forks", "in_bars", "kind", "level_start"),
        *("lexer", "may_be_deep", "text", "token", "tokens", "waiting"),
    )

    def __init__(
        self, text: str, tokens: list[Token], lexer: Lexer, kind: str, forks: Forks
    ) -> None:
        end = tokens[-1].end if tokens else 0
        self.text = text
        self.tokens = tokens
        self.lexer = lexer
        self.kind = kind
        self.forks = forks
        self.depth = 0
        self.may_be_deep = len(tokens) > MAX_DEPTH
        self.level_start = -1
        self.in_bars = False
        self.end = token_of("end", "", end, end)
        self.waiting = [*tokens, self.end]  # Those after `token`, the nearest last.
        self.waiting.reverse()
        self.token = self.waiting.pop()

    @property
    def index(self) -> int:
        """How many tokens have been taken."""
        return len(self.tokens) - len(self.waiting)

    def advance(self) -> Token:
        """Take the next token."""
        taken, self.token = self.token, self.waiting.pop()
        return taken

    def peek(self, ahead: int = 1) -> Token:
        """A token beyond the next, or with a negative count one that was taken."""
        place = self.index + ahead
        return self.tokens[place] if 0 <= place < len(self.tokens) else self.end

    def holds_only(self, *kinds: str) -> bool:
        """Whether the whole run is tokens of just these kinds."""
        return [token.kind for token in self.tokens[: len(kinds) + 1]] == list(kinds)

    def skip_to(self, end: int) -> None:
        """Take every token that starts before that place in the text."""
        while self.token.at < end and self.token.kind != "end":
            self.advance()

    def cut_first_digit(self) -> None:
        """Make two tokens of the next, as LaTeX does in \\frac12."""
        whole = self.token
        self.token = token_of("digits", whole.text[0], whole.at, whole.at + 1)
        kind = "digits" if whole.text[1:].lstrip(".")[:1].isdecimal() else "stranger"
        rest = token_of(kind, whole.text[1:], whole.at + 1, whole.end)
        self.tokens = [*self.tokens[: self.index], self.token, rest, *self.tokens[self.index + 1 :]]
        self.waiting.append(rest)

    def unexpected(self) -> Refusal:
        """Why the next token cannot stand here."""
        token = self.token
        if token.kind in _WORDS:
            return self.lexer.stranger(self.text, token.at)
        code = _CODES.get(token.kind, "unexpected")
        return Refusal(code, token.at, text=self.text[token.at : token.end])
