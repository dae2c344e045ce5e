"""Cells, the editor, code answers and the loading of Python, in Chromium."""

import gzip
import json
import re
from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from grader.runtime.archives import pyodide_layer
from tests.built_site import build_project

LESSON = """# Cells

```python run
from fractions import Fraction

prior = Fraction(1, 100)  # 先验
```

```python run
prior * 2
```

```python run
print("a line far too long for a phone, which scrolls instead of wrapping around", 1 + 1)
```

::: exercise ppv

::: exercise doubling
"""

DOUBLING = """format = 1
title = { en = "Doubling", zh = "加倍" }
story = { en = "Double it.", zh = "把它加倍。" }
hints = { en = ["Multiply."], zh = ["用乘法。"] }
solution = { en = "Multiply by two.", zh = "乘以二。" }
checks = [{ a = { "def double(x): return x + x" = "correct" } }]

[parts.a]
kind = "code"
ask = { en = "Write `double(x)`.", zh = "编写 `double(x)`。" }
function = "double"
starter = "def double(x):\\n    ..."
answer = "def double(x): return 2 * x"
inputs = "def inputs(random, size): return [Fraction(random.randint(1, size), 7)]"
"""


def project(lang):
    config = f"site_name: Cells\ntheme: {{name: material, font: false, language: {lang}}}\n"
    return {
        "mkdocs.yml": config + "plugins: [{grader: {exercises: [bank]}}]",
        "docs/index.md": LESSON,
        "bank/doubling.toml": DOUBLING,
    }


@pytest.fixture(scope="module")
def urls(tmp_path_factory, serve):
    sites = {lang: tmp_path_factory.mktemp(lang) for lang in ("en", "zh")}
    return {lang: serve(build_project(folder, project(lang))) for lang, folder in sites.items()}


def write(holder, code):
    holder.locator("[data-editor]").hover()  # Brings the editor at once.
    holder.locator(".cm-content").fill(code)


def run(cell, code=None, state="done"):
    if code is not None:
        write(cell, code)
    cell.locator("[data-run]").click()
    expect(cell).to_have_attribute("data-state", state)
    return cell.locator("[data-output]")


def open_cells(page, url):
    page.goto(url)
    return page.locator("[data-cell]").all()


def test_values_show_as_maths_pictures_and_text(page, urls):
    first, second, third = open_cells(page, urls["zh"])
    run(first)
    expect(run(second).locator("mfrac > mn")).to_have_text(["1", "50"])

    output = run(third, "print('<img src=x>')\n'<b>'")
    expect(output).to_have_text("<img src=x>\n'<b>'")
    expect(output.locator("img, b")).to_have_count(0)

    output = run(third, "from grader import figures\nfigures.unit_square()")
    expect(output.locator("svg")).to_have_attribute("aria-label", re.compile("[一-鿿]"))

    output = run(third, "import statistics\nstatistics.mean([])", "error")
    expect(output).to_contain_text('File "<cell 3>", line 2')
    expect(output).not_to_contain_text("statistics.py")


def test_sympy_and_numpy_load_on_first_import_however_it_is_written(page, urls):
    *_, cell = open_cells(page, urls["en"])
    page.context.route("**/numpy.bin", lambda route: route.abort(), times=1)
    expect(run(cell, "import numpy", "error")).to_contain_text("numpy could not be downloaded")
    code = "def late():\n    return __import__('num' + 'py.linalg').linalg.det([[2, 0], [0, 4]])\n"
    expect(run(cell, code + "round(late())")).to_have_text("8")
    output = run(cell, "from sympy.abc import x\n(x**2).integrate((x, 0, 1))")
    expect(output.locator("mfrac > mn")).to_have_text(["1", "3"])


