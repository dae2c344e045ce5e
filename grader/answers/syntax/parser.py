"""The grammar of one expression.

    ratio    = sum [(":" | "in") sum]
    sum      = product {("+" | "-") product}
    product  = factor {["*" | "/"] factor}
    factor   = {"+" | "-"} primary {"!" | "%" | "^" exponent}
    primary  = numeral | name | "(" ratio ")" | "|" sum "|" | function argument | LaTeX

Where custom gives a spelling two meanings, the parser asks its `Forks` which one to take.
"""

from grader.answers.functions import FUNCTIONS
from grader.answers.limits import MAX_DEPTH, Refusal
from grader.answers.syntax import customs
from grader.answers.syntax.cursor import Cursor
from grader.answers.syntax.forks import Forks, other_readings
from grader.answers.syntax.lexer import Lexer
from grader.answers.syntax.numerals import per, read_chinese, read_digits
from grader.answers.syntax.printing import show
from grader.answers.syntax.tokens import CLOSERS, NUMERALS, Token
from grader.answers.tree import BINDERS, Apply, Name, Number, Tree, literal, multiplied, quotient

_OPERANDS = {"name", "function", r"\frac", r"\binom", r"\sqrt", *NUMERALS, *CLOSERS}
_ZEROS = {"%": 2, "‰": 3, "‱": 4, "百": 2, "千": 3, "万": 4}
_CLOSERS = CLOSERS | {"|": "|"}
_SIGNS = frozenset("+-")
_MARKS = frozenset("^!%‰‱")
_AFTER_PRODUCT = frozenset({"+", "-", ")", "next", "end"})
_AFTER_NUMERAL = frozenset({"*", "/", *_AFTER_PRODUCT})  # These leave it as it is.


def parse_expression(text: str, lexer: Lexer, kind: str) -> Tree:
    """Read an author's text, which must be one expression with one likely reading."""
    text = text.replace("\n", " ").rstrip(" .")

    def read(forks: Forks) -> Tree:
        return Parser(text, lexer.scan(text, forks)[0], lexer, kind, forks).whole()

    tree = read(first := Forks())
    for forks, other in other_readings(first, read, likely=True) if first.met else ():
        if show(other) != show(tree):
            raise Refusal("ambiguous", forks.turn()[1], first=show(tree), second=show(other))
    return tree


