"""Measures a process from outside, where nothing that it runs can interfere."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import Popen
from threading import Event, Thread
from time import sleep

import psutil

MOST_BYTES = 2**30  # Python meets a MemoryError first. Only JavaScript gets as far as this.
_MOST_IDLE_BYTES = 2**28  # So that the next student has all the room that Python may use.
_POLL = 0.05  # Seconds.
_POLLS_ASLEEP = 10  # Even a very busy machine gives a waiting process a turn within these.


class Meter:
    """Kills a process when it passes a limit, or when `stop` is set."""

    def __init__(self, process: Popen[str], stop: Event) -> None:
        self._process, self._stop = process, stop
        self.passed = ""  # "timeout" or "memory".
        self._idle_threads: set[int] = set()

    def note_idle(self) -> None:
        """Note the threads of a process that has run no student's code."""
        with suppress(psutil.Error):
            self._idle_threads = _threads_of(psutil.Process(self._process.pid))

    def becomes_idle(self) -> bool:
        """Whether it is soon seen to have no other thread, and to have given back its memory."""
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            for _ in range(30):
                if _threads_of(process) <= self._idle_threads:
                    return process.memory_info().rss <= _MOST_IDLE_BYTES
                sleep(_POLL / 10)
        return False

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Allow the process this much time for the block."""
        done = Event()
        watcher = Thread(target=self._watch, args=(seconds, done))
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()

    def _watch(self, seconds: float, done: Event) -> None:
        with suppress(psutil.Error):  # What cannot be measured does not go on running either.
            process = psutil.Process(self._process.pid)
            for spent in _spending(process):
                if process.memory_info().rss > MOST_BYTES:
                    self.passed = "memory"
                elif spent > seconds:
                    self.passed = "timeout"
                if self.passed or self._stop.is_set():
                    break
                if done.wait(_POLL):
                    return
        self._process.kill()


def _spending(process: psutil.Process) -> Iterator[float]:
    """At each poll, the time spent working or asleep. Waiting for a processor is not counted."""
    first = last = _worked(process)
    asleep, still = 0.0, 0
    while True:
        yield last - first + asleep
        worked = _worked(process)
        still = still + 1 if worked == last else 0
        if still == _POLLS_ASLEEP:
            asleep, still = asleep + still * _POLL, 0
        last = worked


def _threads_of(process: psutil.Process) -> set[int]:
    return {thread.id for thread in process.threads()}


def _worked(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system
