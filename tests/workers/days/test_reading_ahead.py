import multiprocessing
import os
import signal

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY, copy_example
from e1brief.workers.days.replay import ahead, replay
from e1brief.workers.workspace.settings import open_workspace


@pytest.fixture
def days(tmp_path, monkeypatch):
    monkeypatch.setattr(ahead, "WORTH_STARTING", 0)
    workspace = open_workspace(copy_example(tmp_path / "ws"))
    (workspace.root / "inbox" / "jay" / f"{LAST_DAY}-binary.md").write_bytes(bytes(range(256)) * 9)
    return lambda processes: replay(workspace, workspace.topics(), FIRST_DAY, LAST_DAY, processes=processes)


def test_helpers_change_no_result_and_are_gone_afterwards(days):
    helped = days(2)
    first = next(helped)
    assert len(multiprocessing.active_children()) == 2
    assert [first, *helped] == list(days(0))
    assert multiprocessing.active_children() == []


def test_a_helper_that_dies_costs_only_time(days, monkeypatch):
    deciding, read_note = os.getpid(), ahead.read_note
    monkeypatch.setattr(
        ahead,
        "read_note",
        lambda data: read_note(data) if os.getpid() == deciding else os.kill(os.getpid(), signal.SIGKILL),
    )
    assert list(days(1)) == list(days(0))


def test_a_system_that_allows_no_helpers_costs_only_time(days, monkeypatch):
    def refuse(*_):
        raise PermissionError("no semaphores")

    monkeypatch.setattr(ahead, "ProcessPoolExecutor", refuse)
    assert list(days(1)) == list(days(0))
