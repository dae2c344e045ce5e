from pathlib import Path

import pytest

from grader.bank.exercise import Exercise
from grader.bank.library import Bank

SAMPLE = Path(__file__).parent / "samples" / "every-kind.toml"


@pytest.fixture(scope="session")
def sample():
    return Exercise(SAMPLE)


@pytest.fixture(scope="session")
def bank():
    """Shared, so that each bundled exercise is worked out once."""
    return Bank()


@pytest.fixture
def edited(tmp_path):
    """Write the sample with one piece of text replaced."""

    def write(old, new):
        source = SAMPLE.read_text("utf-8")
        assert old in source
        path = tmp_path / "edited.toml"
        path.write_text(source.replace(old, new, 1), "utf-8")
        return path

    return write


@pytest.fixture
def written(request, tmp_path):
    """Write the test module's `EXERCISE`, with one piece of text replaced and more added."""

    def write(more="", old="", new=""):
        source = request.module.EXERCISE
        assert old in source
        path = tmp_path / "written.toml"
        path.write_text(source.replace(old, new, 1) + more, "utf-8")
        return Exercise(path)

    return write
