"""The solver's page, as a student uses it."""

import pytest
from playwright.sync_api import expect

from grader import solve
from grader.site.solver import examples
from tests.browser.test_accessibility import serious_faults

FACTORIES = "partition(A, B)\nP(A) = 0.7\nP(D|A) = 1%\nP(D|B) = 4%"


def ask(page, facts, question, status):
    solver = page.locator("[data-solver]")
    solver.locator("textarea").fill(facts)
    solver.locator("input").fill(question)
    solver.locator("input").press("Enter")
    expect(solver).to_have_attribute("data-status", status)
    return solver


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_examples_can_be_solved_but_for_the_one_that_lacks_a_fact(lang):
    statuses = [solve(each["facts"], each["question"]).status for each in examples(lang)]
    assert sorted(statuses) == ["open", *["solved"] * 7]


def test_a_problem_is_solved_shared_and_corrected(page, site_url):
    page.goto(site_url + "solver/")
    solver = ask(page, FACTORIES, "P(B|D)", "solved")
    outcome = solver.locator(".g-outcome")
    expect(outcome.locator("mfrac")).to_have_text("1219")
    expect(solver.locator("[data-rule=bayes]")).to_contain_text("Bayes' formula")
    expect(solver.locator("[data-picture=tree] .g-sought")).to_contain_text("0.012")
    expect(solver.locator("[data-picture=table] tfoot")).to_contain_text("0.019")
    expect(solver.locator("[data-picture=count]")).to_contain_text("makes 19 cases")
    assert serious_faults(page, "[data-solver]") == []
    shared = page.locator("a[hreflang=zh]").first.evaluate("link => link.href")

    ask(page, "P(A) = 0.7\nP(D|A\nP(D) = 1", "P(D)", "unreadable")
    expect(outcome).to_contain_text("Line 2")
    expect(solver.locator("textarea")).to_be_focused()

    ask(page, "P(A) = 0.7; <img src=x onerror=alert(1)>", "P(A)", "unreadable")
    expect(outcome).to_contain_text("<img src=x")

    ask(page, "P(A) = 0.7\nP(D|A) = 1%", "P(D)", "open")
    outcome.get_by_role("button").click()
    page.keyboard.type("4%")
    expect(solver).not_to_have_attribute("data-status", "open")
    solver.get_by_role("button", name="Solve").click()
    expect(outcome).to_contain_text("1.9%")

    ask(page, "P(A) = p", "P(A')", "solved")
    expect(outcome).to_contain_text("1−p")

    page.goto(shared)
    expect(solver).to_have_attribute("data-status", "solved")
    expect(solver.locator("textarea")).to_have_value(FACTORIES)
    expect(solver).to_contain_text("由贝叶斯公式")


@pytest.mark.browser_context_args(
    viewport={"width": 360, "height": 740}, has_touch=True, is_mobile=True
)
def test_the_signs_type_a_problem_on_a_phone(page, site_url):
    page.goto(site_url + "zh/solver/")
    solver = page.locator("[data-solver]")
    expect(solver.locator(".g-outcome")).to_contain_text("16.67%")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    def tap(*signs):
        for sign in signs:
            solver.locator(f'[data-sign="{sign}"]').tap()

    solver.get_by_role("button", name="清空").tap()
    tap("P()", "A", "'", "=")
    page.keyboard.type("25")
    tap("%")
    solver.locator("input").tap()
    tap("P()", "A")
    solver.get_by_role("button", name="求解").tap()
    expect(solver.locator("textarea")).to_have_value("P(A') = 25%")
    expect(solver.locator(".g-outcome")).to_contain_text("75%")


def test_what_is_typed_survives_a_reload_and_an_example(page, site_url):
    page.goto(site_url + "solver/")
    facts = page.locator("[data-solver] textarea")
    facts.fill("P(A) = 0.7\nP(D|")
    # The driver's own reload goes by another route, and can overtake the change of address.
    with page.expect_event("load"):
        page.evaluate("location.reload()")
    expect(facts).to_have_value("P(A) = 0.7\nP(D|")
    page.locator("[data-solver] [data-facts]").first.click()
    expect(facts).not_to_have_value("P(A) = 0.7\nP(D|")
    page.go_back()
    expect(facts).to_have_value("P(A) = 0.7\nP(D|")
