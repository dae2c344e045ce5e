"""A value said twice, as in 0.167 (16.7%), which has the shape of a product or a difference."""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from grader.answers.evaluate.quantities import Quantity
from grader.answers.evaluate.rounding import lone_decimal
from grader.answers.limits import Refusal
from grader.answers.reading.pieces import VALUE_ENDS, partner_of
from grader.answers.syntax.forks import Forks
from grader.answers.syntax.tokens import Token
from grader.answers.tree import CONSTANTS, Apply, Number, Tree, free_names

Run = list[Token]
Split = tuple[Run, Token, Run]  # Two sides, and the bracket or dash that parts them.
_SHARE = 16  # Of the work allowed for one value.


def _value(tree: Tree) -> Fraction | None:
    with suppress(Refusal):
        return Quantity(tree, (), _SHARE).value if free_names(tree) <= CONSTANTS else None
    return None


def relation(first: Tree, second: Tree) -> str | None:
    """The sign between two numbers: =, or ≈ if one is the other to two digits or more."""
    values = _value(first), _value(second)
    if values[0] is None or values[1] is None:
        return None
    if values[0] == values[1]:
        return "="
    for tree, other in ((first, values[1]), (second, values[0])):
        if (decimal := lone_decimal(tree)) and decimal.shortens(other):
            return "≈"
    return None


def _form(tree: Tree) -> str | None:
    """How a plain value is written. None is a calculation."""
    match tree:
        case Number(_, text):
            return text[-1] if text[-1] in "%‰" else "e" if "e" in text else "decimal"
        case Apply("negate", (inner,)):
            return _form(inner)
        case Apply("multiply", (Number(), Apply("invert", (Number(),)))):
            return "fraction"
        case Apply("ratio", (Number(), Number())):
            return "odds"
    return "power" if lone_decimal(tree) else None


def restated(split: Split, parse: Callable[[Run], Tree], forks: Forks) -> tuple[Run, Run] | None:
    """The value and its restatement, if this reading takes the two sides to be those."""
    left, sign, right = split
    try:
        first, second = parse(left), parse(right)
    except Refusal:
        return None
    if _is_set_apart(left) and (earlier := before_last_bracket(left)):  # 1/6 (0.167) (16.7%).
        with suppress(Refusal):
            first = parse(earlier[0]) if relation(*map(parse, earlier[::2])) else first
    forms, how = (_form(first), _form(second)), relation(first, second)
    is_spaced = left[-1].end < sign.at
    if not how:  # Formulas are not compared until there is a key.
        is_formula = not (free_names(first) | free_names(second)) <= CONSTANTS
        is_possible = is_formula and is_spaced and sign.kind != "-"
        return (left, right) if is_possible and forks.take("restated", sign.at) else None
    is_repeated = [(t.kind, t.text) for t in left] == [(t.kind, t.text) for t in right]
    is_another_form = forms[0] != forms[1] and (how == "≈" or all(forms) or "%" in forms)
    is_another_form |= is_spaced and (how == "≈" or (bool(forms[1]) and not is_repeated))
    if not is_another_form and not is_spaced and forms[0] == forms[1]:
        return None  # 0.5(0.5) is a product.
    is_usual = is_another_form and (sign.kind != "-" or all(forms))
    return (left, right) if forks.take("restated", sign.at) != is_usual else None


def before_last_bracket(run: Run) -> Split | None:
    if run[-1].kind not in ")]":
        return None
    start = partner_of(run, len(run) - 1)
    if not start or run[start - 1].kind not in VALUE_ENDS:
        return None
    if run[start - 1].kind == ")" and partner_of(run, start - 1) == 0:
        return None  # (1/2)(0.5) is a product.
    return run[:start], run[start], run[start + 1 : -1]


def _is_set_apart(run: Run) -> bool:
    start = partner_of(run, len(run) - 1)
    return start is not None and start > 0 and run[start - 1].end < run[start].at


def at_dash(run: Run) -> Split | None:
    """Only a few tokens of different shapes on its two sides can be one value twice."""
    if not 3 < len(run) < 12:
        return None
    for index, token in enumerate(run):
        if token.kind in "+*(":
            return None
        if token.kind == "-" and index:
            return (run[:index], token, run[index + 1 :]) if _may_agree(run, index) else None
    return None


def _may_agree(run: Run, dash: int) -> bool:
    """Not so 1 - 7/19, where neither side is a decimal, nor 0.7 - 0.3*0.5."""
    return all(token.kind not in "+-*(" for token in run[dash + 1 :]) and any(
        "." in token.text or token.kind == "%" for token in run
    )
