"""Pages that need no MkDocs: the homework page, and the desk as `grader desk` serves it."""

from pathlib import Path

from markupsafe import Markup

from grader.batch.assignments.assignment import Assignment
from grader.batch.documents import macros
from grader.messages import LANGUAGES, Language, word
from grader.site.assets import Assets, build_assets
from grader.site.widgets import templates, wording
from grader.typesetting import mathml


def write_homework(
    assignment: Assignment, folder: Path, lang: Language, assets: Assets | None = None
) -> None:
    """It holds every variant's questions, and no key, hint or student."""
    _write("homework", folder, lang, assets or build_assets(), assignment=assignment)


def write_desk(folder: Path, lang: Language) -> None:
    """The desk as a small site of its own, which works offline."""
    from grader.site.offline import finish_site  # The desk's own Python lacks what this needs.

    _write("desk", folder, lang, build_assets(desk=True), lessons=[])
    finish_site(folder)


def _write(name: str, folder: Path, first: Language, assets: Assets, **values: object) -> None:
    """`index.html` in the first language, a page in each other one, and all that they load."""
    assets.copy_to(folder)
    files = {lang: "index.html" if lang == first else f"{lang}.html" for lang in LANGUAGES}
    for lang, file in files.items():
        page = templates(lang, mathml).get_template(f"{name}-page.html")
        html = page.render(
            values,
            head=Markup(assets.head(".", lang, name)),
            others=[(word("homework.language", it), files[it]) for it in files if it != lang],
            t=wording(name, lang),
            word=word,
            shared=macros("shared.html", lang),
        )
        (folder / file).write_bytes(html.encode())
