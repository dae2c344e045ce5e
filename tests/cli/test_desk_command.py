"""What `grader desk` says when it cannot serve. The browser's tests run it when it can."""

import socket
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from click.testing import CliRunner
from packaging.requirements import Requirement

from grader.cli import main

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
EXTRA = [Requirement(line).name for line in PROJECT["project"]["optional-dependencies"]["sandbox"]]


def refusal(*options):
    result = CliRunner().invoke(main, ["desk", "--no-open", *options], catch_exceptions=False)
    assert result.exit_code == 1
    return result.stderr


@pytest.fixture
def taken_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        yield str(taken.getsockname()[1])


@pytest.mark.parametrize("package", EXTRA)
def test_an_install_that_lacks_any_of_the_extra_is_told_so(monkeypatch, package, taken_port):
    for module, owners in packages_distributions().items():
        if package in map(str.lower, owners):
            monkeypatch.setitem(sys.modules, module, None)
    assert 'pip install ".[sandbox]"' in refusal("--port", taken_port)


def test_a_port_that_is_taken_is_named(taken_port):
    assert f"Port {taken_port} cannot be used" in refusal("--port", taken_port)
