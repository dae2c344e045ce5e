"""One step of a solution, and its wording."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.answers.tree import Tree, arguments_of
from grader.events.notation.writing import PLAIN, Latex, Plain
from grader.messages import Language, default_language, word

_WIDTH = 36  # Characters of plain text that fit a phone's screen once they are typeset.


def latex_for(lang: Language) -> Latex:
    """The notation of that language's textbooks."""
    return Latex(bars=lang == "zh")


@dataclass(frozen=True)
class Step:
    """A rule, and lines of formulas that are equal. The last line holds the result."""

    rule: str
    lines: tuple[tuple[Tree, ...], ...]
    about: Tree | None = None  # What the rule's sentence mentions.
    nearly: Tree | None = None  # The result as a decimal, where that is not exact.

    @property
    def formula(self) -> str:
        """The last line, as far as it is in symbols: P(A') = 1 - P(A)."""
        return PLAIN.chain(self.lines[-1][:2]) if self.lines else ""

    @property
    def numbers(self) -> str:
        """The rest of it: 1 - 0.7 = 0.3."""
        return PLAIN.chain(self.lines[-1][2:] or self.lines[-1][1:]) if self.lines else ""

    def sentence(self, lang: Language, inline: Callable[[Tree], str]) -> str:
        """The words that introduce the lines."""
        return word(f"events.{self.rule}", lang, about=inline(self.about) if self.about else "")

    def written(self, style: Plain) -> list[list[str]]:
        """Each line as pieces between which it may be broken: "P(A')", " = 1 - P(A)", …"""
        lines = [
            [style.formula(first), *(style.sign("=") + style.formula(link) for link in links)]
            for first, *links in self.lines
        ]
        if self.nearly:
            lines[-1].append(style.sign("≈") + style.formula(self.nearly))
        return lines

    def text(self, lang: Language | None = None) -> str:
        """As plain text."""
        lines = ["".join(pieces) for pieces in self.written(PLAIN)]
        return "\n    ".join([self.sentence(lang or default_language(), PLAIN.formula), *lines])

    def markdown(self, lang: Language | None = None) -> str:
        """As Markdown with LaTeX. A long line is broken into rows, to fit a phone."""
        lang = lang or default_language()
        style = latex_for(lang)
        sentence = self.sentence(lang, lambda tree: f"${style.formula(tree).strip()}$")
        lines = self.written(style)
        if self.rule == "given":
            comma = word("events.between-givens", lang)
            givens = comma.join(f"${''.join(each)}$" for each in lines)
            return sentence + " " * (lang == "en") + givens
        sizes = [len("".join(pieces)) for pieces in self.written(PLAIN)]
        shown = [
            "".join(pieces) if size < _WIDTH or len(pieces) < 3 else _aligned(line, pieces, style)
            for line, pieces, size in zip(self.lines, lines, sizes, strict=True)
        ]
        return "\n\n".join([sentence, *(f"$${each}$$" for each in shown)])

    def __str__(self) -> str:
        return self.text()

    def _repr_markdown_(self) -> str:
        return self.markdown()


def _aligned(line: tuple[Tree, ...], pieces: list[str], style: Plain) -> str:
    """A row for each link. `pieces` are the line as written, with any decimal after its links."""
    room = _WIDTH - len(PLAIN.formula(line[0]))
    rows = " \\\\ &".join(style.sign("=") + _wrapped(link, room, style) for link in line[1:])
    decimal = "".join(pieces[len(line) :])
    return f"\\begin{{aligned}} {pieces[0]} &{rows}{decimal} \\end{{aligned}}"


def _wrapped(link: Tree, room: int, style: Plain) -> str:
    """A sum goes on in a further row wherever its next term would not fit."""
    first, *terms = arguments_of("add", link) or (link,)
    text, used = style.formula(first), len(PLAIN.formula(first))
    for term in terms:
        size = len(PLAIN.term(term))
        if used + size > room:
            text, used = text + " \\\\ &\\quad", 0
        text, used = text + style.term(term), used + size
    return text
