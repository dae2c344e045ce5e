"""Everything that a page loads besides its own HTML: scripts, styles, the maths font, Python."""

import json
import shutil
from dataclasses import dataclass
from functools import cache
from html import escape
from pathlib import Path

from grader.code.calling import MOST_MEMORY, MOST_SECONDS
from grader.messages import Language, catalogue

FOLDER = "assets/grader"
LICENCES = f"{FOLDER}/licences.txt"
STYLE = "style.css"
SERVICE_WORKER = "service-worker.js"
LICENCE = "licence.txt"  # Of one layer.
WORDING = {  # By entry.
    "main": ("cells", "page"),
    "homework": ("cells", "page", "homework"),
    "desk": ("cells", "page", "desk"),
}


@dataclass(frozen=True, slots=True)
class Assets:
    """Cached folders that are named after their content, so a browser may keep them for ever."""

    web: Path
    python: tuple[Path, ...]

    def head(self, root: str, lang: Language, entry: str = "main") -> str:
        """HTML for the end of a page's head. `root` is the relative URL of the site's root."""
        web = self._web_address(root)
        files = {
            path.stem: {"url": _address(path), "size": path.stat().st_size}
            for path in _served(*self.python)
        }
        words = {
            f"{area}.{code}": wordings[lang]
            for area in WORDING[entry]
            for code, wordings in catalogue(area).items()
        }
        limits = {"codeSeconds": MOST_SECONDS, "codeBytes": MOST_MEMORY}
        settings = {"lang": lang, "files": files, "words": words, **limits}
        config = json.dumps(settings, ensure_ascii=False)
        return (
            f'<script type="application/json" id="grader-runtime">{config}</script>'
            f"<script>{_script('old-browser')}{_script('early-start')}</script>"
            f'<link rel="stylesheet" href="{web}/{STYLE}">'
            f'<script type="module" src="{web}/{entry}.js"></script>'
        )

    def early_worker(self, root: str) -> str:
        """HTML to go before the style sheets of a page that is sure to need the checker."""
        worker = f"{self._web_address(root)}/worker.js"
        return f'<script data-worker="{worker}">{_script("early-worker")}</script>'

    def _web_address(self, root: str) -> str:
        return escape(f"{root.rstrip('/') or '.'}/{FOLDER}/{self.web.name}")

    def copy_to(self, site: Path) -> None:
        """Put the files, and their licences, into a site's folder."""
        for source in _served(self.web, *self.python):
            target = site / _address(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
        (site / LICENCES).write_bytes(self.licences.encode())

    @property
    def licences(self) -> str:
        """The licence of every library and font among these files."""
        files = [layer / LICENCE for layer in (*self.python, self.web)]
        return "\n\n".join(file.read_text("utf-8") for file in files if file.exists())


def build_assets(*, desk: bool = False) -> Assets:
    """Fetch and build whatever is not in the cache yet. The `desk`'s archives hold every key."""
    # The desk uses `Assets` in Pyodide, where these tools are missing.
    from grader.runtime.archives import python_layers
    from grader.site.bundle import web_layer
    from grader.site.desk_archive import desk_layer

    web, python = web_layer(), python_layers()
    return Assets(web, (*python, desk_layer([web, *python])) if desk else python)


@cache
def _script(name: str) -> str:
    text = (Path(__file__).with_name("templates") / "head" / f"{name}.js").read_text("utf-8")
    return "".join(line.strip() for line in text.splitlines() if not line.startswith("//"))


def _served(*layers: Path) -> list[Path]:
    paths = [path for layer in layers for path in sorted(layer.iterdir())]
    return [path for path in paths if path.name not in (LICENCE, SERVICE_WORKER)]


def _address(path: Path) -> str:
    return f"{FOLDER}/{path.parent.name}/{path.name}"
