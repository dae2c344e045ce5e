"""The archives that a site ships, run in Pyodide and held against CPython."""

import json
import re
import tempfile
from copy import deepcopy
from dataclasses import asdict
from functools import cache
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import msgspec
import numpy
import pytest
from bs4 import BeautifulSoup

from grader.bank.library import Bank
from grader.code.packages import PACKAGES
from grader.figures.live import NAMES
from grader.runtime import archives
from grader.runtime.headless import run_script
from grader.runtime.packing import unpack
from grader.runtime.workers import checker
from tests.runtime import in_pyodide

CASES = Path(__file__).parents[1] / "answers"
CHECK_ARGUMENTS = ("answer", "key", "kind", "variables", "places", "exact", "digits", "tolerance")
ARCHIVES = {
    "first": [],
    "checker": ["grader"],
    "mpmath": ["grader", "mpmath"],
    "algebra": ["stdlib", "grader", "mpmath", "sympy"],
    "student": ["stdlib", "grader"],
}


@cache
def shipped():
    return {path.stem: path for layer in archives.python_layers() for path in layer.glob("*.bin")}


def lazy_modules():
    root = Path(archives.__file__).parents[2]
    folders = (root / "grader" / name for name in ("answers", "events", "figures", "bank/kinds"))
    paths = (path.relative_to(root) for folder in folders for path in folder.rglob("[a-z]*.py"))
    return [".".join(path.with_suffix("").parts) for path in paths]


def in_worker(role, requests=(), cases=(), pages=None, modules=()):
    """The checker is "first" as it starts, then "checker", "mpmath" or "algebra" as it grows."""
    bins = shipped()
    added = ARCHIVES[role]
    job = {"added": added, "requests": requests, "cases": cases, "pages": pages, "modules": modules}
    files = {f"{name}.zip": unpack(bins[name]) for name in added}
    files["job.json"] = json.dumps(job).encode()
    if role == "student":
        files |= {f"{name}.bin": bins[name].read_bytes() for name in PACKAGES}
        return json.loads(run_script(Path(in_pyodide.__file__), files))
    files["snapshot"] = unpack(bins["snapshot"])
    return json.loads(archives.run_as_checker(Path(in_pyodide.__file__), files))


def in_cpython(requests):
    return [json.loads(checker.handle(json.dumps(request))) for request in requests]


def grading(problem, part, answer):
    asked = {
        "problem": msgspec.to_builtins(problem),
        "name": part.name,
        "answers": {part.name: answer},
    }
    return {"op": "grade", "lang": "zh", **asked}


def giving(problem, part, values):
    if part.question.kind == "code":
        return grading(problem, part, {"results": values, "error": "", "detail": ""})
    return grading(problem, part, values[0] if len(values) == 1 else values)


@pytest.fixture(scope="module")
def parts():
    bank = Bank()
    problems = [bank[name].default for name in bank.ids()]
    parts = [(problem, part) for problem in problems for part in problem.parts]
    return [(problem, part) for problem, part in parts if part.question.kind != "text"]


def test_typed_answers_get_the_same_verdicts_as_in_cpython():
    lines = [line for path in CASES.glob("*.jsonl") for line in path.read_bytes().splitlines()]
    rows = [json.loads(line) for line in lines]
    cases = [{name: row[name] for name in CHECK_ARGUMENTS if name in row} for row in rows]
    verdicts = in_worker("algebra", cases=cases)["verdicts"]
    assert len(verdicts) > 100
    assert verdicts == in_pyodide.check_cases(deepcopy(cases))


def test_every_key_is_right_and_every_mistake_is_judged_as_in_cpython(parts):
    keys = [giving(problem, part, part.key) for problem, part in parts]
    slips = [giving(problem, part, each.key) for problem, part in parts for each in part.mistakes]
    requests = keys + slips
    replies = in_worker("checker", requests)["replies"]
    handed_on = [place for place, reply in enumerate(replies) if "missing" in reply]
    assert {replies[place]["missing"] for place in handed_on} <= {"sympy", "mpmath"}
    second = in_worker("algebra", [requests[place] for place in handed_on])["replies"]
    for place, reply in zip(handed_on, second, strict=True):
        replies[place] = reply
    assert replies == in_cpython(requests)
    assert {reply["result"]["status"] for reply in replies[: len(keys)]} == {"correct"}


def test_numbers_previews_and_figures_need_only_the_small_interpreter():
    ppv = Bank()["ppv"].default
    typed = ["１／６", "16.7%", "0.99", "1/", "六分之一", r"\frac{1}{6}", "9^9^9", "1:5", "1.67e-1"]
    formula = asdict(ppv.part("c").question)
    requests = [
        *(grading(ppv, ppv.part("b"), text) for text in typed),
        *({"op": "draw", "lang": "zh", "name": name, "settings": {}} for name in NAMES),
        {"op": "preview", "lang": "en", "question": formula, "text": "ln(ps)/sqrt(f)"},
        {"op": "deal", "lang": "en", "stamp": "hw1-0", "student": "张三", "counts": {"ppv": 9}},
    ]
    assert in_worker("checker", requests)["replies"] == in_cpython(requests)


def test_a_first_verdict_waits_for_neither_the_solver_nor_the_figures():
    ppv = Bank()["ppv"].default
    typed = ("1/6", "99%", "六分之一", "", "x = 1/6", "约0.167", "后验概率=0.99")
    numbers = [grading(ppv, ppv.part("b"), text) for text in typed]
    numbers.append({"op": "deal", "lang": "en", "stamp": "a", "student": "7", "counts": {"b": 9}})
    drawing = {"op": "draw", "lang": "en", "name": "unit-square", "settings": {}}
    *verdicts, working, figure = in_worker(
        "first", [*numbers, grading(ppv, ppv.part("b"), "P(D) = 0.01 = 1/6"), drawing]
    )["replies"]
    assert verdicts == in_cpython(numbers)
    assert working == {"missing": "grader.events"}
    assert figure == {"missing": "grader.runtime.workers.figures"}


