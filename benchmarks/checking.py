"""Checks per answer beside sympy's and Math-Verify's, and the slowest inputs that we know of.

Every answer is different. We get each as a student would type it, and the peers get the same
expression in the plain spelling that they can read. Each tool's keys are parsed beforehand. Times
are CPU time.
"""

import gc
import time
from collections.abc import Callable, Iterator
from typing import Any

import math_verify
import sympy
from sympy.parsing import sympy_parser

from benchmarks.report import Row
from benchmarks.typed_answers import SYMBOLS, Case, formulas, numbers
from grader.answers import Status, check

_RULES = (
    *sympy_parser.standard_transformations,
    sympy_parser.convert_xor,
    sympy_parser.implicit_multiplication,
    sympy_parser.rationalize,
)


def _ours(case: Case) -> Status:
    kind = "formula" if case.variables else "number"
    return check(case.answer, case.key, kind=kind, variables=case.variables).status


def _parsed(text: str) -> Any:
    return sympy_parser.parse_expr(text, dict(SYMBOLS), _RULES)


def _latex(text: str) -> Any:
    return math_verify.parse("$" + text.replace("ln", r"\ln") + "$")


def _microseconds(judge: Callable[[Case], object], cases: list[Case]) -> float:
    """The mean for one answer, after a tenth of them have paid for imports and patterns."""
    first, timed = cases[: len(cases) // 10], cases[len(cases) // 10 :]
    for case in first:
        judge(case)
    gc.collect()
    gc.freeze()  # Or one tool is charged for walking the others' objects.
    start = time.process_time()
    for case in timed:
        judge(case)
    return (time.process_time() - start) / len(timed) * 1e6


def _beside_peers(what: str, cases: list[Case], goal: int) -> Iterator[Row]:
    sympy.core.cache.clear_cache()  # Of what making the answers left there.
    keys = {key: (_parsed(key), _latex(key)) for key in {case.key for case in cases}}
    for case in cases:
        _ours(case._replace(answer=""))
    ours = _microseconds(_ours, cases)
    simplify = _microseconds(lambda c: sympy.simplify(_parsed(c.plain) - keys[c.key][0]), cases)
    verify = _microseconds(lambda c: math_verify.verify(keys[c.key][1], _latex(c.plain)), cases)
    yield Row(what, ours, "µs", "parse_expr + simplify", simplify, goal=goal)
    yield Row(what, ours, "µs", "Math-Verify", verify)


def _filled(term: str, sign: str = "+") -> str:
    """The term for n = 2, 3, 4 and so on, up to the longest answer allowed."""
    return sign.join(term.format(n=n) for n in range(2, 1000))[:960].rpartition(sign)[0]


def _hardest() -> Iterator[Case]:
    towers = ["9^9^9^9", "((9^99)^99)^99", "1000000!", "1e999999999", "(" * 999, "9" * 10**6]
    terms = ["1/{n}^999", "(999^999*{n}^999)^.5", "C(1/{n},999)", "ln{n}", ".{n}!", "e^e^.{n}"]
    for answer in [*towers, *map(_filled, terms), "½" * 1000, _filled("ln(e^{n})/{n}", "=")]:
        yield Case(answer, "1")
    for answer in (
        "(a+b+c+d)^900",
        "(a+b+c+d)^40-((a+b)^2+2(a+b)(c+d)+(c+d)^2)^20+a",
        "+".join(f"1/(a+{n}b+c^{n})-1/(a+{n}b+c^{n})" for n in range(30)) + "+a",
        "((a+b+c+d)^900+a)-(a+b+c+d)^900",
        "((a+b)^2+2(a+b)(c+d)+(c+d)^2)^450+a-(a+b+c+d)^900",
        "1-(1-a-b)^200-(1-(1-a-b)^100)(1+(1-a-b)^100)+a",
        "(1-2a+a^2)^400-(1-a)^800+a",
        "C(a,999)*0+|a-10^-30|+10^-30",
        *(f"a+0*({_filled(term)})" for term in ("sqrt({n})", "ln(a^9+{n}b^9+ab)", "1/(a+{n})")),
        f"|a-10^-30|+10^-30+0({_filled('(a/{n})!')[:150].rpartition('+')[0]})",
    ):
        yield Case(answer, "a", "abcd")
    for answer in ("binomcdf(999,1/7,998)", _filled("Φ({n}.1)"), _filled("poissoncdf(1,{n})")):
        yield Case(answer, "1")


def measure() -> Iterator[Row]:
    yield from _beside_peers("Check a number", numbers(2000), goal=10)
    yield from _beside_peers("Check a formula", formulas(400), goal=50)
    gc.freeze()
    _ours(Case("(1/2)!", "1"))  # mpmath works out its gamma function's coefficients once.
    slowest = {True: 0.0, False: 0.0}
    for case in _hardest():
        start = time.process_time()
        refused = _ours(case) is Status.UNREADABLE
        slowest[refused] = max(slowest[refused], (time.process_time() - start) * 1000)
    yield Row("Slowest refusal of an answer past a limit", slowest[True], "ms", goal=50)
    yield Row("Slowest check inside the limits", slowest[False], "ms", goal=1000)
