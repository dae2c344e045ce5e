"""Plain plots for cells, where there is no matplotlib."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import starmap
from math import isfinite

from grader.bayes import Number
from grader.figures.drawing import inputs
from grader.figures.drawing.axes import Graph, Scale, round_axis, steps
from grader.figures.drawing.canvas import ROW, WIDTH, Canvas, Figure, Point, text_width
from grader.figures.drawing.labels import Wording, decimal
from grader.figures.drawing.style import AXIS, HYPOTHESES, SECOND
from grader.messages import Language, UserError

Series = Iterable[Number] | Callable[[Number], Number]

_MOST_VALUES = 1_000_000


def _reals(name: str, values: Iterable[Number], fewest: int, most: int) -> list[float]:
    return [inputs.real(name, value) for value in inputs.listed(name, values, fewest, most)]


def _titled(title: str, height: int) -> tuple[Canvas, int]:
    """A canvas with `height` to draw in, and where that begins."""
    top = 24 if title else 0
    canvas = Canvas(top + height)
    if title:
        canvas.text(WIDTH / 2, 10, str(title), "middle", bold=True)
    return canvas, top


def _described(canvas: Canvas, title: str, about: str) -> Figure:
    return canvas.figure(f"{title}: {about}" if title else about)


def line(
    x: Iterable[Number] | Mapping[str, Series],
    y: Series | Mapping[str, Series] | None = None,
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    lang: Language | None = None,
) -> Figure:
    """A line through y against x, or through x alone against 0, 1, 2…

    y is a list, a function of x, or a dict of either. An infinite or NaN value leaves a gap.
    """
    say = Wording(lang)
    curves = _series(x, y)
    legend = isinstance(x if y is None else y, Mapping)
    graph, span = _axes(curves, legend, title, x_label, y_label)
    canvas = graph.canvas
    facts = []
    for index, ((name, curve), look) in enumerate(zip(curves.items(), HYPOTHESES, strict=False)):
        graph.curve(curve, look.pen)
        if legend:
            canvas.row(graph.y.start + 56 + ROW * index, name, key=look.pen)
        if finite := [height for _, height in curve if isfinite(height)]:
            ends = {"first": finite[0], "last": finite[-1], "low": min(finite), "high": max(finite)}
            numerals = {end: decimal(value) for end, value in ends.items()}
            facts.append(say("line-series", name=name or y_label or "y", **numerals))
    about = say("line-about", **span, facts=say.join(facts))
    return _described(canvas, title, about)


def scatter(
    x: Iterable[Number],
    y: Series | Mapping[str, Series],
    *,
    title: str = "",
    x_label: str = "",
    y_label: str = "",
    lang: Language | None = None,
) -> Figure:
    """A marker for each y against its x. They are given as for `line`."""
    say = Wording(lang)
    clouds = _series(x, y)
    graph, span = _axes(clouds, isinstance(y, Mapping), title, x_label, y_label, margin=0.04)
    facts = []
    for index, ((name, cloud), look) in enumerate(zip(clouds.items(), HYPOTHESES, strict=False)):
        points = [point for point in cloud if isfinite(point[1])]
        # Markers that would cover each other are drawn once, which bounds the picture's size.
        size, cell = (0.7, 1) if len(points) <= 300 else (0.35, 2)
        pixels = {(a // cell, b // cell): (a, b) for a, b in starmap(graph.at, points)}
        graph.canvas.markers(pixels.values(), look, size, 0.8)
        if isinstance(y, Mapping):
            graph.canvas.row(graph.y.start + 56 + ROW * index, name, key=look)
        if heights := [height for _, height in points]:
            ends = {"low": decimal(min(heights)), "high": decimal(max(heights))}
            facts.append(
                say("scatter-series", name=name or y_label or "y", size=len(points), **ends)
            )
    return _described(graph.canvas, title, say("scatter-about", **span, facts=say.join(facts)))


def _series(
    x: Iterable[Number] | Mapping[str, Series], y: Series | Mapping[str, Series] | None
) -> dict[str, list[Point]]:
    given = x if y is None else y
    named = given if isinstance(given, Mapping) else {"": given}
    places = None if y is None else inputs.listed("x", x, 1, _MOST_VALUES)
    across = None if places is None else _reals("x", places, 1, _MOST_VALUES)
    lengths = (1, _MOST_VALUES) if places is None else (len(places), len(places))
    curves = {}
    for name, values in inputs.listed("y", named.items(), 1, len(HYPOTHESES)):
        values = map(values, places) if callable(values) and places else values
        heights = [inputs.real("y", v, gaps=True) for v in inputs.listed("y", values, *lengths)]
        curves[str(name)] = list(zip(across or range(len(heights)), heights, strict=True))
    return curves


def _axes(
    curves: dict[str, list[Point]],
    legend: bool,
    title: str,
    x_label: str,
    y_label: str,
    margin: float = 0,
) -> tuple[Graph, dict[str, str]]:
    """Axes that hold every point, and the ends of x as numerals."""
    xs = [place for curve in curves.values() for place, _ in curve]
    ys = [height for curve in curves.values() for _, height in curve if isfinite(height)]
    if not ys:
        raise UserError("figures.nothing-finite")

    canvas, top = _titled(title, 254 + ROW * len(curves) * legend)
    low, high, whole = min(xs), max(xs), all(place == int(place) for place in xs)
    spare = (high - low) * margin
    x_axis = round_axis(low - spare, high + spare, str(x_label), whole=whole)
    least, most = min(ys), max(ys)
    room = (most - least) * 0.04
    y_axis = round_axis(least - room * (least != 0), most + room, str(y_label))
    graph = Graph(canvas, x_axis, y_axis, top + 30, top + 208)
    return graph, {"low": decimal(low), "high": decimal(high)}


def bar(
    labels: Iterable[object] | Mapping[object, Number],
    values: Iterable[Number] | None = None,
    *,
    title: str = "",
    lang: Language | None = None,
) -> Figure:
    """A bar for each label. A dict gives both the labels and the values."""
    say = Wording(lang)
    if isinstance(labels, Mapping) and values is None:
        values = labels.values()
        labels = labels.keys()
    if values is None:
        raise UserError("figures.no-values")
    names = [str(label) for label in inputs.listed("labels", labels, 1, 40)]
    lengths = _reals("values", values, len(names), len(names))
    numerals = [decimal(length) for length in lengths]

    canvas, top = _titled(title, 24 * len(names) + 4)
    left = min(max(map(text_width, names)), 130) + 10
    low, high = min(0, *lengths), max(0, *lengths)
    x = Scale(low, high if high > low else 1, left, WIDTH - max(map(text_width, numerals)) - 10)
    for index, (name, length) in enumerate(zip(names, lengths, strict=True)):
        y = top + 14 + 24 * index
        start, end = sorted([x(0), x(length)])
        canvas.text(left - 7, y, name, "end", within=(0, left - 6))
        canvas.rect(start, y - 9, end - start, 18, SECOND.colour)
        canvas.text(end + 5, y, numerals[index])
    canvas.line(AXIS, (x(0), top + 2), (x(0), top + 24 * len(names) + 2))
    facts = say.join(f"{name}: {numeral}" for name, numeral in zip(names, numerals, strict=True))
    return _described(canvas, title, say("bar-about", facts=facts))


def histogram(
    values: Iterable[Number],
    bins: int = 20,
    *,
    title: str = "",
    x_label: str = "",
    lang: Language | None = None,
) -> Figure:
    """Counts in at most `bins` equal bins. For whole numbers, bins have a whole width."""
    say = Wording(lang)
    sample = _reals("values", values, 1, _MOST_VALUES)
    bins = inputs.whole("bins", bins, 1, 200)
    low, high = min(sample), max(sample)
    whole = max(-low, high) < 1e11 and all(value.is_integer() for value in sample)
    if whole:
        width = int(high - low) // bins + 1
        edges = [low - 0.5 + width * step for step in range(int(high - low) // width + 2)]
    else:
        span = round_axis(low, high)  # Has some width, even if all the values are equal.
        edges = steps(span.low, span.high, bins)
    # The nudge keeps a value that lies on an edge, such as 0.3, in the bin that begins there.
    inner = [edge - (edges[1] - edges[0]) * 1e-9 for edge in edges[1:-1]]
    counts = Counter(bisect_right(inner, value) for value in sample)

    canvas, top = _titled(title, 254)
    fullest, most = counts.most_common(1)[0]
    across = round_axis(edges[0], edges[-1], str(x_label), whole=whole)
    up = round_axis(0, most * 1.04, say("count"), whole=True)
    graph = Graph(canvas, across, up, top + 30, top + 208)
    for index, count in sorted(counts.items()):
        (left, level), right = graph.at(edges[index], count), graph.x(edges[index + 1])
        gap = min(1, (right - left) / 8)
        canvas.rect(left + gap / 2, level, right - left - gap, graph.y(0) - level, SECOND.colour)
    marks = {"low": low, "high": high, "start": edges[fullest], "end": edges[fullest + 1]}
    numerals = {mark: decimal(value) for mark, value in marks.items()}
    about = say("histogram-about", size=f"{len(sample):,}", most=f"{most:,}", **numerals)
    return _described(canvas, title, about)