def test_the_snapshot_alone_marks_as_cpython_does_or_says_what_it_lacks(parts):
    requests = [
        giving(problem, part, each.key)
        for problem, part in parts
        for each in (part, *part.mistakes)
    ]
    problem, part = next(each for each in parts if each[1].question.kind == "code")
    requests.append(grading(problem, part, {"results": [], "error": "timeout", "detail": ""}))
    replies = in_worker("first", requests)["replies"]
    marked = [pair for pair in zip(requests, replies, strict=True) if "missing" not in pair[1]]
    assert len(marked) > 0.7 * len(requests)
    assert [reply for _, reply in marked] == in_cpython([request for request, _ in marked])
    assert all(each["missing"].startswith("grader.") for each in replies if "missing" in each)


def test_only_algebra_needs_the_whole_standard_library():
    missing = in_worker("mpmath", modules=lazy_modules())["missing"]
    assert set(missing.values()) == {"sympy"}
    assert "grader.answers.prove.proofs" in missing


def test_an_irrational_number_needs_only_mpmath_more():
    ppv = Bank()["ppv"].default
    requests = [grading(ppv, ppv.part("b"), text) for text in ("ln(2)/4", "1/sqrt(35)", "1e-3")]
    assert in_worker("mpmath", requests)["replies"] == in_cpython(requests)


def test_every_cell_of_the_course_runs(built_site):
    pages = {}
    for path in sorted(built_site.rglob("*.html")):
        if "data-cell" in (html := path.read_text("utf-8")):
            name = path.relative_to(built_site).as_posix()
            lang = "zh" if name.startswith("zh/") else "en"
            soup = BeautifulSoup(html, "html.parser")
            cells = soup.select("[data-cell] [data-editor] pre")
            named = [json.loads(each["data-problems"]) for each in soup.select("[data-problems]")]
            given = {"problems": [problem for each in named for problem in each]}
            pages[name] = [
                {"op": "cell", "lang": lang, "number": number, "source": cell.get_text(), **given}
                for number, cell in enumerate(cells, 1)
            ]
    assert {"lessons/base-rates/index.html", "zh/labs/two-boxes/index.html"} <= pages.keys()
    endings = in_worker("student", pages=pages)["pages"]
    assert {name: each for name, each in endings.items() if any(each)} == {}


def test_cells_have_the_usual_standard_library():
    names = """asyncio bisect csv dataclasses datetime decimal doctest hashlib heapq itertools json
        logging pickle pprint random secrets sqlite3 statistics string timeit unittest"""
    source = "\n".join(f"import {name}" for name in names.split()) + "\n'先验'.encode('gbk')"
    page = [{"op": "cell", "lang": "en", "number": 1, "source": source}]
    assert in_worker("student", pages={"page": page})["pages"] == {"page": [{}]}


def test_numpy_has_the_desktops_integers():
    expressions = [
        "7 ** np.arange(21) / (7 ** np.arange(21) + 3 ** np.arange(21))",
        *(f"np.{each} * 10**9" for each in ("array([[3, 4]])", "full(2, 5)", "ones(1, int) * 9")),
        *("np.power(7, 20)", "np.prod([7] * 20)", "np.cumprod(range(1, 20))", "np.square(10**5)"),
        "np.power.outer([2], [3])",
        "np.random.RandomState(1).rand() < 1 and np.random.randint(7, 8, 2) ** 20",
        "np.random.binomial(np.array([9, 8]), 1.0) ** 15",
        "np.bincount(np.array([1, 1])).tolist() + np.repeat([1], np.array([2])).tolist()",
        "[str(np.arange(2, dtype=kind).dtype) for kind in (np.int32, 'int32', float, int)]",
        "np.asarray(np.zeros(1, np.int32)).dtype.name",
        "np.ma.array([1, 2], mask=[0, 1]).sum() + np.linalg.matrix_rank(np.eye(2, dtype=int))",
    ]
    on_a_desktop = [numpy.array(eval(each, {"np": numpy})).tolist() for each in expressions]
    page = [
        {"op": "cell", "lang": "en", "number": 1, "source": source}
        for each, value in zip(expressions, on_a_desktop, strict=True)
        for source in [f"import numpy as np\nassert np.array({each}).tolist() == {value!r}"]
    ]
    assert [*filter(None, in_worker("student", pages={"page": page})["pages"]["page"])] == []


def test_no_exercise_is_shipped():
    with ZipFile(BytesIO(unpack(archives.grader_layer() / "grader.bin"))) as shipped:
        names = shipped.namelist()
    others = [name for name in names if not re.fullmatch(r".*\.pyc|grader/messages/.*", name)]
    assert "grader/bank/attempt.pyc" in names
    assert others == []


@pytest.mark.parametrize("package", ["sympy", "desk"])
def test_the_page_and_the_command_use_the_same_libraries(package):
    pinned = re.findall(r"^\w\S+", archives.requirements_of(package).read_text("utf-8"), re.M)
    constraints = (Path(__file__).parents[2] / "constraints.txt").read_text("utf-8").split()
    assert len(pinned) >= 2
    assert set(pinned) <= set(constraints)


def test_the_temporary_folder_may_have_any_name(tmp_path, monkeypatch):
    folder = tmp_path / "Wang, 晓明 #1 100%"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    assert in_worker("checker", cases=[{"answer": "2/4", "key": "1/2"}])["verdicts"][0][2] == "1"
