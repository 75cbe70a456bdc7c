import datetime as dt
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.brief.render import to_json
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.roles.filing import writer as writers
from e1brief.workers.roles.filing.apply import apply_day, undo_day
from e1brief.workers.roles.filing.nightly import file_nightly
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.settings import open_workspace
from tests.support.briefs import an_increment
from tests.support.example import copy_example

SECOND_DAY = FIRST_DAY + dt.timedelta(1)
DOCUMENT = "knowledge/inference.md"


@pytest.fixture
def root(tmp_path):
    return copy_example(tmp_path / "ws")


def at_desk(root, act, *arguments, topic="inference"):
    with open_ledger(root) as ledger, writers.open_writer(open_workspace(root), ledger, topic) as writer:
        return act(writer, *arguments)


def brief_of(root, day, topic="inference"):
    return next(replay(open_workspace(root), [topic], day, day)).brief


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


def publish_by_hand(root, brief):
    """As a workspace whose ledger was lost holds it."""
    (root / ".e1brief/briefs").mkdir(parents=True)
    (root / f".e1brief/briefs/{brief.date}-{brief.topic}-e1prep.json").write_text(to_json(brief), "utf-8")


@pytest.fixture
def folder(root):
    """A versioned folder of chapters, and a brief for it with a story that needs a new section."""
    chapter = root / "knowledge/agent/1-memory.md"
    chapter.write_bytes("v1.0 · 2026-09-01 05:00\n\n".encode() + chapter.read_bytes())
    brief = brief_of(root, FIRST_DAY, "agent")
    publish_by_hand(root, brief.model_copy(update={"increments": (an_increment(section=None),)}))
    return root / "knowledge"


@pytest.mark.slow
def test_the_command_previews_files_once_and_undoes(e1brief, root):
    command, before = ("apply", root, "--date", FIRST_DAY, "--topic", "inference"), contents(root)
    preview = e1brief(*command, "--dry-run")
    assert contents(root) == before
    assert "Version: v3.34 -> v3.35" in e1brief(*command).stdout
    after = (root / DOCUMENT).read_bytes()
    patched = subprocess.run(
        ["git", "apply", "--check", "--reverse"], input=preview.stdout.encode(), cwd=root, check=False
    )
    assert patched.returncode == 0
    assert f"v3.35 · {FIRST_DAY} 22:00" in after.decode()
    again = e1brief(*command)
    assert (again.returncode, (root / DOCUMENT).read_bytes()) == (0, after)
    assert e1brief(*command, "--undo").returncode == 0
    assert (root / DOCUMENT).read_bytes() == before[DOCUMENT]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--topic", "nope"], "nope"), (["--only", "first"], "--only"), (["--undo", "--dry-run"], "--undo")],
)
def test_a_wrong_call_gets_one_line(e1brief, root, arguments, cause):
    done = e1brief("apply", root, "--date", FIRST_DAY, "--topic", "inference", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def commit(root, day):
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T00:00:00Z")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init"], ["add", "knowledge"], [*author, "commit", "-m", "Edit"]):
        subprocess.run(["git", *command], cwd=root, env=os.environ | dates, check=True, capture_output=True)


@pytest.mark.parametrize("commits", [0, 1, 2], ids=["no git", "filing uncommitted", "committed days later"])
def test_the_replayed_brief_is_kept_and_the_next_day_knows_what_was_filed(root, commits):
    if commits:
        commit(root, FIRST_DAY - dt.timedelta(14))
    brief = brief_of(root, FIRST_DAY)
    at_desk(root, apply_day, FIRST_DAY)
    if commits == 2:
        commit(root, FIRST_DAY + dt.timedelta(14))
    kept, following = brief_of(root, FIRST_DAY), brief_of(root, SECOND_DAY)
    assert kept.increments == brief.increments
    assert (kept.baseline.version, following.baseline.version) == ("v3.34", "v3.35")
    told = {one.key for one in brief.increments}
    assert not told & {
        one.key for one in (*following.carried, *(i for i in following.increments if i.verdict == "new"))
    }
    at_desk(root, undo_day, FIRST_DAY)
    assert told & {one.key for one in brief_of(root, SECOND_DAY).carried}


