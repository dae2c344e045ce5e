"""Checking an answer by its part's id, in a notebook or a cell that holds no key."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from html import escape

from grader.answers import Verdict
from grader.answers.judge.keys import as_text
from grader.bank.attempt import Answer, grade_part
from grader.bank.feedback import explain
from grader.bank.kinds import kind_of
from grader.bank.problem import Part, Problem
from grader.code.calling import run_calls
from grader.messages import UserError, default_language, word

# Python in a page has no bank. It is sent the problems that the page's cells name, by exercise.
problems_of_page: dict[str, Problem] | None = None


@dataclass(slots=True, unsafe_hash=True, kw_only=True, repr=False)
class ExplainedVerdict(Verdict):
    """A verdict that shows as its explanation."""

    message: str

    def __repr__(self) -> str:
        return f"{'✓' if self else '✗'} {self.message}"

    def _repr_html_(self) -> str:
        return f'<span style="white-space:pre-wrap">{escape(repr(self))}</span>'


def check_part(part_id: str, answer: object) -> ExplainedVerdict:
    """Mark an answer to a part of one of the course's exercises, with its default numbers.

    It may be text, a number, a sympy expression, a list of those or, for a code part, a function.

    >>> check_part("ppv.b", 1 / 6).status.is_right
    True
    """
    problem, part = find_part(part_id, _problem)
    name, lang = part.name, default_language()
    verdict = grade_part(problem, name, {name: _as_typed(part, answer)})
    lines = [explain(part, verdict, lang)]
    if verdict.reading:
        lines.append(word("cli.reading", lang, reading=verdict.reading))
    values = {field.name: getattr(verdict, field.name) for field in fields(verdict)}
    return ExplainedVerdict(**values, message="\n".join(lines))


def find_part(part_id: str, problem_of: Callable[[str], Problem]) -> tuple[Problem, Part]:
    """The part that a user names, with its problem."""
    exercise, _, name = part_id.strip().lower().partition(".")
    problem = problem_of(exercise)
    if name not in (names := [part.name for part in problem.parts]):
        parts = ", ".join(f"{exercise}.{each}" for each in names)
        raise UserError("cli.unknown-part", id=part_id, parts=parts)
    return problem, problem.part(name)


def _problem(exercise: str) -> Problem:
    if problems_of_page is None:
        from grader.bank.library import Bank

        return Bank()[exercise].default
    if exercise not in problems_of_page:
        raise UserError("cells.not-on-this-page", id=exercise)
    return problems_of_page[exercise]


def _as_typed(part: Part, answer: object) -> Answer:
    if kind_of(part.question).is_run:
        function = part.question.function
        if callable(answer):
            return run_calls("", function, part.inputs, defined={function: answer})
        return run_calls(str(answer), function, part.inputs)
    if hasattr(answer, "tolist"):  # numpy's arrays and sympy's matrices.
        answer = answer.tolist()
    if isinstance(answer, list | tuple):
        rows = [row if isinstance(row, list | tuple) else [row] for row in answer]
        return [as_text(value) for row in rows for value in row]
    return "" if answer is None or answer is ... else as_text(answer)
