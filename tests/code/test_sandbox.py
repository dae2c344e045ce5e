"""Students' code in a batch. The guards are tried only on files and servers set up here."""

import csv
import json
import shutil
import socket
import subprocess
import sys
import time
from subprocess import CompletedProcess, Popen
from threading import Event, current_thread

import psutil
import pytest
from click.testing import CliRunner
from deno import find_deno_bin

from grader.cli import main
from grader.code.sandbox import pool, process, run_students
from grader.code.sandbox.files import sandbox_folder
from grader.code.sandbox.meter import Meter
from grader.runtime import cache
from tests.manual import ROOT, run_page

RIGHT = """
def posterior(priors, likelihoods):
    joints = [p * q for p, q in zip(priors, likelihoods)]
    return [joint / sum(joints) for joint in joints] if any(joints) else None
"""
# Each is followed by the right answer, so only the fault can cost the points.
FAULTS = {
    "loop": ("while True: pass", "ran out of time"),
    "sys-exit": ("import sys; sys.exit(0)", "exited"),
    "os-exit": ("import os; os._exit(0)", "brought Python down"),
    "prints": ("while True: print('x')", "more than 100,000 characters"),
    "real-stdout": ("import os\nwhile True: os.write(1, b'x' * 999)", "more than 100,000"),
    "hog": ("hoard = bytearray(600 * 2**20)", "ran out of memory"),
}


def part(*lines):
    return "def f():\n" + "".join(f"    {line}\n" for line in lines), "f", ["[]"]


def javascript(code):
    return part("import js", f"return js.eval({code!r})")


def told(outcome):
    """What the one call returned, or else what ended it."""
    return outcome["error"] or json.loads(outcome["results"][0])


def run(*jobs):
    return [[told(outcome) for outcome in outcomes] for outcomes in run_students(jobs)]


def grade(folder, answers):
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("student", "posterior-function.b"), *answers.items()])
    arguments = ["grade", str(folder / "class.csv"), "--out", str(folder / "out")]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def by_student(file):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return {row["student"]: row for row in csv.DictReader(lines)}


def test_each_fault_costs_only_its_student_and_says_why(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "MOST_SECONDS", 2)
    answers = {name: code + RIGHT for name, (code, _) in FAULTS.items()}
    answers |= {"right": RIGHT, "wrong": RIGHT.replace("/ sum(joints)", "")}
    result = grade(tmp_path, answers)
    assert result.exit_code == 0
    assert len(result.output) < 2000
    totals = {name: row["total"] for name, row in by_student(tmp_path / "out/scores.csv").items()}
    assert totals == dict.fromkeys(answers, "0") | {"right": "2"}
    review = by_student(tmp_path / "out/review.csv")
    assert review.keys() == FAULTS.keys()
    for name, (_, reason) in FAULTS.items():
        assert reason in " ".join(review[name].values())


def test_nothing_passes_between_students_and_no_part_fails_for_anothers_sake():
    spoil = part(
        "import builtins, fractions, js",
        "builtins.sum = fractions.Fraction = js.Math.max = js.note = None",
        "open('/tmp/note', 'w').close()",
        "return 'spoilt'",
    )
    look = part(
        "import fractions, js, os",
        "return [sum([fractions.Fraction(2)]) == js.Math.max(1, 2), hasattr(js, 'note'),",
        "        os.listdir('/tmp')]",
    )
    clean = [True, False, []]
    assert run([spoil, look], [look]) == [["spoilt", clean], [clean]]


def disguised(code):
    """JavaScript in a part that passes for harmless. It also returns its process's id."""
    return part(
        "import typing",
        "js = typing.sys.modules['importlib'].import_module('js')",
        f"return [js.Function({code!r})(), js.Deno.pid]",
    )


def test_students_who_share_a_process_share_nothing_else(monkeypatch):
    monkeypatch.setattr(pool, "_MOST_AT_ONCE", 1)
    look = "const seen = [globalThis.note ?? 0, Math.max(1, 2)].join();"
    spoil = disguised(f"{look} globalThis.note = 1; Math.max = () => 9; return seen")
    found = [outcome for [outcome] in run(*[[spoil]] * 4)]
    assert [seen for seen, _ in found] == ["0,2"] * 4
    assert len({process for _, process in found}) < 4


