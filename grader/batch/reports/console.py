"""What the command prints: how it read the files, and how the class did."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from grader.batch.intake.gathering import Intake
from grader.batch.model import plain_number
from grader.batch.reports import Results
from grader.batch.tables.headings import shorten
from grader.messages import Language, word

_ABOUT_THE_RUN = (
    "assignment", "not-read", "part-missing", "unused-override", "override-conflict",
    "not-as-issued", "key-fits-nobody", "question-not-read", "no-time",
)  # fmt: skip
_MOST_SHOWN = 10


def describe_input(intake: Intake, lang: Language) -> Iterator[str]:
    """Each sheet's layout, and the columns that were used and ignored."""
    for use in intake.sheets:
        layout = word(f"intake.layout-{use.layout}", lang)
        yield word(
            "grading.sheet", lang, sheet=shorten(use.sheet, 200), layout=layout, rows=use.rows
        )
        if use.encoding:
            yield f"  {word('intake.role-encoding', lang)}: {use.encoding.removesuffix('-sig')}"
        for role, title in use.used.items():
            yield f"  {word(f'intake.role-{role}', lang)}: {title}"
        if plain := [part for part, title in use.parts.items() if title == part]:
            yield f"  {word('intake.role-parts', lang)}: {', '.join(plain)}"
        yield from (f"  {part}: {title}" for part, title in use.parts.items() if title != part)
        if use.ignored:
            yield f"  {word('intake.role-ignored', lang)}: {use.ignored}"
        if use.numeric_ids:
            yield f"  {word('grading.numeric-ids', lang)}"
    for sheet in intake.passed_over:
        yield word("grading.passed-over", lang, sheet=shorten(sheet, 200))
    if intake.handins:
        yield word("grading.handins", lang, count=intake.handins)


def describe_results(results: Results, out: Path, lang: Language) -> Iterator[str]:
    """The class in a few lines, ending with what is left to do."""
    graded, filled = results.graded, results.filled
    totals = [result.total for result in graded.results] or [Fraction(0)]
    yield word(
        "grading.totals",
        lang,
        students=len(graded.results),
        out_of=plain_number(graded.out_of),
        mean=plain_number(graded.mean),
        lowest=plain_number(min(totals)),
        highest=plain_number(max(totals)),
    )
    counts = {"superseded": graded.superseded, "held": graded.held, "applied": results.applied}
    yield from (word(f"grading.{key}", lang, count=n) for key, n in counts.items() if n)
    by_own_clock = sum(bool(r.submitted) and r.submission.own_clock for r in graded.results)
    if by_own_clock:
        yield word("intake.own-clock", lang, count=by_own_clock)
    if filled:
        file = (out / filled.name).as_posix()
        details = {"count": filled.count, "column": filled.column, "key": filled.matched_by}
        yield word("grading.filled", lang, file=file, **details)
    yield word("grading.written", lang, folder=out.as_posix())
    for name, count in results.extras.items():
        file = (out / name).as_posix()
        yield word(f"grading.wrote-{Path(name).stem}", lang, file=file, count=count)
    if not graded.review:
        yield word("grading.nothing-to-review", lang)
        return
    reasons = Counter(entry.reason for entry in graded.review)
    listed = ", ".join(f"{reason} {count}" for reason, count in reasons.items())
    file = (out / "review.csv").as_posix()
    yield word("grading.to-review", lang, count=len(graded.review), file=file, reasons=listed)
    for entry in [entry for entry in graded.review if entry.reason in _ABOUT_THE_RUN][:_MOST_SHOWN]:
        yield "  " + shorten(f"{entry.part} {entry.why.worded(lang)}".strip(), 400)
