"""Runs in Pyodide just before the checker's snapshot is made. It loads all that a number needs."""

import gc
import sys
import zipimport
from importlib import import_module
from pkgutil import resolve_name

from grader.messages import catalogue

if sys.platform == "emscripten":
    for name in "runtime.workers.checker", "runtime.workers.exercises", "bank.dealing":
        import_module(f"grader.{name}")
    for area in "answers", "parts", "mistakes":
        catalogue(area)

    # Pyodide makes a snapshot only while these are held, as its event loop and installer would.
    held = [
        resolve_name("pyodide_js._api:scheduleCallback"),
        resolve_name("pyodide_js:loadedPackages"),
    ]
    # Python's own hook reports an error without `traceback`. What asks for that gets the real one.
    sys.excepthook = sys.__excepthook__
    vars(sys.modules["_pyodide"])["set_excepthook"] = lambda: None
    del sys.modules["traceback"]
    # A page has neither archive at first.
    sys.path_importer_cache.clear()
    vars(zipimport)["_zip_directory_cache"].clear()
    gc.collect()
    # Zeros in the gaps that were freed take 65 KB less to fetch than what was left there.
    zeros = [bytes(2**power) for power in range(14, 2, -1) for _ in range(10 + 2 ** (14 - power))]
    del zeros
