"""Markdown to HTML with its $maths$ as MathML, so that no page needs a script to show a formula."""

import re
import shlex
from collections.abc import Callable
from functools import cache, lru_cache
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions.fenced_code import FencedCodeExtension
from markdown.extensions.sane_lists import SaneListExtension
from markdown.extensions.tables import TableExtension
from markdown.inlinepatterns import InlineProcessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import HTML_PLACEHOLDER_RE as _STASHED
from markdown.util import AtomicString

from grader.messages import LANGUAGES, UserError
from grader.typesetting import mathml

_CODE_OR_MATHS = re.compile(r"`[^`]*`|(?<!\\)\$(?!\s)([^$]+)(?<!\s)\$")
# Markdown has put a code span between \2 and \3 by now, and a formula never holds one.
_INLINE = r"(?<!\\)(?:\$(?!\s)((?:\\.|[^\\$\x02])++)(?<!\s)\$|\\\(((?:\\[^()]|[^\\\x02])++)\\\))"
_DISPLAY = r"(?<!\\)\$\$([^$]+)\$\$"
_BLOCK = re.compile(
    r"(?:\$\$((?:\\.|[^\\$])++)\$\$|\\\[(.+)\\\]|(\\begin\{([a-z]+\*?)\}.+\\end\{\4\})) *",
    re.DOTALL,
)
_PUNCTUATION = re.compile(r"[,.;:?)，。；：？！、）]+")
_FIGURE = re.compile(r" *::: *figure\b")
_SYMBOLS_ON_A_PHONE = 18
_HAN = "\u3000-\u303f\u4e00-\u9fff\uff00-\uffef"  # With its punctuation.
_BREAK_IN_CHINESE = re.compile(f"(?<=[{_HAN}])\n *(?=[{_HAN}])")
_TAGS = (
    "a b blockquote br caption center code dd del div dl dt em h3 h4 hr i img ins kbd li mark ol p"
    " pre s small span strong sub sup table tbody td tfoot th thead tr u ul"
)
_ADDRESS = r"https?://|mailto:|[\w./-]*(?:$|[#?])"
_ATTRIBUTE = (
    r"""(?:align|alt|border|colspan|height|rowspan|start|title|width)=(?:"[^"<>]*"|'[^'<>]*'|\w+)"""
    r'|class="language-[\w+-]+"|(?:href="https?://|src="data:image/)[^"<>]*"'
)
_OTHER_MARKUP = re.compile(
    f"<(?!/?(?:{'|'.join(_TAGS.split())})(?: +(?:{_ATTRIBUTE}))* */?>)", re.I
)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


Typeset = Callable[..., str]  # As `typesetting.mathml`.


def to_html(markdown: str, typeset: Typeset = mathml) -> str:
    """Paragraphs, lists, tables, code and maths, and no script. Bad LaTeX raises `UserError`."""
    return _markdown(typeset).reset().convert(markdown)


def inline_html(markdown: str, typeset: Typeset = mathml) -> str:
    """The same, without the `<p>` around a single paragraph: for labels, options and titles.

    >>> inline_html("*all* of $x$")
    '<em>all</em> of <span class="maths"><math><mi>x</mi></math></span>'
    """
    converted = to_html(markdown, typeset)
    if converted.startswith("<p>") and converted.endswith("</p>") and converted.count("<p>") == 1:
        return converted.removeprefix("<p>").removesuffix("</p>")
    return converted


class ProseExtension(Extension):
    """Finds the maths before other markup is read, and typesets it afterwards."""

    def __init__(self, typeset: Typeset) -> None:
        super().__init__()
        self._typeset = typeset

    def extendMarkdown(self, md: Markdown) -> None:
        md.ESCAPED_CHARS = [*md.ESCAPED_CHARS, "$"]
        md.preprocessors.register(_BarsInTables(md), "bars-in-tables", 15)
        md.parser.blockprocessors.register(_MathsBlock(md.parser), "maths", 79.9)
        md.inlinePatterns.register(_MathsInParagraph(_DISPLAY), "display-maths", 189.95)
        md.inlinePatterns.register(_MathsInParagraph(_INLINE), "inline-maths", 189.9)
        # After inline markup is parsed, and before headings are read for the table of contents.
        md.treeprocessors.register(_Typeset(md, self._typeset), "typeset", 9)


@cache
def _markdown(typeset: Typeset) -> Markdown:
    # Given their names, Markdown would search every installed package for these extensions.
    usual = TableExtension(), SaneListExtension(), FencedCodeExtension()
    markdown = Markdown(extensions=[*usual, ProseExtension(typeset)])
    markdown.preprocessors.register(_Figures(markdown), "figures", 18)
    # Between reading inline markup and typesetting: only figures are ours by then.
    markdown.treeprocessors.register(_Harmless(markdown), "harmless", 10)
    return markdown