def test_chosen_increments_can_be_filed_in_turn_and_undone_together(root):
    before, (first, second, *_) = contents(root / "knowledge"), brief_of(root, FIRST_DAY).increments
    applied = at_desk(root, apply_day, FIRST_DAY, [2])
    assert [entry.keys[0] for entry in applied.revision.after.entries if entry.filed] == [second.key]
    entries = at_desk(root, apply_day, FIRST_DAY).revision.after.entries
    assert [entry.keys[0] for entry in entries if entry.filed].count(second.key) == 1
    assert first.key in {entry.keys[0] for entry in entries if entry.filed}
    with pytest.raises(UsageError, match="no increment 99"):
        at_desk(root, apply_day, FIRST_DAY, [99])
    at_desk(root, undo_day, FIRST_DAY)
    assert contents(root / "knowledge") == before
    assert at_desk(root, undo_day, FIRST_DAY) == ()


def test_a_story_dropped_since_the_brief_is_left_out(root):
    at_desk(root, apply_day, FIRST_DAY, [2])
    first = brief_of(root, FIRST_DAY).increments[0]
    add_correction(root, Correction(action="drop", target=first.url))
    applied = at_desk(root, apply_day, FIRST_DAY)
    assert applied.dropped == [1]
    assert first.key not in {entry.keys[0] for entry in applied.revision.after.entries if entry.filed}


def test_undo_refuses_to_lose_an_edit_and_a_deleted_entry_stays_deleted(root):
    entry = at_desk(root, apply_day, FIRST_DAY).revision.outcomes[0].entry
    lines = (root / DOCUMENT).read_bytes().split(b"\n")
    edited = b"\n".join(lines[: entry.lines[0] - 1] + lines[entry.lines[1] :])
    (root / DOCUMENT).write_bytes(edited)
    with pytest.raises(E1briefError, match=f"{DOCUMENT} was edited after"):
        at_desk(root, undo_day, FIRST_DAY)
    at_desk(root, apply_day, FIRST_DAY)
    assert (root / DOCUMENT).read_bytes() == edited


def test_an_edit_between_two_filings_survives_the_undo_of_the_second_and_blocks_the_first(root):
    at_desk(root, apply_day, FIRST_DAY)
    edited = (root / DOCUMENT).read_bytes() + b"\nMine.\n"
    (root / DOCUMENT).write_bytes(edited)
    at_desk(root, apply_day, SECOND_DAY)
    with pytest.raises(E1briefError, match="would lose"):
        at_desk(root, undo_day, FIRST_DAY)
    at_desk(root, undo_day, SECOND_DAY)
    assert (root / DOCUMENT).read_bytes() == edited


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def test_days_can_be_undone_out_of_order(root, database, request, monkeypatch):
    if database == "postgres":
        monkeypatch.setenv("E1BRIEF_DATABASE_URL", request.getfixturevalue("postgres_url"))
    before = contents(root / "knowledge")
    for day in (FIRST_DAY, SECOND_DAY, LAST_DAY):
        at_desk(root, apply_day, day)
    at_desk(root, undo_day, SECOND_DAY)
    text = (root / DOCUMENT).read_text("utf-8")
    assert [f"e1brief {day}" in text for day in (FIRST_DAY, SECOND_DAY, LAST_DAY)] == [True, False, True]
    for day in (FIRST_DAY, LAST_DAY):
        at_desk(root, undo_day, day)
    assert contents(root / "knowledge") == before


def test_a_document_that_was_restored_by_hand_can_be_filed_again(root):
    before = (root / DOCUMENT).read_bytes()
    [change] = at_desk(root, apply_day, FIRST_DAY).changes
    (root / DOCUMENT).write_bytes(before)
    assert at_desk(root, apply_day, FIRST_DAY).changes == (change,)


