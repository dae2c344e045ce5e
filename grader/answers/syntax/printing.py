"""Writes a tree as text that has one reading, and that the parser reads back."""

from grader.answers.functions import FUNCTIONS
from grader.answers.tree import Apply, Name, Number, Tree

_RATIO, _SUM, _SIGNED, _PRODUCT, _POWER, _FACTORIAL, _ATOM = range(7)
# How an operation is written, how tightly it binds, and how tightly its arguments must.
_SPELLINGS = {
    "ratio": ("{}:{}", _RATIO, _SUM),
    "negate": ("-{}", _SIGNED, _PRODUCT),
    "invert": ("1/{}", _PRODUCT, _POWER),
    "power": ("{}^{}", _POWER, _ATOM),
    "factorial": ("{}!", _FACTORIAL, _ATOM),
}


def show(tree: Tree, least: int = _RATIO, grouped: bool = False) -> str:
    """The tree as text, in brackets if it binds less tightly than `least`.

    If `grouped`, brackets also show where each division ends: a/b + c is (a/b) + c by the
    rules, and often a/(b + c) to the person who typed it.
    """
    if isinstance(tree, Apply):
        if tree.operation == "multiply":
            text, binding = _product(tree.arguments, grouped), _PRODUCT
        elif tree.operation == "add":
            text, binding = _sum(tree.arguments, grouped), _SUM
        else:
            text, binding = _other(tree, grouped)
    elif isinstance(tree, Name) or tree.is_plain:
        return tree.text
    else:
        text = tree.text
        binding = _SIGNED if text[0] == "-" else _PRODUCT if "/" in text else _ATOM
        binding = _FACTORIAL if text[-1] in "%‰" and binding == _ATOM else binding
    return text if binding >= least else f"({text})"


def _product(factors: tuple[Tree, ...], grouped: bool) -> str:
    text, is_open = "", False
    for factor in factors:
        if is_open:
            text, is_open = f"({text})", False
        if type(factor) is Number and factor.is_plain:
            text = f"{text}*{factor.text}" if text else factor.text
        elif type(factor) is Apply and factor.operation == "invert":
            below = show(factor.arguments[0], _POWER, grouped)
            if grouped and below[-1] in "%!" and below[-1] != text[-1:]:  # As in 27/2% and 1/6!.
                below = f"({below})"
            text, is_open = f"{text or 1}/{below}", grouped
        elif text:
            text = f"{text}*{show(factor, _POWER, grouped)}"
        else:
            text = show(factor, _POWER, grouped)
    return text


def _sum(terms: tuple[Tree, ...], grouped: bool) -> str:
    text, sign, least = "", "", _SIGNED
    for term in terms:
        if text and type(term) is Apply and term.operation == "negate":
            sign, term = " - ", term.arguments[0]
        if type(term) is Number and term.is_plain:
            text = f"{text}{sign}{term.text}"
        else:
            last = term.arguments[-1] if grouped and type(term) is Apply else None
            divides = type(last) is Apply and last.operation == "invert"
            text = f"{text}{sign}{show(term, _POWER if divides else least, grouped)}"
        sign, least = " + ", _PRODUCT
    return text


def _other(tree: Apply, grouped: bool) -> tuple[str, int]:
    """The text of any other operation, and how tightly it binds."""
    operation, arguments = tree.operation, tree.arguments
    spelling, binding, least = _SPELLINGS.get(operation, ("", _ATOM, _RATIO))
    parts = []
    for argument in arguments:  # A comprehension would deepen the stack.
        parts.append(show(argument, least, grouped))
    if spelling:
        return spelling.format(*parts), binding
    if operation == "logarithm":
        value, base = parts
        return f"log{base if base in ('2', '10') else f'_({base})'}({value})", _ATOM
    return f"{FUNCTIONS[operation].shown or operation}({', '.join(parts)})", _ATOM
