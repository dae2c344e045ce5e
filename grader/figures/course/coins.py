"""Beta priors for a coin's chance of heads, and what tosses make of them."""

from collections.abc import Iterable
from fractions import Fraction

from grader.bayes import Number
from grader.figures.course.beta import MOST, Beta
from grader.figures.drawing import inputs
from grader.figures.drawing.axes import Axis, Graph, round_axis
from grader.figures.drawing.canvas import ROW, Canvas, Figure, Point, Result
from grader.figures.drawing.labels import Wording, decimal, percent
from grader.figures.drawing.style import (
    EVIDENCE,
    GUIDE,
    HYPOTHESES,
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    TINT,
)
from grader.messages import Language

_SHADED = POSTERIOR._replace(colour=f"{POSTERIOR.colour}66", width=12)


def _tosses(heads: Number, tails: Number) -> tuple[int, int]:
    return inputs.whole("heads", heads, 0, MOST), inputs.whole("tails", tails, 0, MOST)


def _peak(*curves: list[Point]) -> float:
    return 1.08 * max(height for curve in curves for _, height in curve)


def beta_update(
    heads: Number = 8,
    tails: Number = 2,
    a: Number = 1,
    b: Number = 1,
    *,
    lang: Language | None = None,
) -> Figure:
    """A Beta(a, b) prior, the likelihood scaled to an area of 1, and the posterior."""
    say = Wording(lang)
    heads, tails = _tosses(heads, tails)
    prior = Beta.read(a, b)
    posterior, likelihood = prior.after(heads, tails), Beta.read(1, 1).after(heads, tails)
    curves = [density.curve() for density in (prior, likelihood, posterior)]

    canvas = Canvas(342)
    up = round_axis(0, _peak(*curves), say("coin-density", heads=heads, tails=tails))
    graph = Graph(canvas, round_axis(0, 1, say("coin-axis")), up, 30, 200)
    graph.area(curves[2], POSTERIOR.colour)
    for index, pen in ((0, PRIOR), (2, POSTERIOR), (1, LIKELIHOOD)):
        graph.curve(curves[index], pen)

    rows = [
        (f"{say('prior')} {prior}", "", PRIOR),
        (say("coin-likelihood"), f"MLE {say.decimal(likelihood.mode, 3)}", LIKELIHOOD),
        (f"{say('posterior')} {posterior}", f"MAP {say.decimal(posterior.mode, 3)}", POSTERIOR),
        (say("coin-next"), decimal(posterior.mean, 3), None),
    ]
    facts = say.join(canvas.results(262, rows, bold=3))
    return canvas.figure(say("coin-about", heads=heads, tails=tails, facts=facts))


def credible_interval(
    heads: Number = 8,
    tails: Number = 2,
    a: Number = 1,
    b: Number = 1,
    *,
    level: Number = 0.95,
    point: Number = 0.5,
    lang: Language | None = None,
) -> Figure:
    """The interval that holds `level` of a Beta posterior, with equal tails left outside it."""
    say = Wording(lang)
    heads, tails = _tosses(heads, tails)
    posterior = Beta.read(a, b).after(heads, tails)
    held, at = inputs.number("level", level, 0.01, 0.9999), inputs.probability("point", point)
    tail, mirrored = (1 - held) / 2, Beta(posterior.b, posterior.a)
    low, high = posterior.quantile(float(tail)), 1 - mirrored.quantile(float(tail))
    curve = posterior.curve(low, high)

    canvas = Canvas(364)
    up = round_axis(0, _peak(curve), say("coin-density", heads=heads, tails=tails))
    graph = Graph(canvas, round_axis(0, 1, say("coin-axis")), up, 30, 200)
    graph.area([(x, height) for x, height in curve if low <= x <= high], POSTERIOR.colour, TINT)
    graph.curve(curve, POSTERIOR)
    canvas.line(POSTERIOR._replace(width=6), graph.at(low, 0), graph.at(high, 0))
    graph.divider(float(at))

    places = 3 if high - low > 0.02 else 5
    # Only a point at an end of the range makes this certain, however a float rounds it.
    above = mirrored.below(float(1 - at))
    above = min(max(above, 1e-300), 1 - 1e-12) if 0 < at < 1 else above
    rows: list[Result] = [
        (f"{say('posterior')} {posterior}", "", POSTERIOR),
        (say("interval", level=percent(held)), f"[{low:.{places}f}, {high:.{places}f}]", _SHADED),
        (say("interval-width"), f"{high - low:.{places}f}", None),
        (say("interval-tail"), percent(tail), None),
        (f"P(θ > {decimal(at)})", percent(above), EVIDENCE),
    ]
    facts = say.join(canvas.results(262, rows, bold=1))
    return canvas.figure(say("interval-about", heads=heads, tails=tails, facts=facts))


