"""A Deno process that runs one student at a time. All that comes out of it is untrusted."""

import json
import os
import secrets
from contextlib import suppress
from io import StringIO
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from threading import Event

import msgspec

from grader.code.calling import LONGEST_RESULT, MOST_MEMORY, MOST_OUTPUT, MOST_SECONDS, Outcome
from grader.code.sandbox.files import V8_FLAGS
from grader.code.sandbox.meter import Meter

_START_SECONDS = 60
_ESCAPED = 12  # The most characters that JSON spends on one.
_OPTIONS = (
    *("--quiet", "--no-config", "--no-lock", "--no-code-cache"),
    # Deno denies all that is not allowed, except imports from a few well-known hosts.
    *("--no-prompt", "--allow-read=.", "--deny-import", "--no-remote", "--no-npm"),
    V8_FLAGS,
)


class _Reply(msgspec.Struct):
    result: Outcome


class _Ended(Exception):
    """The run is over, with this error code and no reply."""


class NotStarted(Exception):
    """Python did not get as far as the student's code."""


class StudentProcess:
    """Runs a student's parts in one interpreter, which has started when this is made."""

    def __init__(self, deno: str, folder: Path, stop: Event) -> None:
        self._mark, self._printed = "ready", StringIO()
        self._deno = Popen(
            [deno, "run", *_OPTIONS, "student.js", str(MOST_MEMORY)],
            cwd=folder,
            env=_environment(folder),
            stdin=PIPE,
            stdout=PIPE,
            stderr=STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._meter = Meter(self._deno, stop)
        if self._says(""):  # Its first line is the word "ready" alone.
            self._meter.note_idle()
            if self._start():
                return
        self.close()
        raise NotStarted(self._printed.getvalue() or self._meter.passed or "crashed")

    def renew(self) -> bool:
        """Start a new worker and interpreter, if nothing is left of the last student's."""
        self._send("end")
        return self._meter.becomes_idle() and self._start()

    def run(self, source: str, function: str, inputs: list[str]) -> Outcome:
        """Call the function. After an outcome with an error, the process is of no more use."""
        request = {"op": "calls", "source": source, "function": function, "inputs": inputs}
        try:
            with self._meter.limit(MOST_SECONDS):
                self._send(json.dumps(request))
                reply = self._receive(_ESCAPED * LONGEST_RESULT * (len(inputs) + 1))
            return msgspec.json.decode(reply, type=_Reply).result
        except _Ended as ending:
            error = str(ending)
        except (msgspec.DecodeError, RecursionError):
            error = "crashed"
        return Outcome(results=[], error=error, detail="")

    def close(self) -> None:
        """End the process and all that runs in it."""
        self._deno.kill()
        with suppress(OSError), self._deno:  # Closes the pipes, which may be broken, and waits.
            pass

    def _start(self) -> bool:
        self._mark = secrets.token_hex(8)
        self._send(self._mark)
        return self._says("started")

    def _says(self, reply: str) -> bool:
        with suppress(_Ended), self._meter.limit(_START_SECONDS):
            return self._receive(0) == reply
        return False

    def _send(self, line: str) -> None:
        with suppress(OSError):  # It has ended, and what it printed will say why.
            print(line, file=self._deno.stdin, flush=True)

    def _receive(self, longest: int) -> str:
        """The next marked line. Anything before it is printed output."""
        assert self._deno.stdout
        self._printed = StringIO()
        while line := self._deno.stdout.readline(MOST_OUTPUT):
            if line.startswith(self._mark):
                rest = "" if line.endswith("\n") else self._deno.stdout.readline(longest)
                return (line + rest).removeprefix(self._mark).strip()
            self._printed.write(line)
            if self._printed.tell() > MOST_OUTPUT + 1:  # A line break comes before each mark.
                raise _Ended("flood")
        raise _Ended(self._meter.passed or "crashed")


def _environment(folder: Path) -> dict[str, str]:
    """None of the instructor's, but for the one variable that Windows needs to start a program."""
    # Web storage needs no permission, and would pass from one student to the next. Deno keeps it
    # in these folders, so they are put where no folder can be: under a file.
    nowhere = str(folder / "student.js" / "nowhere")
    storage = dict.fromkeys(("DENO_DIR", "TMPDIR", "TMP", "TEMP"), nowhere)
    switches = dict.fromkeys(("NO_COLOR", "DENO_NO_UPDATE_CHECK", "DENO_NO_PACKAGE_JSON"), "1")
    return storage | switches | {"SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
