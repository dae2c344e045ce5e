"""What real nbgrader spends on one student."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

STUDENTS = 4
_MANY = 13  # With fewer, the noise of start-up swamps what a further student costs.


class Task(NamedTuple):
    """One part of a notebook: the student's cell, and the cell that tests it."""

    answer: str
    test: str


class Cost(NamedTuple):
    """Seconds a student: CPU seconds, but for the last."""

    whole: float  # One `nbgrader autograde` of a few submissions, divided among them.
    further: float  # Each further student, which leaves out nbgrader's start-up.
    further_waited: float  # The same, by the clock.


def cpu_seconds(command: Sequence[str | Path], folder: Path) -> float:
    """The processor time of a command and all that it starts. Windows does not report this."""
    # nbgrader runs `alembic`, which lies beside this Python.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    before = os.times()
    subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, check=True, capture_output=True
    )
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def nbgrader_per_student(tasks: Sequence[Task], folder: Path) -> Cost:
    """Set the tasks as a notebook, and autograde copies of it."""
    nbgrader = [sys.executable, "-m", "nbgrader"]
    source = folder / "source" / "hw" / "hw.ipynb"
    source.parent.mkdir(parents=True)
    source.write_text(_notebook(tasks), "utf-8")
    cpu_seconds([*nbgrader, "generate_assignment", "hw"], folder)

    def autograde(students: int) -> tuple[float, float]:
        for student in range(students):
            shutil.copytree(source.parent, folder / "submitted" / f"{students}-{student}" / "hw")
        began = perf_counter()
        return cpu_seconds([*nbgrader, "autograde", "hw"], folder), perf_counter() - began

    several, one, many = map(autograde, (STUDENTS, 1, _MANY))
    if len(list(folder.glob("autograded/*/hw/hw.ipynb"))) != STUDENTS + 1 + _MANY:
        raise RuntimeError("nbgrader did not grade every submission")
    further = ((more - less) / (_MANY - 1) for less, more in zip(one, many, strict=True))
    return Cost(several[0] / STUDENTS, *further)


def _notebook(tasks: Sequence[Task]) -> str:
    def cell(name: str, source: str, is_test: bool) -> dict[str, object]:
        role = {"grade_id": name, "grade": is_test, "locked": is_test, "solution": not is_test}
        marking = {**role, "schema_version": 3, "task": False} | ({"points": 1} if is_test else {})
        empty = {"cell_type": "code", "execution_count": None, "outputs": list[str]()}
        return {**empty, "id": name, "source": source, "metadata": {"nbgrader": marking}}

    cells = []
    for number, task in enumerate(tasks):
        cells += [cell(f"a{number}", task.answer, False), cell(f"t{number}", task.test, True)]
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    version = {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps({**version, "metadata": {"kernelspec": kernel}, "cells": cells})
