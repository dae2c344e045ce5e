"""`grader issue`: what it hands out, and that nobody's numbers ever change behind their back."""

import re
import shutil
import sys
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import openpyxl
import pytest

from grader.bank.dealing import deal
from grader.batch.assignments.plain import plain_text
from tests.batch.coursework import STUDENTS, Coursework, ppv_answers, words_of
from tests.manual import ROOT, run_page

SAMPLE = Path(__file__).with_name("samples") / "issued"
FULL_MARKS = dict.fromkeys(STUDENTS, "2")


@pytest.fixture
def work(tmp_path):
    return Coursework(tmp_path)


@pytest.fixture
def issued(work):
    work.issue()
    return work


def files_in(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_each_student_is_marked_on_the_numbers_of_their_own_handout(work, lang):
    work.issue("--lang", lang)
    assert len({tuple(ppv_answers(work.handout(student))) for student in STUDENTS}) >= 4
    work.grade(work.form_export())
    assert work.totals() == FULL_MARKS


def test_a_classmates_answer_is_right_only_on_the_same_numbers(issued):
    answers = {student: ppv_answers(issued.handout(student)) for student in STUDENTS}
    copied = answers["00101"]
    rows = [["Student ID", *issued.titles()], *([student, *copied] for student in STUDENTS)]
    issued.grade(issued.sheet("form.csv", rows))
    marks = [row["screening.a"] for row in issued.rows("scores.csv")]
    assert marks == ["1" if answers[student] == copied else "0" for student in STUDENTS]


def test_the_printout_holds_every_handout_and_the_key_sheet_agrees_with_it(issued):
    sheets = issued.read("hw1/private/handouts.html").split("<article")[1:]
    keys = list(openpyxl.load_workbook(issued.folder / "hw1/private/keys.xlsx").active.values)[1:]
    for student, sheet, row in zip(STUDENTS, sheets, keys, strict=True):
        assert student in sheet
        exact = [cell.split()[0] for cell in row[2:]]
        assert [*row[:2], *exact] == [student, f"Name {student}", *ppv_answers(words_of(sheet))]
        for key, cell in zip(exact, row[2:], strict=True):
            assert float(cell.split()[-1]) == pytest.approx(Fraction(key), rel=0.005)


def test_answers_typed_into_the_blank_sheet_are_graded(issued):
    book = openpyxl.load_workbook(issued.folder / "hw1/private/blank-sheet.xlsx")
    for student, _, *cells in book.active.iter_rows(min_row=2):
        cells[0].value, cells[1].value = ppv_answers(issued.handout(student.value))
    book.save(issued.folder / "typed.xlsx")
    issued.grade(issued.folder / "typed.xlsx")
    assert issued.totals() == FULL_MARKS


def test_what_students_get_holds_no_key_hint_or_solution(work):
    work.set('numbers = "same"', ["screening", "every-kind"])
    work.issue()
    public = "".join(data.decode() for data in files_in(work.folder / "hw1/public").values())
    assert "<math" in public
    assert "5% of those who do not" in public
    for secret in ("297/5000", "0.0594", "1/6", "Picture 100,000", "true positives", "sum(counts)"):
        assert secret not in public + work.handout("00101")
    assert "00101" not in public


def test_form_titles_show_only_what_is_true_for_everyone(work):
    work.edit_exercise(
        "that the test is positive?", "that the test is positive, at {prevalence:%}?"
    )
    work.issue()
    assert "%" not in work.read("hw1/public/questions.txt")
    varied, shared = work.titles()
    assert varied.endswith("Use the numbers on your own handout or homework page.")
    assert shared.endswith("that this person has the disease?")


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"$P(\overline{A} \mid B)$ & 5% < 1", "P(A\u0305∣B) & 5% < 1"),
        (r"$\frac{1}{2}$, $\frac{a+b}{cd}$", "1/2, (a+b)/(cd)"),
        (r"$\sqrt{x+1}$, $\theta^8$", "√(x+1), θ^8"),
        ("| | rain |\n|---|---|\n| late | 3 |", "| rain\nlate | 3"),
        (r"$\frac{1}{2}x^2 y$ and $\ln p$", "1/2·x^2 y and ln p"),
        ("one<br>two\n\nthree", "one\ntwo\nthree"),
        ("1. one\n2. two", "1. one\n2. two"),
    ],
)
def test_maths_stays_readable_as_plain_text(markdown, text):
    assert plain_text(markdown) == text


def test_issuing_is_repeatable_even_after_the_frozen_file_is_lost(issued):
    before = files_in(issued.folder)
    (issued.folder / "hw1.issued.json").unlink()
    shutil.rmtree(issued.folder / "hw1")
    issued.issue()
    assert files_in(issued.folder) == before