class Parser(Cursor):
    """Reads a run of tokens as one expression."""

    __slots__ = ()

    def whole(self) -> Tree:
        """The expression, which must take up every token."""
        tree = self._sum()
        if self.token is not self.end:
            tree = self._ratio(tree)
            if self.token is not self.end:
                raise self.unexpected()
        return tree

    def _ratio(self, left: Tree) -> Tree:
        kind = self.token.kind
        if kind in (":", "in"):
            sign = self.advance()
            return customs.ratio(self, left, sign, self._sum())
        if kind in (r"\over", r"\choose"):
            return _stacked(self.advance(), left, self._sum())
        return left

    def _sum(self) -> Tree:
        at = self.token.at
        term = self._product()
        if self.token.kind not in _SIGNS:
            return term
        terms = [term]
        while (sign := self.token.kind) in _SIGNS:
            self.token = self.waiting.pop()
            term = self._product()
            terms.append(Apply("negate", (term,), at) if sign == "-" else term)
        return Apply("add", tuple(terms), at)

    def _product(self) -> Tree:
        first = self.token
        negative = first.kind in _SIGNS and self._signs()
        tree = self._factor()
        if self.token.kind not in _AFTER_PRODUCT:
            factors = [tree]
            while self._extend(factors) and self.token.kind not in _AFTER_PRODUCT:
                pass
            tree = Apply("multiply", tuple(factors), first.at) if len(factors) > 1 else factors[0]
        return Apply("negate", (tree,), first.at) if negative else tree

    def _extend(self, factors: list[Tree]) -> bool:
        """Add the next factor, if there is one."""
        sign = self.token
        if sign.kind == "*":
            self.token = self.waiting.pop()
            factors.append(self._factor())
            if sign.text == "·" or (self.token.kind == "-" and self.peek(-1).text == "10"):
                customs.after_times(self, factors, sign)
        elif sign.kind == "/":
            self.token = self.waiting.pop()
            factors.append(Apply("invert", (self._factor(),), sign.at))
            if "%" in self.text and self.peek(-1).kind == "%":
                customs.after_percent_below(self, factors)
        elif self._at_operand():
            before = self.peek(-1)
            factors.append(self._factor())
            customs.side_by_side(self, factors, before, sign)
        else:
            return False
        return True

    def _at_operand(self) -> bool:
        return self.token.kind in _OPERANDS or (self.token.kind == "|" and not self.in_bars)

    def _signs(self) -> bool:
        negative = False
        while self.token.kind in _SIGNS:
            negative ^= self.advance().kind == "-"
        return negative

    def _factor(self) -> Tree:
        first = self.token
        if first.kind == "digits":
            self.token = self.waiting.pop()
            number = first.number or read_digits(first.text, first.at)
            if self.token.kind in _AFTER_NUMERAL:
                return number
            tree = self._numeral(first, number)
        elif first.kind in CLOSERS:
            tree = self._bracketed()
        elif first.kind == "function":
            tree = self._call()
        elif first.kind in _SIGNS:
            return Apply("negate", (self._factor(),), first.at) if self._signs() else self._factor()
        else:
            tree = self._primary()
        return self._marked_up(tree) if self.token.kind in _MARKS else tree

    def _marked_up(self, tree: Tree) -> Tree:
        """With the powers, factorial signs and percent signs that follow it."""
        used: list[str] = []
        while self.token.kind in _MARKS:
            mark = "%" if self.token.kind in _ZEROS else self.token.kind
            if mark in used and not (mark == "!" and used == [mark]):
                raise self.unexpected()
            used.append(mark)
            sign = self.advance()
            if mark == "^":
                tree = Apply("power", (tree, self._exponent(tree)), sign.at)
            elif mark == "!":
                tree = customs.factorial(self, tree, sign, is_second=used.count("!") > 1)
            else:
                tree = _per(tree, _ZEROS[sign.kind])
        return tree

    def _exponent(self, base: Tree) -> Tree:
        if self.token.kind == "{":  # It ends with its brace, as a superscript does.
            return self._bracketed()
        factors = [self._inner()]
        while customs.exponent_goes_on(self, base):
            factors.append(self._inner())
        return multiplied(factors)

    def _inner(self) -> Tree:
        """A factor that nests without brackets."""
        outer = self._descend()
        tree = self._factor()
        self.depth = outer
        return tree

    def _descend(self) -> int:
        """Go down a level, and say from which. The bracket of 2^(…) adds none to its exponent's."""
        outer = self.depth
        self.depth += self.token.at != self.level_start
        self.level_start = self.token.at
        if self.depth > MAX_DEPTH:
            raise Refusal("too-deep", self.token.at, limit=MAX_DEPTH)
        return outer

    def _primary(self) -> Tree:
        kind, at = self.token.kind, self.token.at
        if kind == "name":
            name = self.advance().text
            if self.token.kind == "_":
                raise self.lexer.stranger(self.text, self.token.at)
            return Name(name)
        if kind == "chinese":
            return self._numeral(self.token, self._number())
        if kind == "english":
            top, *bottom = (read_digits(part, at) for part in self.advance().text.split("/"))
            return quotient(top, bottom[0], at) if bottom else top
        if kind == "|":
            return Apply("abs", (self._bracketed(),), at)
        if kind in (r"\frac", r"\binom"):
            return _stacked(self.advance(), self._script(), self._script())
        if kind == r"\sqrt":
            self.advance()
            if self.token.kind == "[":
                exponent = Apply("invert", (self._bracketed(),), at)
                return Apply("power", (self._script(), exponent), at)
            return Apply("sqrt", (self._script(),), at)
        if kind == "%" and not self.index:  # As in Turkish, %23.4.
            self.advance()
            return _per(self._number(), 2)
        raise self.unexpected()

    def _number(self) -> Number:
        token = self.token
        if token.kind not in ("digits", "chinese"):
            raise self.unexpected()
        self.advance()
        return (read_digits if token.kind == "digits" else read_chinese)(token.text, token.at)

    def _numeral(self, first: Token, number: Number) -> Tree:
        """A number, with whatever makes one numeral of it: 1 1/2, 0.1(6), 十九分之十二."""
        kind = self.token.kind
        if kind in _AFTER_NUMERAL or kind in ("^", "%"):
            return number
        if kind == "function" and self.token.text == "binomial" and self.peek().kind == "digits":
            return _stacked(self.advance(), number, self._number())  # 10C3.
        if kind == "分之":
            sign, above = self.advance(), self._inner()
            if first.text in _ZEROS:
                return _per(above, _ZEROS[first.text])
            return quotient(above, number, sign.at)
        if kind == "又" and self.peek(2).kind == "分之":
            sign, below = self.advance(), self._number()
            self.advance()
            return Apply("add", (number, quotient(self._number(), below, sign.at)), sign.at)
        return customs.longer_numeral(self, number)

    def _bracketed(self, others: list[Tree] | None = None) -> Tree:
        """What a pair of brackets or bars holds. Given `others`, it adds what follows commas."""
        opener, in_bars = self.token, self.in_bars
        closer = _CLOSERS[opener.kind]
        depth = self._descend() if self.may_be_deep else 0
        self.in_bars = closer == "|"
        self.token = self.waiting.pop()
        tree = self._sum()
        if self.token.kind != closer:
            tree = self._ratio(tree)
            while others is not None and self.token.text == ",":
                self.token = self.waiting.pop()
                others.append(self._ratio(self._sum()))
            if self.token is self.end:
                raise Refusal("unclosed", opener.at, text=opener.text)
            if self.token.kind != closer:
                raise self.unexpected()
        self.depth, self.in_bars = depth, in_bars
        self.token = self.waiting.pop()
        return tree

    def _listed(self) -> tuple[Tree, ...]:
        others: list[Tree] = []
        return self._bracketed(others), *others

    def _script(self, *, one_digit: bool = True) -> Tree:
        """A LaTeX argument or a subscript: a group, a name or a digit."""
        token = self.token
        if token.kind in CLOSERS:
            return self._bracketed()
        if token.kind == "name":
            return Name(self.advance().text)
        if token.kind == "digits" and one_digit and token.text[0] != "." and token.text[1:]:
            self.cut_first_digit()
        return self._number()

    def _marked(self, mark: str) -> Tree:
        """A subscript or a superscript."""
        if self.token.kind != mark:
            raise self.unexpected()
        self.advance()
        return self._script(one_digit=False)

    def _call(self) -> Tree:
        name, at = self.token.text, self.token.at
        function = FUNCTIONS[name]
        self.token = self.waiting.pop()
        if self.token.kind in ("_", "^") and function.letters:
            # Chinese books put the total below the C and the count above.
            scripts = {
                mark: self._marked(mark) for mark in ("_^" if self.token.kind == "_" else "^_")
            }
            return Apply(name, (scripts["_"], scripts["^"]), at)
        if function.arity == 1:
            return self._call_of_one(name, at)
        arguments = self._listed() if self.token.kind in CLOSERS else ()
        count = function.arity or max(len(arguments), 1)
        if len(arguments) != count or (name in BINDERS and not isinstance(arguments[1], Name)):
            raise Refusal("wrong-arguments", at, text=name, count=count)
        return Apply(name, arguments, at)

    def _call_of_one(self, name: str, at: int) -> Tree:
        """A logarithm may have a base besides."""
        base = self._marked("_") if self.token.kind == "_" and name == "log" else None
        if self.token.kind not in CLOSERS:
            arguments: tuple[Tree, ...] = (self._bare_argument(name),)
        else:
            arguments = self._listed() if name == "log" and base is None else (self._bracketed(),)
        arguments += () if base is None else (base,)
        if len(arguments) > 2:
            raise Refusal("wrong-arguments", at, text=name, count=2)
        if len(arguments) == 2:
            return Apply("logarithm", arguments, at)
        return Apply(customs.logarithm(self, at) if name == "log" else name, arguments, at)

    def _bare_argument(self, name: str) -> Tree:
        """Nothing says where that of ln 2p or ln 99/5 ends. In ln 2/ln 3 the next function does."""
        factors = [self._inner()]
        while True:
            divides = self.token.kind == "/" and name not in ("sqrt", "cbrt")
            following = self.peek() if divides else self.token
            is_open = (divides or self._at_operand()) and following.kind != "function"
            if not is_open or not self.forks.take("argument", self.token.at, is_even=True):
                return multiplied(factors)
            outer = self._descend()
            self._extend(factors)
            self.depth = outer


def _stacked(sign: Token, top: Tree, bottom: Tree) -> Tree:
    if sign.kind in (r"\frac", r"\over"):
        return quotient(top, bottom, sign.at)
    return Apply("binomial", (top, bottom), sign.at)


def _per(tree: Tree, zeros: int) -> Tree:
    if isinstance(tree, Number) and tree.text[-1] not in "%‰" and "/" not in tree.text:
        return per(tree, zeros)
    return quotient(tree, literal(10**zeros))
