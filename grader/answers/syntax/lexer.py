"""Cuts plain text into numerals, names, signs and words."""

import re
from collections.abc import Iterable
from functools import lru_cache

from grader.answers.functions import FUNCTIONS
from grader.answers.limits import Refusal
from grader.answers.syntax.characters import GREEK
from grader.answers.syntax.english import english_at
from grader.answers.syntax.forks import Forks
from grader.answers.syntax.numerals import CHINESE, settle_commas
from grader.answers.syntax.tokens import COMMON, NESTING, NUMERALS, Known, Token, token_of
from grader.answers.syntax.words import phrase_at
from grader.answers.tree import CONSTANTS

# Each spelling of a function, and the function's name.
_ANY_CASE = {word: f.name for f in FUNCTIONS.values() for word in (f.name, *f.words.split())}
_ONE_CASE = {sign: f.name for f in FUNCTIONS.values() for sign in f.signs.split()}
_LETTERS = {letter: f.name for f in FUNCTIONS.values() for letter in f.letters.split()}
_AUTHORS = {f.name for f in FUNCTIONS.values() if f.is_authors}
_MAY_COUNT = ("counted", "*")
_TWO_ARGUMENTS = r"\([^|=]*,|_[^ =]+\^"
_LETTER = "A-Za-zΑ-Ωα-ω"
_OPERAND = rf"[{_LETTER}0-9.(\[{{|\\√]"

# These are tried only where `COMMON` does not settle the token.
_DIGITS = r"(?>[0-9]+(?:(?:\.[0-9]+)+|\.(?= *[-+*/^)%]|[eE][-+0-9]|[(\\]))?|\.[0-9]+)"
_NUMERAL = re.compile(rf"{_DIGITS}(?:[eE][-+]?[0-9]+)?")
_CHINESE = rf"(?:[0-9]+(?:\.[0-9]+)?)?[{CHINESE}][{CHINESE}0-9]*"
_IDENTIFIER = re.compile(rf"[{_LETTER}][{_LETTER}0-9_]*")
_CALL = re.compile(rf"{_IDENTIFIER.pattern}(?= *\()")
_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]+")
# P(1-P) is a formula typed in capitals, and P(5,2) counts arrangements.
_NOTATION = re.compile(r"(?:P|p|Pr|pr|Prob) *[(\[{](?! *[0-9.]+ *[-+*/])")
_ODDS = re.compile(r"(?:O|[Oo]dds|几率)\((?! *[0-9.])")
_UNKNOWN = r"(?<![A-Za-z])[xy](?![A-Za-z0-9_])(?=(?s:.*)=)"
_UNKNOWN_NAME = r"[^\W\d⺀-\U0010ffff]{1,30}(?:\{\w{1,30}\}|[0-9]{1,30}+(?![.,/%]))?"
_SUM_OF_NOTATION = r"(?:Σ|∑|\\sum)(?:[_^](?:\{[^{}]*\}|\w))*(?= *[(\[]?P)"
_E_THEN_DECIMAL = r"[0-9.]+e[-+][0-9]+\.[0-9]"
# 3e+7 and 1/(2e-1), but not 1e-3, 1.9e-2 or a program's 3e+07.
_MAY_HOLD_E = r"[0-9.]+e\+[1-9]|[2-9]e-[1-9]\)"
_MULTIPLE_OF_E = r"[0-9]e(?! *[-+]? *[0-9]| *\^|[a-z])"
_COUNTING = r"[0-9 +*-]+,[0-9 +*-]+"


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True))) or "(?!)"


def _function_named(spelt: str) -> str | None:
    return _ONE_CASE.get(spelt) or _ANY_CASE.get(spelt.casefold())


def _spellings(name: str) -> list[str]:
    """Every way to type a name: theta_1 is also θ1, θ_1 and θ_{1}."""
    parts = re.fullmatch(r"([^_0-9]+)_?(.*)", name)
    stem, index = parts.groups() if parts else (name, "")
    stems = {stem}.union(*({word, sign} for word, sign in GREEK.items() if stem in (word, sign)))
    tails = [f"_{index}", f"_{{{index}}}", f"_({index})"] if index else [""]
    if index.isdecimal():
        tails.append(index)
    return [front + tail for front in stems for tail in tails]