class _Harmless(Treeprocessor):
    """An exercise may come from anyone, and is shown beside a class's data and on its homework.

    So HTML that does more than lay out text is shown as typed, and a link must lead to a page.
    """

    def run(self, root: Element) -> None:
        stash = self.md.htmlStash.rawHtmlBlocks
        for place, html in enumerate(stash):
            if not isinstance(html, _Drawn):
                stash[place] = _OTHER_MARKUP.sub("&lt;", _COMMENT.sub("", str(html)))
        for element in root.iter():
            for name, value in element.items():  # HTML put back in there could end the attribute.
                element.set(name, _STASHED.sub(lambda at: unescape(str(stash[int(at[1])])), value))
        for link in root.iter("a"):
            if not re.match(_ADDRESS, link.get("href", "")):
                del link.attrib["href"]


class _Drawn(str):
    """HTML that we made ourselves."""


class _Figures(Preprocessor):
    """In an exercise a `::: figure` line is a still picture, which can also be printed."""

    def run(self, lines: list[str]) -> list[str]:
        return [
            f"\n{self.md.htmlStash.store(_figure(line))}\n" if _FIGURE.match(line) else line
            for line in lines
        ]


@lru_cache(maxsize=256)
def directive_words(text: str) -> list[str]:
    """The words of a `:::` line. An open quotation raises `ValueError`."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split = True
    words.quotes = '"'  # So that an apostrophe in a label is only an apostrophe.
    words.commenters = ""
    return list(words)


def _figure(line: str) -> str:
    from grader.figures import probability_tree

    try:
        name, *pairs = directive_words(line.partition("figure")[2].replace("−", "-"))
        settings: dict[str, Any] = dict(pair.split("=", 1) for pair in pairs)
    except ValueError:
        raise UserError("site.bad-directive", line=line.strip()) from None
    lang = settings.pop("lang", None)
    lang = lang if lang in LANGUAGES else LANGUAGES[0]
    if name == "tree" and settings.keys() == {"priors", "likelihoods", "labels", "evidence"}:
        lists = {key: value.split(",") for key, value in settings.items()}
        figure = probability_tree(**lists, lang=lang)
    else:
        from grader.figures import live  # Most exercises have only the tree that is derived.

        figure = live.draw(name, settings, lang)
    return _Drawn(f'<figure class="g-picture">{figure.svg}</figure>')


class _BarsInTables(Preprocessor):
    """The bar of $P(A|B)$ would otherwise end a table's cell."""

    def run(self, lines: list[str]) -> list[str]:
        return [
            _CODE_OR_MATHS.sub(self._spell_out, line) if line.lstrip().startswith("|") else line
            for line in lines
        ]

    @staticmethod
    def _spell_out(found: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\|", r"\\vert{}", found[0]) if found[1] else found[0]


class _MathsBlock(BlockProcessor):
    """A formula between blank lines, whose own lines may look like a list or a heading."""

    def test(self, parent: Element, block: str) -> bool:
        return bool(_BLOCK.fullmatch(block))

    def run(self, parent: Element, blocks: list[str]) -> None:
        if found := _BLOCK.fullmatch(blocks.pop(0)):
            parent.append(_formula("div", found, "display"))


class _MathsInParagraph(InlineProcessor):
    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int]:  # type: ignore[override]
        style = "display" if self.pattern == _DISPLAY else "inline"
        return _formula("span", m, style), m.start(), m.end()


def _formula(tag: str, found: re.Match[str], style: str) -> Element:
    element = Element(tag, latex=style)
    element.text = AtomicString(next(filter(None, found.groups())))
    return element


class _Typeset(Treeprocessor):
    def __init__(self, md: Markdown, typeset: Typeset) -> None:
        super().__init__(md)
        self._mathml = typeset

    def run(self, root: Element) -> None:
        for element in root.iter():
            if style := element.attrib.pop("latex", None):
                self._typeset(element, display=style == "display")
            elif element.text and element.tag != "code":
                element.text = _join_chinese_lines(element.text)
            if element.tail:
                element.tail = _join_chinese_lines(element.tail)

    def _typeset(self, element: Element, *, display: bool) -> None:
        typeset = self._mathml(element.text or "", display=display)
        # A browser breaks a line after a formula, even before a comma, but never inside one.
        if not display and (stop := _PUNCTUATION.match(element.tail or "")):
            typeset += stop[0]
            element.tail = stop.string[stop.end() :]
        is_long = len(re.sub(r"<[^>]*>|&\w+;", "", typeset)) > _SYMBOLS_ON_A_PHONE
        kind = " maths-display" if display else " maths-long" if is_long else ""
        element.set("class", f"maths{kind}")
        element.text = self.md.htmlStash.store(typeset)


def _join_chinese_lines(text: str) -> str:
    """A browser shows a line break in the source as a space, which Chinese does not have."""
    return _BREAK_IN_CHINESE.sub("", text)