def converging_priors(
    heads: Number = 8,
    tails: Number = 2,
    priors: Iterable[Iterable[Number]] = ((1, 1), (10, 10), (10, 40)),
    *,
    labels: Iterable[str] | None = None,
    lang: Language | None = None,
) -> Figure:
    """Several Beta(a, b) priors, and the posteriors that the same tosses give them."""
    say = Wording(lang)
    heads, tails = _tosses(heads, tails)
    pairs = inputs.listed("priors", priors, 1, len(HYPOTHESES))
    before = [Beta.read(*inputs.listed("priors", pair, 2, 2)) for pair in pairs]
    after = [prior.after(heads, tails) for prior in before]
    names = say.names(before if labels is None else labels, len(before))

    canvas = Canvas(364 + ROW * len(before))
    seen = say("priors-after", heads=heads, tails=tails)
    panels = [
        (before, Axis(0, 1), say("priors-before"), 30, 95),
        (after, round_axis(0, 1, say("coin-axis")), seen, 132, 248),
    ]
    for densities, across, title, top, bottom in panels:
        curves = [density.curve() for density in densities]
        # A thin spike at 0 or 1 would flatten the other curves, so it may run off the top.
        drawn = zip(densities, curves, strict=True)
        humps = [curve for beta, curve in drawn if beta.mode not in (0, 1) or max(beta) < 100]
        graph = Graph(canvas, across, Axis(0, _peak(*humps or curves), (), title), top, bottom)
        for curve, look in zip(curves, HYPOTHESES, strict=False):
            graph.area(curve, look.colour, 0.12)
            graph.curve(curve, look.pen)
        for density, look in zip(densities, HYPOTHESES, strict=False):
            canvas.marker(graph.x(float(density.mean)), bottom, look)
    if heads + tails:
        share = heads / (heads + tails)
        canvas.line(GUIDE, graph.at(share, 0), graph.at(share, graph.y.high))
        counted = f"{heads:,}/{heads + tails:,} → {percent(Fraction(heads, heads + tails))}"
        canvas.row(306, say("share"), counted, key=GUIDE)
    else:
        canvas.row(306, say("priors-no-tosses"))

    canvas.row(328, say("priors-mean"), say("prior"), say("posterior"))
    facts = []
    for index, (name, prior, posterior) in enumerate(zip(names, before, after, strict=True)):
        means = [decimal(each.mean, 3 if each.mean < 0.999 else 4) for each in (prior, posterior)]
        canvas.row(348 + ROW * index, name, *means, key=HYPOTHESES[index])
        facts.append(f"{name}: {means[0]} → {means[1]}")
    gaps = [
        decimal(max(beta.mean for beta in betas) - min(beta.mean for beta in betas), 3)
        for betas in (before, after)
    ]
    y = 350 + ROW * len(before)
    canvas.rule(y - 11)
    canvas.row(y, say("priors-gap"), *gaps, bold=True)
    facts.append(f"{say('priors-gap')}: {gaps[0]} → {gaps[1]}")
    return canvas.figure(say("priors-about", heads=heads, tails=tails, facts=say.join(facts)))
