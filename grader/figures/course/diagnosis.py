"""Reading a diagnostic test: Fagan's nomogram, and the ROC curve."""

from collections.abc import Iterable
from fractions import Fraction
from math import erfc, exp, log, sqrt

from grader.bayes import Number
from grader.figures.course.beliefs import log_odds, updated
from grader.figures.drawing import inputs
from grader.figures.drawing.axes import Axis, Graph, Scale, percent_axis, round_axis, steps
from grader.figures.drawing.canvas import (
    ROW,
    WIDTH,
    Canvas,
    Figure,
    Point,
    Result,
    route,
    text_width,
)
from grader.figures.drawing.labels import Wording, decimal, percent
from grader.figures.drawing.style import (
    AXIS,
    FIRST,
    GREY,
    HYPOTHESES,
    INK,
    POSTERIOR,
    SECOND,
    TINT,
)
from grader.messages import Language

_REACH = log(999)  # The nomogram's outer scales run from 0.1% to 99.9%.
_PERCENTS = "0.1", "0.3", "1", "3", "10", "25", "50", "75", "90", "97", "99", "99.7", "99.9"


def nomogram(
    prior: Number = 0.2,
    ratios: Iterable[Number] = (10, 0.1),
    *,
    evidence: str | Iterable[str] | None = None,
    lang: Language | None = None,
) -> Figure:
    """A straight line from the prior through a result's likelihood ratio meets the posterior."""
    say = Wording(lang)
    start = inputs.number("prior", prior, 0.001, 0.999)
    given = inputs.listed("ratios", ratios, 1, len(HYPOTHESES))
    factors = [inputs.number("ratios", ratio, 0.001, 1000) for ratio in given]
    if len(factors) == 2:
        names = say.outcomes(evidence, "results")
    else:
        names = say.names([evidence] if isinstance(evidence, str) else evidence, len(factors), "E")

    canvas = Canvas(366 + ROW * len(factors))
    left, middle, right = 46, WIDTH / 2, WIDTH - 46
    # Log-odds run down the left scale and up the right, so their difference is read halfway.
    before, after = Scale(-_REACH, _REACH, 32, 322), Scale(-_REACH, _REACH, 322, 32)
    canvas.text(0, 10, say("nomogram-before"))
    canvas.text(middle, 10, say("ratio"), "middle")
    canvas.text(WIDTH, 10, say("nomogram-after"), "end")
    for x, scale, side in ((left, before, -1), (right, after, 1)):
        ticks = [(scale(log_odds(Fraction(each) / 100)), f"{each}%") for each in _PERCENTS]
        _upright_scale(canvas, x, ticks, side)
    powers = [Fraction(10) ** power for power in range(-3, 4)]
    marks = [(after(log(each) / 2), decimal(each)) for each in powers]
    _upright_scale(canvas, middle, marks, 1)

    canvas.row(
        350, f"{say('nomogram-before')} {percent(start)}", say("ratio-short"), say("nomogram-after")
    )
    origin, facts = log_odds(start), []
    for index, (name, ratio, look) in enumerate(zip(names, factors, HYPOTHESES, strict=False)):
        belief = updated(start, ratio, Fraction(1))
        end = log_odds(belief)
        # A line that would meet the right scale beyond its end stops at that height.
        beyond = max(abs(end) - _REACH, 0)
        drawn = 1 - beyond / abs(origin + end) if beyond > 1e-9 else 1
        ends = (left, before(origin)), (left + (right - left) * drawn, after(end))
        canvas.path(_behind_labels(*ends, middle, marks), look.pen)
        canvas.disc(middle, after(log(ratio) / 2), 3, look.colour)
        if drawn == 1:
            canvas.marker(right, after(end), look)
        canvas.row(
            370 + ROW * index, name, decimal(ratio), say.percent(belief), key=look, bold=True
        )
        facts.append(f"{name}: {decimal(ratio)} → {say.percent(belief)}")
    canvas.disc(left, before(origin), 5, GREY)
    return canvas.figure(say("nomogram-about", prior=percent(start), facts=say.join(facts)))


