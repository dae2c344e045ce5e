"""The maths font, cut down to the characters that formulas use."""

from importlib.metadata import version
from pathlib import Path

from grader.runtime.cache import cached
from grader.runtime.tools import DENO_LOCK, npm_packages

FONT = "maths.woff2"
# The package's own rule limits the font to Latin, which would leave out the maths.
FONT_RULE = f'@font-face{{font-family:"STIX Two Math";font-display:swap;src:url({FONT})}}\n'
# Latin, accents, Greek, punctuation, arrows, operators, brackets, and every maths alphabet.
# The reader's own fonts draw any other character.
_KEPT = "20-FF 131 237 2C6-3FF 2000-23FF 25A0-25FF 27E6-27FF 2A00-2A0F 2A7D-2A8C 1D400-1D7FF"


def whole_font() -> Path:
    """STIX Two Math as it is published."""
    folder = npm_packages()["@fontsource/stix-two-math"].folder
    return folder / "files" / "stix-two-math-latin-400-normal.woff2"


def maths_font() -> Path:
    """The font that pages load, at two fifths of the size."""

    def build(folder: Path) -> None:
        from fontTools import subset  # It is slow to import, and seldom needed.

        options = [f"--unicodes={_KEPT}", "--no-hinting", "--name-IDs=*", "--flavor=woff2"]
        subset.main([str(whole_font()), *options, f"--output-file={folder / FONT}"])

    return cached("font", [Path(__file__), DENO_LOCK, version("fonttools")], build) / FONT
