"""Spellings inside an expression that custom reads in two ways, and the tree for each way."""

import re

from grader.answers.limits import MAX_EXPONENT, Refusal
from grader.answers.syntax.cursor import Cursor
from grader.answers.syntax.numerals import per, read_digits, recurring
from grader.answers.syntax.tokens import NUMERALS, Token
from grader.answers.tree import (
    Apply,
    Name,
    Number,
    Tree,
    arguments_of,
    literal,
    multiplied,
    quotient,
    total,
)

# What may go on from a numeral: the 1/2 of 1 1/2, the (6) of 0.1(6), the e-2 of 1.9 e-2.
_FRACTION = (
    r"(?:又 *)?(?:([0-9]+) */ *([0-9]+)|\\frac *(?:\{ *([0-9]+) *\}|([0-9])) *"
    r"(?:\{ *([0-9]+) *\}|([0-9])))(?![0-9]|\.[0-9]| *[!^])"
)
_RECURRING = r"\.?(?:\(([0-9]+)\)|\\(?:overline|bar|dot) *\{?([0-9]+)\}?)"
_EXPONENT = r" *[eE] *(?:([-+][0-9]+)|\^ *([-+]?[0-9]+)|\^ *[({]([-+]?[0-9]+)[)}])(?![0-9.])"


def _is_whole(tree: Tree) -> bool:
    return isinstance(tree, Number) and tree.text.isdecimal()


def _is_students(cursor: Cursor) -> bool:
    """An author's text follows the rules of arithmetic, where a student's may follow a habit."""
    return cursor.kind != "key"


def longer_numeral(cursor: Cursor, number: Number) -> Tree:
    """The number just read, with what follows if that is part of it."""
    text, left, right = cursor.text, cursor.peek(-1), cursor.token
    if right.kind == "...":
        cursor.advance()
        return Number(number.value, number.text + "…" * (number.places > 0), number.places)
    if digits := re.compile(_RECURRING).match(text, left.end):
        is_sure = digits[2] is not None
        is_decimal = "." in left.text or digits[0][0] == "."
        if is_decimal and (is_sure or cursor.forks.take("recurring", right.at, is_even=True)):
            cursor.skip_to(digits.end())
            top, bottom = recurring(number, digits[1] or digits[2]).as_integer_ratio()
            return quotient(literal(top), literal(bottom))
    power = "e" not in number.text and re.compile(_EXPONENT).match(text, left.end)
    is_settled = power and power[1] and " " not in power[0]  # The lexer has chosen for 3e+7.
    if power and not is_settled and cursor.forks.take("e", right.at, is_even=bool(power[1])):
        cursor.skip_to(power.end())
        return read_digits(f"{number.text}e{''.join(power.groups(''))}", left.at)
    before = cursor.peek(-3 if cursor.peek(-2).kind == "-" else -2)
    if _is_whole(number) and before.kind not in ("/", "^", "_"):
        return _mixed(cursor, number)
    return number


def _mixed(cursor: Cursor, whole: Number) -> Tree:
    """1 1/2 is one and a half, and 12 345 is most likely one number."""
    right = cursor.token
    if fraction := re.compile(_FRACTION).match(cursor.text, right.at):
        top, bottom = (read_digits(n, right.at) for n in fraction.groups() if n)
        may_multiply = right.kind == r"\frac"
        if 0 < top.value < bottom.value and not (
            may_multiply and cursor.forks.take("mixed", right.at, is_even=_has_factor(fraction))
        ):
            cursor.skip_to(fraction.end())
            return Apply("add", (whole, quotient(top, bottom, right.at)), right.at)
    if re.fullmatch(r"[0-9]{1,3} [0-9]{3}", cursor.text[cursor.peek(-1).at : right.end]):
        cursor.advance()
        if cursor.forks.take("spaced", right.at, is_even=True):
            return multiplied([whole, read_digits(right.text, right.at)])
        return read_digits(whole.text + right.text, right.at)
    return whole


def _has_factor(fraction: re.Match[str]) -> bool:
    return bool(re.match(r" *[A-Za-z(\\]", fraction.string[fraction.end() :]))


def side_by_side(cursor: Cursor, factors: list[Tree], left: Token, right: Token) -> None:
    """The last two factors have no sign between them, and meet at these tokens."""
    *_, last, new = factors
    if right.kind in NUMERALS:
        if left.kind in NUMERALS or left.kind in ("%", "‰", "‱", "..."):
            raise Refusal("missing-sign", right.at, text=cursor.text[right.at : right.end])
        is_glued = left.kind == "name" and left.end == right.at and isinstance(last, Name)
        if is_glued and cursor.forks.take("flat-power", right.at, is_even=True):  # p² as p2.
            factors[-2:] = [Apply("power", (last, new), right.at)]
            return
    if not isinstance(last, Apply) or last.operation != "invert":
        return
    if cursor.forks.take("below", right.at, is_even=True):  # 1/2p.
        factors[-2:] = [last.on((multiplied([*last.arguments, new]),))]


