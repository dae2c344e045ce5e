"""Exercises, figures and the practice list as HTML that reads and prints without JavaScript.

They hold no <script>: their data is in attributes, which a theme's instant navigation and its
search index both leave alone.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from pathlib import Path
from string import ascii_uppercase

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from grader import prose
from grader.answers import places_needed, value_of
from grader.bank.exercise import Exercise
from grader.bank.feedback import answer_rule
from grader.bank.formats import decimal
from grader.bank.kinds import kind_of
from grader.bank.problem import Part, Problem, Question
from grader.batch import documents
from grader.figures import live
from grader.messages import Language, Text, word
from grader.runtime.fingerprint import fingerprint
from grader.site.cells import editor_html
from grader.site.steps import divide

TEMPLATES = Path(__file__).with_name("templates")
# Enough for "New numbers" to stay fresh, and few enough to keep each exercise's file small.
MOST_OFFERED = 8
# An edit can change which variants are preferred, and students have work saved on the former ones.
MOST_KEPT = 24


def exercise_html(exercise: Exercise, lang: Language, show: str = "") -> str:
    """An exercise with its default numbers, and the steps that `steps.divide` takes from `show`."""
    inside = _problem_html(exercise, exercise.default, lang, show)
    return render("exercise", lang, exercise=exercise, inside=Markup(inside))


def variant_file(exercise: Exercise, lang: Language) -> str:
    """The text of the file at `variant_path`, which holds the other numbers."""
    offered = _offered(exercise)
    others = [problem for problem in _mixed(exercise.problems) if problem not in offered]
    variants = [
        {
            "variant": problem.variant,
            "offered": problem in offered,
            "parts": len(problem.parts),
            "html": _problem_html(exercise, problem, lang),
        }
        for problem in [*offered, *others][:MOST_KEPT]
    ]
    return json.dumps(variants, ensure_ascii=False)


def figure_html(name: str, settings: Mapping[str, str], lang: Language) -> str:
    """A figure as drawn with these settings, and the controls that redraw it."""
    figure = live.draw(name, settings, lang)
    controls = live.controls(name, lang, settings)
    return render("figure", lang, name=name, figure=figure, controls=controls)


def practice_html(exercises: Sequence[Exercise], lessons: Mapping[str, str], lang: Language) -> str:
    """Every exercise by lesson, easiest first. Each is fetched only when it is opened."""
    titles = {**lessons, "": word("page.other-exercises", lang)}
    groups: dict[str, list[Exercise]] = {slug: [] for slug in titles}
    for exercise in sorted(exercises, key=lambda exercise: exercise.difficulty):
        groups.get(exercise.lesson or "", groups[""]).append(exercise)
    filled = [(slug, titles[slug], group) for slug, group in groups.items() if group]
    return render("practice", lang, lessons=filled, exercises=exercises)


def desk_html(lessons: Mapping[str, str], lang: Language) -> str:
    """The grading desk. `lessons` gives the titles under which it lists the bank, in order."""
    return render("desk", lang, t=wording("desk", lang), lessons=list(lessons.items()))


def progress_html(exercises: Sequence[Exercise], lang: Language) -> str:
    """The end of a lesson: how far the student has got. A lone exercise's own tick is enough."""
    return render("progress", lang, exercises=exercises) if len(exercises) > 1 else ""


def _offered(exercise: Exercise) -> list[Problem]:
    others = [problem for problem in _mixed(exercise.preferred) if problem != exercise.default]
    return [exercise.default, *others][:MOST_OFFERED]


def _mixed(problems: list[Problem]) -> list[Problem]:
    """In an order that mixes all their numbers, and that a new variant does not disturb."""
    return sorted(problems, key=lambda problem: fingerprint([problem.variant]))


def variant_path(exercise: Exercise, lang: Language) -> str:
    """Named by content, so that a page never reads the file of another release."""
    return f"assets/exercises/{exercise.id}.{exercise.revision}.{lang}.json"


def _problem_html(exercise: Exercise, problem: Problem, lang: Language, show: str = "") -> str:
    return render(
        "problem",
        lang,
        problem=problem,
        difficulty=exercise.difficulty,
        varies=exercise.varies,
        solution=divide(problem, lang, show),
        marking=_marking(problem),
        keys=_key_digests(exercise, problem),
        guessed=problem.guess and problem.part(problem.guess),
    )


def _key_digests(exercise: Exercise, problem: Problem) -> dict[str, str]:
    """A saved verdict stands while its part's digest does. Code stands for any numbers."""
    return {
        part.name: fingerprint((first if kind_of(part.question).is_run else part).key)
        for part, first in zip(problem.parts, exercise.default.parts, strict=True)
    }


def _marking(problem: Problem) -> dict[str, object]:
    """What the checker needs of a problem: all but the prose, which is in the page already."""
    parts = [
        replace(part, question=_wordless(part.question), hints=[], criteria=[])
        for part in problem.parts
    ]
    bare = replace(problem, title=Text(), story=Text(), solution=Text(), hints=[], events={})
    return asdict(replace(bare, parts=parts))


def _wordless(question: Question) -> Question:
    return replace(question, ask=Text())


def _percent(part: Part) -> str:
    """The key to three significant digits, and never rounded up to 100."""
    key = part.key[0]
    places = max(3, places_needed(key, kind="probability", digits=3))
    return f"{Decimal(decimal(value_of(key), places)).scaleb(2).normalize():f}"


def wording(area: str, lang: Language) -> Callable[..., str]:
    """A template's `t`, which gives the messages of that catalogue."""
    return lambda code, **details: word(f"{area}.{code}", lang, **details)


def render(template: str, lang: Language, **values: object) -> str:
    """One of the site's templates, filled in."""
    from grader.site.maths import mathml  # The desk, which writes homework pages, has no math-core.

    return templates(lang, mathml).get_template(f"{template}.html").render(values).strip()


@cache
def templates(lang: Language, typeset: prose.Typeset) -> Environment:
    """The handouts' templates and ours, with maths set by `typeset`."""
    site = documents.templates(lang).overlay(loader=FileSystemLoader([TEMPLATES, documents.FOLDER]))
    # Variants repeat most of their hints and questions, and Markdown is the slow step.
    block, inline = lru_cache(8192)(prose.to_html), lru_cache(8192)(prose.inline_html)
    # An overlay shares these three tables with the handouts, so they are replaced, not changed.
    compact = {"ensure_ascii": False, "separators": (",", ":")}
    site.policies = site.policies | {"json.dumps_kwargs": compact}
    site.filters = site.filters | {
        "block": lambda text: Markup(block(text[lang], typeset)),
        "inline": lambda text: Markup(inline(text[lang], typeset)),
        "keyless": lambda question: asdict(_wordless(question)),
        "markdown": lambda text: Markup(block(text, typeset)),
        "rule": partial(answer_rule, lang=lang),
        "variant_path": partial(variant_path, lang=lang),
        "percent": _percent,
    }
    site.globals = site.globals | {
        "t": wording("page", lang),
        "editor": lambda code, label: Markup(editor_html(code, label, lang)),
        "letters": ascii_uppercase,
    }
    return site
