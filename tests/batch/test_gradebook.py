"""One column changes, no other byte does, and no mark lands on the wrong student."""

import codecs
from dataclasses import replace

import pytest

from grader.batch.assignments.assignment import Assignment
from grader.batch.reports.gradebook import Gradebook
from grader.messages import UserError
from tests.batch.saving import save
from tests.batch.sheets import BANK, grade, run

ASKED = Assignment.of_parts(["ppv.a", "ppv.b"], BANK)
SHEET = "student,name,ppv.a,ppv.b\n0301,Ada Byron,0.0594,1/6\n0302,王芳,0.02,0.495\n"  # 2 and 0.5
CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Bayes (12),Final Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,,2.00,(read only)\n"
    '"Byron, Ada",0302,0301,ada,"A ""1""\nB",{0},0.00\n'
    "王芳,0301,0302,fang,A,{1},0.00\n"
    '"Student, Test",99,,test,A,,0.00\n'
)
MOODLE = (
    '"First name","Last name","ID number","Email address","Quiz: Bayes (Real)",'
    '"Quiz: Bayes (Percentage)","Course total (Real)"\r\n'
    "芳,王,0302,fang@x.edu,{1},-,-\r\nAda,Byron,0301,ada@x.edu,{0},-,-\r\nNo,Show,0303,no@x.edu,-,-,-"
)
BLACKBOARD = (
    '\ufeff"Last Name","First Name","Username","Student ID","Bayes [Total Pts: 2 Score] |77"\r\n'
    '"Byron","Ada","ada","0301","{0}"\r\n"王","芳","fang","0302","{1}"\r\n'
)


def filled(folder, text, sheet=SHEET, column=None, scale=None, contested=()):
    book = Gradebook(save(folder / "book.csv", text), column, scale)
    graded = replace(grade(save(folder / "a.csv", sheet)), contested=set(contested))
    return book.fill(graded, ASKED, "en")


@pytest.mark.parametrize(
    ("template", "empty", "encoding"),
    [
        (CANVAS, "", "utf-8"),
        (CANVAS, "", "gbk"),
        (MOODLE, "-", "utf-8"),
        (BLACKBOARD, "", "utf-8"),
        (BLACKBOARD.replace(",", "\t"), "Needs Grading", "utf-16-le"),
        (BLACKBOARD.replace(",", "\t"), "", "utf-16-be"),
    ],
    ids=["canvas", "canvas-gbk", "moodle", "blackboard", "blackboard-xls", "big-endian"],
)
def test_only_the_marks_change(tmp_path, template, empty, encoding):
    before = template.format(empty, empty)
    book = save(tmp_path / "book.xls", before, encoding)
    result = run(save(tmp_path / "a.csv", SHEET), "--gradebook", book)
    assert (result.out / "gradebook.xls").read_bytes() == template.format(2, 0.5).encode(encoding)
    assert book.read_bytes() == before.encode(encoding)
    assert result.rows("review.csv") == []


def test_a_decimal_comma_is_kept(tmp_path):
    template = "\ufeff" + CANVAS.replace(",", ";").replace("2.00", "2,00")
    data = filled(tmp_path, template.format("", "")).data
    assert data.startswith(codecs.BOM_UTF8)
    assert data.decode() == template.format("2", "0,5")


@pytest.mark.parametrize("ids", [("ada", "FANG"), ("0301", "0302")])
def test_students_are_found_by_whichever_id_they_gave(tmp_path, ids):
    sheet = SHEET.replace("0301", ids[0]).replace("0302", ids[1])
    assert filled(tmp_path, CANVAS.format("", ""), sheet).data.decode() == CANVAS.format(2, 0.5)


def test_canvass_own_id_needs_the_name_to_agree(tmp_path):
    without_sis = CANVAS.replace(",0301,ada", ",,ada").replace(",0302,fang", ",,fang")
    with pytest.raises(UserError, match="No student could be matched"):
        filled(tmp_path, without_sis.format("", ""))
    swapped = SHEET.replace("0301,A", "0302,A").replace("0302,王", "0301,王")
    assert filled(tmp_path, without_sis.format("", ""), swapped).count == 2


@pytest.mark.parametrize(
    ("row", "contested", "reason"),
    [
        ("302,王芳", (), "not-in-gradebook"),
        ("0303,王芳", (), "gradebook-classmate"),
        ("0302,Zed", (), "gradebook-stranger"),
        ("0302,王芳", ("0302",), "gradebook-contested"),
    ],
)
def test_a_doubtful_mark_is_left_out(tmp_path, row, contested, reason):
    sheet = SHEET.replace("0302,王芳", row)
    book = filled(tmp_path, MOODLE.format("-", "-"), sheet, contested=contested)
    assert book.data.decode() == MOODLE.format(2, "-")
    assert [entry.reason for entry in book.review] == [reason]


def test_names_in_another_script_hold_nobody_back(tmp_path):
    sheet = SHEET.replace("Ada Byron", "阿达").replace("王芳", "Wang Fang")
    book = filled(tmp_path, MOODLE.format("-", "-"), sheet)
    assert book.data.decode() == MOODLE.format(2, 0.5)
    assert [entry.reason for entry in book.review] == ["gradebook-name"] * 2


def test_an_id_in_two_rows_is_left_out(tmp_path):
    twice = MOODLE.replace("0303", "0302")
    assert filled(tmp_path, twice.format("-", "-")).data.decode() == twice.format(2, "-")


def test_marks_are_replaced_only_in_a_named_column_and_an_excuse_never(tmp_path):
    text = CANVAS.format("1.00", "EX")
    with pytest.raises(UserError, match=r"already holds other marks.*--gradebook-column"):
        filled(tmp_path, text)
    book = filled(tmp_path, text, column="bayes")
    assert book.data.decode() == CANVAS.format(2, "EX")
    assert [entry.reason for entry in book.review] == ["gradebook-replaced", "gradebook-kept"]


def test_it_asks_which_of_several_columns(tmp_path):
    two = MOODLE.replace("Bayes (Percentage)", "Odds (Real)")
    with pytest.raises(
        UserError, match=r"--gradebook-column.*Bayes \(Real\), Quiz: Odds \(Real\)$"
    ):
        filled(tmp_path, two.format("-", "-"))
    assert filled(tmp_path, two.format("-", "-"), column="Bayes").data.decode() == two.format(
        2, 0.5
    )
    with pytest.raises(UserError, match="--gradebook-column"):
        filled(tmp_path, two.format("-", "-"), column="ID number")


@pytest.mark.parametrize(
    "template", [CANVAS.replace("2.00", "10"), BLACKBOARD.replace(": 2", ": 10")]
)
def test_it_asks_when_the_maximum_is_another(tmp_path, template):
    text = template.format("", "")
    with pytest.raises(UserError, match=r"out of 10.*out of 2.*--gradebook-marks"):
        filled(tmp_path, text)
    assert filled(tmp_path, text, scale="scaled").data.decode() == template.format(10, 2.5)
    assert filled(tmp_path, text, scale="raw").data.decode() == template.format(2, 0.5)
