"""What a verdict says besides its status, and the options that change it."""

import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

from grader.answers import BadKey, Status, check, places_needed, read


@pytest.mark.parametrize(
    ("answer", "reading", "value"),
    [
        ("P(B|D) = １２／１９", "12/19", "12/19"),
        ("百分之六十三点二", "63.2%", "79/125"),
        ("0,25", "0.25", "1/4"),
        ("0.632 ≈ 0.012/0.019", "0.632 ≈ 0.012/0.019", "12/19"),
        (r"\frac{1}{2}\sqrt2", "(1/2)*sqrt(2)", "(1/2)*sqrt(2)"),
        ("-2^2", "-2^2", "-4"),
        ("2^3^2", "2^(3^2)", "512"),
        ("0.012/0.007+0.012", "(0.012/0.007) + 0.012", "3021/1750"),
        ("6/2*3/4", "(6/2)*3/4", "9/4"),
        ("(2) The answer is 1/4 (25%).", "1/4 = 25%", "1/4"),
        ("1000!^2", "(1000!)^2", "(1000!)^2"),  # Too long to write out.
    ],
)
def test_reading_and_value(answer, reading, value):
    verdict = check(answer, "1/7")
    assert (verdict.reading, verdict.value) == (reading, value)
    assert read(answer).reading == reading


@pytest.mark.parametrize(
    ("answer", "code", "first", "second", "keys"),
    [
        ("1/2p", "ambiguous", "(1/2)*p", "1/(2*p)", ["p/2", "0.5/p"]),
        ("ln 2p", "ambiguous", "ln(2)*p", "ln(2*p)", ["p*ln(2)", "ln(2)+ln(p)"]),
        ("e^2p", "ambiguous", "e^2*p", "e^(2*p)", ["p*exp(2)", "exp(p)^2"]),
        ("p2", "ambiguous", "p*2", "p^2", ["p+p", "p*p"]),
        ("0.1(6)", "ambiguous-recurring", "0.1*6", "1/6", ["3/5", "1/6"]),
        ("1.9×10−2", "ambiguous", "1.9*10 - 2", "1.9*10^(-2)", ["17", "19/1000"]),
        ("3.5 e-2", "ambiguous", "3.5*e - 2", "3.5e-2", ["7*e/2-2", "7/200"]),
        ("1,234", "ambiguous-comma", "1234", "1.234", ["1234", "617/500"]),
        ("12:7", "ambiguous-ratio", "12/7", "12/(12 + 7)", ["12/7", "12/19"]),
        ("6!/3!2!", "ambiguous", "(6!/3!)*2!", "6!/(3!*2!)", ["240", "60"]),
        ("1/3!", "ambiguous-exclaimed", "1/(3!)", "1/3", ["1/6", "1/3"]),
        ("16·7%", "ambiguous", "16*7%", "16.7%", ["28/25", "167/1000"]),
        ("27/2%", "ambiguous", "27/(2%)", "(27/2)/100", ["1350", "27/200"]),
        ("- 1.5", "ambiguous-marker", "1.5", "-1.5", ["3/2", "-3/2"]),
    ],
)
def test_two_readings_are_asked_about_only_if_one_is_right(answer, code, first, second, keys):
    options = {"kind": "formula", "variables": ["p"]} if "p" in answer else {}
    for verdict in [read(answer, **options), *(check(answer, key, **options) for key in keys)]:
        assert (verdict.status, verdict.code) == (Status.AMBIGUOUS, code)
        assert {"first": first, "second": second}.items() <= dict(verdict.details).items()
    neither = check(answer, "77", **options)
    assert (neither.status, neither.value) == (Status.WRONG, None)


@pytest.mark.parametrize(
    ("answer", "kind", "usual", "other"),
    [
        ("5!", "number", "120", "5"),
        ("10log(100)", "number", "10*ln(100)", "20"),
        ("4.5e^-3", "probability", "9*exp(-3)/2", "0.0045"),
        ("1/10,000", "probability", "1/10000", "1/10"),
        ("0.5(50%)", "probability", "1/2", "1/4"),
        ("(2)(1/12)", "probability", "1/6", "1/12"),
        ("5-3", "odds", "2", "5/3"),
    ],
)
def test_an_unlikely_reading_blocks_no_credit_and_is_not_dropped(answer, kind, usual, other):
    assert check(answer, usual, kind=kind).status is Status.CORRECT
    assert check(answer, other, kind=kind).status is Status.AMBIGUOUS
    assert any(check(text, other, kind=kind) for text in read(answer, kind=kind).others)


