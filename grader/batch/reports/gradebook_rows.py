"""Finds each student's row in a gradebook, and leaves out whoever is in doubt."""

from collections import Counter

from msgspec import Struct

from grader.batch.marking.override_file import reassigning
from grader.batch.model import GradedClass, Result, Review, Submission
from grader.batch.tables.headings import Headings
from grader.batch.tables.people import Directory, Person, agree, people_in


class Matching(Struct):
    """Whose result goes in which row, going by one column of ids."""

    column: int
    rows: dict[int, Result] = {}
    review: list[Review] = []

    def query(self, reason: str, who: Submission, likely: Person | None, **details: object) -> None:
        """Say why a student was left out, or why their row deserves a look."""
        line = reassigning(who, likely.student) if likely else ""
        self.review.append(Review.of(reason, who, line, **details))


def match_rows(headings: Headings, column: int, graded: GradedClass) -> Matching:
    """Match by that column. Names and addresses can rule a row out, but never choose one."""
    people = people_in(headings, column)
    row_of = {person: row for row, person in people.items()}
    directory = Directory(person for person in people.values() if person.student)
    # Canvas's own ids are small numbers, which a student number can equal by chance.
    needs_name = headings.roles[column] == "internal-id"
    found = [directory.find(result.student) for result in graded.results]
    claims, matching = Counter(found), Matching(column)
    pairs = list(zip(graded.results, found, strict=True))
    agreement = Counter(agree(result.submission, person) for result, person in pairs if person)
    # Where most names differ, as with pinyin against characters, a different name shows nothing.
    names_tell = agreement[True] >= agreement[False]
    for result, person in pairs:
        who = result.submission
        named = None if who.vouched else directory.recognise(who)
        if person is None or (needs_name and not (who.vouched or agree(who, person))):
            likely = named or directory.resembling(who.student)
            matching.query("not-in-gradebook", who, likely, column=headings.titles[column])
        elif who.student in graded.contested or claims[person] > 1:
            matching.query("gradebook-contested", who, None)
        elif named not in (None, person):
            matching.query("gradebook-classmate", who, named, owner=person.name or person.email)
        elif who.vouched or agree(who, person) is not False:
            matching.rows[row_of[person]] = result
        elif names_tell:
            matching.query("gradebook-stranger", who, person, owner=person.name or person.email)
        else:
            matching.rows[row_of[person]] = result
            matching.query("gradebook-name", who, person, owner=person.name or person.email)
    return matching
