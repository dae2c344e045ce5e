"""The files that Python in a page is made of, in layers that are built and cached separately."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED

from grader.runtime import packing
from grader.runtime.cache import cached
from grader.runtime.headless import AS_CHECKER, run_script
from grader.runtime.packing import Files, compiled, licences_in, pack, unpack, unzipped, zipped
from grader.runtime.tools import download_wheels, pyodide_folder, pyodide_platform

HERE = Path(__file__).parent
STARTERS = (HERE / "loader.ts", HERE / "snapshot.ts")
QUICK_START = HERE / "inside" / "sitecustomize.py"
BEFORE_SNAPSHOT = HERE / "inside" / "before_snapshot.py"
RECIPE = (*packing.RECIPE, Path(__file__))

# What runs in a page. The exercises are not among these, so no archive holds a key.
SHIPPED = (
    *("__init__.py", "bayes.py", "typesetting.py", "messages/*", "answers/**/*", "bank/**/*"),
    *("events/**/*", "figures/**/*", "code/*", "runtime/__init__.py", "runtime/workers/*"),
)
# The checker needs the standard library only for algebra, as its snapshot has all but these.
BORROWED = ("bisect", "colorsys", "heapq")
# How far each package is optimised. numpy edits its docstrings as it loads.
PACKAGES = {"sympy": 2, "numpy": 1}


def pyodide_layer() -> Path:
    """Holds Pyodide's `loader.js`, `module.js`, `lock.bin` and WebAssembly, `interpreter.bin`."""
    licences = sorted((HERE / "licences").glob("*.txt"))

    def build(folder: Path) -> None:
        source = pyodide_folder()
        # Not every host knows that .mjs is JavaScript.
        shutil.copyfile(source / "pyodide.mjs", folder / "loader.js")
        shutil.copyfile(source / "pyodide.asm.mjs", folder / "module.js")
        pack(folder / "interpreter.bin", (source / "pyodide.asm.wasm").read_bytes())
        lock = {"info": pyodide_platform(), "packages": {}}
        pack(folder / "lock.bin", json.dumps(lock).encode())
        texts = [f"{path.stem}\n\n".encode() + path.read_bytes() for path in licences]
        (folder / "licence.txt").write_bytes(b"\n\n".join(texts))

    return cached("pyodide", [*RECIPE, *licences], build)


def stdlib_layer() -> Path:
    """Holds the whole standard library, as `stdlib.bin`."""

    def build(folder: Path) -> None:
        source = unzipped((pyodide_folder() / "python_stdlib.zip").read_bytes())
        pack(folder / "stdlib.bin", compiled(source, optimize=2, method=ZIP_DEFLATED))

    return cached("stdlib", RECIPE, build)


def requirements_of(package: str) -> Path:
    """The file that pins a package's wheels."""
    return HERE / "wheels" / f"{package}.txt"


def wheels_of(package: str) -> dict[str, Files]:
    """The files of each wheel that is pinned for this package, by the wheel's project."""
    with TemporaryDirectory() as downloads:
        wheels = download_wheels(requirements_of(package), Path(downloads))
        return {wheel.name.partition("-")[0]: unzipped(wheel.read_bytes()) for wheel in wheels}


def package_layer(name: str) -> Path:
    """Holds a `.bin` for one of `PACKAGES` and for each that it needs, and their `licence.txt`."""

    def build(folder: Path) -> None:
        wheels = wheels_of(name)
        for project, files in wheels.items():
            pack(folder / f"{project}.bin", compiled(files, PACKAGES[name], ZIP_DEFLATED))
        (folder / "licence.txt").write_bytes(licences_in(wheels.values()))

    return cached(name, [*RECIPE, requirements_of(name)], build)


def grader_layer() -> Path:
    """Holds `grader.bin`, and `snapshot.bin`: the memory of a checker that is ready for numbers."""
    files = own_files(SHIPPED)

    def build(folder: Path) -> None:
        stdlib = unzipped(unpack(stdlib_layer() / "stdlib.bin"))
        borrowed = {f"{name}.pyc": stdlib[f"{name}.pyc"] for name in BORROWED}
        pack(folder / "grader.bin", zipped({**unzipped(compiled(files, optimize=0)), **borrowed}))
        archives = {
            "stdlib.zip": zipped({**stdlib, QUICK_START.name: QUICK_START.read_bytes()}),
            "grader.zip": compiled(files, optimize=2),
        }
        pack(folder / "snapshot.bin", run_as_checker(BEFORE_SNAPSHOT, archives))

    scripts = (*STARTERS, AS_CHECKER, QUICK_START, BEFORE_SNAPSHOT)
    return cached("grader", [*RECIPE, *scripts, zipped(files)], build)


def run_as_checker(script: Path, files: Files) -> bytes:
    """As `run_script`, but started as in a page. See `AS_CHECKER` for the files."""
    pyodide = {name: unpack(pyodide_layer() / f"{name}.bin") for name in ("interpreter", "lock")}
    return run_script(script, {**files, **pyodide}, AS_CHECKER)


def python_layers() -> tuple[Path, ...]:
    """All of the above."""
    return pyodide_layer(), stdlib_layer(), grader_layer(), *map(package_layer, PACKAGES)


def own_files(patterns: Iterable[str]) -> Files:
    """The sources, messages and templates of this package that match."""
    package = HERE.parent
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in sorted(path for pattern in patterns for path in package.glob(pattern))
        if path.suffix in (".py", ".toml", ".html", ".css", ".js")
    }