@pytest.mark.parametrize(
    ("answer", "text", "suggestion"),
    [
        ("答案是0.019，对吗", "对吗", "0.019"),
        ("不到0.632", "不到", "0.632"),
        ("maybe0.5", "maybe", "0.5"),
        ("The chance that machine 2 made it is 12/19.", "machine", "12/19"),
        ("less than 63.2%", "less", "63.2%"),
        ("yes", "yes", None),
    ],
)
def test_an_unknown_word_is_quoted_whole_and_its_number_only_suggested(answer, text, suggestion):
    verdict = check(answer, "12/19", kind="probability")
    assert (verdict.status, verdict.credit) == (Status.UNREADABLE, 0)
    assert (dict(verdict.details)["text"], verdict.suggestion) == (text, suggestion)


def test_an_answer_may_be_a_number_or_an_expression():
    p = sympy.Symbol("p")
    assert check(Fraction(49, 58), "49/58").status is Status.CORRECT
    assert check(49 / 58, "49/58").status is Status.ROUNDED
    assert check(1 - 1 / (1 + p), "p/(1+p)", kind="formula", variables=["p"])
    assert not check(0.8, "49/58")
    assert not check(0.84, "49/58")  # Imprecise.
    assert check(None, 1).status is Status.BLANK
    assert check(10**5000, 1).code == "too-long"


@pytest.mark.parametrize(
    ("answer", "key", "tolerance", "is_right"),
    [
        ("202", "200", "1%", True),
        ("202.01", "200", "1%", False),
        ("-198", "-200", "1%", True),
        ("200.01", "200", 0.01, True),
        ("200.02", "200", 0.01, False),
        ("2*100.5", "200", "1%", True),
        ("2.99", "3", "0", False),
    ],
)
def test_tolerance(answer, key, tolerance, is_right):
    assert bool(check(answer, key, tolerance=tolerance)) == is_right


def test_no_tolerance_makes_a_probability_certain():
    assert not check("1", "0.999", kind="probability", tolerance="1%")
    with pytest.raises(BadKey, match="tolerance"):
        check("1", "1", tolerance="-1%")


