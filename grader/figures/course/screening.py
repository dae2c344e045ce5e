"""Tests and base rates: a population of icons, and the curve of predictive value."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor, log10, nan
from typing import Literal

from grader.bayes import Number
from grader.figures.course.beliefs import updated
from grader.figures.drawing import inputs
from grader.figures.drawing.axes import Axis, Graph, percent_axis, steps
from grader.figures.drawing.canvas import ROW, WIDTH, Canvas, Figure
from grader.figures.drawing.labels import Wording, percent
from grader.figures.drawing.style import EVIDENCE, FIRST, POSTERIOR, SECOND, TINT
from grader.messages import Language

_GRID_TOP, _GRID_HEIGHT = 24, 213


def _rates(prevalence: Number, sensitivity: Number, false_positive: Number) -> list[Fraction]:
    given = {"prevalence": prevalence, "sensitivity": sensitivity, "false_positive": false_positive}
    return [inputs.probability(name, value) for name, value in given.items()]


def icon_array(
    prevalence: Number = 0.01,
    sensitivity: Number = 0.99,
    false_positive: Number = 0.05,
    *,
    population: Number = 1000,
    only_positive: bool = False,
    labels: Iterable[str] | None = None,
    evidence: str | Iterable[str] | None = None,
    lang: Language | None = None,
) -> Figure:
    """An icon for each person. Counts are rounded to whole people; probabilities are not."""
    say = Wording(lang)
    prior, hit, alarm = _rates(prevalence, sensitivity, false_positive)
    size = inputs.whole("population", population, 1, 10_000)
    names, outcomes = say.names(labels, 2, "patients"), say.outcomes(evidence, "results")
    ill = _people(size * prior)
    found = _people(size * prior * hit)
    alarmed = min(_people(size * (1 - prior) * alarm), size - ill)
    # In this order, the ill stand together and so do the positives.
    groups = [
        (ill - found, prior * (1 - hit), FIRST, False),
        (found, prior * hit, FIRST, True),
        (alarmed, (1 - prior) * alarm, SECOND, True),
        (size - ill - alarmed, (1 - prior) * (1 - alarm), SECOND, False),
    ]

    canvas = Canvas(392)
    canvas.row(10, say("icons-solid", size=f"{size:,}", evidence=outcomes[0]))
    columns = 10 if size <= 100 else 40 if size <= 1000 else 125
    pitch = min(WIDTH / columns, 21.25)
    start, counts = 0, []
    for count, chance, look, positive in groups:
        if count and (positive or not only_positive):
            icon = pitch * (0.88 if look is FIRST else 0.74) * (1 if positive else 0.7)
            rows = _icon_rows(start, start + count, columns, pitch)
            canvas.dots(rows, pitch, icon, look, 1 if positive else TINT)
        start += count
        counts.append("≈" * (count != chance * size) + f"{count:,}")

    y = _GRID_TOP + _GRID_HEIGHT + 14
    for right, outcome in zip((WIDTH - 100, WIDTH), outcomes, strict=True):
        canvas.text(right, y, outcome, "end", within=(right - 96, right))
    table = [(names[0], FIRST, counts[1], counts[0]), (names[1], SECOND, counts[2], counts[3])]
    for name, look, positives, negatives in table:
        y += ROW
        canvas.marker(7, y, look)
        canvas.text(18, y, name, within=(17, 170))
        canvas.text(WIDTH - 100, y, positives, "end", bold=True)
        canvas.text(WIDTH, y, negatives, "end")

    ppv, npv = updated(prior, hit, alarm), updated(1 - prior, 1 - alarm, 1 - hit)
    results = [f"P({names[0]} | {outcomes[0]})", f"P({names[1]} | {outcomes[1]})"]
    canvas.rule(y + 14)
    canvas.row(y + 32, results[0], say.percent(ppv), bold=True)
    if ppv is not None:
        split = (WIDTH - 4) * float(ppv)
        canvas.rect(2, y + 45, split, 18, FIRST.colour)
        canvas.rect(2 + split, y + 45, WIDTH - 4 - split, 18, SECOND.colour)
        canvas.line(EVIDENCE, (2 + split, y + 43), (2 + split, y + 65))
    canvas.row(y + 84, results[1], say.percent(npv))
    facts = [
        f"{name}: {outcomes[0]} {positives}, {outcomes[1]} {negatives}"
        for name, _, positives, negatives in table
    ]
    facts += [f"{results[0]}: {say.percent(ppv)}", f"{results[1]}: {say.percent(npv)}"]
    return canvas.figure(say("icons-about", size=f"{size:,}", facts=say.join(facts)))


def _people(expected: Fraction) -> int:
    return floor(expected + Fraction(1, 2))


def _icon_rows(start: int, stop: int, columns: int, pitch: float) -> str:
    """A path with a stroke for each row of these icons, beginning at the first one's centre."""
    margin = (WIDTH - columns * pitch) / 2
    strokes = []
    for row in range(start // columns, ceil(stop / columns)):
        first, last = max(start - row * columns, 0), min(stop - row * columns, columns)
        x, y = margin + (first + 0.5) * pitch, _GRID_TOP + (row + 0.5) * pitch
        strokes.append(f"M{x:.2f},{y:.2f}h{(last - first - 0.5) * pitch:.1f}")
    return "".join(strokes)


def ppv_curve(
    prevalence: Number = 0.01,
    sensitivity: Number = 0.99,
    false_positive: Number = 0.05,
    *,
    against: Literal["prevalence", "false_positive"] = "prevalence",
    lang: Language | None = None,
) -> Figure:
    """Both predictive values, as the prevalence or the false-positive rate runs on a log scale."""
    say = Wording(lang)
    inputs.option("against", against, ["prevalence", "false_positive"])
    prior, hit, alarm = _rates(prevalence, sensitivity, false_positive)
    by_prevalence = against == "prevalence"
    current = float(prior if by_prevalence else alarm)
    lowest = min(-4, floor(log10(current))) if current else -4
    ticks = [(float(power), percent(Fraction(10) ** power)) for power in range(lowest, 1)]
    title = say("log-scale", name=say(against))

    canvas = Canvas(328)
    graph = Graph(canvas, Axis(lowest, 0, ticks, title), percent_axis(say("ppv-axis")), 30, 210)
    positive, negative, s = [], [], float(hit)
    # The negative predictive value falls only at the very end of the scale.
    for power in steps(lowest, -0.2, 48)[:-1] + steps(-0.2, 0, 16):
        p, f = (10**power, float(alarm)) if by_prevalence else (float(prior), 10**power)
        positive.append((power, _share(p * s, (1 - p) * f)))
        negative.append((power, _share((1 - p) * (1 - f), p * (1 - s))))
    graph.curve(negative, SECOND.pen)
    graph.curve(positive, POSTERIOR)
    ppv, npv = updated(prior, hit, alarm), updated(1 - prior, 1 - alarm, 1 - hit)
    if current and ppv is not None:
        graph.pin(log10(current), float(ppv), POSTERIOR.colour)

    # Where true and false positives are equally many.
    if by_prevalence:
        even = alarm / (hit + alarm) if hit and alarm else None
    else:
        even = prior * hit / (1 - prior) if 0 < prior * hit <= 1 - prior else None
    rows = [
        (say("ppv"), say.percent(ppv), POSTERIOR),
        (say("npv"), say.percent(npv), SECOND.pen),
        (say(f"ppv-even-{against}"), say("never") if even is None else percent(even), None),
    ]
    facts = say.join(canvas.results(272, rows, bold=0))
    return canvas.figure(
        say("ppv-about", prior=percent(prior), hit=percent(hit), alarm=percent(alarm), facts=facts)
    )


def _share(part: float, rest: float) -> float:
    """A posterior in floats, as a curve needs too many points for fractions."""
    return part / (part + rest) if part + rest else nan