def test_a_changed_roster_moves_nobody(issued):
    before = {student: issued.handout(student) for student in STUDENTS[1:]}
    issued.enrol(["00001", *reversed(before)])
    said = issued.issue()
    assert "New on the roster (1): 00001" in said
    assert "No longer on the roster (1): 00101" in said
    assert {student: issued.handout(student) for student in before} == before
    assert len(ppv_answers(issued.handout("00001"))) == 2
    assert not (issued.folder / "hw1/private/handouts/00101.html").exists()


@pytest.mark.parametrize("change", ["numbers", "broken", "deleted"])
def test_a_changed_exercise_is_noticed_and_changes_nothing(issued, change):
    before, export = files_in(issued.folder / "hw1"), issued.form_export()
    if change == "deleted":
        shutil.rmtree(issued.exercise.parent)
    else:
        issued.edit_exercise("[0.004, 0.01, 0.02]", "[0.1, 0.2]" if change == "numbers" else "[")
    for said in (issued.issue(), issued.grade(export)):
        assert "The issued numbers and keys still apply" in said
    assert files_in(issued.folder / "hw1") == before
    assert issued.totals() == FULL_MARKS


def test_an_added_exercise_must_be_issued_and_moves_nobody(issued):
    export = issued.form_export()
    issued.set(exercises=["screening.a", "screening.b", "factory-defect.a"])
    assert "factory-defect, which has not been issued" in issued.grade(export, fails=True)
    assert "Added: factory-defect" in issued.issue()
    issued.grade(export)
    assert issued.totals() == FULL_MARKS


def test_points_and_rounding_can_change_after_issuing(issued):
    export = issued.form_export()
    issued.set("points = 3\ndigits = 2")
    assert "rounding rule" in issued.grade(export)
    assert set(issued.totals().values()) == {"6"}


@pytest.mark.parametrize("setting", ['numbers = "same"', 'id = "hw2"'])
def test_settings_that_would_change_the_numbers_are_refused(issued, setting):
    before = issued.read("hw1.issued.json")
    issued.set(setting)
    assert "was issued" in issued.issue(fails=True)
    assert issued.read("hw1.issued.json") == before


def test_two_digits_are_issued_only_on_numbers_that_tell_a_mistake_from_the_key(work):
    work.set("digits = 2")
    work.issue()
    for problem in work.load().variants["screening"]:
        ill = Fraction(re.search(r"([\d.]+)%", problem.story["en"])[1]) / 100
        positive, posterior = map(Fraction, ppv_answers(problem.story["en"]))
        assert f"{float(ill / positive):.2g}" != f"{float(posterior):.2g}"


WRONG_KEY = """
format = 1
title = { en = "Coins", zh = "硬币" }
story = { en = "Heads has chance {p:%}.", zh = "正面的概率为 {p:%}。" }
hints = { en = [], zh = [] }
solution = { en = "{a:d}", zh = "{a:d}" }
given = { p = 0.1 }
vary = { p = [0.1, 0.2, 0.3] }
parts.a = { kind = "probability", ask = { en = "Two heads?", zh = "两次正面？" }, answer = "2*p" }
"""


def test_a_wrong_key_is_corrected_only_when_asked(work):
    work.exercise.write_text(WRONG_KEY, "utf-8")
    work.set(exercises=["screening"])
    work.issue()
    handouts = {student: work.handout(student) for student in STUDENTS}
    rows = [[s, f"({re.search(r'[0-9]+%', text)[0]})^2"] for s, text in handouts.items()]
    export = work.sheet("form.csv", [["Student ID", *work.titles()], *rows])
    work.edit_exercise("2*p", "p^2")
    work.issue()
    work.grade(export)
    assert set(work.totals().values()) == {"0"}

    work.issue("--correct", "screening")
    assert "has changed" not in work.grade(export)
    assert set(work.totals().values()) == {"1"}
    assert {student: work.handout(student) for student in STUDENTS} == handouts


@pytest.mark.parametrize(
    ("old", "new"),
    [("0.2, 0.3]", "0.2, 0.4]"), ("{p:%}", "{2*p:%}"), ('"probability"', '"odds"')],
)
def test_a_correction_may_not_change_what_students_saw(work, old, new):
    work.exercise.write_text(WRONG_KEY, "utf-8")
    work.set(exercises=["screening"])
    work.issue()
    before = work.read("hw1.issued.json")
    work.edit_exercise(old, new)
    assert "cannot be corrected" in work.issue("--correct", "screening", fails=True)
    assert work.read("hw1.issued.json") == before