@pytest.mark.parametrize(
    ("lang", "messages"),
    [
        ("en", ["Stopped.", "Too much output", "input() cannot", "called exit()", "ended Python"]),
        ("zh", ["已停止", "输出太多", "不能用 input()", "调用了 exit()", "使 Python 退出"]),
    ],
)
def test_a_run_that_goes_astray_is_explained_and_the_next_works(page, urls, lang, messages):
    *_, cell = open_cells(page, urls[lang])
    output = run(cell, "print('began')\nwhile 1: pass", "running")
    expect(output).to_have_text("began")
    cell.locator("[data-stop]").click()
    expect(cell).to_have_attribute("data-state", "stopped")
    expect(output).to_contain_text(messages[0])
    expect(run(cell, "1+1")).to_have_text("2")

    codes = ["while 1: print(1)", "input('prior?')", "exit()", "import os; os._exit(0)"]
    for code, message in zip(codes, messages[1:], strict=True):
        expect(run(cell, code, "error")).to_contain_text(message)
        expect(run(cell, "1+1")).to_have_text("2")


def test_an_endless_loop_ends_by_itself_and_never_holds_up_the_checker(page, urls):
    page.clock.install()
    *_, cell = open_cells(page, urls["en"])
    output = run(cell, "print('began')\nwhile 1: pass", "running")
    expect(output).to_have_text("began")
    assert_checks(page)
    page.clock.fast_forward(31_000)
    expect(cell).to_have_attribute("data-state", "stopped")
    expect(output).to_contain_text("Stopped after 30 seconds")


def test_a_later_cell_runs_the_cells_that_it_needs(page, urls):
    first, second, third = open_cells(page, urls["en"])
    output = run(second)
    expect(output.locator("mfrac > mn")).to_have_text(["1", "50"])
    expect(output).to_contain_text("the cells above it were run first")
    expect(first).to_have_attribute("data-state", "done")

    run(third, "import os; os._exit(0)", "error")
    write(first, "prior = 1 / 0")
    expect(run(second, state="error")).to_contain_text("Fix or reset that one")
    first.locator("[data-reset]").click()
    expect(first.locator("[data-output]")).to_be_empty()
    expect(run(second).locator("mfrac > mn")).to_have_text(["1", "50"])


def test_running_out_of_memory_or_spoiling_the_worker_ends_only_that_run(page, urls):
    *_, cell = open_cells(page, urls["en"])
    output = run(cell, "xs = []\nwhile True: xs.append([0.5] * 1000)", "error")
    expect(output).to_contain_text("more than 512 MB")
    expect(run(cell, "len(bytearray(300 * 2**20)) >> 20")).to_have_text("300")
    nonsense = "import js\njs.eval('postMessage({kind: `reply`, content: `{`})')\nwhile 1: pass"
    expect(run(cell, nonsense, "error")).to_contain_text("ended Python")
    expect(run(cell, "1+1")).to_have_text("2")


def test_reset_undoes_what_the_edited_code_did_and_python_can_be_restarted(page, urls):
    first, second, third = open_cells(page, urls["en"])
    run(third, "print = 0")
    third.locator("[data-reset]").click()
    expect(run(third)).to_contain_text("wrapping around 2")

    run(first, "mine = 1")
    second.locator("[data-restart]").click()
    expect(second.locator("[data-output]")).to_contain_text("Python has restarted")
    expect(run(second, "'mine' in globals()")).to_have_text("False")


def test_an_edit_is_kept_across_a_reload_and_a_reset_can_be_undone(page, urls):
    first, second, _ = open_cells(page, urls["en"])
    write(second, "6 * 7")
    page.reload()
    expect(run(second)).to_have_text("42")
    expect(first).to_contain_text("prior = Fraction(1, 100)")
    second.locator("[data-reset]").click()
    expect(second.locator("[data-editor]")).to_have_text("prior * 2")
    second.get_by_role("button", name="Undo").click()
    expect(second.locator("[data-editor]")).to_have_text("6 * 7")


def test_the_keyboard_runs_indents_and_leaves(page, urls):
    cell, *_ = open_cells(page, urls["en"])
    write(cell, "if True:")
    for key in ("Enter", "6", "Enter", "Shift+Tab", "7", "Shift+Enter"):
        page.keyboard.press(key)
    expect(cell.locator("[data-output]")).to_have_text("7")
    assert cell.locator(".cm-line").all_text_contents() == ["if True:", "    6", "7"]
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(cell.locator("[data-run]")).to_be_focused()