@lru_cache(maxsize=1)
def _functions() -> re.Pattern[str]:
    words = [word for word, name in _ANY_CASE.items() if name not in _AUTHORS]
    numbered = [word for word in words if word[-1].isdecimal()]  # log2 8, but not log25.
    return re.compile(
        rf"(?ai:(?:{_any_of(numbered)})(?![0-9.,])(?= *{_OPERAND})"
        rf"|{_any_of(set(words) - set(numbered))})"
        rf"|{_any_of(_ONE_CASE)}|(?:{_any_of(_LETTERS)})(?={_TWO_ARGUMENTS})"
    )


def _parts_arguments(before: list[Token]) -> bool:
    """Whether these tokens leave open the bracket of a function of several arguments."""
    depth = 0
    for token in reversed(before):
        if depth > 0:
            if token.kind == "function" and FUNCTIONS[token.text].arity != 1:
                return True
            depth = 0
        if token.kind in NESTING:
            depth += NESTING[token.kind]
    return False


def _is_count_word(token: Token, before: list[Token], text: str) -> bool:
    """In 12 people out of 19, and in 12 times, the word adds nothing to the number."""
    is_last_times = token.text == "times" and not text[token.end :].strip(" .;")
    follows_value = bool(before) and (before[-1].kind in NUMERALS or before[-1].kind == ")")
    return (token.kind == "counted" or is_last_times) and follows_value