def test_a_key_that_fails_its_own_checks_is_not_issued(work):
    work.edit_exercise('"594/10000" = "correct"', '"595/10000" = "correct"')
    assert "checks" in work.issue(fails=True)
    assert not list(work.folder.glob("hw1[!.]*")) + list(work.folder.glob("*.json"))


def test_issued_answers_are_never_marked_against_other_numbers(issued):
    export, out = issued.form_export(), issued.folder / "results"
    assert "--assignment" in issued.run("grade", export, "--out", out, fails=True)
    (issued.folder / "hw1.issued.json").unlink()
    assert ".issued.json" in issued.grade(export, fails=True)
    issued.edit_exercise("[0.004, 0.01, 0.02]", "[0.004, 0.01, 0.03]")
    issued.issue()
    assert "with other numbers" in issued.grade(export, fails=True)
    assert not out.exists()


@pytest.mark.parametrize("heading", ["screening.b", "[screening.b] How likely?"])
def test_default_answers_are_never_marked_against_issued_numbers(issued, heading):
    export = issued.sheet("form.csv", [["student", heading], ["00101", "1/6"]])
    assert "default numbers" in issued.grade(export, fails=True)


def test_a_base_install_writes_all_but_the_page(work, monkeypatch):
    monkeypatch.setitem(sys.modules, "deno", None)
    assert ".[sandbox]" in work.run("issue", work.file)
    assert [path.name for path in (work.folder / "hw1/public").iterdir()] == ["questions.txt"]
    assert work.handout("00101")


def test_the_frozen_samples_still_grade(work):
    """They were issued by the first release. Their exercise's file is not among them."""
    shutil.copytree(SAMPLE, work.folder, dirs_exist_ok=True)
    shutil.rmtree(work.exercise.parent)
    work.grade(work.folder / "hand-in.json")
    # Late 0.18 + 0.8/3 = 67/150; rain 27/67 = 0.40 on two digits; half of the row is blank.
    (marks,) = work.rows("scores.csv")
    assert list(marks.values()) == ["00101", "1", "2", "1", "0.5", "0.25", "4.75"]


def test_the_draw_never_changes():
    """If it did, an upgrade would mark every issued assignment against other numbers."""

    def lot(student, place):
        return sha256(f"hw1-88d0be\0ppv\0{student}\0{place}".encode()).hexdigest()

    for student in STUDENTS:
        _, lowest = min((lot(student, place), place) for place in range(16))
        assert deal("hw1-88d0be", student, {"ppv": 16}) == {"ppv": lowest}


@pytest.mark.parametrize("name", ["hw1.toml", "hw1.issued.json", "hand-in.json"])
def test_a_newer_format_is_refused(work, name):
    shutil.copytree(SAMPLE, work.folder, dirs_exist_ok=True)
    newer = re.sub(r'(format"? ?[=:] )1', r"\g<1>2", work.read(name), count=1)
    (work.folder / name).write_text(newer, "utf-8")
    said = work.grade(work.folder / "hand-in.json", fails=True)
    assert name in said
    assert "newer" in said


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", ["assignments", "results"])
def test_the_manuals_commands(tmp_path, monkeypatch, lang, name):
    # The browser tests build the page.
    monkeypatch.setattr("grader.site.standalone.write_homework", lambda *_: None)
    assert run_page(ROOT / "docs" / lang / "manual" / f"{name}.md", tmp_path) >= 2


OWN = """format = 2
title = "t"
story = "{p}"
given.p = 0.3
[parts.a]
ask = "?"
answer = "p"
"""


def test_every_fault_is_named_on_a_line_of_its_own(tmp_path):
    work = Coursework(tmp_path)
    work.exercise.write_text(OWN + '[parts.b]\nask = "![x](no.png)"\nanswer = "4/3"', "utf-8")
    picture, key = work.issue(fails=True).splitlines()
    assert "no.png" in picture
    assert "4/3" in key


def test_a_part_with_a_tolerance_keeps_it(tmp_path):
    work = Coursework(tmp_path)
    work.exercise.write_text(OWN + 'tolerance = "5%"', "utf-8")
    work.set("exact = true", ["screening"])
    work.issue()
    assert "5%" in work.read("hw1/public/questions.txt")


def test_a_fault_in_numbers_that_nobody_had_stops_no_class(tmp_path):
    work = Coursework(tmp_path)
    work.exercise.write_text(OWN.replace("[parts", "vary.p = [0.4, 1.5]\n[parts"), "utf-8")
    work.set(exercises=["screening"])
    work.grade(work.sheet("a.csv", [["student", "screening.a"], *([s, "0.4"] for s in STUDENTS)]))
    assert [row["reason"] for row in work.rows("review.csv")] == ["not-as-issued"]
