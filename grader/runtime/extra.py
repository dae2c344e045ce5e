"""Whether the tools that build pages are installed. A base install has none of them."""

from importlib.util import find_spec

_MODULES = ("brotli", "deflate", "deno", "fontTools", "pip", "platformdirs", "psutil", "pygments")


def has_sandbox_extra() -> bool:
    """Whether all that the `sandbox` extra names is installed."""
    return all(map(find_spec, _MODULES))