@pytest.mark.parametrize(
    ("answer", "code", "details"),
    [
        ("1/", "unfinished", {"at": "3"}),
        ("1+(2", "unclosed", {"at": "3", "text": "("}),
        ("\u200b½＋＃", "unexpected", {"at": "4", "text": "#"}),
        (r"\left(1\right)+\sin 1", "unknown-command", {"at": "16", "text": r"\sin"}),
        ("3/(1-1)", "division-by-zero", {"at": "2"}),
        ("1+ln(0)", "undefined", {"at": "3"}),
        ("p*prior", "unknown-name", {"at": "3", "text": "prior", "names": "p, s"}),
        ("p or s", "several-answers", {"at": "6"}),
        ("sin(p)", "unknown-function", {"at": "1", "text": "sin"}),
        ("p^(2*600)", "exponent-too-large", {"at": "2"}),
        ("1" * 1001, "too-long", {"at": "1001", "limit": "1000"}),
        ("(" * 51 + "1" + ")" * 51, "too-deep", {"at": "51", "limit": "50"}),
        ("2^" * 51 + "1", "too-deep", {}),
        ("1+9^9^9", "exponent-too-large", {"at": "4"}),
        ("1001!", "factorial-too-large", {"at": "5"}),
        ("((9^99)^99)^99", "number-too-large", {"at": "12"}),
        ("((p+s)^2+2(p+s)+1)^450+p-(p+s+1)^900", "too-much-work", {}),
        ("十" * 1000, "bad-number", {"at": "1"}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_says_where_and_why(answer, code, details):
    verdict = check(answer, "p", kind="formula", variables=["p", "s"])
    assert verdict.code == code
    assert details.items() <= dict(verdict.details).items()


@pytest.mark.parametrize(
    "answer",
    [
        "(" * 50 + "1" + ")" * 50,
        "1^(" * 50 + "1" + ")" * 50,
        "abs(0-1/-" * 50 + "1" + ")!^1" * 50,
        "1" + "+0" * 499 + " ",
        "1000!/1000/999!",
        "0.999^1000/0.999^1000",
        "=".join(f"ln(e^{n})/{n}" for n in range(1, 60)),
    ],
    ids=lambda answer: answer[:20],
)
def test_an_answer_at_the_limits_is_still_judged(answer):
    assert check(answer, 1).code == "correct"


@pytest.mark.parametrize(
    ("answer", "options", "code"),
    [
        ("63.2", {}, "missing-percent"),
        ("632", {}, "not-a-probability"),
        ("19/12", {}, "not-a-probability"),
        ("0.5 = 12/19", {}, "broken-chain"),
        ("0.316*2", {}, "rounded-too-early"),
        ("0.632", {"exact": True}, "exact-needed"),
        ("24/38", {"exact": True}, "correct"),
        ("0.63", {"digits": 2}, "rounded"),
        ("0.6", {"digits": 2}, "imprecise"),
        ("0.63", {"places": 3, "digits": 2}, "imprecise"),
        ("0.632", {"places": 4}, "imprecise"),
    ],
)
def test_codes_for_twelve_nineteenths(answer, options, code):
    assert check(answer, "12/19", kind="probability", **options).code == code


def test_an_exponent_too_large_for_a_float_does_not_raise():
    key = "e^(binomial(12, p-s)^99)"
    answer = f"exp(ln({key}+(3^9)^99-(3^9)^99))"
    verdict = check(answer, key, kind="formula", variables=["p", "s"])
    assert verdict.code in ("correct", "too-much-work")


def test_a_mistake_that_exceeds_one_is_recognised_rounded():
    assert check("1.33", "4/3", kind="probability").code == "rounded"


@pytest.mark.parametrize(
    ("key", "options", "places"),
    [
        ("12/19", {}, 3),  # 0.632
        ("19/218", {}, 3),  # 0.087
        ("1/300", {}, 4),  # 0.0033
        ("1/1000", {}, 4),  # 0.0010
        ("ln(99/5)", {"kind": "number"}, 2),  # 2.99
        ("123456/7", {"kind": "number"}, 0),
        ("19/218", {"digits": 2}, 3),
        ("99999/100000", {}, 5),  # Any fewer gives 1.
        ("1/3000", {"places": 2}, 4),  # Any fewer gives 0.
        ("1/1500", {"places": 2}, 3),  # 0.001
    ],
)
def test_places_needed(key, options, places):
    assert places_needed(key, **{"kind": "probability", **options}) == places


@pytest.mark.parametrize(
    ("answer", "key", "ends", "code"),
    [
        ("sqrt(x^2)", "x", (0, "inf"), "correct"),
        ("sqrt(x^2)", "x", ("-inf", "inf"), "wrong"),
        ("sqrt(x^2)", "-x", ("-inf", 0), "correct"),
        ("sqrt(x^2)", "abs(x)", (-1.0, Fraction(1)), "correct"),
        ("2ln(x)", "ln(x^2)", ("-inf", "inf"), "undefined-in-range"),
        ("2ln|x|", "ln(x^2)", ("-inf", "inf"), "correct"),
        ("ln(x-1)+ln(x+1)", "ln(x^2-1)", (1, "inf"), "correct"),
        ("|3x-1|", "3*x-1", ("1/3", 1), "correct"),
        ("|3x-1|", "3*x-1", ("0.33", 1), "wrong"),
        ("x-ln(1+e^x)", "-ln(1+exp(-x))", ("-inf", "inf"), "correct"),
        ("exp(-25x^2)^2", "exp(-50*x^2)", (0, 100), "correct"),  # Exponents pass 1,000 here.
        ("exp(-50x^2)", "exp(-51*x^2)", (0, 100), "wrong"),
        ("exp(-2(x-44)^2)", "exp(-(x-44)^2/32)", (0, 100), "wrong"),
        ("1-0.98^x", "1-0.99^x", (1, 5000), "wrong"),
        ("x!/(x-1)!", "x", (1, 5000), "correct"),
        ("0.5x-16.386", "(x-30)/2-ln(4)", ("-inf", "inf"), "rounded-constant"),
        ("0.5x-16.387", "(x-30)/2-ln(4)", ("-inf", "inf"), "wrong"),
        ("0.6x-16.386", "(x-30)/2-ln(4)", ("-inf", "inf"), "wrong"),
        ("0.333x+0.667", "(x+2)/3", (0, 1), "rounded-constant"),
        ("0.33x", "x/3", (0, 1), "wrong"),
        ("0.125x", "0.125*x+x/10^6", (0, 1), "wrong"),
        ("ln(2x-1)-ln(2)", "ln(x-1/2)", (0, 1), "correct"),  # Judged where the key has a value.
    ],
)
def test_ranges(answer, key, ends, code):
    assert check(answer, key, kind="formula", variables={"x": ends}).code == code


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("3exp(-2x^2+176x)", "correct"),
        ("exp(-50(x-44)^2)", "wrong"),
        ("ln(x)-ln(x)", "wrong"),
        ("exp(-2(x-44)^2-10^6)", "undecided"),  # A multiple, but too tiny to find the scale of.
    ],
)
def test_a_narrow_density_over_a_wide_range(answer, code):
    verdict = check(answer, "exp(-2*(x-44)^2)", kind="proportional", variables={"x": (0, 100)})
    assert verdict.code == code


def test_a_proof_that_runs_out_part_way_is_undecided():
    answer = "((p+s)^2+2(p+s)+1)^40+p-(p+s+1)^80"
    assert check(answer, "p", kind="formula", variables=["p", "s"]).code == "undecided"


def test_which_statuses_count_as_a_try_and_which_are_reviewed():
    assert {s for s in Status if s.is_attempt} == {"correct", "rounded", "carried", "wrong"}
    reviewed = {s for s in Status if s.needs_review}
    assert reviewed == {"imprecise", "unreadable", "ambiguous", "undecided"}


def test_plain_work_imports_nothing_heavy():
    script = """
import sys
from grader.answers import check, read, work_out
assert check("0.3*4%/0.019", "12/19").credit and check("sqrt(1/4)", "1/2").credit
assert check("p/(1+p)", "p/(1-p)", kind="formula", variables=["p"]).code == "wrong"
assert read("ln(2)*sqrt(p)", kind="formula", variables=["p"]).reading
assert work_out("sum(a^k, k, 0, 2)", {"a": "1/2"}) == "7/4"
assert not {"sympy", "mpmath"} & set(sys.modules)
assert check("2.99", "ln(99/5)").credit and "sympy" not in sys.modules
sys.modules["sympy"] = None
try:
    check("ln(99)-ln(5)", "ln(99/5)")
except ImportError:
    print("told")
"""
    run = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=False
    )
    assert run.stdout.strip() == "told", run.stderr


def test_two_lines_of_the_deepest_working_are_compared():
    deepest = "1--1/-(" * 49 + "P(A)" + ")" * 49
    assert check(f"{deepest} = 2\n{deepest} = 2", 2).code == "correct"


@pytest.mark.parametrize(
    ("answer", "value"),
    [
        ("(8/18)^(2/4)", "2/3"),
        ("(-4/6)^(-6/2)", "-27/8"),
        ("(0/5)^(4/2)", "0"),
        ("C(20/2,6/2)", "120"),
        ("C(2/4,4/2)", "-1/8"),
        ("C(-6/2,2)", "6"),
        ("6/-4", "-3/2"),
    ],
)
def test_fractions_that_are_not_in_lowest_terms_give_the_same_value(answer, value):
    assert check(answer, value).value == value


def test_more_numbers_than_the_lexer_remembers_are_all_read():
    assert all(check(f"{n} + 0.5", Fraction(2 * n + 1, 2)) for n in range(5000))
