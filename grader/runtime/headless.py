"""Pyodide without a browser, for our own scripts. It is no sandbox."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.runtime.tools import deno

RUNNER = Path(__file__).with_suffix(".ts")
AS_CHECKER = RUNNER.with_name("restored.ts")


def run_script(script: Path, files: Mapping[str, bytes], runner: Path = RUNNER) -> bytes:
    """Run the script in a folder that holds `files`, and return the file `output` that it writes.

    With `RUNNER`, a file named `stdlib.zip` takes the place of Pyodide's standard library.
    """
    with TemporaryDirectory() as folder:
        for name, content in {**files, "script.py": script.read_bytes()}.items():
            Path(folder, name).write_bytes(content)
        # The folder is named as ".", because Deno would split its path at a comma.
        deno("run", "--no-prompt", "--allow-read", "--allow-write=.", runner, cwd=folder)
        return Path(folder, "output").read_bytes()
