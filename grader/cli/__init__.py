"""The `grader` command. Each subcommand is a module, imported only when it is called."""

import atexit
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from threading import current_thread, main_thread
from typing import Any

import click

from grader.messages import UserError, default_language, word

_MODULES = {
    "desk": "desk",
    "grade": "grade",
    "issue": "issue",
    "check": "check",
    "solve": "solve",
    "list": "listing",
    "new": "new",
    "audit": "audit",
}


class _Commands(click.Group):
    def __call__(self, *args: Any, **settings: Any) -> Any:
        # In an ASCII locale no file can have a Chinese name, unless Python starts in UTF-8 mode.
        if sys.getfilesystemencoding() == "ascii" and not (args or settings):
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        # A run makes millions of objects and few cycles, and needs no sweep as it ends.
        gc.set_threshold(500_000)
        atexit.register(gc.freeze)
        # When it is killed or its terminal closes, a run undoes its changes as after Ctrl-C.
        for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_DFL and current_thread() is main_thread():
                signal.signal(number, signal.default_int_handler)
        # On Windows click expands ~ and * itself, which suits file names and spoils answers.
        settings.setdefault("windows_expand_args", sys.argv[1:2] != ["check"])
        return super().__call__(*args, **settings)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = import_module(f"{__name__}.{_MODULES[cmd_name]}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # A GBK console has no "½".
        try:
            return super().invoke(ctx)
        except UserError as error:
            faults: list[UserError] = getattr(error, "faults", [error])
            causes = [fault.worded(ctx.meta.get("lang", default_language())) for fault in faults]
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe has left.
        except OSError as error:
            lang = ctx.meta.get("lang", default_language())
            causes = [word("cli.file-error", lang, path=error.filename or "", cause=error.strerror)]
        raise click.ClickException("\n".join(map(_one_line, causes)))


def say(lines: Iterable[str], *, err: bool = False) -> None:
    """Print lines that may hold a student's text."""
    for line in lines:
        click.echo(_one_line(line), err=err)


def _one_line(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e]", "\ufffd", " ".join(text.splitlines()))


@click.group("grader", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bayes-grader")
def main() -> None:
    """Check answers on Bayes' formula exactly, one at a time or a class at once."""
