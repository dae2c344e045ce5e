"""How long a student waits in Chromium, beside stock Pyodide with the stock sympy wheel."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.report import Row
from benchmarks.static_host import Host, hosting
from grader.runtime.archives import requirements_of
from grader.runtime.tools import download_wheels, npm_packages

HERE = Path(__file__).parent
LESSON = "lessons/base-rates/"
NEXT_LESSON = "lessons/bayes-formula/"
FORMULAS = {  # A part of each lesson, and a right answer that has to be proved.
    LESSON: ("ppv.c", "1/(1 + f*(1-p)/(p*s))"),
    NEXT_LESSON: ("factory-defect.c", "1/(1 + w*x/(y - w*y))"),
}
STOCK = "stock/"
PEER = "Pyodide + sympy wheel"
PHONE_LINE = 10e6
PROBLEMS = (  # Of kinds that the page's examples show, but with other events or numbers.
    ("P(A)=0.7; P(D|A)=1%; P(D|A')=4%", "P(A'|D)"),
    ("partition(A,B,C); P(A)=.15; P(B)=.8; P(E|A)=.02; P(E|B)=.01; P(E|C)=.03", "P(B|E)"),
    ("P(E)=2/5; P(F|E)=1/4; P(E|F)=1/3", "P(E∪F)"),
    ("independent(A,B,C); P(A)=1/5; P(B)=1/3; P(C)=1/4", "P(A∪B∪C)"),
    ("P(Y|S)=0.75; P(Y|S')=0.25; P(Y)=0.35", "P(S)"),
    (
        "P(G)=.1; P(W1|G)=.9; P(W2|G)=.8; P(W1|G')=.2; P(W2|G')=.3;"
        "independent(W1,W2|G); independent(W1,W2|G')",
        "P(G|W1W2)",
    ),
)

# Times are taken inside the page, so none of them includes the driver's own delays.
STOPWATCH = """
const change = (target, options) => new Promise((resolve) => new MutationObserver(
  () => resolve(performance.now())).observe(target, { subtree: true, ...options }));
const statusOf = async (form) => {
  while (!form.dataset.status) await change(form, { attributeFilter: ["data-status"] });
  return performance.now();
};
window.answer = async (text, part = "ppv.b") => {
  const form = document.querySelector(`form[data-part="${part}"]`);
  const began = performance.now();
  form.querySelector("input").value = text;
  form.querySelector("input").dispatchEvent(new Event("input", { bubbles: true }));
  form.requestSubmit();
  return await statusOf(form) - began;
};
window.slide = async (position) => {
  const slider = document.querySelector("[data-figure] input[type=range]");
  const drawing = slider.closest("[data-figure]").querySelector("[data-drawing]");
  const drawn = change(drawing, { childList: true });
  const began = performance.now();
  slider.value = position;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await drawn;
  drawing.getBoundingClientRect();
  return performance.now() - began;
};
window.solve = async (facts, question) => {
  const solver = document.querySelector("[data-solver]");
  solver.querySelector("textarea").value = facts;
  solver.querySelector("input").value = question;
  const began = performance.now();
  solver.querySelector("form").requestSubmit();
  await statusOf(solver);
  solver.getBoundingClientRect();
  return performance.now() - began;
};
window.firstVerdict = async () => {
  const form = document.querySelector('form[data-part="ppv.b"]') ?? document.forms[0];
  return [await statusOf(form), performance.timeOrigin, form.dataset.status];
};
window.shifts = [];
new PerformanceObserver((list) => shifts.push(...list.getEntries()))
  .observe({ type: "layout-shift", buffered: true });