@pytest.mark.parametrize("width", [375, 1280])
def test_the_editor_takes_exactly_the_place_of_the_plain_code(page, urls, width):
    held = []
    page.route("**/codemirror*.js", lambda route: held.append(route))
    page.set_viewport_size({"width": width, "height": 800})
    with page.expect_request("**/codemirror*.js"):
        page.goto(urls["en"])
    editors = page.locator("[data-editor]")
    before = [editor.bounding_box() for editor in editors.all()]
    held[0].continue_()
    expect(page.locator(".cm-editor")).to_have_count(editors.count())
    for editor, box in zip(editors.all(), before, strict=True):
        assert editor.bounding_box() == pytest.approx(box, abs=0.1)


def test_a_code_answer_is_run_apart_and_judged(page, urls):
    page.clock.install()
    page.goto(urls["en"])
    part = page.locator('form[data-part="doubling.a"]')

    def send(code):
        write(part, code)
        page.keyboard.press("Shift+Enter")

    send("import builtins\nbuiltins.sum = None\ndef double(x):\n    return x + 2")
    expect(part).to_have_attribute("data-status", "wrong")
    send("import os\nos._exit(0)")
    expect(part).to_have_attribute("data-status", "undecided")
    with page.expect_console_message(lambda message: message.text == "began"):
        send("import js\njs.console.log('began')\nwhile True: pass")
    page.clock.fast_forward(11_000)
    expect(part).to_have_attribute("data-status", "undecided")
    send("def double(x):\n    return sum([x, x])")
    expect(part).to_have_attribute("data-status", "correct")

    with_numpy = "import numpy\ndef double(x):\n    return numpy.sum([x, x])"
    page.context.route("**/numpy.bin", lambda route: route.abort())
    send(with_numpy)
    expect(part).to_contain_text("numpy could not be downloaded")
    expect(part).to_have_attribute("data-status", "undecided")
    page.context.unroute("**/numpy.bin")
    send(with_numpy)
    expect(part).to_have_attribute("data-status", "correct")


def send_answer(page):
    part = page.locator('form[data-part="ppv.b"]')
    part.locator("input").first.fill("1/6")
    page.keyboard.press("Enter")
    return part


def assert_checks(page):
    expect(send_answer(page)).to_have_attribute("data-status", "correct")


def test_the_checkers_snapshot_works_as_pyodide_starts_on_an_iphone(browser, urls):
    # Pyodide goes by this name, and then calls C functions in another way than the snapshot did.
    with browser.new_context(user_agent="Mozilla/5.0 (iPhone; CPU iPhone OS 16_5)") as context:
        page = context.new_page()
        page.goto(urls["en"])
        assert_checks(page)
        formula = page.locator('form[data-part="ppv.c"]')
        formula.locator("input").fill("1/(1 + f*(1-p)/(p*s))")
        page.keyboard.press("Enter")
        expect(formula).to_have_attribute("data-status", "correct")


def cut_short(route):
    # From the disk: while the handler waited for a fetch, the test could remove its route.
    route.fulfill(body=(pyodide_layer() / "interpreter.bin").read_bytes()[:20_000])


@pytest.mark.parametrize(
    ("file", "fault"),
    [
        pytest.param("worker.js", lambda route: route.abort(), id="no-worker"),
        pytest.param("module.js", lambda route: route.fulfill(status=404), id="missing"),
        pytest.param("snapshot.bin", lambda route: route.fulfill(body="<p>Log in"), id="portal"),
        pytest.param("interpreter.bin", cut_short, id="cut-short"),
    ],
)
def test_a_failed_load_offers_a_retry_and_the_answer_waits(page, urls, file, fault):
    page.context.route(f"**/{file}", fault)
    page.goto(urls["zh"])
    part = send_answer(page)
    expect(page.locator("[data-python=failed]")).to_contain_text("加载失败")
    page.context.unroute(f"**/{file}")
    page.locator("[data-retry]").click()
    expect(part).to_have_attribute("data-status", "correct")
    expect(page.locator("[data-python]")).to_be_hidden()