def after_times(cursor: Cursor, factors: list[Tree], sign: Token) -> None:
    """16·7 is a decimal in British print, and 1.9×10⁻² comes out of a PDF as 1.9×10−2."""
    *earlier, left, right = factors
    if not (isinstance(left, Number) and isinstance(right, Number) and _is_students(cursor)):
        return
    point = re.compile(r"(?<=[0-9])·([0-9]+)(%?)(?![0-9.])").match(cursor.text, sign.at)
    is_whole_answer = cursor.holds_only("digits", "*", "digits", "%")
    is_even = (is_whole_answer and bool(point and point[2])) or not left.value
    if point and _is_whole(left) and cursor.forks.take("point", sign.at, is_even=is_even):
        decimal = read_digits(f"{left.text}.{point[1]}", sign.at)
        factors[-2:] = [per(decimal, 2) if point[2] else decimal]
        return
    power = re.compile(r"(?<=10)-([1-9][0-9]?)(?![0-9.])").match(cursor.text, cursor.token.at)
    if power and cursor.token.kind == "-":
        # A whole 2*10-3 is a plain 17, unless a chance was asked for.
        is_alone = not earlier and cursor.peek(2).kind == "end"
        is_even = is_alone and (left.places > 0 or cursor.kind in ("probability", "odds"))
        if cursor.forks.take("flat-power", cursor.token.at, is_even=is_even):
            cursor.skip_to(power.end())
            exponent = Apply("negate", (read_digits(power[1], sign.at),))
            factors[-1] = Apply("power", (right, exponent), sign.at)


def after_percent_below(cursor: Cursor, factors: list[Tree]) -> None:
    """In 27/2% the sign may belong to the whole fraction."""
    above, below = factors[-2], cursor.peek(-2)
    if below.kind == "digits" and not (isinstance(above, Number) and "%" in above.text):
        is_alone = cursor.holds_only("digits", "/", "digits", "%")
        is_even = _is_students(cursor) and is_alone and _is_whole(above) and below.text.isdecimal()
        if cursor.peek(-3).kind == "/" and cursor.forks.take("percent", below.end, is_even=is_even):
            divisors = read_digits(below.text, below.at), literal(100)
            factors[-1:] = [Apply("invert", (divisor,), below.at) for divisor in divisors]


def exponent_goes_on(cursor: Cursor, base: Tree) -> bool:
    """e^2x and 2^np. With a variable for a base, as in p^2q, the custom is settled."""
    last, following = cursor.peek(-1), cursor.token
    is_glued = following.kind == "name" and following.at == last.end and following.text != "e"
    return (
        is_glued
        and last.kind in ("digits", "name")
        and (isinstance(base, Number) or base == Name("e"))
        and cursor.forks.take("exponent", following.at, is_even=True)
    )


def factorial(cursor: Cursor, tree: Tree, sign: Token, *, is_second: bool) -> Tree:
    """5!! is (5!)! by the rules, and 5×3×1 to some."""
    if not is_second:
        return Apply("factorial", (tree,), sign.at)
    assert isinstance(tree, Apply)
    (n,) = tree.arguments
    if not (isinstance(n, Number) and _is_whole(n) and n.value <= MAX_EXPONENT):
        raise Refusal("unexpected", sign.at, text="!")
    if cursor.forks.take("double", sign.at, is_even=True):
        return multiplied([literal(step) for step in range(int(n.value), 0, -2)])
    return Apply("factorial", (tree,), sign.at)


def logarithm(cursor: Cursor, at: int) -> str:
    """A plain log is natural here, but to base 10 on a calculator and to base 2 among bits."""
    return next((name for name in ("log10", "log2") if cursor.forks.take(name, at)), "log")


def ratio(cursor: Cursor, left: Tree, sign: Token, right: Tree) -> Tree:
    """Odds where a number was asked, a chance where odds were, and sides with no clear end."""

    def takes(habit: str, *, is_even: bool = True) -> bool:
        return cursor.forks.take(habit, sign.at, is_even=is_even)

    if sign.kind == "in":
        if (terms := arguments_of("add", left)) and takes("side"):  # 1 - 7 in 19.
            return total([*terms[:-1], quotient(terms[-1], right)])
        if (terms := arguments_of("add", right)) and takes("side"):
            return total([quotient(left, terms[0]), *terms[1:]])
        if cursor.kind == "odds" and takes("chance"):
            return Apply("ratio", (left, total([right], [left])), sign.at)
        if cursor.kind != "odds":
            return quotient(left, right, sign.at)
        return Apply("ratio", (left, right), sign.at)
    if cursor.kind not in ("odds", "key"):
        below = Apply("add", (left, right)) if takes("ratio") else right
        return quotient(left, below, sign.at)
    if (factors := arguments_of("multiply", right)) and _is_students(cursor):
        near, *far = factors
        is_bracketed = cursor.text[sign.end :].lstrip()[0] in "([{"
        is_even = isinstance(left, Number) and not is_bracketed
        if not arguments_of("invert", far[0]) and takes("side", is_even=is_even):
            return multiplied([Apply("ratio", (left, near), sign.at), *far])  # 1:4×2.4.
    return Apply("ratio", (left, right), sign.at)