"""
ANSWER_AT_ONCE = """addEventListener("DOMContentLoaded", () => {
  window.verdict = firstVerdict();
  if (document.querySelector("[data-part]")) answer("1/6");
})"""


def measure() -> Iterator[Row]:
    """Build the site, and visit one of its lessons."""
    with TemporaryDirectory() as folder:
        build = [sys.executable, "-m", "mkdocs", "build", "--quiet", "--site-dir", folder]
        subprocess.run(build, cwd=HERE.parent, check=True)
        yield from measure_site(Path(folder))


def measure_site(site: Path) -> Iterator[Row]:
    """Every figure, each from a visit with an empty cache."""
    _add_stock_page(site / STOCK)
    with hosting(site) as host, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield from _cold(browser, host)
        yield from _after_reading(browser, host)
        yield from _solver(browser, host)
        yield from _memory(browser, host)
        yield _second_lesson(browser, host)
        host.bits_per_second = PHONE_LINE
        ours, theirs = (_first_verdict(browser, host, page)[0] for page in (LESSON, STOCK))
        yield Row("First verdict, cold, at 10 Mbit/s", ours, "s", PEER, theirs)
        yield from _before_python(browser, host)


def _add_stock_page(folder: Path) -> None:
    shutil.copytree(npm_packages()["pyodide"].folder, folder, dirs_exist_ok=True)
    shutil.copytree(HERE / "stock_pyodide", folder, dirs_exist_ok=True)
    wheels = download_wheels(requirements_of("sympy"), folder)
    (folder / "wheels.json").write_text(json.dumps([wheel.name for wheel in wheels]), "utf-8")


@contextmanager
def _visit(browser: Browser, host: Host, path: str, script: str = "") -> Iterator[Page]:
    with browser.new_context(viewport={"width": 375, "height": 812}) as context:
        page = context.new_page()
        page.add_init_script(STOPWATCH + script)
        page.wait_for_timeout(1500)  # The browser is still starting this tab's process.
        host.sent.clear()
        page.goto(host.url + path)
        yield page


def _first_verdict(browser: Browser, host: Host, path: str) -> tuple[float, float]:
    """Seconds from navigation, and megabytes sent by then."""
    with _visit(browser, host, path, ANSWER_AT_ONCE) as page:
        elapsed, origin, status = page.evaluate("verdict")
    if status != "correct":
        raise RuntimeError(f"{path} judged a right answer {status}")
    sent = sum(size for when, _, size in host.sent if when <= (origin + elapsed) / 1000)
    return elapsed / 1000, sent / 1e6


def _cold(browser: Browser, host: Host) -> Iterator[Row]:
    # A browser's very first page also pays for the browser's start, so that pair is left out.
    _, *runs = [[_first_verdict(browser, host, page) for page in (LESSON, STOCK)] for _ in range(6)]
    (our_time, our_size), (their_time, their_size) = (
        [median(values) for values in zip(*side, strict=True)] for side in zip(*runs, strict=True)
    )
    yield Row("First verdict, cold", our_time, "s", PEER, their_time, goal=5)
    ours, theirs = min(runs, key=lambda run: run[1][0] / run[0][0])
    yield Row("First verdict, cold, worst ratio of 5", ours[0], "s", PEER, theirs[0], goal=5)
    yield Row("Fetched for the first verdict", our_size, "MB", goal=6)
    yield Row("Fetched for it, beside the peer", our_size, "MB", PEER, their_size)


def _after_reading(browser: Browser, host: Host) -> Iterator[Row]:
    with _visit(browser, host, LESSON) as page:
        page.wait_for_timeout(10_000)
        verdicts = [
            page.evaluate("(text) => answer(text)", text)
            for text in ("0.99", "16.7%", "1/6", "0.3")
        ]
        slides = [page.evaluate("(at) => slide(at)", at) for at in range(1, 21)]
    yield Row("Verdict after ten seconds' reading, slowest of 4", max(verdicts), "ms", goal=100)
    yield Row("Figure after its slider moves, slowest of 20", max(slides), "ms", goal=50)


def _solver(browser: Browser, host: Host) -> Iterator[Row]:
    with _visit(browser, host, "solver/") as page:
        page.wait_for_timeout(10_000)
        times = [page.evaluate("(typed) => solve(...typed)", list(typed)) for typed in PROBLEMS]
        if page.get_attribute("[data-solver]", "data-status") != "solved":
            raise RuntimeError("the solver did not solve a textbook problem")
    yield Row(
        f"Textbook problem solved and shown, slowest of {len(times)}", max(times), "ms", goal=100
    )


def _formula(page: Page, lesson: str) -> float:
    """Seconds from sending that lesson's formula to its verdict."""
    part, text = FORMULAS[lesson]
    waited: float = page.evaluate("([text, part]) => answer(text, part)", [text, part])
    if page.get_attribute(f'form[data-part="{part}"]', "data-status") != "correct":
        raise RuntimeError(f"{part} was not judged correct")
    return waited / 1000


def _second_lesson(browser: Browser, host: Host) -> Row:
    def waited() -> float:
        with _visit(browser, host, LESSON) as page:
            _formula(page, LESSON)
            page.wait_for_selector("[data-offline=ready]")
            page.goto(host.url + NEXT_LESSON)
            return _formula(page, NEXT_LESSON)

    seconds = median(waited() for _ in range(3))
    return Row("First formula on a second lesson, sent as it opens", seconds, "s", goal=0.8)


def _memory(browser: Browser, host: Host) -> Iterator[Row]:
    def megabytes() -> float:
        """Of the tab's process, with its share of what the browser's processes have in common."""
        page.wait_for_timeout(10_000)
        found = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        tabs = [psutil.Process(each["id"]) for each in found if each["type"] == "renderer"]
        sizes = [tab.memory_full_info() for tab in tabs]
        return float(max(getattr(size, "pss", size.uss) for size in sizes)) / 1e6

    with _visit(browser, host, LESSON) as page:
        page.evaluate("answer('1/6')")
        yield Row("A lesson's tab after a number", megabytes(), "MB", goal=200)
        _formula(page, LESSON)
        page.locator("[data-run]").first.click()
        page.wait_for_selector("[data-cell][data-state=done]")
        yield Row("After a formula and a cell too", megabytes(), "MB", goal=300)


def _before_python(browser: Browser, host: Host) -> Iterator[Row]:
    with _visit(browser, host, LESSON) as page:
        painted = page.wait_for_function(
            "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"
        ).json_value()
        loaded = page.evaluate("performance.getEntriesByType('navigation')[0].domInteractive")
        readable = (page.evaluate("performance.timeOrigin") + max(painted, loaded)) / 1000
        sent = [size for when, name, size in host.sent if when <= readable and "woff" not in name]
        page.locator("[data-cell]").first.scroll_into_view_if_needed()
        since = page.evaluate("document.fonts.ready.then(() => performance.now() + 100)")
        page.wait_for_selector("[data-python=ready]", state="attached")
        page.wait_for_selector(".cm-editor")
        page.wait_for_timeout(500)
        shifts = page.evaluate("shifts.map((shift) => [shift.startTime, shift.value])")
    yield Row("Fetched until a lesson is readable, font aside", sum(sent) / 1e3, "KB", goal=300)
    shifted = sum(value for when, value in shifts if when > since)
    yield Row("Layout shift as Python and the editor arrive", shifted, "CLS", goal=0)
