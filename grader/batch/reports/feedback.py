"""Each student's feedback, as a page and as plain text, made from their own marks alone."""

from collections.abc import Callable, Iterator

from grader.answers import Status
from grader.bank.feedback import explain
from grader.bank.kinds import kind_of
from grader.batch.assignments.assignment import Assignment
from grader.batch.assignments.plain import plain_text
from grader.batch.documents import macros, shown_key
from grader.batch.marking.judging import credit_with_method
from grader.batch.model import GradedClass, Item, Mark, Result, plain_number
from grader.batch.reports.analysis import is_judged, outcome
from grader.messages import Language, Text, word

_MOST_KEPT = 20_000  # Pieces of a kind. Bounds the memory when no two answers are alike.


def feedback_pages(
    graded: GradedClass, assignment: Assignment, lang: Language
) -> Iterator[tuple[str, bytes]]:
    """Each student's id and page, joined from pieces that are rendered once for the class."""
    places: dict[str, list[int]] = {}
    for place, item in enumerate(graded.items):
        places.setdefault(item.exercise, []).append(place)
    pieces = macros(
        "feedback.html",
        lang,
        assignment=assignment,
        out_of=graded.out_of,
        asked={item.id for item in graded.items},
        names={name: [graded.items[at].part for at in ats] for name, ats in places.items()},
        lateness=lateness,
    )
    story, question, solution = map(_once_each, (pieces.story, pieces.question, pieces.solution))

    @_once_each
    def marked(mark: Mark, item: Item) -> str:
        fared, kind = outcome(mark, item), kind_of(mark.part.question)
        reading = mark.verdict.reading
        is_retold = reading and "".join(reading.split()) != "".join(mark.answer.split())
        html: str = pieces.marked(
            "waiting" if is_waiting(mark) else fared,
            f"{plain_number(mark.points)} / {plain_number(item.points)}",
            mark.answer,
            kind.is_run or not kind.is_automatic,
            word("documents.read-as", lang, reading=reading) if is_retold and not mark.note else "",
            criteria(mark, assignment),
            remarks(mark, fared, assignment, lang),
        )
        return html

    for result in graded.results:
        page = [pieces.opening(result)]
        for exercise, columns in places.items():
            problem = result.problems[exercise]
            page.append(story(problem))
            for place in columns:
                mark = result.marks[place]
                page += question(problem, mark.part), marked(mark, graded.items[place])
            is_solved = all(result.marks[place].verdict.status.is_right for place in columns)
            if assignment.solutions and not is_solved:
                page.append(solution(problem))
        yield result.student, "".join(page).encode()


def plain_feedback(
    graded: GradedClass, assignment: Assignment, lang: Language
) -> Callable[[Result], list[str]]:
    """What gives a student's feedback as lines of text: the total, and then a line a part."""
    numbers = {exercise: n for n, exercise in enumerate(assignment.variants, start=1)}

    @_once_each
    def line(mark: Mark, item: Item) -> str:
        fared = outcome(mark, item)
        points = f"{plain_number(mark.points)} / {plain_number(item.points)}"
        said = [f"{numbers[item.exercise]}({item.part}) {points}"]
        if fared == "blank" or is_waiting(mark):
            said.append(word("documents.waiting" if is_waiting(mark) else "documents.blank", lang))
        for is_met, criterion in criteria(mark, assignment):
            said.append(f"{'✓' if is_met else '✗'} {plain_text(criterion[lang])}")
        return " · ".join([*said, *remarks(mark, fared, assignment, lang)])

    def lines(result: Result) -> list[str]:
        points = {"total": plain_number(result.total), "out_of": plain_number(graded.out_of)}
        late = [lateness(result, lang)] if result.late else []
        marks = map(line, result.marks, graded.items)
        return [word("documents.total", lang, **points), *late, *marks]

    return lines


def lateness(result: Result, lang: Language) -> str:
    """Why a late student's total is less than they may expect."""
    cost = result.late.worded(lang) if result.late else ""
    lost = word("documents.deducted", lang, points=plain_number(result.deduction))
    return cost + lost if result.deduction else cost


def remarks(mark: Mark, fared: str, assignment: Assignment, lang: Language) -> list[str]:
    """What a student is told about one answer. An override keeps the checker's explanation."""
    verdict, said = mark.verdict, []
    is_plain = verdict.status is Status.CORRECT or verdict.code == "wrong"
    if is_judged(mark) and (verdict.false_link or not is_plain):
        said.append(explain(mark.part, verdict, lang))
    if credit_with_method(verdict, assignment.method) > verdict.credit and not mark.note:
        said.append(word("documents.for-method", lang))
    if mark.note:
        said.append(mark.note.worded(lang).strip())
    if assignment.solutions and (fared != "right" or not verdict.status.is_right):
        key = shown_key(mark.part, lang)
        said += [word("documents.key-is", lang) + key] if key else []
    return said


def criteria(mark: Mark, assignment: Assignment) -> list[tuple[bool, Text]]:
    """Each criterion that the answer was marked by, and whether it met it.

    One that it did not meet gives the solution away.
    """
    met = mark.note and mark.note.details.get("met")
    if not isinstance(met, tuple):
        return []
    listed = [(number in met, text) for number, text in enumerate(mark.part.criteria, start=1)]
    return [pair for pair in listed if pair[0] or assignment.solutions]


def is_waiting(mark: Mark) -> bool:
    """Whether it is a written answer that nobody has marked."""
    return mark.verdict.code == "needs-marking" and mark.doubt is not None


def _once_each(piece: Callable[..., str]) -> Callable[..., str]:
    """Remember a piece by the identity of what it shows, which students share."""
    kept: dict[tuple[int, ...], str] = {}

    def remembered(*subjects: object) -> str:
        key = tuple(map(id, subjects))
        if key not in kept:
            if len(kept) == _MOST_KEPT:
                kept.clear()
            kept[key] = piece(*subjects)
        return kept[key]

    return remembered