class Lexer:
    """Knows the names that one part allows. In a student's text, `ps` may be p times s."""

    reads_odds = groups_digits = True

    def __init__(self, variables: tuple[str, ...]) -> None:
        self.variables = variables
        names = (*sorted(CONSTANTS), *variables)
        self._names = {spelling: name for name in names for spelling in _spellings(name)}
        self._names |= {name: name for name in variables}
        self._name = re.compile(rf"(?:{_any_of(self._names)})(?<![0-9](?=[0-9]))")
        self._known = Known(self._called)

    def scan(self, text: str, forks: Forks) -> tuple[list[Token], set[str]]:
        """All the tokens, and the kinds among them that are more than plain arithmetic.

        What is no token is a stranger, which the parser then refuses.
        """
        tokens: list[Token] = []
        uncommon = set()
        at, known = 0, self._known
        while at < len(text):
            pieces = iter(COMMON.findall(text, at))
            for piece in pieces:
                if fields := known[piece]:
                    token = Token()
                    token.kind, token.text, token.number, length, step = fields
                    token.at, token.end = at, at + length
                    tokens.append(token)
                    at += step
                elif text[at] == " ":
                    at += 1
                else:
                    token = self._uncommon(tokens, text, at, forks)
                    if token.kind not in _MAY_COUNT or not _is_count_word(token, tokens, text):
                        tokens.append(token)
                        uncommon.add(token.kind)
                    at += len(piece)
                    while at < token.end and (piece := next(pieces, "")):
                        at += len(piece)
                    if at != token.end and (at < token.end or text[token.end : at].strip(" ")):
                        at = token.end  # It ends inside a piece, so the rest is cut afresh.
                        break
        return tokens, uncommon

    def _uncommon(self, tokens: list[Token], text: str, at: int, forks: Forks) -> Token:
        first = text[at]
        if first == ",":
            return self._comma(tokens, text, at, forks)
        if first == "\n":
            return token_of(first, first, at, at + 1)
        if first in ".0123456789" and (numeral := _NUMERAL.match(text, at)):
            return self._numeral(text, at, numeral.end(), forks)
        return self._other(text, at, forks)

    def _comma(self, tokens: list[Token], text: str, at: int, forks: Forks) -> Token:
        """The comma, or else the digits before it, taken back and made into a longer numeral."""
        is_next = _parts_arguments(tokens)
        if tokens and (last := tokens[-1]).kind == "digits" and last.end == at:
            is_in_log = len(tokens) > 2 and tokens[-3].text == "log" and tokens[-2].kind == "("
            if self.groups_digits and (
                forks.take("comma", last.at, is_even=True) if is_in_log else not is_next
            ):
                digits, end = settle_commas(text, last.at, at, forks)
                if end > at:
                    return self._with_exponent(text, digits, tokens.pop().at, end, forks)
        return token_of("next" if is_next else ",", ",", at, at + 1)

    def _numeral(self, text: str, at: int, end: int, forks: Forks) -> Token:
        if text[end : end + 1] >= "一" and (chinese := re.compile(_CHINESE).match(text, at)):
            return token_of("chinese", chinese[0], at, chinese.end())
        return self._with_exponent(text, text[at:end], at, end, forks)

    def _with_exponent(self, text: str, digits: str, at: int, end: int, forks: Forks) -> Token:
        """The numeral, less what looks like its exponent if that e is a letter."""
        if "e" in digits and self._is_letter_e(text, at, forks):
            digits, end = digits.partition("e")[0], text.index("e", at)
        return token_of("digits", digits, at, end)

    def _is_letter_e(self, text: str, at: int, forks: Forks) -> bool:
        """Whether 3e+7 is 3*e + 7. It most likely is where the text also has a 3e on its own."""
        if "e" in self.variables:
            return forks.take("e", at, is_even=True)
        if re.compile(_E_THEN_DECIMAL).match(text, at):
            return True
        if not re.compile(_MAY_HOLD_E).match(text, at):
            return False
        return forks.take("e", at) != bool(re.search(_MULTIPLE_OF_E, text))

    def _other(self, text: str, at: int, forks: Forks) -> Token:
        call = _CALL.match(text, at)
        if call and (name := self._called(call[0])):
            return token_of("function", name, at, call.end())
        token = self._notation(text, at) or self._lettered(text, at, forks)
        return token or token_of("stranger", text[at], at, at + 1)

    def _called(self, spelt: str) -> str | None:
        """The function that this spells before a bracket."""
        name = None if spelt in self._names else _function_named(spelt)
        return None if name in _AUTHORS else name

    def _notation(self, text: str, at: int) -> Token | None:
        if text[at] in "Σ∑\\" and (total := re.compile(_SUM_OF_NOTATION).match(text, at)):
            return token_of("name", "P(Σ)", at, total.end())  # It has no value, and is passed over.
        odds = self.reads_odds and _ODDS.match(text, at)
        opening = odds or _NOTATION.match(text, at)
        if not opening or text[at] in self.variables:
            return None
        depth = 0
        for end in range(opening.end() - 1, len(text)):
            depth += NESTING.get(text[end], 0)
            if not depth:
                inside = text[opening.end() : end].strip()
                parts = inside.replace(" ", "").split(",")
                if re.fullmatch(_COUNTING, inside) or self._is_pair_of_variables(parts):
                    return token_of("function", "permutations", at, opening.end() - 1)
                return token_of("name", f"{'O' if odds else 'P'}({inside})", at, end + 1)
        raise Refusal("unclosed", opening.end() - 1, text=opening[0][-1])

    def _is_pair_of_variables(self, parts: list[str]) -> bool:
        return len(parts) == 2 and all(part in self.variables or part.isdecimal() for part in parts)

    def _lettered(self, text: str, at: int, forks: Forks) -> Token | None:
        name = self._name.match(text, at)
        named = name.end() if name else at
        word = self._word(text, at)
        if word and word.end > named and not self._is_product(text[at : word.end]):
            return word
        function = _functions().match(text, at)
        if function and function.end() > named:
            spelt, end = function[0], function.end()
            if text[end:].lstrip().startswith("(") or not self._is_product(spelt):
                return token_of("function", _function_named(spelt) or _LETTERS[spelt], at, end)
        if name:
            is_two = name[0] == "pi" and "pi" not in self.variables and self._is_product("pi")
            if is_two and forks.take("pi", at, is_even=True):
                return token_of("name", "p", at, at + 1)
            return token_of("name", self._names[name[0]], at, named)
        if self._is_times(text, at):
            return token_of("*", "*", at, at + 1)
        # In working, x may stand for a probability that is still to be found.
        if not self.variables and re.compile(_UNKNOWN).match(text, at) and _NOTATION.search(text):
            return token_of("name", f"P({text[at]})", at, at + 1)
        return None

    def _word(self, text: str, at: int) -> Token | None:
        """A sign, a word from the lists, or a number in words."""
        first = _WORD.match(text, at)
        if first and first[0] not in self.variables and (number := english_at(text, at, first[0])):
            return token_of("english", number[0], at, number[1])
        if phrase := phrase_at(text, at):
            kind, end = phrase
            is_called = first and kind == "word" and text.startswith("(", end)  # As in odds(0.2).
            return None if is_called else token_of(kind, text[at:end], at, end)
        if text[at] in CHINESE and (chinese := re.compile(_CHINESE).match(text, at)):
            return token_of("chinese", chinese[0], at, chinese.end())
        if first and not self.variables and re.match(r"(?i)an? +(?:\.?[0-9]|[a-z]{3})", text[at:]):
            return token_of("word", first[0], at, first.end())
        return None

    def _is_product(self, letters: str) -> bool:
        return all(letter in self.variables for letter in letters)

    def _is_times(self, text: str, at: int) -> bool:
        """Whether this is the letter x standing for ×. In a formula, 2x(1-p) is a stray name."""
        before, after = text[:at].rstrip()[-1:], text[at + 1 :].lstrip()[:1]
        pattern = r"[0-9][xX][0-9]" if self.variables else r"[0-9)\]}%!][xX][0-9.(\[\\PO]"
        return bool(re.fullmatch(pattern, before + text[at] + after))

    def stranger(self, text: str, at: int) -> Refusal:
        """Why the text here is no token. It quotes a whole word, and no part of a number."""
        if command := re.compile(r"\\[a-zA-Z]+").match(text, at):
            return Refusal("unknown-command", at, text=command[0])
        if not (text[at].isalpha() or text[at] == "_"):
            shown = text[at] if text[at].isprintable() else f"U+{ord(text[at]):04X}"
            return Refusal("unexpected", at, text=shown)
        if text[at] >= "⺀":
            found = re.compile(r"[^\W\d]{1,30}").match(text, at)
        else:
            while at and text[at - 1].isalpha() and text[at - 1] < "⺀":
                at -= 1
            found = re.compile(_UNKNOWN_NAME).match(text, at)
        word = found[0] if found else text[at]
        is_called = len(word) > 1 and word.isascii() and text.startswith("(", at + len(word))
        if is_called and not (len(word) == 2 and set(word) & set(self.variables)):  # As in pq(1-p).
            return Refusal("unknown-function", at, text=word)
        if self.variables:
            return Refusal("unknown-name", at, text=word, names=", ".join(self.variables))
        return Refusal("unknown-word", at, text=word)


class AuthorsLexer(Lexer):
    """An author's names may be anything, and are never split."""

    reads_odds = False  # A given may be called odds.
    groups_digits = False

    def _called(self, spelt: str) -> str | None:
        return _function_named(spelt)

    def _lettered(self, text: str, at: int, forks: Forks) -> Token | None:
        if text.startswith(("log_(", "log_{"), at):
            return token_of("function", "log", at, at + 3)
        if not (name := _IDENTIFIER.match(text, at)):
            return super()._lettered(text, at, forks)
        return token_of("name", name[0], at, name.end())


@lru_cache(maxsize=256)
def lexer_for(variables: tuple[str, ...] | None) -> Lexer:
    """The lexer for a part with these variables, or for an author's formula if None."""
    return AuthorsLexer(()) if variables is None else Lexer(variables)
