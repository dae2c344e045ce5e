"""The instructor's report. It names no student, so it can be shown to the class."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from statistics import median, pstdev
from typing import NamedTuple

from grader.bank.feedback import explain, mistake_text
from grader.batch.assignments.assignment import Assignment
from grader.batch.documents import templates
from grader.batch.model import GradedClass, Mark
from grader.batch.reports.analysis import Analysis, causes
from grader.messages import Language, catalogue, word

MOST_BARS = 13  # As many as can be labelled on a phone.


class Bar(NamedTuple):
    """The students whose total is at least `lowest`, and less than the next bar's."""

    lowest: Fraction
    students: int


def summary_page(
    graded: GradedClass, analysis: Analysis, assignment: Assignment, lang: Language
) -> str:
    """The report as one HTML file."""
    totals = [result.total for result in graded.results]
    scores = [float(total) for total in totals] or [0.0]
    bars = distribution(totals, graded.out_of)
    first = [problems[0] for problems in assignment.variants.values()]
    template = templates(lang).get_template("report.html")
    return template.render(
        title=assignment.title[lang],
        graded=graded,
        analysis=analysis,
        mean=sum(scores) / len(scores),
        median=median(scores),
        deviation=pstdev(scores),
        bars=bars,
        bars_are_ranges=not set(totals) <= {bar.lowest for bar in bars},
        titles={problem.exercise: problem.title for problem in first},
        variants={
            item.id: [each.part(item.part) for each in assignment.variants[item.exercise]]
            for item in graded.items
        },
        stories={
            id(part): problem.story
            for problems in assignment.variants.values()
            for problem in problems
            for part in problem.parts
        },
        id=id,
        counts=assignment.counts,
        cause_of=lambda mark: _cause_of(mark, lang),
        cause_name=lambda cause: _cause_name(cause, lang),
        step_name=lambda cause: word(f"working.name-{cause}", lang),
        explain=explain,
        mistake_text=mistake_text,
    )


def _cause_of(mark: Mark, lang: Language) -> str:
    """What went wrong, in words for the instructor."""
    if named := causes(mark):
        return " / ".join(dict.fromkeys(_cause_name(cause, lang) for cause in named))
    if link := mark.verdict.false_link:
        return word(f"working.name-{link.cause}", lang)
    if mark.verdict.code == "wrong":
        return word("documents.no-cause", lang)
    return word(f"documents.status-{mark.verdict.status}", lang)


def _cause_name(cause: str, lang: Language) -> str:
    is_standard = f"cause-{cause}" in catalogue("documents")
    return word(f"documents.cause-{cause}" if is_standard else "documents.own-cause", lang)


def distribution(totals: Sequence[Fraction], out_of: Fraction) -> list[Bar]:
    """Bars of a round width, from 0 to full marks or past it."""
    tally = Counter(totals)
    lowest, highest = min([Fraction(0), *tally]), max([out_of, *tally])
    is_whole = all(total.denominator == 1 for total in (out_of, *tally))
    widths = (
        digit * Fraction(10) ** power
        for power in count(0 if is_whole else -1)
        for digit in (1, 2, 5)
    )
    width = next(each for each in widths if highest // each - lowest // each < MOST_BARS)
    students: Counter[int] = Counter()
    for total, many in tally.items():
        students[total // width] += many
    return [Bar(n * width, students[n]) for n in range(lowest // width, highest // width + 1)]
