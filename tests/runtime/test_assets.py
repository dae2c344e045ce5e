"""What a site gets from the runtime, and how a finished site becomes a release."""

import html
import json
import re

import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont

from grader.messages import UserError
from grader.runtime.tools import DENO_LOCK, download_wheels
from grader.site.assets import LICENCES, build_assets
from grader.site.cells import cell_html
from grader.site.font import maths_font, whole_font
from grader.site.offline import finish_site


@pytest.mark.parametrize("entry", ["main", "homework"])
def test_all_that_the_head_names_is_copied(tmp_path, entry):
    assets = build_assets()
    assets.copy_to(tmp_path)
    head = BeautifulSoup(assets.head(".", "zh", entry) + assets.early_worker("."), "html.parser")
    assert (tmp_path / head.link["href"]).is_file()
    assert (tmp_path / head.select_one("script[src]")["src"]).is_file()
    assert (tmp_path / head.select_one("[data-worker]")["data-worker"]).is_file()
    for file in json.loads(head.script.string)["files"].values():
        assert (tmp_path / file["url"]).stat().st_size == file["size"]
    # Hosts disagree about these: whether to compress them, and what type or encoding they have.
    assert not {path.suffix for path in tmp_path.rglob("*")} & {".gz", ".zip", ".wasm", ".mjs"}
    licences = (tmp_path / LICENCES).read_text("utf-8")
    for name in ("Mozilla Public", "Python Software", "SymPy", "mpmath", "NumPy", "@codemirror"):
        assert name in licences
    assert "SIL OPEN FONT LICENSE" in licences


def test_the_maths_font_keeps_all_that_the_courses_formulas_use(built_site):
    pages = (path.read_text("utf-8") for path in built_site.rglob("*.html"))
    formulas = "".join(each for page in pages for each in re.findall("(?s)<math.*?</math>", page))
    used = set(map(ord, html.unescape(formulas) + "𝑃𝜃𝔼𝒩𝐱ℝ⩽√"))
    whole, kept = TTFont(whole_font()), TTFont(maths_font())
    assert used & whole.getBestCmap().keys() <= kept.getBestCmap().keys()
    assert kept["MATH"].table.MathVariants.VertGlyphCount > 20  # Brackets still stretch.


def test_a_cell_holds_its_code_as_text():
    code = 'if a < b:\n\n    print("</pre><b>先验 &amp;")'
    assert BeautifulSoup(cell_html(code, "en"), "html.parser").pre.get_text() == code


def test_a_release_is_named_after_its_content(tmp_path):
    def release():
        finish_site(tmp_path)
        [stamp] = re.findall(r'content="(\w+)"', (tmp_path / "index.html").read_text("utf-8"))
        assert stamp in (tmp_path / "service-worker.js").read_text("utf-8")
        return stamp

    (tmp_path / "index.html").write_bytes(b"<head></head>")
    first = release()
    assert release() == first
    (tmp_path / "data.json").write_bytes(b"1")
    assert release() != first


def test_the_lock_file_names_no_host():
    assert "://" not in DENO_LOCK.read_text("utf-8")


def test_a_tool_that_fails_says_why(tmp_path):
    with pytest.raises(UserError, match=r"(?s)pip download.*absent\.txt"):
        download_wheels(tmp_path / "absent.txt", tmp_path)
