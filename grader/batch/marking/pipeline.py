"""From submissions to a graded class: whose they are, which count, and what they earn."""

from dataclasses import replace
from fractions import Fraction
from itertools import chain

from msgspec import structs

from grader.batch.assignments.assignment import Assignment
from grader.batch.intake.gathering import Intake
from grader.batch.marking.attempts import Chooser, Counted
from grader.batch.marking.fit import misfits
from grader.batch.marking.identity import take_roll
from grader.batch.marking.lateness import deadline_doubts
from grader.batch.marking.marker import Marker, Memory
from grader.batch.marking.overrides import Overrides
from grader.batch.model import GradedClass, Note, Progress, Result, Review, plain_number
from grader.batch.tables.people import Directory, read_people


def grade_class(
    intake: Intake, assignment: Assignment, overrides: Overrides, memory: Memory, progress: Progress
) -> GradedClass:
    """Mark what was taken in, and list all that a person should look at."""
    items = tuple(item for item in assignment.items if item.id in intake.asked)
    marker = Marker(assignment, items, overrides, memory)
    listed = assignment.roster
    roster = Directory(read_people(listed, intake.choices.encoding)) if listed else None
    directory = roster or Directory([])
    overrides.restart(directory)
    roll = take_roll(overrides.apply(intake.submissions, directory), roster, assignment.versions)
    if assignment.deadline:
        extended = overrides.extended(assignment.deadline, roll.attempts)
        assignment = replace(assignment, deadline=extended)
    parts, deadline = [item.id for item in items], assignment.deadline

    def marked(counted: Counted) -> Result:
        return counted.charged(marker.mark(counted.submission), assignment, parts)

    def totals_of(rivals: list[Counted]) -> list[Fraction]:
        marker.run_code(each.submission for each in rivals)  # Merging may pair other code.
        return [marked(each).total for each in rivals]

    if assignment.attempt == "best":
        marker.run_code(chain.from_iterable(roll.attempts.values()), progress)
    chooser = Chooser(assignment, totals_of)
    counted = [_named(chooser.choose(attempts), directory) for attempts in roll.attempts.values()]
    to_mark = [*(each.submission for each in counted), *(each for each, _ in roll.held)]
    marker.run_code(to_mark, progress)
    # Someone's own numbers are not known until it is known who they are.
    held = [
        entry if assignment.stamp and not held.dealt_to else _with_total(entry, marker.mark(held))
        for held, entry in roll.held
    ]
    overrides.forget_answers()
    results = []
    with progress("marking", len(counted)) as advance:
        for each in counted:
            results.append(marked(each))
            advance()
    review = [
        *(Review(reason="assignment", why=Note.of(notice)) for notice in assignment.notices),
        *(
            Review.for_reason("part-missing", part=item.id)
            for item in assignment.items
            if item.id not in intake.asked and not intake.choices.parts
        ),
        *intake.review,
        *intake.without_answers(lambda id_: id_ in roll.attempts or directory.find(id_)),
        *(deadline_doubts(deadline, roll.attempts, directory) if deadline else ()),
        *held,
        *roll.review,
        *chooser.review,
        *misfits(results, items, assignment),
        *(entry for result in results for entry in marker.doubts(result)),
    ]
    return GradedClass(
        items=items,
        results=tuple(results),
        review=tuple(review),
        has_deadline=bool(deadline),
        contested=roll.contested,
        superseded=chooser.superseded,
        held=len(held),
    )


def _named(counted: Counted, roster: Directory) -> Counted:
    """Reports show the roster's name for a student whose form asked for none."""
    submission = counted.submission
    person = roster.find(submission.student) if not submission.name else None
    if person is None:
        return counted
    return structs.replace(counted, submission=submission.amended(name=person.name))


def _with_total(entry: Review, result: Result) -> Review:
    details = {"why": entry.why.worded, "total": plain_number(result.total)}
    return structs.replace(entry, why=Note("review.would-earn", details))
