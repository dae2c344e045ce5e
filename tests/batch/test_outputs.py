"""Outputs are written whole or not at all, and never over a person's own work."""

import shutil
import sys
import threading
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

from grader.batch import outputs
from grader.batch.outputs import RECORD, Subject, writing
from grader.messages import UserError

OLD = {"a": "1", "same": "1", "sub/b": "1", "sub/gone": "1"}
NEW = {"a": "2", "same": "1", "sub/b": "2", "sub/added": "2"}
MINE = {"overrides.toml": "mine", "notes/today": "mine"}


def publish(folder, files, inputs=(), **more):
    with writing(folder) as out:
        for name, text in files.items():
            out.write(name, text.encode())
        out.publish(Subject(), inputs, **more)


def used_folder(top):
    publish(top / "results", OLD)
    (top / "results/notes").mkdir()
    for name, text in MINE.items():
        (top / "results" / name).write_text(text, "utf-8")
    return top / "results"


@contextmanager
def at_every_line(act):
    """Call `act` before each line that the writer runs."""

    def trace(frame, event, _argument):
        if frame.f_code.co_filename != outputs.__file__:
            return None
        if event == "line":
            act()
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(earlier)


@pytest.fixture(params=["exchange", "two-renames", "in-place"])
def way(request, monkeypatch):
    """Linux and macOS; Windows; and a folder that cannot be moved."""
    if request.param == "two-renames":
        monkeypatch.setattr(outputs, "_exchange", lambda *_: False)
    if request.param == "in-place":
        monkeypatch.setattr("os.path.ismount", lambda _: True)
    return request.param


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    files = (path for path in files if "/." not in f"/{path.relative_to(folder).as_posix()}")
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_a_new_run_replaces_the_old_one_and_leaves_the_rest(tmp_path, way):
    publish(tmp_path, {"a": "1", "sub/gone": "1", "sub/annotated": "1"})
    (tmp_path / "notes").write_text("mine", "utf-8")
    (tmp_path / "sub/annotated").write_text("mine", "utf-8")
    publish(tmp_path, {"a": "2"})
    assert contents(tmp_path) == {"a": "2", "notes": "mine", "sub/annotated": "mine"}


@pytest.mark.parametrize("name", ["b", "c"], ids=["edited", "never-ours"])
def test_a_persons_file_is_never_overwritten(tmp_path, name):
    publish(tmp_path, {"a": "1", "b": "1"})
    (tmp_path / name).write_text("mine", "utf-8")
    before = contents(tmp_path)
    with pytest.raises(UserError, match="Nothing was written"):
        publish(tmp_path, {"a": "2", "b": "2", "c": "2"})
    assert contents(tmp_path) == before


def test_an_input_is_never_overwritten_or_cleared_away(tmp_path):
    publish(tmp_path, {"a": "1"})
    with pytest.raises(UserError, match="one of the inputs"):
        publish(tmp_path, {"a": "2"}, inputs=[tmp_path / "a"])
    publish(tmp_path, {"b": "2"}, inputs=[tmp_path / "a"])
    assert contents(tmp_path) == {"a": "1", "b": "2"}


def test_a_run_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(AttributeError):
        publish(tmp_path / "new", {"a": "1", "b": None})
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_excel_holds_open_undoes_the_whole_run(tmp_path, monkeypatch):
    publish(tmp_path, {"a": "1", "c": "1", "stale": "1"})
    move = Path.replace

    def locked(path, target):
        if target == tmp_path / "c":
            raise PermissionError(13, "In use")
        return move(path, target)

    monkeypatch.setattr(outputs, "_exchange", lambda *_: locked(None, tmp_path / "c"))
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(UserError, match="In use"):
        publish(tmp_path, {"a": "2", "b": "2", "c": "2"})
    assert contents(tmp_path) == {"a": "1", "c": "1", "stale": "1"}


def test_the_first_manifest_is_still_read(tmp_path):
    sample = Path(__file__).parent / "samples" / "outputs-1.json"
    (tmp_path / RECORD).write_bytes(sample.read_bytes())
    (tmp_path / "scores.csv").write_bytes(b"abc")
    publish(tmp_path, {"scores.csv": "new"})
    assert contents(tmp_path) == {"scores.csv": "new"}


def test_a_kill_at_any_moment_loses_nothing_and_the_next_run_works(tmp_path, way):
    top, states = tmp_path / "top", {}
    folder = used_folder(top)

    def keep_what_a_kill_would_leave():
        state = frozenset((p, p.is_file() and p.read_bytes()) for p in top.rglob("*"))
        if state not in states:
            states[state] = shutil.copytree(top, tmp_path / str(len(states)))

    with at_every_line(keep_what_a_kill_would_leave):
        publish(folder, NEW, first=(top / "frozen", b"keys"))
    assert len(states) > 10
    for left in states.values():
        found = contents(left / "results")
        if way == "in-place":
            assert found.keys() >= (OLD.keys() & NEW.keys()) | MINE.keys()
        else:
            assert found in (OLD | MINE, NEW | MINE) or (way == "two-renames" and not found)
        assert (left / "frozen").exists() or found == OLD | MINE
        publish(left / "results", {"a": "3", "sub/b": "3"})
        assert contents(left / "results") == {"a": "3", "sub/b": "3"} | MINE
        assert not list(left.rglob("*.writing"))


@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError(28, "No space left")])
def test_an_interruption_at_any_step_leaves_all_or_nothing(tmp_path, monkeypatch, way, fault):
    steps = []

    def failing(step):
        def counted(*arguments, **options):
            steps.append(step)
            if len(steps) == last:
                raise fault
            return step(*arguments, **options)

        return counted

    for last in count(1):
        folder = used_folder(tmp_path / str(last))
        steps.clear()
        with monkeypatch.context() as patch, suppress(KeyboardInterrupt, UserError):
            for name in ("write_bytes", "replace", "rename"):
                patch.setattr(Path, name, failing(getattr(Path, name)))
            publish(folder, NEW, first=(folder.parent / "frozen", b"keys"))
        is_frozen = (folder.parent / "frozen").exists()
        assert contents(folder) == (NEW if is_frozen else OLD) | MINE
        assert not list(folder.parent.rglob("*.writing"))
        if len(steps) < last:
            break
    assert is_frozen
    assert last > 6


def test_a_second_run_waits_for_the_first_and_neither_leaves_a_lock(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(outputs.tempfile, "tempdir", str(temporary))
    folder = used_folder(tmp_path)
    second = threading.Thread(target=publish, args=(folder, NEW))
    with writing(folder) as out:
        out.write("first", b"1")
        second.start()
        second.join(0.2)
        assert contents(folder) == OLD | MINE
        out.publish(Subject())
    second.join()
    assert contents(folder) == NEW | MINE
    assert list(temporary.iterdir()) == []


def test_the_working_folder_stays_where_it_is(tmp_path, monkeypatch):
    monkeypatch.chdir(used_folder(tmp_path))
    publish(Path(), NEW)
    assert contents(Path()) == NEW | MINE
