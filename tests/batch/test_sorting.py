"""Files are known by their content, and columns can be corrected."""

import pytest

from grader.bank.library import BUNDLED
from grader.batch.intake.gathering import Choices, columns_of
from grader.batch.intake.sorting import guess_kind
from tests.batch.saving import save
from tests.batch.sheets import BANK, grade, run, totals
from tests.manual import ROOT

SAMPLES = ROOT / "tests" / "batch" / "samples"


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("export", ROOT / "examples" / "class.csv"),
        ("export", "student,First,Second\n01,0.0594,1/6"),
        ("export", "ID number,Response 1\n01,A"),
        ("handins", SAMPLES / "issued" / "hand-in.json"),
        ("assignment", SAMPLES / "issued" / "hw1.toml"),
        ("assignment", 'format = 1\nexercises = ["ppv"'),
        ("issued", SAMPLES / "issued" / "hw1.issued.json"),
        ("exercise", BUNDLED / "ppv.toml"),
        ("overrides", SAMPLES / "overrides-1.toml"),
        ("roster", "学号,姓名,性别,电话\n01,王芳,女,13800000000"),
        ("gradebook", ROOT / "examples" / "gradebook.csv"),
        ("gradebook", "Username,Homework [Total Pts: 4 Score] |12\nana,"),
        ("picture", "<svg></svg>"),
        ("unknown", "Dear all,\nit is due on Friday."),
        ("unknown", ""),
    ],
)
def test_a_file_is_sorted_whatever_its_name(tmp_path, kind, content):
    path = save(
        tmp_path / "file", content if isinstance(content, str) else content.read_text("utf-8")
    )
    assert guess_kind(path) == kind
    assert kind not in ("handins", "export") or guess_kind(tmp_path) == kind


SHEET = "ID,Wer,Matrikel,,[ppv.a] One,Zwei\n1,Ana,07,x,0.0594,1/6\n"


def test_a_refused_sheet_shows_its_columns_and_takes_corrections(tmp_path):
    path = save(tmp_path / "a.csv", "Wer,[ppv.a] One,Zwei\n07,0.0594,1/6\n")
    who, one, two = columns_of([path], BANK, None, Choices())["a.csv"]
    assert [(each.use, each.examples) for each in (who, one)] == [
        ("-", ("07",)),
        ("ppv.a", ("0.0594",)),
    ]
    assert totals(grade(path, columns={who.key: "student", two.key: "ppv.b"})) == {"07": 2}
    swapped = {who.key: "student", one.key: "ppv.b", two.key: "ppv.a"}
    assert totals(grade(path, columns=swapped))["07"] < 1


def test_the_command_corrects_columns(tmp_path):
    uses = ["matrikel=student", "Wer=name", "#6=ppv.b", "[ppv.a] One=-"]
    done = run(save(tmp_path / "a.csv", SHEET), *(f"--column={use}" for use in uses))
    assert done.rows("scores.csv") == [{"student": "07", "ppv.b": "1", "total": "1"}]
    assert "name: Wer" in done.printed


@pytest.mark.parametrize(
    ("use", "cause"), [("Drei=name", "called Drei"), ("Wer=ppv.z", "cannot hold")]
)
def test_a_correction_that_fits_nothing_is_refused(tmp_path, use, cause):
    assert cause in run(save(tmp_path / "a.csv", SHEET), "--column", use).error