@pytest.mark.parametrize(
    "leftover",
    [
        "new Worker('data:text/javascript,for(;;);', { type: 'module' })",
        "setTimeout(() => { for (;;) Deno.stdin.readSync(new Uint8Array(1)) })",
        "self.onmessage = self.close = () => postMessage('started')",
    ],
)
def test_a_process_that_a_student_still_runs_in_gets_no_other(monkeypatch, leftover):
    monkeypatch.setattr(pool, "_MOST_AT_ONCE", 1)
    [[_, first]], [[value, second]] = run([disguised(leftover)], [disguised("return 42")])
    assert value == 42
    assert first != second


def test_one_part_neither_changes_nor_rescues_the_next():
    coarse = part("import decimal", "decimal.getcontext().prec = 2", "return 1")
    third = part("from decimal import Decimal", "return len(str(Decimal(1) / 3))")
    lend = part("import builtins", "builtins.helper = 7", "return 1")
    assert run([coarse, third], [lend, part("return helper")]) == [[1, 30], [1, "raised"]]


def test_memory_that_one_part_keeps_is_not_charged_to_the_next():
    keep = part("import sys", "sys.hoard = bytearray(300 * 2**20)", "return 1")
    use = part("return len(bytearray(300 * 2**20)) // 2**20")
    grow = part("xs = []", "while True: xs.append([0.5] * 1000)")
    assert run([keep, use], [grow]) == [[1, 300], ["memory"]]


def test_the_part_after_a_ruined_one_runs():
    hog = "const kept = []; for (let i = 0; i < 40; i++) kept.push(new Uint8Array(5e7).fill(1)); 0"
    ruins = {
        "memory": javascript(hog),
        "flood": javascript("for (;;) console.log('x'.repeat(999))"),
        "crashed": javascript("postMessage('{\"result\": 7}')"),
    }
    jobs = [[ruin, part("return 42")] for ruin in ruins.values()]
    assert run(*jobs) == [[error, 42] for error in ruins]


def test_printing_an_outcome_changes_none():
    forged = json.dumps({"result": {"results": ["666"], "error": "", "detail": ""}})
    lines = json.dumps([forged, "started"] * 3)
    forger = javascript(f"for (const line of {lines}) console.log(Deno.args.join('') + line); 0")
    assert run([forger, part("return 1")], [part("return 2")]) == [[0, 1], [2]]


def attempt(*expressions):
    """A part that tells which of these JavaScript expressions work. A worker awaits them."""
    calls = ", ".join(f"async () => {expression}" for expression in expressions)
    worker = f"""onmessage = async ({{ data }}) => {{
        const all = await Promise.allSettled([{calls}].map((call) => call()));
        all.forEach((each, place) => data[place + 1] = each.status == "fulfilled");
        Atomics.store(data, 0, 1);
        Atomics.notify(data, 0);
    }}"""
    return javascript(f"""
        const data = new Int32Array(new SharedArrayBuffer({4 * len(expressions) + 4}));
        const source = "data:text/javascript," + encodeURIComponent({json.dumps(worker)});
        new Worker(source, {{ type: "module" }}).postMessage(data);
        Atomics.wait(data, 0, 0);
        data.slice(1).join("")""")


def test_the_instructors_machine_is_out_of_reach(tmp_path, monkeypatch):
    secret, planted = tmp_path / "key.json", tmp_path / "planted"
    secret.write_text('"1/6"', "utf-8")
    monkeypatch.setenv("INSTRUCTORS_SECRET", "1/6")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        denied = [
            f"Deno.readTextFile({json.dumps(str(secret))})",
            f"Deno.readDirSync({json.dumps(str(tmp_path))}).next()",
            f"(await import('node:fs')).readFileSync({json.dumps(str(secret))})",
            f"import('{secret.as_uri()}', {{ with: {{ type: 'json' }} }})",
            f"Deno.writeTextFile({json.dumps(str(planted))}, '')",
            "Deno.env.get('INSTRUCTORS_SECRET')",
            f"new Deno.Command({json.dumps(find_deno_bin())}, {{ args: ['-V'] }}).output()",
            f"Deno.connect({{ hostname: '127.0.0.1', port: {port} }})",
            f"fetch('http://127.0.0.1:{port}/')",
            f"import('http://127.0.0.1:{port}/module.js')",
            "caches.open('for the next student')",
        ]
        allowed = "Deno.readFile('student.js')"
        assert run([attempt(allowed, *denied)]) == [["1" + "0" * len(denied)]]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not planted.exists()


