"""An exercise file, and the problem that each choice of its numbers makes."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import sha256
from heapq import nlargest
from itertools import product
from math import prod
from pathlib import Path
from statistics import median_low
from typing import Any, Literal

import msgspec

from grader.bank.building.fields import BadExercise, Faults, Fields
from grader.bank.building.parts import build_parts
from grader.bank.building.pictures import pictures_in
from grader.bank.building.workings import Workings
from grader.bank.kinds import KINDS, kind_of
from grader.bank.kinds.value import flattened
from grader.bank.problem import Part, Problem
from grader.bank.stored import read_fields
from grader.messages import UserError

MOST_VARIANTS = 1000
_FILE = {
    "format": "2",
    "language": '"zh"',
    "lesson": '"bayes-formula"',
    "difficulty": "2",
    "guess": '"b"',
    "title": '"Late for work"',
    "story": '"It rains on {rain:%} of days."',
    "hints": '["Split the days into rainy and dry."]',
    "solution": '"(a) She is late on {a:%} of days."',
    "events": '{ R = "it rains", L = "she is late" }',
    "facts": """["P(R) = rain", "P(L|R) = wet", "P(L|R') = dry"]""",
    "given": '{ rain = 0.2, fine = "1 - rain" }',
    "vary": '{ rain = [0.2, 0.3], "wet, dry" = [[0.5, 0.1], [0.6, 0.2]] }',
    "phrases": '{ likelier = [{ text = "rain", when = "b > 1/2" }, { text = "no rain" }] }',
    "model": KINDS["number"].examples["model"],
    "parts": '{ a = { ask = "How likely is she to be late?", answer = "rain*wet" } }',
    "checks": '[{ a = { "22/100" = "correct" } }]',
}


class Exercise:
    """Variants are worked out only when asked for: most callers need the default alone."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.stem
        # Decimals become text, so that they stay exact.
        self.written: dict[str, Any] = msgspec.to_builtins(read_fields(path, newest=2))
        file = self._file()
        self.title = file.text("title")
        self.part_names = list(file.table("parts"))
        self.lesson: str | None = file.optional("lesson", str, None)
        self.difficulty: int = file.optional("difficulty", Literal[1, 2, 3], 1)
        self._faults = file.faults
        self.source = path.read_text("utf-8-sig")
        # It changes whenever the file or one of its pictures does.
        files = [path, *pictures_in(self.source, path.parent)]
        self.revision = sha256(b"".join(each.read_bytes() for each in files)).hexdigest()[:16]

    @cached_property
    def fingerprint(self) -> str:
        """Browsers hold it beside a tick. It follows the default keys, and not the wording."""
        keys = [(part.name, part.key) for part in self.default.parts]
        return sha256(msgspec.json.encode(keys)).hexdigest()[:16]

    def still_sets(self, problems: Iterable[Problem]) -> bool:
        """Whether those problems, worked out earlier, are asked and keyed as the file has them."""
        now = {problem.variant: _as_set(problem) for problem in self.problems}
        return all(now.get(problem.variant) == _as_set(problem) for problem in problems)

    @cached_property
    def default(self) -> Problem:
        """The problem with the numbers under `[given]`."""
        return _sound(*self._default_draft)

    @cached_property
    def _default_draft(self) -> tuple[Problem, Workings]:
        return self.draft({})

    @cached_property
    def drafts(self) -> list[tuple[Problem, Workings]]:
        """Every variant with the values behind it, the default first, as far as faults allow."""
        first = self._default_draft
        drafts = {first[0].variant: first}
        for problem, work in map(self.draft, _choices(first[1].file)):
            _, kept = drafts.setdefault(problem.variant, (problem, work))
            kept.file.faults.include(work.file.faults)
        return list(drafts.values())

    @property
    def problems(self) -> list[Problem]:
        """Every variant, the default first."""
        return [_sound(*draft) for draft in self.drafts]

    @property
    def faultless(self) -> list[Problem]:
        """The same, passing over those that have faults."""
        return [problem for problem, work in self.drafts if not work.file.faults.found]

    @cached_property
    def preferred(self) -> list[Problem]:
        """The variants in which a wrong method least often earns credit or looks like another.

        No two have the same keys, and only the default has the default's.
        """
        by_keys: dict[str, Problem] = {}
        for problem in self.problems:
            by_keys.setdefault(repr([part.key for part in problem.parts]), problem)
        problems = list(by_keys.values())
        # A derived mistake is dropped where it would earn credit. Two are kept, to leave a choice.
        kept = [sum(len(part.mistakes) for part in _numeric(p)) for p in problems]
        least = min(nlargest(2, kept))
        sound = [p for p, count in zip(problems, kept, strict=True) if count >= least]
        apart = [_told_apart(problem) for problem in sound]
        least = median_low(apart)
        return [p for p, count in zip(sound, apart, strict=True) if count >= least]

    @cached_property
    def varies(self) -> bool:
        """Whether other numbers give other keys."""
        return len(self.preferred) > 1

    def draft(self, numbers: Mapping[str, object]) -> tuple[Problem, Workings]:
        """The problem with those numbers in place of the default ones.

        Parts that have faults are left out, and `Workings.file.faults` lists those.
        """
        file = self._file(", ".join(f"{name} = {value}" for name, value in numbers.items()))
        file.faults.include(self._faults)
        work = Workings(file)
        _work_out_givens(work, numbers)
        varied = sorted(name for line in file.table("vary") for name in _names(line))
        values = [f"{name}={work.values[name]}" for name in varied if name in work.values]
        story = work.text(file, "story")
        parts, solution = build_parts(work)
        guessable = [part.name for part in parts if part.question.kind == "probability"]
        guess = file.optional("guess", str, None)
        if guess not in (None, *guessable, *work.failed):
            file.faults.add("guess", UserError("bank.bad-guess", name=guess))
        problem = Problem(
            exercise=self.id,
            variant=",".join(values) or "default",
            title=work.text(file, "title"),
            story=story,
            parts=parts,
            hints=work.optional_texts(file, "hints"),
            solution=solution,
            guess=guess,
            events=work.facts.events(),
            facts=work.facts.in_numbers(),
        )
        del work.facts  # Its models are large, and all variants are kept.
        return problem, work

    def _file(self, variant: str = "") -> Fields:
        file = Fields(self.written, "", Faults(self.path, "en", variant=variant), _FILE)
        file.faults.language = file.optional("language", str, "en", re.compile("[a-z]{2}").match)
        return file


