import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.edits import edits_paths, read_edits
from e1brief.workers.workspace.files import read_file, write_atomic, write_new
from e1brief.workers.workspace.inbox import list_notes, read_note_file
from e1brief.workers.workspace.text_changes import change_text


@pytest.fixture
def root(tmp_path):
    (tmp_path / "ws" / "inbox" / "jay").mkdir(parents=True)
    return tmp_path / "ws"


def test_notes_are_found_in_subfolders_and_litter_is_not(root):
    notes = ["jay/A Note.MD", "jay/a.png", "jay/old.md/b.txt", "jay/week 1/笔记.md", "new agent/c.md"]
    litter = [
        *(".a.md.swp", "._a.md", ".#a.md", "~$a.md", "#a.md#", "a.md~", "a.md.tmp", "a.tmp.md", "Thumbs.db"),
        *("a.sync-conflict-20260916-093000-X.md", "a (conflicted copy 2026-09-16).md"),
        *(".stversions/a.md", "@eaDir/a.md", "__MACOSX/a.md"),
    ]
    for path in notes + [f"jay/{name}" for name in litter]:
        write_atomic(root / "inbox" / path, b"text")
    assert [file.path for file in list_notes(root)] == [f"inbox/{path}" for path in notes]


def test_a_name_that_is_not_utf8_is_shown_escaped_and_still_read(root):
    (root / "inbox/jay" / os.fsdecode("笔记.md".encode("gb18030"))).write_bytes(b"text")
    (file,) = list_notes(root)
    assert file.path.startswith("inbox/jay/\\xb1")
    assert read_note_file(root, file) == b"text"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (os.mkfifo, "FIFO"),
        (lambda path: path.symlink_to(path), "loop"),
        (lambda path: path.symlink_to("gone.md"), "no such file"),
        (lambda path: path.symlink_to("../../../outside/private.md"), "leaves the workspace"),
        (lambda path: path.symlink_to("../../../outside"), "leaves the workspace"),
    ],
)
def test_what_is_no_ordinary_file_is_listed_and_refused_with_its_cause(root, make, cause):
    write_atomic(root.parent / "outside" / "private.md", b"private")
    make(root / "inbox/jay/odd.md")
    (file,) = list_notes(root)
    with pytest.raises(Unreadable, match=cause):
        read_note_file(root, file)


def test_links_between_folders_neither_loop_nor_double_a_note(root):
    write_atomic(root / "inbox/jay/a.md", b"text")
    for name, target in {"alias": "jay", "jay/up": "..", "jay/top": "../.."}.items():
        (root / "inbox" / name).symlink_to(target)
    assert [file.path for file in list_notes(root)] == ["inbox/jay/a.md"]


def test_a_file_past_the_limit_is_refused(root):
    write_atomic(root / "a.md", bytes(2**20 + 1))
    assert len(read_file(root, "a.md", 2**20 + 1)) == 2**20 + 1
    with pytest.raises(Unreadable, match="too large: the limit is 1 MB"):
        read_file(root, "a.md", 2**20)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_atomic(tmp_path / "a.md", b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left on device.*a\.md"):
        write_atomic(tmp_path / "a.md", b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a.md", b"old")]


def test_a_write_keeps_the_mode_and_clears_what_a_killed_writer_left(tmp_path):
    (tmp_path / "a.md").touch(0o600)
    (tmp_path / ".a.md.tmp").write_bytes(b"hal")
    write_atomic(tmp_path / "a.md", b"whole")
    assert [(file.name, file.stat().st_mode & 0o777) for file in tmp_path.iterdir()] == [("a.md", 0o600)]


def test_of_many_writers_of_a_new_file_exactly_one_wins(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda number: write_new(tmp_path / "a.md", bytes([number])), range(8)))
    assert won.count(True) == 1
    assert (tmp_path / "a.md").read_bytes() == bytes([won.index(True)])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_an_edit_keeps_the_encoding_and_the_line_ends(root, encoding):
    (root / "a.md").write_bytes("我的工作队列\r\n".encode(encoding))
    change_text(root, "a.md", lambda text: text + "新的一行\r\n")
    assert (root / "a.md").read_bytes() == "我的工作队列\r\n新的一行\r\n".encode(encoding)


def test_a_damaged_file_is_left_alone(root):
    damaged = "我的工作队列名单".encode() + b"\xff"
    (root / "a.md").write_bytes(damaged)
    with pytest.raises(E1briefError, match="left alone"):
        change_text(root, "a.md", str.upper)
    assert (root / "a.md").read_bytes() == damaged


def test_a_file_of_edits_whose_name_is_not_utf8_is_read_like_any_other(root):
    (root / "edits").mkdir()
    (root / "edits" / os.fsdecode(b"caf\xe9.json")).write_text('[{"by": "editor"}]')
    [path] = edits_paths(root)
    assert (path, len(read_edits(root, path).edits)) == ("edits/caf\\xe9.json", 1)