@pytest.mark.parametrize("missing", ["module.js", "main.js"])
def test_an_old_browser_is_told_that_it_is_the_cause(page, urls, missing):
    page.add_init_script("delete window.DecompressionStream")
    page.context.route(f"**/{missing}", lambda route: route.abort())  # As if it could not run it.
    page.goto(urls["en"])
    expect(page.locator("[data-python=failed]")).to_contain_text("Safari 16.5")
    expect(page.locator("[data-python]")).not_to_contain_text("connection")


def test_so_is_one_that_refuses_the_interpreter(page, urls):
    newer = gzip.compress(b"\0asm\2\0\0\0")
    page.context.route("**/interpreter.bin", lambda route: route.fulfill(body=newer))
    page.goto(urls["zh"])
    expect(page.locator("[data-python=failed]")).to_contain_text("版本太旧")


def test_a_logarithm_is_checked_without_sympy(page, urls):
    page.context.route(re.compile("(sympy|stdlib).bin"), lambda route: None)
    page.goto(urls["en"])
    part = page.locator('form[data-part="ppv.b"]')
    part.locator("input").first.fill("ln(2)/3")
    page.keyboard.press("Enter")
    expect(part).to_have_attribute("data-status", "wrong")


def test_a_failed_download_of_sympy_can_be_retried_and_holds_up_no_number(page, urls):
    page.context.route("**/sympy.bin", lambda route: route.abort())
    page.goto(urls["en"])
    formula = page.locator('form[data-part="ppv.c"]')
    formula.locator("input").fill("1/(1 + f*(1-p)/(p*s))")
    page.keyboard.press("Enter")
    expect(page.locator("[data-python=failed]")).to_be_visible()
    assert_checks(page)
    page.context.unroute("**/sympy.bin")
    page.locator("[data-retry]").click()
    expect(formula).to_have_attribute("data-status", "correct")


def test_a_download_that_stalls_counts_as_failed(page, urls):
    page.clock.install()
    page.context.route("**/*.bin", lambda route: None)
    page.goto(urls["en"])
    expect(page.locator("[data-python=loading] progress")).to_be_visible()
    page.clock.fast_forward(46_000)
    expect(page.locator("[data-retry]")).to_be_visible()


def test_numbers_are_checked_while_sympy_is_still_on_its_way(page, urls):
    page.context.route("**/sympy.bin", lambda route: None)
    with page.context.expect_event("request", lambda request: "sympy.bin" in request.url):
        page.goto(urls["en"])
    assert_checks(page)


def test_a_lab_checks_an_answer_that_follows_the_reader_to_the_other_language(page, site_url):
    *_, cell = open_cells(page, f"{site_url}labs/two-boxes/")
    write(cell, 'from grader import check_part\ncheck_part("long-run-of-draws.a", 49/58)')
    page.goto(f"{site_url}zh/labs/two-boxes/")
    expect(run(cell)).to_contain_text("✓ 正确")
    page.go_back()
    expect(cell.locator("[data-editor]")).to_contain_text("49/58")


def test_a_downloaded_notebook_installs_the_wheel_from_where_the_site_is(page, site_url):
    page.goto(f"{site_url}zh/labs/two-boxes/")
    with page.expect_download() as download:
        page.locator("a.lab-download").click()
    setup = json.loads(download.value.path().read_bytes())["cells"][1]["source"]
    [address] = re.findall(r'%pip install .*"(.+)"', "".join(setup))
    assert address.startswith(site_url)
    with ZipFile(BytesIO(page.request.get(address).body())) as wheel:
        assert {"grader/bank/checking.py", "grader/exercises/ppv.toml"} <= {*wheel.namelist()}
