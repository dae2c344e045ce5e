from dataclasses import replace
from itertools import chain

import pytest

from grader.bank.library import Bank
from grader.messages import Text, UserError
from grader.prose import inline_html
from grader.site.building.content import for_snippets, with_numbers
from grader.site.building.directives import (
    PlacedCell,
    PlacedExercise,
    PlacedFigure,
    PlacedTool,
    extract,
)
from grader.site.steps import divide


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        pytest.param("text\n::: exercise ppv \ntext", [PlacedExercise("ppv")], id="amid-text"),
        pytest.param("::: practice\r\n", [PlacedTool.PRACTICE], id="windows-line-end"),
        pytest.param(
            '::: figure unit-square prior=0.01 labels="A, B" evidence=Ann\'s#1',
            [
                PlacedFigure(
                    "unit-square", {"prior": "0.01", "labels": "A, B", "evidence": "Ann's#1"}
                )
            ],
            id="settings",
        ),
        pytest.param(
            "!!! note\n\n    ```python run\n    if 1:\n\n        2\n    ```",
            [PlacedCell("if 1:\n\n    2")],
            id="cell-in-an-admonition",
        ),
        pytest.param("```python run\n::: x\n```", [PlacedCell("::: x")], id="inside-a-cell"),
        pytest.param("```python\n1\n```", [], id="plain-code"),
        pytest.param("````md\n```python run\n```\n::: x\n````", [], id="inside-an-example"),
        pytest.param(
            "```a``` b\n::: practice", [PlacedTool.PRACTICE], id="inline-code-is-no-fence"
        ),
    ],
)
def test_placements(markdown, expected):
    assert extract(markdown)[1] == expected


@pytest.mark.parametrize(
    ("markdown", "code"),
    [
        ("::: exercise", "bad-directive"),
        ("::: exercise a b", "bad-directive"),
        ("::: excercise ppv", "bad-directive"),
        ("::: Figure unit-square", "bad-directive"),
        ("::: figrue unit-square", "bad-directive"),
        ("::: exercise-ppv", "bad-directive"),
        ("::: practise", "bad-directive"),
        ("::: figure unit-square 0.01", "bad-directive"),
        ('::: figure unit-square labels="A', "bad-directive"),
        ("```python run\n1", "unclosed-cell"),
        ("::: exercise ppv\n::: exercise ppv", "placed-twice"),
    ],
)
def test_refusals(markdown, code):
    with pytest.raises(UserError) as refusal:
        extract(markdown)
    assert refusal.value.key == f"site.{code}"


@pytest.mark.parametrize(
    "markdown",
    [
        pytest.param("::: grader.bayes\n    options:\n      heading_level: 2", id="mkdocstrings"),
        pytest.param("::: figures", id="module-named-like-ours"),
        pytest.param("::: practice.models", id="package-named-like-ours"),
        pytest.param("::: warning Mind this\ntext\n:::", id="container"),
    ],
)
def test_other_plugins_lines_are_left_alone(markdown):
    assert extract(markdown) == (markdown, [])


def test_numbers_build_on_each_other():
    front_matter = {"numbers": {"share": 0.3, "joint": "share*0.04"}}
    # Of 1,000 items, 12 are B's and defective, among 19 defective.
    assert with_numbers("{joint/0.019:f}", front_matter) == "12/19"


def test_thousands_can_be_grouped():
    text = with_numbers("{100000*0.02:,}, {1234.5678:,}, ${10^6:,}$", {"numbers": {}})
    assert text == "2,000, 1,234.5678, ${1{,}000{,}000}$"


def test_braces_are_left_alone_on_a_page_without_numbers():
    assert with_numbers("{a:b}", {"title": "x"}) == "{a:b}"


@pytest.mark.parametrize(
    ("show", "shown", "folded"),
    [
        ("", "", "1234"),
        ("2", "12", "34"),
        ("a", "123", "4"),
        ("9", "1234", ""),
        ("all", "1234", ""),
    ],
)
def test_an_example_shows_the_first_steps_of_its_solution(show, shown, folded):
    problem = replace(Bank()["ppv"].default, solution=Text(en="1\n\n(a) 2\n\n3\n\n(b) 4"))
    assert extract(f"::: exercise ppv {show and 'show='}{show}")[1][0].show == show
    solution = divide(problem, "en", show)
    assert "".join(chain(*solution.shown.values())) == shown
    assert "".join(chain(*solution.folded.values())) == folded
    with pytest.raises(UserError, match=r"no section \(c\)"):
        divide(problem, "en", "c")


def test_search_reads_only_the_maths_that_survives_as_text():
    text = for_snippets(inline_html(r"$P(A)<1$ and $\frac{12}{19}$"))
    assert "P(A)&lt;1" in text
    assert "12" not in text
