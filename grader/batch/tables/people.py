"""Students' ids, names and addresses, and the roster that lists them."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from grader.batch.model import Submission
from grader.batch.tables.files import read_file
from grader.batch.tables.headings import Headings, find_headings, value
from grader.batch.tables.layouts import heads_ids
from grader.batch.tables.reader import read_tables
from grader.messages import UserError

_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_ACCENT = re.compile("[\u0300-\u036f]")
_HAN = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]+")
_ROUNDED_ID = re.compile(r"(\d[.,]\d+|\d(?=[eE]\+))[eE]\+?0?(\d{1,2})")
_ZEROED_ID = re.compile(r"(\d{15})0{3,}")  # A spreadsheet keeps 15 digits.
_DATE_ID = re.compile(r"\d{4}-\d\d-\d\d|#[A-Z/0]+[!?]|#N/A")
_SUMMARY_ROW = re.compile(
    r"(?i)(?:(?:grand )?totals?|(?:overall |class )?average|answer key|correct answers?"
    r"|points possible|(?:open-ended )?response"
    r"|合计|总计|平均[分值]?|正确率|满分|(?:标准|参考|正确)答案)[:：]?"
)
_FOOTNOTE = re.compile(r"^# |[:：]|(?: \S+){3}| \d{4}-")


class Person(Struct, frozen=True):
    """Someone on a roster or in a gradebook."""

    student: str
    name: str = ""
    email: str = ""


Named = Person | Submission


class Directory:
    """Looks people up by id, and by what else is known of them."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._by: dict[tuple[str, object], list[Person]] = defaultdict(list)
        for person in self.people:
            for key in (
                ("id", person.student),
                ("caseless", person.student.casefold()),
                ("skeleton", skeleton(person.student)),
                *((kind, form) for kind, forms in traits(person).items() for form in forms),
            ):
                self._by[key].append(person)

    def find(self, student: str) -> Person | None:
        """The one person with that id, or failing that with it in another case or as address."""
        keys = ("id", student), ("caseless", student.casefold()), ("email", student.casefold())
        found = next(filter(None, map(self._by.get, keys)), [])
        return found[0] if student and len(found) == 1 else None

    def recognise(self, who: Named) -> Person | None:
        """The one person with that address, or else that name."""
        for kind, forms in traits(who).items():
            found = {person for form in forms for person in self._by.get((kind, form), ())}
            if len(found) == 1:
                return found.pop()
        return None

    def resembling(self, student: str) -> Person | None:
        """The one person whose id a spreadsheet could have turned into this."""
        found = self._by.get(("skeleton", skeleton(student)), [])
        return found[0] if len(found) == 1 else None


def clean_id(text: str) -> str:
    """An id without what keyboards and spreadsheets add. Its zeros stay, and so does its case.

    >>> clean_id(" ００４２\\u200b"), clean_id('="0042"'), clean_id("Li@Example.edu")
    ('0042', '0042', 'li@example.edu')
    """
    if text.isascii() and text.isalnum():
        return str(text)
    visible = "".join(char for char in text if unicodedata.category(char) not in ("Cf", "Cc"))
    text = " ".join(unicodedata.normalize("NFC", visible).translate(_NARROW).split())
    text = re.sub(r'^="(.*)"$|^\'(.+)', lambda kept: kept[1] or kept[2] or "", text)
    return text.lower() if "@" in text[1:] else text


def is_damaged_id(student: str) -> bool:
    """Whether a spreadsheet has put something else in the id's place, such as 2.02E+17."""
    return any(damage.fullmatch(student) for damage in (_ROUNDED_ID, _ZEROED_ID, _DATE_ID))


def surviving_digits(student: str) -> str:
    """What is left of a rounded id, with a ? for each lost digit.

    >>> surviving_digits("2.02E+11")
    '202?????????'
    """
    if rounded := _ROUNDED_ID.fullmatch(student):
        return re.sub(r"\D", "", rounded[1]).ljust(int(rounded[2]) + 1, "?")
    zeroed = _ZEROED_ID.fullmatch(student)
    return zeroed[1].ljust(len(student), "?") if zeroed else "?"


def skeleton(student: str) -> str:
    """What ids have in common that differ only in case, spaces, leading zeros or a final .0."""
    return student.casefold().replace(" ", "").removesuffix(".0").lstrip("0")


def traits(who: Named) -> dict[str, frozenset[str]]:
    """The address and the name, where they are given, each in all the forms that mean the same."""
    found = {"email": frozenset([who.email.casefold()])} if who.email else {}
    return found | {"name": _name_forms(who.name)} if who.name else found


