"""`grader issue`: give each student their numbers, and write what to hand out."""

from pathlib import Path

import click

from grader.bank.library import Bank
from grader.batch.assignments.assignment import Assignment
from grader.batch.assignments.issuing import issue_to
from grader.cli import say
from grader.cli.options import PATH, bank_option, encoding_option, language_option
from grader.messages import Language, word
from grader.runtime.extra import has_sandbox_extra


@click.command("issue")
@click.argument("assignment", type=PATH)
@click.option(
    "--out",
    type=PATH,
    metavar="DIR",
    help="Where to write.  [default: a folder beside the assignment, with its name]",
)
@click.option(
    "--correct",
    multiple=True,
    metavar="EXERCISE",
    help="Take this exercise's keys from its file again. Nobody's numbers change.",
)
@click.option("--page/--no-page", default=True, help="Whether to write the homework page.")
@encoding_option
@bank_option
@language_option
def command(
    assignment: Path,
    out: Path | None,
    correct: tuple[str, ...],
    page: bool,
    encoding: str | None,
    bank: Bank,
    lang: Language,
) -> None:
    """Freeze each student's numbers, and write handouts, form questions and a homework page.

    Run it again for a late student: nobody else's numbers change.
    """
    folder = out or assignment.with_suffix("")
    lacks_page = page and not has_sandbox_extra()
    write_page = _write_page if page and not lacks_page else None
    issue = issue_to(
        folder,
        assignment,
        bank,
        lang,
        corrections=correct,
        encoding=encoding,
        write_page=write_page,
    )
    say(note.worded(lang) for note in issue.summary())
    places = {"public": folder / "public", "private": folder / "private", "frozen": issue.path}
    say(word("issue.wrote", lang, **places).splitlines())
    warnings = [notice.worded(lang) for notice in issue.assignment.notices]
    warnings += [word("issue.start-afresh", lang, frozen=issue.path)] if warnings else []
    warnings += [word("issue.page-needs-extra", lang)] if lacks_page else []
    say(warnings, err=True)


def _write_page(assignment: Assignment, folder: Path, lang: Language) -> None:
    from grader.site.standalone import write_homework

    write_homework(assignment, folder, lang)
