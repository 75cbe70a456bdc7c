import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace import rewrite
from e1brief.workers.workspace.rewrite import stranded_saves, update_file
from tests.support.saves import MOMENTS, save_by_renaming, save_in_place, saving


@pytest.fixture(params=["in one step", "in two steps"])
def file(tmp_path, request, monkeypatch):
    if request.param == "in two steps":
        monkeypatch.setattr(rewrite, "RENAME_EXCHANGE", -1)  # The kernel refuses it, as a network mount does.
    monkeypatch.setattr(rewrite, "PAUSE_SECONDS", 0)
    (tmp_path / "a.md").write_bytes(b"old\n")
    return tmp_path / "a.md"


def add_ours(file):
    update_file(file.parent, file.name, lambda data: data + b"ours\n")


@pytest.mark.parametrize("moment", MOMENTS)
@pytest.mark.parametrize("save", [save_in_place, save_by_renaming])
def test_a_change_is_redone_on_a_save_made_meanwhile(file, moment, save):
    with saving(file, b"theirs\n", moment, save):
        add_ours(file)
    assert file.read_bytes() == b"old\ntheirs\nours\n"
    assert stranded_saves(file.parent) == []
    assert sorted(one.name for one in file.parent.iterdir()) == [".e1brief", "a.md"]


def test_a_file_that_appears_meanwhile_is_not_overwritten(file):
    file.unlink()
    with saving(file, b"theirs\n"):
        add_ours(file)
    assert file.read_bytes() == b"theirs\nours\n"


def test_a_file_that_is_saved_meanwhile_is_not_deleted(file):
    with saving(file, b"theirs\n"):
        update_file(file.parent, file.name, lambda data: None if data == b"old\n" else data)
    assert file.read_bytes() == b"old\ntheirs\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_file_that_another_process_has_open_for_writing_is_left_alone(file):
    with file.open("ab") as stream:
        writer = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=stream)
    with pytest.raises(E1briefError, match="another program is writing"):
        add_ours(file)
    writer.communicate(b"theirs\n")
    with file.open("rb"):
        add_ours(file)
    assert file.read_bytes() == b"old\ntheirs\nours\n"


def test_what_an_unseen_program_writes_later_is_kept_and_reported(file, monkeypatch):
    monkeypatch.setattr(rewrite, "_is_open_for_writing", lambda _: False)
    with file.open("ab") as stream:
        add_ours(file)
        stream.write(b"theirs\n")
    add_ours(file)
    monkeypatch.setattr(rewrite, "KEPT_SECONDS", 0)
    add_ours(file)
    (stranded,) = stranded_saves(file.parent)
    assert [kept.read_bytes() for kept in (file.parent / stranded).parent.iterdir()] == [b"old\ntheirs\n"]


def test_concurrent_updates_lose_nothing(file):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: update_file(file.parent, "b", lambda data: data + bytes([n])), range(16)))
    assert sorted(file.with_name("b").read_bytes()) == list(range(16))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_no_line_of_a_busy_writer_is_lost(tmp_path):
    file = tmp_path / "a.md"
    file.touch()
    script = 'for n in $(seq 150); do echo "line $n" >> "$0"; sleep 0.005; done'
    writer = subprocess.Popen(["sh", "-c", script, file])
    while writer.poll() is None:
        try:
            add_ours(file)
        except E1briefError:
            time.sleep(0.01)
    texts = [file.read_text(), *((tmp_path / kept).read_text() for kept in stranded_saves(tmp_path))]
    assert {f"line {n}" for n in range(1, 151)} <= set("".join(texts).splitlines())


@pytest.mark.parametrize("writer", [0, 4322], ids=["root", "a member of its group"])
def test_the_owner_and_the_mode_stay(writer):
    is_root = os.geteuid() == 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "a.md")
        file.write_bytes(b"old\n")
        file.chmod(0o664)
        if is_root:
            file.parent.chmod(0o777)
            os.chown(file, 4321, os.getegid())
            os.seteuid(writer)
        before = file.stat()
        try:
            add_ours(file)
        finally:
            os.seteuid(os.getuid())
        after = file.stat()
        assert (after.st_uid, after.st_gid, after.st_mode) == (before.st_uid, before.st_gid, before.st_mode)
        assert (file.read_bytes(), stranded_saves(file.parent)) == (b"old\nours\n", [])
