"""Writes events and formulas as a textbook sets them: in plain text, LaTeX or MathML."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from grader.answers.evaluate.exact import bits
from grader.answers.evaluate.rounding import round_to_digits
from grader.answers.limits import MAX_PRINTED_BITS, TooLarge
from grader.answers.syntax.characters import GREEK
from grader.answers.tree import Apply, Name, Number, Tree, arguments_of, multiplied, walk
from grader.events.notation.event import CERTAIN, Event, names_of, value_in

_SUM, _PRODUCT, _ATOM = range(3)
_LETTER = re.compile(r"([A-Za-zΑ-ω])(?:_(\w+)|([0-9]*))")
_CAPITAL = re.compile("[A-Z][0-9]*")
_MOST_PLACES = 12
_ENTITIES = {ord(sign): f"&#{ord(sign)};" for sign in "&<>\"'"}
_ORDERS = str.maketrans({"<": r"\lt ", ">": r"\gt ", "≤": r"\le ", "≥": r"\ge "})
_COMMANDS = {"×": "times", "≈": "approx", "∩": "cap", "∪": "cup", "|": "mid"}
_COMMANDS |= {"Ω": "Omega", "∅": "varnothing"}


def value_tree(value: Any, *, decimal: bool = False) -> Tree:
    """A value of the algebra as a formula."""
    tree: Tree = number(value, decimal=decimal) if isinstance(value, Fraction) else value.tree()
    return tree


def number(value: Fraction, *, decimal: bool) -> Number:
    """The value as a fraction or, if that is wanted and it ends soon, as a decimal."""
    if bits(value) > MAX_PRINTED_BITS:
        raise TooLarge("number-too-large")
    if decimal and 10**_MOST_PLACES % value.denominator == 0:
        return Number(value, _decimal(value, _MOST_PLACES))
    return Number(value, str(value))


def rounded(value: Fraction, unlike: int = 1) -> Number:
    """The value to four significant digits, or to as many as tell it from `unlike`."""
    digits = 4
    while (near := round_to_digits(value, digits)) == unlike != value:
        digits += 1
    return Number(near, _decimal(near, near.denominator.bit_length()))


def nearly(value: Any) -> Number | None:
    """The value as a short decimal, unless that is exact or it holds letters."""
    exact = value if isinstance(value, Fraction) else value.approximation
    if exact is None or exact.denominator == 1:
        return None
    near = rounded(exact)
    return None if near.value == exact else near


def _decimal(value: Fraction, places: int) -> str:
    whole, rest = divmod(int(abs(value) * 10**places), 10**places)
    return "-" * (value < 0) + f"{whole}.{rest:0{places}}".rstrip("0").rstrip(".")


class Plain:
    """Text that the solver reads back. The other styles replace its pieces."""

    def __init__(self, *, bars: bool = False) -> None:
        """`bars` has them put a bar over a complement, as Chinese books do, and not a c."""
        self.bars = bars

    def sign(self, sign: str) -> str:
        return f" {sign} " if sign in "+-×=≈" else sign

    def tight(self, sign: str) -> str:
        """A sign with no space around it."""
        return sign

    def name(self, name: str) -> str:
        return name

    def digits(self, text: str) -> str:
        return text

    def bracket(self, inner: str) -> str:
        return f"({inner})"

    def complement(self, event: Event) -> str:
        inner = self.event(event, _ATOM)
        if event.kind == "name" and not _LETTER.fullmatch(event.name):
            return self.name("not " if event.name.isascii() else "非") + inner
        return self.marked_not(inner)

    def marked_not(self, inner: str) -> str:
        return f"{inner}'"

    def fraction(self, top: Tree, bottom: Tree) -> tuple[str, int]:
        above = self.formula(top, _ATOM if any(map(_is_fraction, walk(top))) else _PRODUCT)
        return f"{above}/{self.formula(bottom, _ATOM)}", _PRODUCT

    def power(self, base: str, exponent: Tree) -> str:
        return f"{base}^{self.formula(exponent, _ATOM)}"

    def root(self, inner: str) -> str:
        return f"sqrt({inner})"

    def event(self, event: Event, least: int = _SUM) -> str:
        """The event, in brackets if it binds less tightly than `least`."""
        kind, parts, name = event
        if kind == "name":
            return self.bracket(self.name(name)) if least and value_in(name) else self.name(name)
        if kind == "not":
            return self.complement(parts[0])
        if not parts:
            return self.tight("Ω" if kind == "both" else "∅")
        sign = self.tight({"both": "∩", "either": "∪", "minus": "-"}[kind])
        if kind == "both" and all(map(_CAPITAL.fullmatch, names_of(event))):
            sign = ""
        text = sign.join(self.event(part, _PRODUCT) for part in parts)
        return text if (kind == "both") >= least else self.bracket(text)

    def chance(self, event: Event, given: Event) -> str:
        """P(event | given)."""
        condition = "" if given == CERTAIN else self.sign("|") + self.event(given)
        return self.name("P") + self.bracket(self.event(event) + condition)

    def chain(self, links: Sequence[Tree]) -> str:
        """Formulas that are equal."""
        return self.sign("=").join(map(self.formula, links))

    def formula(self, tree: Tree, least: int = _SUM) -> str:
        """The formula, in brackets if it binds less tightly than `least`."""
        text, binding = self._formula(tree)
        return text if binding >= least else self.bracket(text)

    def term(self, tree: Tree) -> str:
        """A later term of a sum, with its sign."""
        if isinstance(tree, Apply) and tree.operation == "negate":
            return self.sign("-") + self.formula(tree.arguments[0], _PRODUCT)
        return self.sign("+") + self.formula(tree, _PRODUCT)

    def _formula(self, tree: Tree) -> tuple[str, int]:
        match tree:
            case Name(text):
                event = getattr(text, "event", None)
                if event is None:
                    return self.name(text), _ATOM
                return self.chance(event, getattr(text, "given", CERTAIN)), _ATOM
            case Number(value, text) if text.startswith("-"):
                return self._formula(Apply("negate", (Number(-value, text[1:]),)))
            case Number(value, text) if "/" in text:
                top, bottom = (Number(value, side) for side in text.split("/", 1))
                return self.fraction(top, bottom)
            case Number(_, text):
                return self.digits(text), _ATOM
            case Apply("add", (first, *terms)):
                return self.formula(first) + "".join(map(self.term, terms)), _SUM
            case Apply("negate", (value,)):
                return self.tight("-") + self.formula(value, _PRODUCT), _SUM
            case Apply("multiply", factors):
                return self._product(factors)
            case Apply("invert"):
                return self._product([tree])
            case Apply("ratio", (top, bottom)):
                return self.fraction(top, bottom)
            case Apply("power", (base, exponent)):
                inner = self.formula(base)
                is_bare = not isinstance(base, Apply) and not set(base.text) & set("/-")
                return self.power(inner if is_bare else self.bracket(inner), exponent), _ATOM
            case Apply("sqrt", (value,)):
                return self.root(self.formula(value)), _ATOM
            case Apply("factorial", (value,)):
                return self.formula(value, _ATOM) + self.tight("!"), _ATOM
            case Apply(function, arguments):
                inner = self.sign(",").join(map(self.formula, arguments))
                return self.name(function) + self.bracket(inner), _ATOM
        raise AssertionError(tree)

    def _product(self, factors: Sequence[Tree]) -> tuple[str, int]:
        above = [factor for factor in factors if not arguments_of("invert", factor)]
        below = [each for factor in factors for each in arguments_of("invert", factor)]
        if below:
            return self.fraction(multiplied(above), multiplied(below))
        text = self.formula(above[0], _PRODUCT)
        for before, factor in pairwise(above):
            needs_sign = not _follows_closely(before, factor)
            text += self.sign("×") * needs_sign + self.formula(factor, _PRODUCT)
        return text, _PRODUCT


def _is_fraction(tree: Tree) -> bool:
    if isinstance(tree, Number):
        return "/" in tree.text
    return any(arguments_of("invert", factor) for factor in arguments_of("multiply", tree))


def _follows_closely(before: Tree, factor: Tree) -> bool:
    """Whether a product needs no sign: P(A)P(B), 2x, pq and p(1 - p), but not 0.3 × 0.2."""
    if isinstance(factor, Apply) and factor.operation == "power":
        factor = factor.arguments[0]
    is_closed = not isinstance(before, Apply) or before.operation == "add"
    if not is_closed or _is_fraction(before) or isinstance(factor, Number) or before == factor:
        return False
    if isinstance(factor, Apply):
        return factor.operation == "add"
    is_short = [not isinstance(each, Name) or len(each.text) == 1 for each in (before, factor)]
    return all(is_short) or factor.text.startswith("P(")


class Latex(Plain):
    """For Markdown, as in an exercise's solution."""

    def sign(self, sign: str) -> str:
        return f" \\{_COMMANDS[sign]} " if sign in _COMMANDS else super().sign(sign)

    def tight(self, sign: str) -> str:
        return self.sign(sign) if sign in _COMMANDS else sign

    def name(self, name: str) -> str:
        if letter := _LETTER.fullmatch(GREEK.get(name, name)):
            index = letter[2] or letter[3]
            return letter[1] + (f"_{{{self._word(index)}}}" if index else "")
        return self._word(name)

    def _word(self, word: str) -> str:
        is_maths = re.fullmatch(r"[0-9]+|[a-z]|[A-Z][=<>≤≥]-?[0-9.]+", word)
        return word.translate(_ORDERS) if is_maths else "\\text{" + word.replace("_", "\\_") + "}"

    def digits(self, text: str) -> str:
        return text.replace("%", "\\%")

    def bracket(self, inner: str) -> str:
        return f"\\left({inner}\\right)" if "\\frac" in inner else f"({inner})"

    def complement(self, event: Event) -> str:
        if self.bars:
            return f"\\overline{{{self.event(event)}}}\\,"
        return super().complement(event)

    def marked_not(self, inner: str) -> str:
        return f"{inner}^{{c}}"

    def fraction(self, top: Tree, bottom: Tree) -> tuple[str, int]:
        return f"\\frac{{{self.formula(top)}}}{{{self.formula(bottom)}}}", _ATOM

    def power(self, base: str, exponent: Tree) -> str:
        return f"{base}^{{{self.formula(exponent)}}}"

    def root(self, inner: str) -> str:
        return f"\\sqrt{{{inner}}}"


