import datetime as dt
import os
import shutil

import pytest

from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.gather import gather_day
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.documents import document_at
from e1brief.workers.ledger.notes import current_notes, last_note_id
from e1brief.workers.ledger.tables import documents
from e1brief.workers.ledger.work import jobs
from e1brief.workers.ledger.workspace_copy import last_workspace_copy
from e1brief.workers.roles.intake.scanner import Scanner
from e1brief.workers.roles.intake.settling import Settling
from e1brief.workers.workspace.files import FileState
from tests.support.servers import wait_for
from tests.support.tonight import DAY, TOPIC, take


def held(site):
    with site.ledger.reading() as db:
        return {note.path: note.error or get_blob(db, note.digest).decode() for note in current_notes(db)}


def test_a_file_is_taken_once_it_has_been_still():
    timer = [0]
    settling, start = Settling(lambda: timer[-1]), now()

    def settled(signature, changed, at):
        timer.append(at)
        state = FileState(signature, start.timestamp() + changed)
        return settling.settled("note", state, start + dt.timedelta(seconds=at), 1)

    assert [settled("a", 0, 0), settled("ab", 0.9, 1.2), settled("ab", 0.9, 2)] == [False, False, True]
    # The file server's clock is an hour ahead.
    assert [settled("abc", 3600, 3), settled("abc", 3600, 3.5), settled("abc", 3600, 4)] == [
        False,
        False,
        True,
    ]


def test_a_note_that_is_still_being_written_is_not_taken(tonight, site):
    tonight.tables = "[service]\nsettle_seconds = 3000\n"
    tonight.save()
    tonight.drop(0)
    assert not Scanner().scan(site).covers(now())
    assert held(site) == {}


def test_a_rewrite_replaces_the_note_and_both_versions_are_kept(tonight, site):
    tonight.write("inbox/jay/a.md", "first")
    file = tonight.root / "inbox/jay/a.md"
    before = file.stat()
    take(site)
    with site.ledger.reading() as db:
        (first,) = current_notes(db)
    tonight.write("inbox/jay/.a.md.tmp", "other")
    os.utime(file.with_name(".a.md.tmp"), ns=(before.st_atime_ns, before.st_mtime_ns))
    file.with_name(".a.md.tmp").replace(file)
    take(site)
    assert held(site) == {"inbox/jay/a.md": "other"}
    with site.ledger.reading() as db:
        assert get_blob(db, first.digest) == b"first"
        assert current_notes(db)[0].first_seen == first.first_seen


def test_touching_an_old_note_or_checking_it_out_again_is_no_new_arrival(tonight, site):
    (path,) = tonight.drop(0, day=tonight.day - 3 * DAY)
    take(site)
    (tonight.root / path).touch()
    take(site)
    (tonight.root / path).unlink()
    take(site)
    assert held(site) == {}
    tonight.drop(0, day=tonight.day - 3 * DAY)
    take(site)
    with site.ledger.reading() as db:
        assert (last_note_id(db), len(current_notes(db))) == (1, 1)


def test_a_deleted_note_leaves_the_day_and_owes_no_work(tonight, site):
    kept, deleted = tonight.drop(0, 1)
    Scanner().scan(site)
    (tonight.root / deleted).unlink()
    take(site)
    assert [note.path for note in gather_day(site.ledger, TOPIC, tonight.day).inputs.notes] == [kept]
    with site.ledger.reading() as db:
        assert len(jobs(db, task="read")) == 1


def test_files_that_cannot_be_read_are_failed_notes_and_litter_is_none(tonight, site):
    tonight.write("inbox/jay/.hidden.md", "x")
    tonight.write("inbox/jay/note.md.swp", "x")
    os.mkfifo(tonight.root / "inbox/jay/pipe.md")
    (tonight.root / "inbox/jay/loop.md").symlink_to("loop.md")
    (tonight.root.parent / "outside.md").write_text("secret")
    (tonight.root / "inbox/jay/out.md").symlink_to(tonight.root.parent / "outside.md")
    take(site)
    notes = gather_day(site.ledger, TOPIC, tonight.day).inputs.notes
    assert {note.path.rpartition("/")[2]: note.reading.status for note in notes} == dict.fromkeys(
        ("pipe.md", "loop.md", "out.md"), "failed"
    )
    assert "secret" not in held(site).values()


def test_an_unmounted_workspace_is_not_the_deletion_of_every_note(tonight, site, tmp_path):
    tonight.drop(0)
    take(site)
    site.root = tmp_path / "mount-point"
    site.root.mkdir()
    with pytest.raises(E1briefError, match="is it mounted"):
        Scanner().scan(site)
    assert len(held(site)) == 1


def test_changes_to_the_document_cards_queue_and_corrections_reach_the_day(tonight, site):
    take(site)
    before = now()
    tonight.write("knowledge/inference.md", "# Rewritten\n")
    shutil.rmtree(tonight.root / "paper_cards")
    tonight.write("work-queue.md", "- read arXiv:2609.90001\n")
    tonight.write("corrections.txt", "drop arXiv:2609.90001\n")
    take(site)
    inputs = gather_day(site.ledger, TOPIC, tonight.day).inputs
    assert (inputs.document.files[0].text, inputs.cards) == ("# Rewritten\n", None)
    assert [entry.keys for entry in inputs.queue] == [("arxiv:2609.90001",)]
    assert [correction.action for correction in inputs.corrections] == ["drop"]
    with site.ledger.reading() as db:
        assert "PageLoom" in document_at(db, TOPIC, before).files[0].text
        assert len(db.execute(documents.select()).all()) == 2


def test_an_unreadable_document_keeps_its_last_version_and_the_brief_says_so(tonight, site):
    take(site)
    (tonight.root / "knowledge/inference.md").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    take(site)
    inputs = gather_day(site.ledger, TOPIC, tonight.day).inputs
    assert "PageLoom" in inputs.document.files[0].text
    assert "knowledge/inference.md" in inputs.notices[0].text
    with site.ledger.reading() as db:
        assert len(last_workspace_copy(db).problems) == 1


@pytest.mark.slow
@pytest.mark.parametrize("service", ["rescan_seconds = 3000", "rescan_seconds = 0.3\nfile_events = false"])
def test_events_alone_or_polling_alone_find_every_kind_of_arrival(tonight, cluster, service):
    def holds(expected):
        def texts(db):
            return {note.path: get_blob(db, note.digest).decode() for note in current_notes(db)}

        wait_for(lambda: cluster.ask(texts) == expected, f"the ledger to hold {expected}", 60)

    tonight.tables = f"[service]\nsettle_seconds = 0.2\n{service}\n"
    tonight.save()
    (tonight.root / "inbox").rmdir()
    cluster.start("watch")
    cluster.await_roles("watcher")
    tonight.write("inbox/new/slow.md", "one half")
    holds({"inbox/new/slow.md": "one half"})
    with (tonight.root / "inbox/new/slow.md").open("a") as stream:
        stream.write(", and the other")
    holds({"inbox/new/slow.md": "one half, and the other"})
    (tonight.root.parent / "made-elsewhere").mkdir()
    (tonight.root.parent / "made-elsewhere" / "moved.md").write_text("moved in")
    (tonight.root.parent / "made-elsewhere").rename(tonight.root / "inbox/newer")
    (tonight.root / "inbox/new/slow.md").unlink()
    holds({"inbox/newer/moved.md": "moved in"})
    tonight.write("inbox/newer/moved.md", "rewritten")
    holds({"inbox/newer/moved.md": "rewritten"})