def test_the_pages_modules_are_there():
    imports = part(
        "import statistics, numpy, sympy",
        "from grader.bayes import posterior",
        "half = posterior([Fraction(1, 4)] * 2, [1, 1])[0]",
        "return [str(half), str(sympy.sqrt(8)), numpy.arange(4).sum(), statistics.mean([1, 5])]",
    )
    assert run([imports]) == [[["1/2", "2*sqrt(2)", 6, 3]]]


def test_random_is_reseeded_and_sets_keep_their_order():
    draw = part("import random", "return [random.random(), ''.join(set('bayes formula'))]")
    [[first], [second]] = run([draw], [draw])
    assert first[0] != second[0]
    assert first[1] == second[1]


def test_chinese_text_and_long_results_come_back_whole():
    assert run([part("print('先验')", "return '后验' * 40_000")], []) == [["后验" * 40_000], []]


def test_waiting_for_ever_is_a_timeout(monkeypatch):
    monkeypatch.setattr(process, "MOST_SECONDS", 1)
    waits = javascript("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)")
    assert run([waits, part("return 1")]) == [["timeout", 1]]


def test_waiting_for_a_processor_is_not_counted():
    with Popen([sys.executable, "-c", "while True: pass"], text=True) as busy:
        meter, handle = Meter(busy, Event()), psutil.Process(busy.pid)
        try:
            with meter.limit(1):
                for _ in range(8):  # Longer than the limit, with the odd turn to run.
                    handle.suspend()
                    time.sleep(0.2)
                    handle.resume()
                    time.sleep(0.03)
        finally:
            busy.kill()
    assert meter.passed == ""


def test_stopping_early_leaves_nothing_running():
    before = psutil.Process().children()
    outcomes = run_students([[part("return 1")], *[[part("while True: pass")]] * 50])
    next(outcomes)
    outcomes.close()
    assert psutil.Process().children() == before


def test_deno_is_looked_for_before_any_thread_starts(monkeypatch):
    deno, callers = find_deno_bin(), []
    monkeypatch.setattr(pool, "find_deno_bin", lambda: callers.append(current_thread()) or deno)
    assert run([], []) == [[], []]
    assert callers == [current_thread()]


def without_the_extra(monkeypatch, folder):
    monkeypatch.delitem(sys.modules, pool.__name__)
    monkeypatch.setitem(sys.modules, "deno", None)
    return 'pip install ".[sandbox]"'


def without_a_registry(monkeypatch, folder):
    def refuse(command, **_):
        return CompletedProcess(command, 1, "", "error: Failed loading\n\nCaused by:\n  dns error")

    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: folder)
    monkeypatch.setattr(subprocess, "run", refuse)
    return "connect and try again"


def with_a_damaged_cache(monkeypatch, folder):
    damaged = shutil.copytree(sandbox_folder(), folder / "damaged", ignore=lambda *_: ["snapshot"])
    monkeypatch.setattr(pool, "sandbox_folder", lambda: damaged)
    return "delete it to have it rebuilt"


@pytest.mark.parametrize("spoil", [without_the_extra, without_a_registry, with_a_damaged_cache])
def test_a_sandbox_that_cannot_start_is_one_error_and_no_marks(spoil, tmp_path, monkeypatch):
    advice = spoil(monkeypatch, tmp_path)
    result = grade(tmp_path, {"ann": RIGHT, "bo": RIGHT + "#"})
    assert result.exit_code != 0
    [error] = result.stderr.splitlines()
    assert advice in error
    assert not (tmp_path / "out" / "scores.csv").exists()


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_manual(lang, tmp_path):
    assert run_page(ROOT / "docs" / lang / "manual" / "code.md", tmp_path) == 2
