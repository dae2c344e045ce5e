"""The tree, the Bayes table and the count out of 1,000."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import accumulate, pairwise

from grader.answers.evaluate.rounding import units_of
from grader.events.algebra.linear import Scalar
from grader.events.causes import Causes
from grader.events.notation.event import named, names_of, negated
from grader.events.notation.writing import rounded
from grader.events.page.markup import Markup, tag

_COLUMNS, _ROWS = 50, 20
_MOST_BRANCHES = 12


def pictures(table: Causes, write: Markup) -> Iterator[str]:
    """Each picture that applies, as a section with its heading."""
    found = {}
    if len(table.causes) <= _MOST_BRANCHES:
        found["tree"] = _tree(table, write)
    found["table"] = _table(table, write)
    if all(isinstance(value, Fraction) for value in (*table.priors, *table.likelihoods)):
        found["count"] = _count(table, write)
    for name, inner in found.items():
        yield tag("section", tag("h2", write.say(name)) + inner, data_picture=name)


def _role(table: Causes, index: int) -> str:
    return "g-sought" if table.asked in (None, index) else "g-rival"


def _tree(table: Causes, write: Markup) -> str:
    def node(edge: Scalar, label: str, after: str, css: str = "") -> str:
        return tag(
            "li", tag("span", write.short_value(edge), "g-edge") + tag("b", label) + after, css
        )

    branches = []
    for index, cause in enumerate(table.causes):
        prior, likelihood = table.priors[index], table.likelihoods[index]
        leaves = ""
        for chance, event, css in (
            (likelihood, table.evidence, _role(table, index)),
            (1 - likelihood, negated(table.evidence), "g-rest"),
        ):
            joint = tag("span", write.short_value(prior * chance), "g-joint")
            leaves += node(chance, write.event(event), joint, css)
        branches.append(node(prior, write.event(cause), tag("ul", leaves)))
    if rest := 1 - sum(table.priors):
        branches.append(node(rest, write.say("other-causes"), "", "g-rest"))
    note = write.say(
        "tree-note", evidence=write.chance(table.evidence), total=write.short_value(table.total)
    )
    return _framed(tag("ul", "".join(branches), "g-tree"), write.say("tree"), note)


def _framed(inner: str, label: str, note: str) -> str:
    """A picture that scrolls if it is too wide, and the note under it."""
    wide = tag("div", inner, "g-wide", tabindex=0, role="group", aria_label=label)
    return wide + tag("p", note, "g-rule")


def _table(table: Causes, write: Markup) -> str:
    names = ("cause", "prior", "likelihood", "product", "posterior")
    head = tag("tr", "".join(tag("th", write.say(name), scope="col") for name in names))
    rows = []
    columns = zip(table.priors, table.likelihoods, table.joints, table.posteriors, strict=True)
    for index, (cause, values) in enumerate(zip(table.causes, columns, strict=True)):
        cells = "".join(tag("td", write.short_value(value)) for value in values)
        css = "g-sought" * (index == table.asked)
        rows.append(tag("tr", tag("th", write.event(cause), scope="row") + cells, css))
    priors, total, one = map(write.short_value, (sum(table.priors), table.total, Fraction(1)))
    sums = priors, "", total, one
    foot = tag("th", write.say("sum"), scope="row") + "".join(tag("td", each) for each in sums)
    whole = tag("thead", head) + tag("tbody", "".join(rows)) + tag("tfoot", tag("tr", foot))
    cause = named("C" if "H" in names_of(table.evidence) else "H")
    note = write.say(
        "table-note",
        cause=write.event(cause),
        prior=write.chance(cause),
        likelihood=write.chance(table.evidence, cause),
        posterior=write.chance(cause, table.evidence),
    )
    return _framed(tag("table", whole, "g-bayes"), write.say("table"), note)


def _count(table: Causes, write: Markup) -> str:
    crowd, evidence = table.crowd(), write.event(table.evidence)

    def cases(share: Fraction) -> str:
        count = share * crowd
        if count.denominator == 1:
            return f"{count.numerator:,}"
        return write.say(
            "about", count=f"{units_of(count, 0):,}" if count > 10 else rounded(count).text
        )

    lines = []
    for index, (prior, joint) in enumerate(zip(table.priors, table.joints, strict=True)):
        counts = {"cases": cases(prior), "both": cases(joint)}
        cause = write.event(table.causes[index])
        line = write.say("count-cause", cause=cause, evidence=evidence, **counts)
        lines.append(tag("li", line, _role(table, index)))
    asked = table.total if table.asked is None else table.joints[table.asked]
    ending = write.say("count-evidence", total=cases(table.total), evidence=evidence)
    if table.asked is not None:
        cause = write.event(table.causes[table.asked])
        percent = rounded(100 * asked / table.total, unlike=100).text
        ending += write.say("count-share", both=cases(asked), cause=cause, percent=percent)
    opening = write.say("count-opening", crowd=f"{crowd:,}")
    if crowd > _COLUMNS * _ROWS:
        opening += write.say("count-dot", each=f"{crowd // (_COLUMNS * _ROWS):,}")
    dots = _dots({"g-sought": asked, "g-rival": table.total - asked, "g-rest": 1 - table.total})
    return tag("p", opening) + dots + tag("ul", "".join(lines), "g-counts") + tag("p", ending)


def _dots(shares: dict[str, Fraction]) -> str:
    """A thousand dots, as dotted lines. The words beside them say the same."""
    ends = [units_of(share * _COLUMNS * _ROWS, 0) for share in accumulate(shares.values())]
    paths = []
    for css, (first, end) in zip(shares, pairwise([0, *ends]), strict=True):
        starts = [first, *range((first // _COLUMNS + 1) * _COLUMNS, end, _COLUMNS), end]
        rows = (
            f"M{start % _COLUMNS}.5 {start // _COLUMNS}.5h{stop - start - 0.5}"
            for start, stop in pairwise(starts)
            if stop > start
        )
        paths += [tag("path", "", css, d=row) for row in rows]
    return tag(
        "svg", "".join(paths), "g-dots", viewBox=f"0 0 {_COLUMNS} {_ROWS}", aria_hidden="true"
    )
