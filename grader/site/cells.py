"""The HTML of runnable cells and of editors, which reads and prints before any script runs."""

import json
import re
from dataclasses import asdict, replace
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from grader.bank.library import Bank
from grader.messages import Language, Text, word

_CHECKED = re.compile(r"""check_part\(\s*["']([a-z0-9-]+)\.""")


def editor_html(code: str, label: str, lang: Language) -> str:
    """Coloured code that `createEditor` makes editable. `label` names it to a screen reader."""
    lexer = PythonLexer(stripnl=False)
    coloured = highlight(code.strip("\n"), lexer, HtmlFormatter(nowrap=True)).removesuffix("\n")
    name = escape(f"{label} ({word('cells.keys', lang)})")
    numpy = " data-numpy" if "numpy" in code else ""  # The offline copy then includes it.
    return (
        f'<div data-editor{numpy} translate="no">'
        f'<pre tabindex="0" role="group" aria-label="{name}">{coloured}</pre></div>'
    )


def cell_html(code: str, lang: Language, output: str = "") -> str:
    """A cell. `output` is trusted HTML, shown until the reader runs it."""

    def button(action: str, attributes: str = 'class="g-button"') -> str:
        label = word(f"cells.{action}", lang)
        return f'<button type="button" {attributes} data-{action}>{label}</button>'

    editor = editor_html(code, word("cells.code", lang), lang)
    run = button("run", 'class="g-button g-primary"')
    stop = button("stop", 'class="g-button" aria-disabled="true"')
    return (
        f"<grader-cell data-cell{_problems(code)}>{editor}"
        f'<div class="g-actions g-cell-actions">{run}{stop}{button("reset")}{button("restart")}'
        f"<small>{word('cells.keys', lang)}</small></div>"
        f'<div data-output role="status">{output}</div></grader-cell>'
    )


def _problems(code: str) -> str:
    """An attribute with each exercise that the code checks an answer to."""
    problems = [Bank()[name].default for name in dict.fromkeys(_CHECKED.findall(code))]
    plain = [
        asdict(replace(problem, story=Text(), hints=[], solution=Text())) for problem in problems
    ]
    return f' data-problems="{escape(json.dumps(plain, ensure_ascii=False))}"' if plain else ""
