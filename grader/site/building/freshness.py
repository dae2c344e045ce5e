"""What lets a build keep slow results: they stand until their source or our code changes."""

import json
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from grader.runtime.fingerprint import fingerprint

_PACKAGE = Path(__file__).parents[2]
# The code that marks, computes and draws: all that an audit or a lab can run.
COMPUTING = (
    "__init__.py",
    "bayes.py",
    "answers/**/*.py",
    "bank/**/*.py",
    "code/*.py",
    "events/**/*.py",
    "figures/**/*.py",
    "messages/*",
    "prose.py",
    "typesetting.py",
)
RENDERING = (*COMPUTING, "batch/documents.py", "site/**/*.py", "site/templates/**/*")
_LIBRARIES = ("markdown", "math-core", "sympy")


def cache_folder(config: MkDocsConfig) -> Path:
    """Beside mkdocs.yml, where Material and mkdocs-jupyter also keep theirs."""
    return Path(config.config_file_path).parent / ".cache" / "grader"


def code_fingerprint(patterns: tuple[str, ...]) -> str:
    """Changes when these files of the package do, or the libraries behind them."""
    paths = sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern))
    return fingerprint([*filter(Path.is_file, paths), *map(version, _LIBRARIES)])


def is_remembered(record: Path, inputs: list[Path | str]) -> bool:
    """A record's first line names the inputs that it was made from."""
    return record.exists() and record.read_bytes().startswith(f"{fingerprint(inputs)}\n".encode())


def remembered(record: Path, inputs: list[Path | str], work: Callable[[], Any]) -> Any:
    """What `work` gave for these inputs, now or in an earlier build. It must survive JSON."""
    if is_remembered(record, inputs):
        return json.loads(record.read_bytes().partition(b"\n")[2])
    result = work()
    record.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=record.parent, delete=False) as draft:
        draft.write(f"{fingerprint(inputs)}\n{json.dumps(result)}".encode())
    Path(draft.name).replace(record)
    return result
