"""Rewrites keyboards', documents' and LaTeX's spellings as one plain spelling.

Characters are mapped by explicit tables. Unicode's own folding would turn 0.05² into 0.052.
"""

import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {name.title(): letter.upper() for name, letter in GREEK.items()}

_LOOK_ALIKES = {
    " ": "\t\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2007\u2008"
    "\u205f\u3000\u2062\u2063\u2064",
    "\n": "\v\f\r\x85\u2028\u2029",
    "'": "’",
    "\\,": "\u2006\u2009\u200a\u202f",  # Thin spaces, which may group digits.
    "-": "−‐‑‒–—―﹣﹘˗➖⁃⎯─",
    "+": "﹢➕",
    "*": "×✕✖⨯∗﹡⋆",
    "·": "⋅∙•・･‧⸱",
    "/": "÷⁄∕⧸╱⟋➗",
    ":": "∶﹕︰꞉",
    ".": "。｡﹒․٫",
    ",": "﹐",
    "%": "﹪٪",
    "=": "﹦꞊",
    "≈": "≃≅≒≓≐",
    "~": "∼〜˜",
    "^": "ˆ",
    "|": "∣│丨",
    "!": "﹗",
    "(": "﹙⟮❨⦅｟⟨",
    ")": "﹚⟯❩⦆｠⟩",
    "[": "【〔〖﹝〈⟦「",
    "]": "】〕〗﹞〉⟧」",
    "{": "﹛",
    "}": "﹜",
    " 1/": "⅟",
    "...": "…⋯",
    "e": "ℯⅇ",
    "h": "ℎ",
    "l": "ℓ",
    "P": "ℙ",
    "ln": "㏑",
    "log": "㏒",
    "ε": "ϵ𝜖",
    "θ": "ϑ𝜗",
    "μ": "µ",
    "φ": "ϕ𝜙",
}
_FRACTIONS = (
    "½1/2 ⅓1/3 ⅔2/3 ¼1/4 ¾3/4 ⅕1/5 ⅖2/5 ⅗3/5 ⅘4/5 ⅙1/6 ⅚5/6 ⅐1/7 "
    "⅛1/8 ⅜3/8 ⅝5/8 ⅞7/8 ⅑1/9 ⅒1/10 ↉0/3"
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᐟ˙ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᵀᵅᵝᵞᶿ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"
_LEVELLED = str.maketrans(
    _SUPERSCRIPTS + _SUBSCRIPTS,
    "0123456789+-()/.abcdefghijklmnoprstuvwxyzNTαβγθ" + "0123456789+-aehijklmnoprstuvx",
)


def _alphabets(start: int, alphabet: str, styles: int, stride: int) -> dict[int, str]:
    return {
        start + style * stride + index: plain
        for style in range(styles)
        for index, plain in enumerate(alphabet)
    }


_CHARACTERS = {
    **_alphabets(0xFF01, "".join(map(chr, range(0x21, 0x7F))), 1, 0),  # Full-width ASCII.
    # The bold and italic alphabets that equation editors paste.
    **_alphabets(0x1D400, ascii_uppercase + ascii_lowercase, 13, 52),
    **_alphabets(0x1D6C2, "αβγδεζηθικλμνξοπρςστυφχψω", 5, 58),
    **_alphabets(0x1D7CE, digits, 5, 10),
    **{ord(other): plain for plain, others in _LOOK_ALIKES.items() for other in others},
    **{ord(entry[0]): rf"\frac{{{entry[1]}}}{{{entry[3:]}}}" for entry in _FRACTIONS.split()},
}

_COMMAND_GROUPS = {
    "": "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr mleft "
    "mright displaystyle textstyle scriptstyle rm bf it limits !",
    " ": ", : ; > ( ) [ ] quad qquad space enspace enskip thinspace medspace thickspace "
    "negthinspace hfill",
    "\n": "\\ newline",
    r"\frac ": "frac dfrac tfrac cfrac nicefrac sfrac",
    r"\binom ": "binom dbinom tbinom",
    "*": "cdot times ast cdotp bullet",
    "/": "div slash",
    ":": "colon ratio",
    "≈": "approx simeq sim cong doteq thickapprox thicksim approxeq",
    "∝": "propto",
    "%": "% percent",
    "‰": "permil textperthousand",
    "|": "vert lvert rvert mid",
    "{": "{ lbrace",
    "}": "} rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "(": "lparen langle",
    ")": "rparen rangle",
    "_": "_",
    "...": "dots ldots cdots",
    "ε": "varepsilon",
    "θ": "vartheta",
    "φ": "varphi",
}
_COMMANDS = {
    **{name: plain for plain, names in _COMMAND_GROUPS.items() for name in names.split()},
    **{name: f" {name} " for name in ("ln", "log", "lg", "exp", "Pr")},
    **GREEK,
    " ": " ",
}
_FONTS = r"(?:text(?:rm|bf|it|normal)?|math(?:rm|bf|it|sf|bb|cal)|operatorname|mbox|boldsymbol|bm)"

_Rule = tuple[str, Callable[[re.Match[str]], str]]


def _stack(match: re.Match[str]) -> str:
    return rf"\frac{{{match[1]}}}{{{match[2]}}}".translate(_LEVELLED)


def _ungroup(match: re.Match[str]) -> str:
    """Close up 1 000 and 1 234 567. A mere 1 234 may be two numbers, so it is left."""
    certain = " 0" in match[0] or match[0].count(" ") > 1
    return match[0].replace(" ", "") if certain else match[0]


def _unbox(match: re.Match[str]) -> str:
    """A box brackets its contents, unless it holds a whole statement."""
    return match[1] if re.search(r"[=≈:]|\\approx", match[1]) else f"{{{match[1]}}}"


# British books raise the total before the letter: ⁴C₂ and {}^4P_2.
_RAISED_TOTAL: _Rule = (
    r"(?<![\w)\]}])(?:\{\})?\^\{?([0-9]+)\}?([CP])_(?:\{([0-9]+)\}|([0-9]))",
    lambda match: f"{match[2]}({match[1]},{match[3] or match[4]})",
)
_UNICODE_RULES: list[_Rule] = [
    (
        "[\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060\u2061\u2066-\u2069"
        "\ufe00-\ufe0f\ufeff]",
        lambda _: "",
    ),
    ("——", lambda _: ", "),
    ("[^ -~]", lambda match: plain_characters(match[0])),
    ("([⁰¹²³⁴-⁹]+)/([₀-₉]+)", _stack),
    (f"[{_SUPERSCRIPTS}]+", lambda match: f"^{{{match[0].translate(_LEVELLED)}}}"),
    (f"[{_SUBSCRIPTS}]+", lambda match: f"_{{{match[0].translate(_LEVELLED)}}}"),
    _RAISED_TOTAL,
]
_LATEX_RULES: list[_Rule] = [
    (
        r"\\(?:begin|end)\{(?:equation|align(?:ed)?|(?:display)?math)\*?\}|\$|&(?= *[=\\])",
        lambda _: " ",
    ),
    (r"\\hspace\{[^{}]*\}|\\(?:left|right)\.", lambda _: " "),
    (r"(?<=[0-9])\\,(?=[0-9]{3}(?![0-9]))", lambda _: ""),
    (r"\\boxed *\{((?:[^{}]|\{[^{}]*\})*)\}", _unbox),
    (rf"\\{_FONTS} *\{{([^{{}}]*)\}}", lambda match: "\\!" + match[1]),
    (rf"\\(?:{_FONTS}|boxed)(?![a-zA-Z])", lambda _: " "),
    (r"\\([a-zA-Z]+|.)", lambda match: _COMMANDS.get(match[1], match[0])),
    (r"~(?= *(?:[%*/+)]|$))|(?<=[*/+])~", lambda _: " "),  # Elsewhere it says "about".
    _RAISED_TOTAL,
]
# A line that ends in an operator, or is followed by one, goes on.
_LINE_RULE: _Rule = (r"(?<=[-+*/=≈(\[{])[ \n]*\n|\n[ \n]*(?=[+/=≈)\]}]|\*[^ ])", lambda _: " ")
_SCALES = {"thousand": "e3", "million": "e6", "billion": "e9"}
_SPACED_DIGITS = re.compile("[ {](?<=[0-9].)(?:(?<={)|[0-9tmb])")  # The rarest first, for speed.
_DIGIT_RULES: list[_Rule] = [
    (rf"(?<=[0-9]) ({'|'.join(_SCALES)})\b", lambda match: _SCALES[match[1]]),
    (r"(?<=[0-9])\{([,.])\}(?=[0-9])", lambda match: match[1]),
    (r"(?<![\w.,^])[1-9][0-9]{0,2}(?: [0-9]{3})+(?![0-9])", _ungroup),
]


class Source(NamedTuple):
    """Plain text that remembers where each character, and its end, stood in what was typed."""

    text: str
    origins: Sequence[int]

    def rewritten(self, rule: _Rule) -> "Source":
        """With every match of the rule replaced."""
        pattern, replace = rule
        text, done = "", 0
        origins: list[int] = []
        for match in re.finditer(pattern, self.text):
            new = replace(match)
            text += self.text[done : match.start()] + new
            origins += self.origins[done : match.start()]
            origins += [self.origins[match.start()]] * len(new)
            done = match.end()
        if not done:
            return self
        return Source(text + self.text[done:], [*origins, *self.origins[done:]])


def plain_characters(typed: str) -> str:
    """With each look-alike replaced, and nothing else done."""
    return typed.translate(_CHARACTERS)


def _rewritten(rule: _Rule, text: str) -> str:
    return re.sub(*rule, text)


def plain_text(text: str, rewritten: Callable[[_Rule, str], str] = _rewritten) -> str:
    """The plain spelling of what was typed.

    >>> plain_text("０．０５²")
    '0.05^{2}'
    """
    if not (text.isascii() and text.isprintable()):
        for rule in _UNICODE_RULES:
            text = rewritten(rule, text)
    if "\\" in text or "$" in text:
        for rule in _LATEX_RULES:
            text = rewritten(rule, text)
    if "\n" in text:
        text = rewritten(_LINE_RULE, text)
    if _SPACED_DIGITS.search(text):
        for rule in _DIGIT_RULES:
            text = rewritten(rule, text)
    return text


def normalise(typed: str) -> Source:
    """The plain spelling with its origins, which take longer to follow than the text itself."""
    source = Source(typed, range(len(typed) + 1))

    def rewritten(rule: _Rule, _: str) -> str:
        nonlocal source
        source = source.rewritten(rule)
        return source.text

    plain_text(typed, rewritten)
    return source