def _upright_scale(canvas: Canvas, x: float, ticks: list[tuple[float, str]], side: int) -> None:
    canvas.line(AXIS, (x, ticks[0][0]), (x, ticks[-1][0]))
    for y, label in ticks:
        canvas.line(AXIS, (x, y), (x + 4 * side, y))
        canvas.text(x + 7 * side, y, label, "start" if side > 0 else "end")


def _behind_labels(start: Point, end: Point, x: float, ticks: list[tuple[float, str]]) -> str:
    """A line to the right, with a gap at each label of the scale at x that it would cross.

    The page's colour is not known, so a label cannot be given a backing.
    """
    slope = (end[1] - start[1]) / (end[0] - start[0]) or 1e-9
    stops = [start[0], end[0]]
    for y, label in ticks:
        enters, leaves = sorted(start[0] + (edge - start[1]) / slope for edge in (y - 7, y + 7))
        gap = max(enters, x + 5), min(leaves, x + 9 + text_width(label), end[0])
        if gap[0] < gap[1]:
            stops += gap
    points = [(stop, start[1] + slope * (stop - start[0])) for stop in sorted(stops)]
    return "".join(map(route, zip(points[::2], points[1::2], strict=True)))


def _above(z: float) -> float:
    """The chance that a standard normal exceeds z."""
    return erfc(z / sqrt(2)) / 2


def roc(
    gap: Number = 2,
    threshold: Number = 1,
    *,
    prevalence: Number = 0.1,
    labels: Iterable[str] | None = None,
    lang: Language | None = None,
) -> Figure:
    """Scores are unit normals, about 0 in the healthy and about `gap` in the ill."""
    say = Wording(lang)
    shift = float(inputs.number("gap", gap, 0, 4))
    cut = float(inputs.number("threshold", threshold, -3, 7))
    prior = inputs.probability("prevalence", prevalence)
    names = say.names(labels, 2, "patients")
    hit, alarm = _above(cut - shift), _above(cut)

    canvas = Canvas(496)
    scores = Graph(canvas, round_axis(-3.5, 7.5), Axis(0, 1.08, (), say("roc-scores")), 30, 100)
    xs = sorted([*steps(-3.5, 7.5, 66), cut])
    for index, (name, mean, look) in enumerate(
        zip(names, (shift, 0), (FIRST, SECOND), strict=True)
    ):
        bell = [(x, exp(-((x - mean) ** 2) / 2)) for x in xs]
        scores.area([point for point in bell if point[0] >= cut], look.colour, TINT)
        scores.curve(bell, look.pen)
        left = 180 - 150 * index
        canvas.line(look.pen, (left, 138), (left + 22, 138))
        canvas.text(left + 28, 138, name, within=(left + 26, left + 146))
    scores.divider(cut)

    graph = Graph(
        canvas, percent_axis(say("roc-across")), percent_axis(say("sensitivity")), 182, 362
    )
    curve = [(0.0, 0.0), *((_above(x), _above(x - shift)) for x in steps(7, -3, 50)), (1.0, 1.0)]
    graph.area(curve, POSTERIOR.colour, 0.12)
    canvas.line(AXIS, graph.at(0, 0), graph.at(1, 1))
    graph.curve(curve, POSTERIOR)
    graph.pin(alarm, hit, INK)
    ppv = updated(prior, Fraction(hit), Fraction(alarm))
    rows: list[Result] = [
        (say("sensitivity"), percent(hit), FIRST),
        (say("false_positive"), percent(alarm), SECOND),
        (say("roc-area"), f"{_above(-shift / sqrt(2)):.3f}", POSTERIOR),
        (say("roc-ppv", prior=percent(prior)), say.percent(ppv), None),
    ]
    facts = say.join(canvas.results(418, rows, bold=2))
    return canvas.figure(say("roc-about", threshold=decimal(cut), facts=facts))
