"""Independence, recurrences, diagnostic tests and credible intervals."""

from statistics import NormalDist

import mpmath
import pytest

from grader import figures
from grader.figures.course.beta import Beta
from grader.figures.drawing.axes import steps
from grader.figures.drawing.canvas import text_width
from grader.figures.drawing.style import FIRST
from tests.figures.drawn import points, row, shapes, texts


@pytest.mark.parametrize(
    ("first", "second", "overlap", "both", "verdict"),
    [
        (0.4, 0.5, 0, "0.2", "Independent: the two"),
        (0.4, 0.5, 1, "0.4", "likelier"),
        (0.4, 0.5, -1, "0", "Disjoint"),
        (0.8, 0.7, -1, "0.5", "less likely"),
        (0, 0.7, -1, "0", "Independent: one has"),
    ],
)
def test_independence(first, second, overlap, both, verdict):
    figure = figures.independence(first, second, overlap)
    assert row(figure, "P(A ∩ B)") == [both]
    assert verdict in figure.description


@pytest.mark.parametrize(
    ("arguments", "facts"),
    [
        ({"steps": 3}, ["pₙ = 1/3 + 2/3 × (−0.5)ⁿ", "p₃: 0.25", "approaches: 1/3"]),
        # The first shooter takes the third shot with 0.4 × 0.6 + 0.6 × 0.2.
        (
            {"start": 0.5, "stay": 0.6, "enter": 0.2, "first": 1, "steps": 2},
            ["pₙ = 1/3 + 1/6 × (0.4)ⁿ⁻¹", "p₃: 0.36"],
        ),
        ({"stay": 0, "enter": 1}, ["swings around for ever: 0.5"]),
        ({"stay": 1, "enter": 0}, ["pₙ = 1;", "Every value"]),
        ({"stay": 0.3, "enter": 0.3}, ["pₙ = 0.3 (n ≥ 1)"]),
    ],
)
def test_recurrence(arguments, facts):
    description = figures.recurrence(**arguments).description
    assert [fact for fact in facts if fact not in description] == []


def test_the_nomograms_line_passes_through_the_three_labels():
    figure = figures.nomogram(0.5, [1], evidence="result")
    assert row(figure, "result") == ["1", "50%"]
    figure = figures.nomogram("1/11", [100], evidence="result")  # 1:10 becomes 10:1.
    assert row(figure, "result") == ["100", "90.9%"]
    [line] = shapes(figure, "path", stroke=FIRST.colour)
    (_, start), *_, (_, end) = points(line)
    levels = {}
    for text in shapes(figure, "text"):
        levels.setdefault(text.text, []).append(float(text.get("y")) - 4.5)
    assert (start + end) / 2 == pytest.approx(levels["100"][0], abs=0.2)
    assert start == pytest.approx(levels["10%"][0], abs=3)
    assert end == pytest.approx(levels["90%"][1], abs=3)


@pytest.mark.parametrize("prior", [0.001, 0.01, 0.2, 0.5, 0.9, 0.999])
@pytest.mark.parametrize("ratio", [0.001, 0.01, 0.1, 0.5, 1, 10, 11.1, 1000])
def test_the_nomograms_line_crosses_no_label(prior, ratio):
    figure = figures.nomogram(prior, [ratio])
    [line] = shapes(figure, "path", stroke=FIRST.colour)
    ends = points(line)
    drawn = [
        point
        for (x0, y0), (x1, y1) in zip(ends[::2], ends[1::2], strict=True)
        for point in zip(steps(x0, x1, 200), steps(y0, y1, 200), strict=True)
    ]
    for label in shapes(figure, "text", **{"text-anchor": None}):
        left, base = float(label.get("x")), float(label.get("y"))
        right = left + text_width(label.text)
        assert not any(left < x < right and base - 10 < y < base for x, y in drawn), label.text


def test_roc():
    figure = figures.roc(1.5, 0.5, prevalence=0.2)
    hit, alarm = 1 - NormalDist(1.5).cdf(0.5), 1 - NormalDist().cdf(0.5)
    area = mpmath.quad(lambda x: mpmath.npdf(x, 1.5) * mpmath.ncdf(x), [-10, 0, 10])
    assert row(figure, "Sensitivity") == [f"{hit:.1%}"]
    assert row(figure, "False-positive rate") == [f"{alarm:.1%}"]
    assert row(figure, "Area under the curve") == [f"{float(area):.3f}"]
    assert f"{hit / (hit + 4 * alarm):.1%}" in texts(figure)


@pytest.mark.parametrize(("a", "b"), [(9, 3), (0.5, 0.5), (0.01, 40), (101, 0.5), (700, 300.5)])
def test_beta_quantiles_agree_with_mpmath(a, b):
    for share in (0.005, 0.25, 0.9):
        x = Beta.read(a, b).quantile(share)
        assert float(mpmath.betainc(a, b, 0, x, regularized=True)) == pytest.approx(share, rel=1e-6)


def test_credible_interval():
    # After two heads the posterior has the distribution function θ³.
    figure = figures.credible_interval(2, 0, level=0.9)
    assert row(figure, "90% credible interval") == [
        f"[{0.05 ** (1 / 3):.3f}, {0.95 ** (1 / 3):.3f}]"
    ]
    assert row(figure, "P(θ > 0.5)") == ["87.5%"]
    # Two million tosses: the posterior is as good as normal, with a deviation of 0.000354.
    many = figures.credible_interval(10**6, 10**6, point=0.4)
    assert row(many, "95% credible interval") == ["[0.49931, 0.50069]"]
    assert row(many, "P(θ > 0.4)") == [">99.99%"]