class MathML(Plain):
    """For the solver's page, which has no converter from LaTeX."""

    def sign(self, sign: str) -> str:
        if sign == "|":
            return '<mo stretchy="false" lspace=".15em" rspace=".15em">|</mo>'
        return f'<mo form="infix">{sign.replace("-", "−")}</mo>'

    def tight(self, sign: str) -> str:
        return f'<mo lspace=".1em" rspace=".1em">{sign.replace("-", "−")}</mo>'

    def name(self, name: str) -> str:
        letter = _LETTER.fullmatch(GREEK.get(name, name))
        if not letter:
            return f"<mtext>{escaped(name).replace(' ', '&nbsp;')}</mtext>"
        if index := letter[2] or letter[3]:
            below = self.digits(index) if index.isdecimal() else self.name(index)
            return f"<msub><mi>{letter[1]}</mi>{below}</msub>"
        return f"<mi>{letter[1]}</mi>"

    def digits(self, text: str) -> str:
        return f"<mn>{escaped(text)}</mn>"

    def bracket(self, inner: str) -> str:
        fixed = "" if "<mfrac>" in inner else ' stretchy="false"'
        return f"<mrow><mo{fixed}>(</mo>{inner}<mo{fixed}>)</mo></mrow>"

    def complement(self, event: Event) -> str:
        if self.bars:  # The bar is drawn as a border, and the character is for screen readers.
            return f'<mover class="g-not"><mrow>{self.event(event)}</mrow><mo>‾</mo></mover>'
        return super().complement(event)

    def marked_not(self, inner: str) -> str:
        return f"<msup><mrow>{inner}</mrow><mi>c</mi></msup>"

    def fraction(self, top: Tree, bottom: Tree) -> tuple[str, int]:
        sides = "".join(f"<mrow>{self.formula(side)}</mrow>" for side in (top, bottom))
        return f"<mfrac>{sides}</mfrac>", _ATOM

    def power(self, base: str, exponent: Tree) -> str:
        return f"<msup><mrow>{base}</mrow><mrow>{self.formula(exponent)}</mrow></msup>"

    def root(self, inner: str) -> str:
        return f"<msqrt>{inner}</msqrt>"


def escaped(text: str) -> str:
    """Text that stays text in HTML. `html.escape` would bring its table of entities to the page."""
    return text.translate(_ENTITIES)


PLAIN = Plain()
