"""The parts that need sympy: letters, irrational numbers, and equations that are not linear."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, total_ordering
from math import comb, prod
from typing import Any

import sympy

from grader.answers.evaluate.symbolic import Symbolic
from grader.answers.judge.keys import as_text
from grader.answers.limits import Refusal, TooLarge, Undefined
from grader.answers.syntax.lexer import lexer_for
from grader.answers.syntax.parser import parse_expression
from grader.answers.tree import Apply, Tree
from grader.events.algebra.linear import ONE, Scalar
from grader.events.algebra.polynomials import Polynomial, degree, variables_of

_DIGITS = 60
_MAX_EXPONENT = 64
_MAX_SIZE = 3_000  # Operations in one expression.
_MAX_VARIABLES, _MAX_SOLUTIONS = 5, 64  # Past these a Gröbner basis may take minutes.


def _arithmetic(operation: Callable[[Any, Any], Any], *, flipped: bool = False) -> Any:
    def method(self: "Expression", other: Scalar) -> Scalar:
        pair = (self.value, to_sympy(other))
        return _worked(operation, *(pair[::-1] if flipped else pair))

    return method


@total_ordering
class Expression:
    """A value that is no fraction, and so never 0. It mixes with fractions in arithmetic."""

    def __init__(self, value: Any) -> None:
        self.value = value

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, flipped=True)
    __truediv__ = _arithmetic(operator.truediv)
    __rtruediv__ = _arithmetic(operator.truediv, flipped=True)

    @staticmethod
    def total(terms: list[Scalar]) -> Scalar:
        """A sum, which is simplified once and not after each term."""
        return scalar(sympy.Add(*map(to_sympy, terms)))

    def __neg__(self) -> Scalar:
        return self * -1

    def __eq__(self, other: object) -> bool:
        return other is not None and not self - other

    def __hash__(self) -> int:
        return hash(self.value)

    def __lt__(self, other: Scalar) -> bool:
        difference = to_sympy(self - other)
        if difference.free_symbols:
            raise Refusal("depends-on-letters")
        return bool(difference.evalf(_DIGITS) < 0)

    @property
    def letters(self) -> set[str]:
        """The letters that it depends on."""
        return {symbol.name for symbol in self.value.free_symbols}

    @property
    def neat(self) -> Any:
        """The sympy expression, in the shortest of a few forms."""
        value = self.value
        if not value.free_symbols:
            return min(sympy.radsimp(value), value.expand(), value, key=sympy.count_ops)
        return min(value, sympy.factor(value), key=sympy.count_ops)

    @property
    def approximation(self) -> Fraction | None:
        """Its value to many digits, unless it holds letters."""
        return None if self.letters else Fraction(str(self.value.evalf(30)))

    def tree(self) -> Tree:
        """As a formula in the answers' grammar."""
        return _positive_first(parse_expression(as_text(self.neat), lexer_for(None), "key"))


def _positive_first(tree: Tree) -> Tree:
    """p - p^2, where sympy writes -p^2 + p."""
    if not isinstance(tree, Apply):
        return tree
    parts = [_positive_first(part) for part in tree.arguments]
    if tree.operation == "add":
        first = next((p for p in parts if getattr(p, "operation", "") != "negate"), parts[0])
        parts.sort(key=lambda part: part is not first)
    return tree.on(parts)


def to_sympy(value: Scalar) -> Any:
    """A fraction or an `Expression`, as sympy's."""
    if isinstance(value, Expression):
        return value.value
    return sympy.Rational(value.numerator, value.denominator)


