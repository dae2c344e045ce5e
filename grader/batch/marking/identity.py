"""Sorts submissions by student, so that nobody is lost and no typo replaces a classmate's work."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from grader.batch.marking.override_file import reassigning
from grader.batch.model import Note, Review, Submission
from grader.batch.tables.people import (
    Directory,
    Named,
    Person,
    agree,
    is_damaged_id,
    likeness,
    skeleton,
    surviving_digits,
    traits,
)


class Roll(Struct):
    """Whose each submission is."""

    attempts: dict[str, list[Submission]] = {}  # By id.
    # Submissions that count for nobody until the instructor says whose they are.
    held: list[tuple[Submission, Review]] = []
    contested: set[str] = set()  # Ids whose marks may be someone else's.
    review: list[Review] = []

    def hold(
        self, reason: str, submission: Submission, likely: Person | None, **details: object
    ) -> None:
        """Set a submission aside, suggesting its likely owner."""
        line = reassigning(submission, likely.student if likely else "")
        entry = Review.of(reason, submission, line, hint=_hint(likely), **details)
        self.held.append((submission, entry))

    def query(self, reason: str, submission: Submission, **details: object) -> None:
        """List a submission that counts, with the line that confirms whose it is."""
        line = reassigning(submission, submission.student)
        self.review.append(Review.of(reason, submission, line, **details))


def take_roll(
    submissions: Iterable[Submission], roster: Directory | None, versions: tuple[str, ...] = ()
) -> Roll:
    """Group the submissions by student, and list every doubt."""
    roll, directory = Roll(), roster or Directory([])
    by_id = defaultdict(list)
    for submission in submissions:
        student = submission.student
        if versions and submission.dealt_to not in versions and not submission.is_blank:
            entry = Review.of("no-version", submission, versions=", ".join(versions))
            roll.held.append((replace(submission, dealt_to=""), entry))
        elif person := directory.find(student):
            by_id[person.student].append(
                submission
                if person.student == student
                else submission.amended(student=person.student)
            )
        elif not student:
            roll.hold("no-id", submission, directory.recognise(submission))
        elif is_damaged_id(student) and not submission.vouched:
            owner = directory.recognise(submission)
            roll.hold("damaged-id", submission, owner, digits=surviving_digits(student))
        else:
            by_id[student].append(submission)
    for student in sorted(by_id):
        if own := _own_attempts(by_id[student], directory, roll):
            roll.attempts[student] = own
    if roster:
        _compare_with(roster, roll)
    else:
        _list_look_alikes(roll)
    return roll


def _own_attempts(claims: list[Submission], roster: Directory, roll: Roll) -> list[Submission]:
    """Those of the submissions under one id that are its owner's. The rest are held."""
    person = roster.find(claims[0].student)
    if len(claims) == 1 and person is None:
        return claims
    if person:
        claims = [claim for claim in claims if not _is_classmates(claim, person, roster, roll)]
    confirmed = [claim for claim in claims if claim.vouched or (person and agree(claim, person))]
    # With nothing else to go by, the first to use an id keeps it: a later typo replaces nothing.
    known = confirmed or list(filter(traits, claims))[:1]
    if not known:
        return claims
    own: list[Submission] = []
    strangers: list[Submission] = []
    for claim in claims:
        is_own = claim.vouched or not all(_differ(claim, other) for other in known)
        (own if is_own else strangers).append(claim)
    owner = known[0]
    for claim in strangers:
        roll.hold("shared-id", claim, None, owner=_label(owner), sender=_label(claim))
    if strangers and not confirmed:
        roll.contested.add(owner.student)
        roll.query("contested-id", owner, other=_label(strangers[0]))
    elif person and not confirmed and agree(owner, person) is False:
        roll.query("not-as-roster", owner, owner=_label(person))
    elif renamed := next((c for c in own if not c.vouched and _varies(c, owner)), None):
        roll.query("two-names", renamed, other=_label(owner))
    return own


def _is_classmates(claim: Submission, person: Person, roster: Directory, roll: Roll) -> bool:
    """Hold a submission that has one student's id and another's name or address."""
    other = roster.recognise(claim)
    if claim.vouched or other in (None, person):
        return False
    roll.hold("classmates-id", claim, other, owner=_label(person))
    return True


def _compare_with(roster: Directory, roll: Roll) -> None:
    for student, attempts in roll.attempts.items():
        if not roster.find(student) and not any(attempt.vouched for attempt in attempts):
            for attempt in attempts:
                owner = roster.recognise(attempt) or roster.resembling(student)
                line = reassigning(attempt, owner.student if owner else "")
                roll.review.append(Review.of("unknown-student", attempt, line, hint=_hint(owner)))
    missing = [person for person in roster.people if person.student not in roll.attempts]
    _list_repeated_ids(missing, roster, roll)
    roll.review += [
        Review.for_reason("missing-student", student=person.student, name=person.name)
        for person in missing
    ]


def _list_repeated_ids(missing: list[Person], roster: Directory, roll: Roll) -> None:
    """While a student is missing, an attempt that only its id vouches for may be theirs."""
    near = defaultdict(set)
    for person in missing:
        for key in _one_short(person.student):
            near[key].add(person)
    for student, attempts in roll.attempts.items() if missing else ():
        owner = roster.find(student)
        for other, attempt in pairwise(attempts if owner else ()):
            is_known = attempt.vouched or attempt.attempt or agree(attempt, other)
            if not is_known and _disagree(attempt, other):
                likely = (
                    set(missing)
                    if len(missing) == 1
                    else set().union(*(near.get(key, ()) for key in _one_short(student)))
                )
                hint = _hint(likely.pop() if len(likely) == 1 else None)
                roll.query("repeated-id", attempt, other=other.source, hint=hint)


def _one_short(student: str) -> set[str]:
    """The id less any one character. Ids that are one slip of the hand apart share one of these."""
    return {student[:place] + student[place + 1 :] for place in range(len(student[:40]))}


def _disagree(one: Submission, other: Submission) -> bool:
    return any(other.answers.get(part, answer) != answer for part, answer in one.answers.items())


def _list_look_alikes(roll: Roll) -> None:
    """Two ids stay two students, but 42 may be a 0042, and one address may have mistyped an id."""
    first_with: dict[tuple[str, str], str] = {}
    for student, (attempt, *_) in roll.attempts.items():
        keys = [("similar-ids", skeleton(student))]
        keys += [("two-ids", attempt.email.casefold())] if attempt.email else []
        for key in keys:
            other = first_with.setdefault(key, student)
            if other != student and not attempt.vouched:
                line = reassigning(attempt, other)
                roll.review.append(Review.of(key[0], attempt, line, other=other))
                break


def _differ(one: Submission, other: Submission) -> bool:
    """Whether they look like two people: by address if both have one, else by name."""
    if one.email and other.email:
        return one.email.casefold() != other.email.casefold()
    return agree(one, other) is False


def _varies(one: Submission, other: Submission) -> bool:
    return not all(likeness(one, other))


def _label(who: Named) -> str:
    return " ".join(filter(None, [who.name, who.email])) or who.student


def _hint(owner: Person | None) -> object:
    if owner is None:
        return ""
    who = f"{owner.student} {owner.name}".strip()
    return Note("review.probably-student", {"student": who}).worded
