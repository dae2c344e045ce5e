"""Runs first in the checker's small interpreter, and spares it what it would never use.

Pyodide sets up an event loop, a package installer and coloured tracebacks, and for those imports
more than half of all that it loads. Every page would fetch them in the checker's snapshot.
"""

import sys
from types import ModuleType


class _Unused(ModuleType):
    """Has every function that Pyodide looks up as it starts, and none of them does anything."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *_: None


if sys.platform == "emscripten":
    for name in ("asyncio", "pyodide.webloop", "pyodide._package_loader", "traceback"):
        sys.modules[name] = _Unused(name)
