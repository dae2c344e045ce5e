"""Pictures go into an exercise's text itself, so that they reach every page and paper with it."""

import re
from base64 import b64encode
from pathlib import Path
from urllib.parse import unquote

from grader.messages import UserError

MOST_KILOBYTES = 500
_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp",
          ".svg": "svg+xml"}  # fmt: skip
_CODE_OR_PICTURE = re.compile(
    r"""(`+).*?\1|!\[(?P<alt>[^\]\n]*)\]\( *<?(?!data:)"""
    r"""(?P<name>(?:[^()\n]|\([^()\n]*\))+?)>?(?: +"[^"\n]*")? *\)""",
    re.DOTALL,
)
_FIGURE = re.compile(r"^ *::: *figure\b.*", re.MULTILINE)


def with_pictures(markdown: str, folder: Path, lang: str) -> str:
    """The text with each picture's file in it, and each figure told which language to speak."""

    def embedded(found: re.Match[str]) -> str:
        return (
            f"![{found['alt']}]({_data_url(folder, found['name'])})" if found["name"] else found[0]
        )

    if "![" in markdown:
        markdown = _CODE_OR_PICTURE.sub(embedded, markdown)
    return _FIGURE.sub(rf"\g<0> lang={lang}", markdown) if ":::" in markdown else markdown


def pictures_in(source: str, folder: Path) -> list[Path]:
    """The files that an exercise may show. A placeholder in a name stands for anything."""
    names = [found["name"] for found in _CODE_OR_PICTURE.finditer(source) if found["name"]]
    patterns = [re.sub(r"\{.*?\}", "*", unquote(name)) for name in names if _is_inside(name)]
    return sorted({path for each in patterns for path in folder.glob(each) if path.is_file()})


def _is_inside(name: str) -> bool:
    path = Path(unquote(name))
    return not (path.anchor or ".." in path.parts or "://" in name)


def _data_url(folder: Path, name: str) -> str:
    path = folder / unquote(name)
    if not _is_inside(name) or not (kind := _TYPES.get(path.suffix.lower())):
        raise UserError("bank.not-a-picture", name=name, types=", ".join(_TYPES))
    if not path.is_file():
        raise UserError("bank.no-picture", name=name, folder=folder)
    if (size := path.stat().st_size // 1000) > MOST_KILOBYTES:
        raise UserError("bank.large-picture", name=name, size=size, limit=MOST_KILOBYTES)
    return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}"