@lru_cache(maxsize=4096)
def _name_forms(name: str) -> frozenset[str]:
    """Case, accents and the order of words are free. The order of a word's characters is not.

    >>> sorted(_name_forms("晓明 王")), sorted(_name_forms("Ruiz, Ána"))
    (['晓明王', '王晓明'], ['ana ruiz'])
    """
    name = _ACCENT.sub("", unicodedata.normalize("NFKD", name).casefold())
    others, chinese = sorted(re.findall(r"\w+", _HAN.sub(" ", name))), _HAN.findall(name)
    # A Chinese name is written with or without spaces, and an export may put the surname last.
    orders = chinese, chinese[-1:] + chinese[:-1]
    return frozenset(" ".join([*others, "".join(order)]).strip() for order in orders)


def likeness(one: Named, other: Named) -> list[bool]:
    """Whether they have the same address, and the same name, where both give one."""
    theirs = traits(other)
    return [bool(forms & theirs[kind]) for kind, forms in traits(one).items() if kind in theirs]


def agree(one: Named, other: Named) -> bool | None:
    """Whether two records share an address or a name. None if there is nothing to compare."""
    alike = likeness(one, other)
    return any(alike) if alike else None


def people_in(headings: Headings, column: int | None) -> dict[int, Person]:
    """Who each row is, by its index, taking ids from that column."""
    person_in = _person_reader(headings, column)
    return {index: person_in(cells) for index, cells in headings.body()}


def people_astray(headings: Headings, column: int) -> Iterator[tuple[int, Person]]:
    """Students whose rows stand above the headings, or between two stray quotation marks.

    The second kind lies inside a classmate's cell, and comes with the index of that row.
    """
    table, width = headings.table, len(headings.titles)
    found = list(enumerate(table.rows[: headings.row])) if headings.is_first else []
    for index, cells in headings.body():
        if "\n" in (text := table.separator.join(cells)) or "\r" in text:
            lines = text.replace('"', "").splitlines()[1:]
            found += ((index, line) for line in csv.reader(lines, delimiter=table.separator))
    shapes = {_shape(cells[column]) for _, cells in headings.body()} if found else set()
    person_in = _person_reader(headings, column)
    for index, cells in found:
        student = cells[column] if column < len(cells) else ""
        is_like_an_id = re.search(r"[\d@]", student) and _shape(student) in shapes
        if is_like_an_id and len(cells) >= (min(2, width) if len(student) > 3 else width):
            yield index, person_in(cells + [""] * width)


def _shape(student: str) -> str:
    return "@" if "@" in student else re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", student.strip()))


def _person_reader(headings: Headings, column: int | None) -> Callable[[list[str]], Person]:
    names, emails = headings.name_columns(), headings.columns("email")
    return lambda cells: Person(
        "" if column is None else clean_id(value(cells, column)),
        " ".join(" ".join(value(cells, name) for name in names).split()),
        value(cells, emails[0]) if emails else "",
    )


def read_people(path: Path, encoding: str | None = None) -> list[Person]:
    """The students of a roster, which may be any sheet or gradebook with a column of ids.

    A workbook may have a sheet for each class, under the same headings.
    """
    faults, titles = [], None
    people: dict[str, Person] = {}
    for table in read_tables(read_file(path), encoding):
        headings = find_headings(table, lambda title: False)
        if headings and titles in (None, headings.titles):
            try:
                column = headings.student_column()
            except UserError:
                faults.append(headings.listed())
                continue
            titles = headings.titles
            _enrol(headings, column, people)
    if titles is None:
        raise UserError("intake.roster-without-ids", file=path, columns=", ".join(faults))
    return list(people.values())


def is_no_student(label: str, cells: list[str]) -> bool:
    """Whether the row holds totals, keys, a footnote, or the headings in other words."""
    if _SUMMARY_ROW.fullmatch(label) or (label.replace(" ", "").isalpha() and heads_ids(label)):
        return True
    return bool(_FOOTNOTE.search(label)) and sum(map(bool, cells)) == 1


def _enrol(headings: Headings, column: int, people: dict[str, Person]) -> None:
    table = headings.table
    for index in [*table.misquoted, *(index for index, _ in people_astray(headings, column))]:
        if index > headings.row:
            raise UserError("intake.roster-misquoted", file=table.name, row=index + 1)
    for index, person in people_in(headings, column).items():
        where = {"file": table.name, "row": index + 1, "id": person.student}
        if not re.search(r"\w", person.student) or is_no_student(person.student, table.rows[index]):
            continue
        if _ROUNDED_ID.fullmatch(person.student):
            raise UserError("intake.roster-damaged", **where)
        if people.setdefault(person.student, person) != person:
            raise UserError("intake.roster-duplicate", **where)