def _sound(problem: Problem, work: Workings) -> Problem:
    if faults := list(work.file.faults.found.values()):
        raise BadExercise(faults)
    return problem


def _work_out_givens(work: Workings, numbers: Mapping[str, object]) -> None:
    given = work.file.table("given")
    for name in numbers.keys() - given.keys():
        given.faults.add("given", UserError("bank.no-default", name=name))
    for name, formula in given.items():
        with given.trying(name):
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or name in work.parts:
                raise UserError("bank.bad-given-name")
            work.values[name] = work.key(numbers.get(name, formula))
        if name not in work.values:
            work.failed.add(name)


def _choices(file: Fields) -> list[dict[str, str]]:
    """Every combination of the numbers under `[vary]`."""
    vary, lines = file.table("vary"), []
    for line in vary:
        with vary.trying(line):
            names, choices = _names(line), [flattened(each) for each in vary.need(line, list, len)]
            if any(len(choice) != len(names) for choice in choices):
                raise UserError("bank.vary-size", count=len(names))
            lines.append([list(zip(names, choice, strict=True)) for choice in choices])
    if (count := prod(map(len, lines))) > MOST_VARIANTS:
        file.faults.add("vary", UserError("bank.too-many", count=count, limit=MOST_VARIANTS))
        return []
    return [dict(pair for pairs in picks for pair in pairs) for picks in product(*lines)]


def _names(line: str) -> list[str]:
    return [name.strip() for name in line.split(",")]


def _told_apart(problem: Problem) -> int:
    """How many different answers the mistakes give, once rounded."""
    return sum(
        len({str([*kind_of(part.question).answers_giving(part, m.key)][-1]) for m in part.mistakes})
        for part in _numeric(problem)
    )


def _numeric(problem: Problem) -> list[Part]:
    return [part for part in problem.parts if kind_of(part.question).is_number]


def _as_set(problem: Problem) -> object:
    parts = [(p.name, p.question.ask, p.question.options, p.key, p.points) for p in problem.parts]
    return problem.story, parts
