"""When each attempt was submitted, and whether that was in time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from grader.batch.assignments.deadlines import Deadline
from grader.batch.model import Note, Review, Submission, plain_number
from grader.batch.tables.people import Directory
from grader.batch.tables.times import date_readings


class Arrival(NamedTuple):
    """When an attempt came in. With no time to go by, it counts as on time."""

    moment: datetime | None = None
    days_late: int = 0


def moments(attempt: Submission, deadline: Deadline | None) -> list[datetime]:
    """What its time may mean: nothing, one moment, or one month first and one day first."""
    if not attempt.time_shown:
        return []
    offset = deadline.due.utcoffset() if deadline else None
    home = offset.total_seconds() / 3600 if offset else 0
    found = date_readings(attempt.time_shown, attempt.day_first, attempt.zone, home)
    return list(map(deadline.in_zone, found)) if deadline else found


def arrival(attempt: Submission, deadline: Deadline, review: list[Review]) -> Arrival:
    """When it came in. If it was late, or that is in doubt, it is added to `review`."""
    student, found = attempt.student, moments(attempt, deadline)
    due = deadline.due_for(student)
    if not found:
        if attempt.time_shown:
            review.append(Review.of("time-not-read", attempt, time=attempt.time_shown))
        return Arrival()
    moment = min(found, key=lambda moment: abs(moment - due))
    days = deadline.days_late(student, moment)
    if any(deadline.days_late(student, other) != days for other in found):
        review.append(
            Review.of("date-order-due", attempt, time=attempt.time_shown, read=_shown(moment))
        )
    when = Note(
        "review.late-own-clock" if attempt.own_clock else "review.late-at", {"time": _shown(moment)}
    )
    if attempt.flagged_late and not days and due == deadline.due:
        days, when = 1, Note("review.late-flagged")
    if days:
        cost = late_note(days, deadline).worded
        review.append(Review.of("late", attempt, when=when.worded, due=_shown(due), cost=cost))
    return Arrival(moment, days)


def late_note(days: int, deadline: Deadline) -> Note:
    """What being so many days late costs, in words for the student too."""
    lost = deadline.share_lost(days)
    details = {"days": days, "percent": plain_number(100 * lost)}
    return Note("review.late-not-counted" if lost == 1 else "review.late-penalty", details)


def deadline_doubts(
    deadline: Deadline, attempts: Mapping[str, list[Submission]], roster: Directory
) -> Iterator[Review]:
    """Files that give no times, and extensions for ids that nobody has."""
    untimed = (
        each
        for own in attempts.values()
        for each in own
        if each.finished and not each.time_shown and not each.is_blank
    )
    for file, count in Counter(each.source.rpartition(":")[0] for each in untimed).items():
        yield Review.for_reason("no-time", {"count": count}, source=file)
    known = set(map(str.casefold, attempts))
    for student in deadline.extensions:
        if student not in known and not roster.find(student):
            yield Review.for_reason("unused-extension", student=student)


def _shown(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")