@lru_cache(maxsize=4096)
def _worked(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Scalar:
    return scalar(operation(left, right))


def scalar(value: Any) -> Scalar:
    """A sympy expression in a form in which 0 is plainly 0."""
    if value.has(sympy.zoo, sympy.nan, sympy.I):
        raise Undefined("undefined")
    if sum(1 for _ in sympy.preorder_traversal(value)) > _MAX_SIZE:
        raise TooLarge("too-much-work")
    value = value if value.is_Atom else sympy.cancel(value)
    if not value.free_symbols and not value.is_Rational:
        value = sympy.radsimp(value).expand()
        near = Fraction(str(value.evalf(_DIGITS, chop=True))).limit_denominator(10**20)
        gap = value - to_sympy(near)
        if abs(gap.evalf(_DIGITS)) < 10.0 ** (10 - _DIGITS):  # A fraction in disguise, if proved.
            if (is_fraction := gap.equals(0)) is None:
                raise Refusal("too-much-work")
            value = to_sympy(near) if is_fraction else value
    return Fraction(value.p, value.q) if value.is_Rational else Expression(value)


def letter(name: str) -> Scalar:
    """A letter that stands for a number, or one of the constants."""
    return Expression({"e": sympy.E, "pi": sympy.pi}.get(name) or sympy.Symbol(name))


def function(operation: str, values: list[Scalar]) -> Scalar:
    """A power, a logarithm or the like, of values that fractions cannot work with."""
    match operation, values:
        case "power", [Expression() as base, Fraction() as exponent]:
            terms, times = len(base.value.atoms()) + 1, abs(int(exponent))
            if times > _MAX_EXPONENT or comb(terms + times - 1, times) > _MAX_SIZE:
                raise TooLarge("too-much-work")
    return scalar(Symbolic(()).apply(operation, [to_sympy(value) for value in values]))


def expression_of(polynomial: Polynomial, symbols: Mapping[int, Any]) -> Any:
    """The polynomial as sympy's, with a symbol for each variable."""
    terms = (sympy.Mul(to_sympy(c), *map(symbols.get, t)) for t, c in polynomial.items())
    return sympy.Add(*terms)


class Equations:
    """Polynomials that are all 0, as a Gröbner basis."""

    def __init__(self, polynomials: list[Polynomial], others: list[Polynomial]) -> None:
        """`others` are those that will be reduced."""
        count = len(variables_of(polynomials))
        solutions = prod(sorted(map(degree, polynomials))[-count:])
        is_surface = 1 < len(polynomials) < count  # Its basis is much the larger.
        if count > _MAX_VARIABLES or solutions > _MAX_SOLUTIONS // (6 if is_surface else 1):
            raise TooLarge("too-much-work")
        self.variables = sorted(variables_of(polynomials + others))
        self.symbols = [sympy.Dummy() for _ in self.variables]
        self.basis = sympy.groebner(
            [self._expression(each) for each in polynomials], *self.symbols, order="lex", field=True
        )

    def _expression(self, polynomial: Polynomial) -> Any:
        return expression_of(polynomial, dict(zip(self.variables, self.symbols, strict=True)))

    def _polynomial(self, expression: Any) -> Polynomial:
        polynomial: Polynomial = {}
        for powers, value in sympy.Poly(expression, *self.symbols).terms():
            if value:
                counts = Counter(dict(zip(self.variables, powers, strict=True)))
                polynomial[tuple(counts.elements())] = scalar(value)
        return polynomial

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        """What is left of the polynomial once the equations are used."""
        _, rest = sympy.reduced(self._expression(polynomial), self.basis.exprs, *self.symbols)
        return self._polynomial(rest)

    def alternatives(self, rational: bool) -> list[Polynomial] | None:
        """Simpler equations of which one must hold. None if there are none to be had.

        With `rational`, irrational roots are left out.
        """
        for expression in (each.as_numer_denom()[0] for each in reversed(self.basis.exprs)):
            factors = [self._polynomial(each) for each, _ in sympy.factor_list(expression)[1]]
            factors = [factor for factor in factors if degree(factor)]
            whole = degree(self._polynomial(expression))
            if whole <= 1 or degree(factors[0]) < whole:
                return factors
            variables = variables_of(factors)
            if len(variables) == 1 and expression.free_symbols <= set(self.symbols):
                roots = [] if rational else real_roots(expression)
                return [{(*variables,): ONE, (): -root} for root in roots]
        return None


def real_roots(expression: Any) -> list[Scalar]:
    """The real roots of an irreducible polynomial, if radicals give them all."""
    polynomial = sympy.Poly(expression, *expression.free_symbols, field=True)
    # Moved so that its second term is 0, 1 - (1 - x)^n = c becomes a plain n-th root.
    first, second = polynomial.all_coeffs()[:2]
    shift = -second / (first * polynomial.degree())
    roots = sympy.roots(polynomial.shift(shift), cubics=False, quartics=False)
    real = [scalar(root + shift) for root in roots if root.is_real]
    if len(real) < polynomial.count_roots():
        raise Refusal("no-closed-form")
    return real
