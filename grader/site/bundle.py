"""Bundles the page's TypeScript, style sheets and maths font."""

import shutil
from importlib.metadata import version
from pathlib import Path

from grader.runtime.archives import STARTERS
from grader.runtime.cache import cached
from grader.runtime.tools import DENO_LOCK, deno, npm_packages
from grader.site.assets import LICENCE, STYLE
from grader.site.font import FONT, FONT_RULE, maths_font

WEB = Path(__file__).with_name("web")
SHARED = (*STARTERS, *sorted(WEB.parents[1].glob("code/sandbox/*.ts")))
ENTRIES = (
    "main.ts",
    "homework/homework.ts",
    "desk/desk.ts",
    "python/worker.ts",
    "python/isolated.ts",
    "offline/service-worker.ts",
)
NOT_BUNDLED = ("pyodide", "ws", "@types/emscripten")


def web_layer() -> Path:
    """The cached folder of scripts, `STYLE`, `FONT`, and the `LICENCE` of the libraries in them."""
    sources = sorted(path for path in WEB.rglob("*") if path.suffix in (".ts", ".css"))
    recipe = Path(__file__), version("deno"), DENO_LOCK, maths_font().parent.name
    return cached("web", [*recipe, *SHARED, *sources], _build)


def _build(folder: Path) -> None:
    packages = npm_packages()
    bundle = ("bundle", "--platform=browser", "--minify")
    for name in ENTRIES:  # One at a time: a chunk that two of them shared would cost a round trip.
        deno(*bundle, "--code-splitting", "--outdir", folder, WEB / name)

    sheets = [path.read_bytes() for path in sorted(WEB.rglob("*.css"), key=lambda path: path.name)]
    (folder / STYLE).write_bytes(b"\n".join([FONT_RULE.encode(), *sheets]))
    shutil.copyfile(maths_font(), folder / FONT)

    texts = [
        f"{name} {package.version}\n\n".encode() + licence.read_bytes()
        for name, package in packages.items()
        if name not in NOT_BUNDLED
        for licence in package.folder.glob("LICENSE*")
    ]
    (folder / LICENCE).write_bytes(b"\n\n".join(texts))
