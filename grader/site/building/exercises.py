"""Exercises made ready for a site: audited and rendered, and neither again until they change."""

import os
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypedDict

from mkdocs.exceptions import PluginError

from grader.bank.audit import audit
from grader.bank.exercise import Exercise
from grader.bank.problem import Problem
from grader.messages import LANGUAGES, Language
from grader.prose import inline_html, to_html
from grader.site import widgets
from grader.site.building.content import naming
from grader.site.building.freshness import (
    COMPUTING,
    RENDERING,
    code_fingerprint,
    is_remembered,
    remembered,
)
from grader.site.maths import mathml

# Taken once: under `mkdocs serve` the files may change, but the code that is running does not.
_AUDITOR, _RENDERER = code_fingerprint(COMPUTING), code_fingerprint(RENDERING)
_WORTH_A_PROCESS = 8  # Exercises. A process takes as long to start as a few take to audit.


class Rendered(TypedDict):
    """All that a site holds of one exercise in one language."""

    html: str
    for_search: str
    variants: str
    default: dict[str, Any]  # The problem with the default numbers.
    varies: bool


def prepare(exercises: Collection[Exercise], lang: Language, cache: Path) -> dict[str, Rendered]:
    """By id. Stops the build with every fault that the audit finds."""
    stale = [each.path for each in exercises if not is_remembered(*_record(each, lang, cache))]
    if (workers := min(os.cpu_count() or 1, len(stale) // _WORTH_A_PROCESS)) > 1:
        # These only fill the cache. Whatever fails in one is done again below, and reported there.
        with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
            for path in stale:
                pool.submit(_fill_cache, path, cache)
    if faults := [fault for each in exercises for fault in _audited(each, cache)]:
        raise PluginError("\n".join(faults))
    rendered = {each.id: _rendered(each, lang, cache) for each in exercises}
    for each in exercises:  # Lists of exercises need these, and working them out again is slow.
        each.default = Problem.from_json(rendered[each.id]["default"])
        each.varies = rendered[each.id]["varies"]
    return rendered


def _fill_cache(path: Path, cache: Path) -> None:
    """For every language, since most of the time goes into working out the variants."""
    exercise = Exercise(path)
    if not _audited(exercise, cache):
        for lang in LANGUAGES:
            _rendered(exercise, lang, cache)


def _audited(exercise: Exercise, cache: Path) -> list[str]:
    record = cache / "audits" / exercise.id
    inputs: list[Path | str] = [_AUDITOR, exercise.path, exercise.revision]
    return list(remembered(record, inputs, partial(_faults, exercise)))


def _record(exercise: Exercise, lang: Language, cache: Path) -> tuple[Path, list[Path | str]]:
    record = cache / "exercises" / f"{exercise.id}.{lang}"
    return record, [_RENDERER, exercise.path, exercise.revision]


def _rendered(exercise: Exercise, lang: Language, cache: Path) -> Rendered:
    work = partial(_render, exercise, lang)
    rendered: Rendered = remembered(*_record(exercise, lang, cache), work)
    return rendered


def _faults(exercise: Exercise) -> list[str]:
    return [str(fault) for fault in audit([exercise]).faults]


def _render(exercise: Exercise, lang: Language) -> Rendered:
    with naming(str(exercise.path)):
        variants = widgets.variant_file(exercise, lang)
        html = widgets.exercise_html(exercise, lang)
    title = inline_html(exercise.default.title[lang], mathml)
    story = to_html(exercise.default.story[lang], mathml)
    # No controls and no solution. The section keeps the page's next words out of this result.
    for_search = f'<section><h6 id="exercise-{exercise.id}">{title}</h6>{story}</section>'
    return Rendered(
        html=html,
        for_search=for_search,
        variants=variants,
        default=asdict(exercise.default),
        varies=exercise.varies,
    )
