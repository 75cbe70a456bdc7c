import datetime as dt
import os
import subprocess

import pytest

from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.files import write_atomic
from e1brief.workers.workspace.git_history import git_snapshot
from e1brief.workers.workspace.settings import open_workspace
from tests.support.history import commit_all


@pytest.fixture
def root(tmp_path):
    write_atomic(tmp_path / "sub folder" / "e1brief.toml", b"[topics.a]")
    return tmp_path / "sub folder"


def on_day(root, day):
    current = read_snapshot(open_workspace(root), "a")
    found = git_snapshot(root, current, dt.datetime(2026, 9, day, 22, tzinfo=dt.UTC))
    return found and {file.path.removeprefix("knowledge/"): file.text for file in found.files}


def test_chapters_are_read_in_natural_order(root):
    names = ["2-b.md", "10-a.md", "Part 9/1.txt", "part 10/1.md"]
    for name in [*names, ".2-b.md.swp", "figure.png"]:
        write_atomic(root / "knowledge/a" / name, "第一章的内容\r\n".encode("gb18030"))
    files = read_snapshot(open_workspace(root), "a").files
    assert [(file.path, file.text) for file in files] == [
        (f"knowledge/a/{name}", "第一章的内容\n") for name in names
    ]


def test_a_document_that_does_not_exist_yet_is_missing(root):
    assert read_snapshot(open_workspace(root), "a").origin == "missing"


def test_an_unreadable_chapter_is_named(root):
    (root / "knowledge/a").mkdir(parents=True)
    os.mkfifo(root / "knowledge/a/1.md")
    with pytest.raises(E1briefError, match=r"knowledge/a/1\.md cannot be read: it is a FIFO"):
        read_snapshot(open_workspace(root), "a")


def test_git_gives_the_chapters_as_they_stood(root):
    write_atomic(root / "knowledge/a/一.md", b"first")
    write_atomic(root / "knowledge/a/.hidden.md", b"litter")
    commit_all(root.parent, "2026-09-10T12:00:00Z")
    write_atomic(root / "knowledge/a/一.md", b"second")
    write_atomic(root / "knowledge/a/2.md", b"new")
    commit_all(root.parent, "2026-09-12T12:00:00Z")
    assert on_day(root, 9) is None
    assert on_day(root, 11) == {"a/一.md": "first"}
    assert on_day(root, 12) == {"a/2.md": "new", "a/一.md": "second"}


def test_git_cannot_tell_when_an_uncommitted_change_was_made(root):
    write_atomic(root / "knowledge/a.md", b"first")
    commit_all(root, "2026-09-10T12:00:00Z")
    assert on_day(root, 11) == {"a.md": "first"}
    write_atomic(root / "knowledge/a.md", b"edited")
    assert on_day(root, 11) is None


def test_a_repository_without_commits_knows_nothing(root):
    write_atomic(root / "knowledge/a.md", b"first")
    subprocess.run(["git", "init", "--quiet", root], check=True)
    assert on_day(root, 11) is None
