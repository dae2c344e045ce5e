"""The one folder that the sandbox may read: Python, its libraries and our scripts. No key."""

import shutil
from pathlib import Path

from grader.code.packages import PACKAGES
from grader.runtime.archives import STARTERS, python_layers
from grader.runtime.cache import cached
from grader.runtime.packing import unpack
from grader.runtime.tools import deno

HERE = Path(__file__).parent
INFLATED = ("interpreter", "lock", "stdlib", "grader")  # Once here, and not for each student.
# Optimising the interpreter and collecting garbage cost more than a short run gains from them.
V8_FLAGS = (
    "--v8-flags=--wasm-tiering-budget=500000000"
    ",--min-semi-space-size=24,--initial-old-space-size=128"
)


def sandbox_folder() -> Path:
    """Made from the layers that the page loads, and fetched and built on first use."""
    layers = python_layers()

    def build(folder: Path) -> None:
        for file in (file for layer in layers for file in layer.iterdir()):
            if file.stem in INFLATED:
                (folder / file.stem).write_bytes(unpack(file))
            elif file.stem in PACKAGES:
                shutil.copy(file, folder)
        deno("bundle", "--outdir", folder, HERE / "student.ts", HERE / "worker.ts")
        plain = ("--format=iife", "--platform=browser", "--external=ws", "--external=node:*")
        deno("bundle", *plain, "--minify", "--outdir", folder, HERE / "scripts.ts")
        allowed = ("--no-prompt", "--allow-read", "--allow-write")
        deno("run", *allowed, V8_FLAGS, folder / "student.js", "prepare")

    sources = [Path(__file__), *STARTERS, *sorted(HERE.glob("*.ts"))]
    return cached("sandbox", [*(layer.name for layer in layers), *sources], build)
