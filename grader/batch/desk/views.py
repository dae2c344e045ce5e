"""A marked class as plain data for the page. Only fields that end in `html` hold markup."""

import tomllib
from collections.abc import Iterator
from typing import Any

import msgspec

from grader.bank.feedback import explain
from grader.bank.problem import Problem
from grader.batch.desk.groups import Group
from grader.batch.documents import macros, shown_key
from grader.batch.marking.override_file import Override, seeing
from grader.batch.model import GradedClass, Review, plain_number
from grader.batch.reports.analysis import is_judged
from grader.messages import Language, UserError, catalogue, word

Plain = dict[str, Any]


def worded(error: UserError, lang: Language) -> str:
    """A fault, in the desk's own words where the command's would name an option."""
    code = f"fault-{error.key.partition('.')[2]}"
    is_reworded = code in catalogue("decisions")
    return (UserError(f"decisions.{code}", **error.details) if is_reworded else error).worded(lang)


def scores_view(graded: GradedClass) -> Plain:
    """The table of marks."""
    return {
        "parts": [{"id": item.id, "points": plain_number(item.points)} for item in graded.items],
        "out_of": plain_number(graded.out_of),
        "mean": plain_number(graded.mean),
        "students": [
            {
                "student": result.student,
                "name": result.submission.name,
                "points": [plain_number(mark.points) for mark in result.marks],
                "deduction": plain_number(result.deduction),
                "submitted": result.time_shown,
                "total": plain_number(result.total),
            }
            for result in graded.results
        ],
    }


def group_view(group: Group, lang: Language) -> Plain:
    """One row of equal answers."""
    mark, members = group.mark, group.members
    decided = dict.fromkeys(_decision_in(each.override) for each in members if each.override)
    return {
        "id": group.id,
        "part": group.item.id,
        "out_of": plain_number(group.item.points),
        "kind": group.kind,
        "kind_name": group.kind_name(lang),
        "answers": list(dict.fromkeys(member.mark.answer for member in members)),
        "reading": mark.verdict.reading,
        "key": shown_key(mark.part, lang),
        "why": _why(group, lang),
        "students": [[member.student, member.name] for member in members],
        "points": sorted({plain_number(member.mark.points) for member in members}),
        "open": group.is_open,
        "suggested": _plain(group.suggested),
        "decided": [_plain(entry) for entry in decided],
    }


def question_view(problem: Problem, group: Group, lang: Language) -> Plain:
    """What a group's students were asked, with their numbers."""
    pieces, part = macros("question-pieces.html", lang), group.mark.part
    return {
        "question_html": str(pieces.question(problem, part)),
        "solution_html": str(pieces.solution(problem, part)),
        "criteria_html": [str(pieces.line(each)) for each in part.criteria],
    }


def query_view(row: Review, lang: Language) -> Plain:
    """A row of the review list that is not about one answer, with the ways to settle it."""
    return {
        "id": seeing(row).seen,
        "reason": row.reason,
        "student": row.student,
        "name": row.name,
        "part": row.part,
        "source": row.source,
        "why": row.why.worded(lang),
        "options": [
            {"code": code, "label": word(f"decisions.{code}", lang, **entry), "override": entry}
            for code, entry in _options(row)
        ],
    }


def _options(row: Review) -> Iterator[tuple[str, Plain]]:
    (entry,) = tomllib.loads(f"lines = [{row.override}]")["lines"]
    if "absent" in entry:
        yield "absent", entry
        yield "on-paper", {"student": row.student, "on_paper": True}
        return
    if "on_time" in entry:
        yield "on-time", entry
    elif "submission" in entry:
        submission = {"submission": entry["submission"]}
        if entry.get("student"):
            yield "give-to", entry
        elif entry.keys() - {"submission", "student", "ignore"}:
            yield "accept", entry
        if "student" in entry:
            yield "give-to-other", {**submission, "student": ""}
        yield "leave-out", {**submission, "ignore": True}
    elif "seen" not in entry:
        yield "accept", entry
    yield "seen", {"seen": seeing(row).seen}


def _why(group: Group, lang: Language) -> str:
    mark = group.mark
    if is_judged(mark):
        return explain(mark.part, mark.verdict, lang)
    return mark.doubt.why.worded(lang) if mark.doubt else ""


def _decision_in(entry: Override) -> Override:
    return Override(read_as=entry.read_as, points=entry.points, met=entry.met, note=entry.note)


def _plain(struct: object) -> Any:
    return msgspec.to_builtins(struct, enc_hook=str)
