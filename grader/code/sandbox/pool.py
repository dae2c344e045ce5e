"""An interpreter for each student, and as many at once as the machine has room for."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil
from deno import find_deno_bin

from grader.code.calling import Job, Outcome, is_harmless, outcomes_that_count
from grader.code.sandbox.files import sandbox_folder
from grader.code.sandbox.meter import MOST_BYTES
from grader.code.sandbox.process import NotStarted, StudentProcess
from grader.messages import UserError

_MOST_AT_ONCE = 8  # A container may see many more processors than it is given.


def run_jobs(jobs: Sequence[Job]) -> Iterator[list[Outcome]]:
    """Each job's outcomes, in order. Whatever is running ends when the caller stops asking."""
    room = psutil.virtual_memory().available // MOST_BYTES or 1
    pool, stop = ThreadPoolExecutor(min(os.cpu_count() or 1, room, _MOST_AT_ONCE)), Event()
    used: list[StudentProcess] = []
    try:
        deno, folder = find_deno_bin(), sandbox_folder()  # Finding Deno is not thread-safe.
        yield from pool.map(lambda job: _run_job(job, used, deno, folder, stop), jobs)
    except UserError as error:
        raise UserError("sandbox.not-fetched", cause=_brief(error.details["output"])) from None
    except (NotStarted, OSError) as error:
        raise UserError("sandbox.not-started", cause=_brief(error)) from None
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
        for process in used:
            process.close()


def _run_job(
    job: Job, used: list[StudentProcess], deno: str, folder: Path, stop: Event
) -> list[Outcome]:
    """A process joins those `used` only after code that was plainly harmless."""
    outcomes: list[Outcome] = []
    while len(outcomes) < len(job) and not stop.is_set():
        process = _renewed(used) or StudentProcess(deno, folder, stop)
        try:
            outcomes += outcomes_that_count(process.run(*part) for part in job[len(outcomes) :])
        finally:
            if len(outcomes) == len(job) and is_harmless(outcomes[-1]):
                used.append(process)
            else:
                process.close()
    return outcomes


def _renewed(used: list[StudentProcess]) -> StudentProcess | None:
    """A used process has compiled Python already, which is most of what a student costs."""
    with suppress(IndexError):
        if (process := used.pop()).renew():
            return process
        process.close()
    return None


def _brief(cause: object) -> str:
    return " ".join(str(cause).split())[:400]