def test_a_missing_document_is_created_and_removed_again(root):
    (root / DOCUMENT).unlink()
    [change] = at_desk(root, apply_day, FIRST_DAY).changes
    assert (root / DOCUMENT).read_bytes() == change.after
    at_desk(root, undo_day, FIRST_DAY)
    assert not (root / DOCUMENT).exists()


def test_simultaneous_applies_file_once(root):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: at_desk(root, apply_day, FIRST_DAY), range(3)))
    assert sorted(len(result.changes) for result in results) == [0, 0, 1]


def test_a_day_whose_window_is_open_is_not_frozen(root, monkeypatch):
    monkeypatch.setattr(
        "e1brief.workers.roles.filing.basis.now", lambda: dt.datetime.fromisoformat(f"{FIRST_DAY}T04:00Z")
    )
    with pytest.raises(E1briefError, match="still open"):
        at_desk(root, apply_day, FIRST_DAY)


def test_a_failed_write_leaves_every_chapter_as_it_was(root, folder):
    before = contents(folder)
    (folder / "agent/.unplaced.md.tmp").mkdir()
    with pytest.raises(OSError, match="unplaced"):
        at_desk(root, apply_day, FIRST_DAY, topic="agent")
    assert contents(folder) == before


KILLED_AFTER_ONE_FILE = """
import os, signal
from e1brief.ops.cli.main import main
from e1brief.workers.roles.filing import writer
write = writer.update_file
writer.update_file = lambda *arguments: (write(*arguments), os.kill(os.getpid(), signal.SIGKILL))
main()
"""


@pytest.mark.slow
def test_an_apply_that_was_killed_between_two_files_is_rolled_back_by_the_next(root, folder):
    before = contents(folder)
    command = [
        sys.executable,
        "-c",
        KILLED_AFTER_ONE_FILE,
        "apply",
        root,
        "--date",
        str(FIRST_DAY),
        "--topic",
        "agent",
    ]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    assert contents(folder) != before
    applied = at_desk(root, apply_day, FIRST_DAY, topic="agent")
    assert (applied.revision.after.version, len(applied.changes)) == ("v1.1", 2)
    at_desk(root, undo_day, FIRST_DAY, topic="agent")
    assert contents(folder) == before


def test_the_nightly_setting_is_off_by_default_and_files_each_brief_once(root):
    brief, before = brief_of(root, FIRST_DAY), (root / DOCUMENT).read_bytes()

    def night():
        with open_ledger(root) as ledger:
            file_nightly(open_workspace(root), ledger, brief)
        return (root / DOCUMENT).read_bytes() != before

    assert not night()
    settings = root / "e1brief.toml"
    settings.write_bytes(
        settings.read_bytes().replace(b"[topics.inference]", b"[topics.inference]\nauto_apply = true")
    )
    assert night()
    at_desk(root, undo_day, FIRST_DAY)
    assert not night()


@pytest.mark.slow
@pytest.mark.parametrize("topic", ["inference", "rag", "agent"])
def test_a_week_on_the_corpus_keeps_every_line_and_undoes_byte_for_byte(corpus, tmp_path, topic):
    root = shutil.copytree(corpus, tmp_path / "ws", copy_function=shutil.copyfile)
    for path in (root, *root.rglob("*/")):
        path.chmod(0o755)
    before = contents(root / "knowledge")
    first = dt.date.fromisoformat(min(note.name for note in root.glob("inbox/*/2*"))[:10])
    week = [first + dt.timedelta(days) for days in range(7)]
    outcomes = [one for day in week for one in at_desk(root, apply_day, day, topic=topic).revision.outcomes]
    after = contents(root / "knowledge")
    assert len(outcomes) >= 7
    assert all(one.increment.key in one.entry.keys for one in outcomes)
    for path, data in before.items():
        remaining = iter(after[path].splitlines(keepends=True))
        assert all(
            any(line.rstrip(b"\n") == other.rstrip(b"\n") for other in remaining)
            for line in data.splitlines(keepends=True)
        )
    for day in reversed(week):
        at_desk(root, undo_day, day, topic=topic)
    assert contents(root / "knowledge") == before
