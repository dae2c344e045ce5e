"""Zips of bytecode, and the `.bin` files that carry them to a page.

Large files are gzipped here and named `.bin`. Some hosts compress neither `.wasm` nor `.zip`, and
some unpack a `.gz` on the way, but all leave a `.bin` as it is. Most zips are stored flat, so that
the browser inflates each once, natively. The large libraries are not: they stay in memory, and
few of their files are read.
"""

import gzip
import re
from collections.abc import Iterable, Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import deflate

from grader.runtime.headless import RUNNER, run_script
from grader.runtime.tools import PYODIDE

COMPILE = Path(__file__).parent / "inside" / "compile_zip.py"
RECIPE: tuple[Path | str, ...] = (PYODIDE, Path(__file__), RUNNER, COMPILE)
_UNUSED = re.compile(
    r"(^|/)(tests|benchmarks)/|\.dist-info/(?!METADATA|entry_points)|\.data/|\.(pyi|pxd|h|c|a)$|/$"
)
_LICENCE = re.compile(r"\.dist-info/(licenses/.|LICENSE)")

Files = Mapping[str, bytes]


def pack(archive: Path, content: bytes) -> None:
    """Write a `.bin` file. libdeflate makes it 4% smaller than zlib does."""
    archive.write_bytes(deflate.gzip_compress(content, 12))


def unpack(archive: Path) -> bytes:
    """What a `.bin` file holds."""
    return gzip.decompress(archive.read_bytes())


def compiled(files: Files, optimize: int, method: int = ZIP_STORED) -> bytes:
    """A zip of the files that Python uses, as Pyodide's bytecode. Level 2 drops docstrings."""
    used = {path: content for path, content in files.items() if not _UNUSED.search(path)}
    flat = run_script(COMPILE, {"source.zip": zipped(used), "optimize": b"%d" % optimize})
    return zipped(unzipped(flat), method)


def licences_in(wheels: Iterable[Files]) -> bytes:
    """The text of every licence in these wheels."""
    files = [file for wheel in wheels for file in wheel.items() if _LICENCE.search(file[0])]
    return b"\n\n".join(f"{path}\n\n".encode() + text for path, text in files)


def zipped(files: Files, method: int = ZIP_STORED) -> bytes:
    """A zip that is the same for the same files."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(ZipInfo(path), content, method)
    return buffer.getvalue()


def unzipped(content: bytes) -> Files:
    """The files in a zip or a wheel."""
    with ZipFile(BytesIO(content)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}
