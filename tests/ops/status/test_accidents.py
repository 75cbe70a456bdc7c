"""Status, metrics and page are not green while notes or saved text go nowhere."""

import pytest

from e1brief.ops.metrics import exposition
from e1brief.ops.status.cron import note_run
from e1brief.ops.status.gather import gather_status
from e1brief.workers.days import stages
from e1brief.workers.ledger.backlog import dead_letters, retry
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.service.once import run_once
from e1brief.workers.workspace.layout import DISPLACED
from e1brief.workers.workspace.rewrite import update_file
from e1brief.workers.workspace.settings import open_workspace


def errors_after_a_run(tonight):
    tonight.tables = "[service]\nsettle_seconds = 0\nattempts = 1\n"
    tonight.save()
    workspace = open_workspace(tonight.root)
    note_run(tonight.root)
    run_once(workspace)
    status = gather_status(workspace)
    errors = [problem.code for problem in status.problems if problem.severity == "error"]
    assert f"e1brief_healthy {float(not errors)}" in exposition(status).decode()
    return errors


@pytest.mark.parametrize(
    "spoil", [lambda file: file.symlink_to("nowhere.md"), lambda file: file.write_bytes(b"\x89PNG\r\n\x1a\n")]
)
def test_an_unreadable_note_is_an_error_until_it_is_mended(tonight, spoil):
    tonight.drop(0)
    file = tonight.root / f"inbox/jay/{tonight.day}T0930-bad.md"
    spoil(file)
    assert errors_after_a_run(tonight) == ["notes_unreadable"]
    file.unlink()
    file.write_text("Mended.\n")
    assert errors_after_a_run(tonight) == []


def test_a_file_of_a_format_that_is_not_read_is_no_error(tonight):
    tonight.write(f"inbox/jay/{tonight.day}T0930-slides.pptx", "PK")
    assert errors_after_a_run(tonight) == []


def test_dead_letters_are_an_error_once_they_are_the_whole_night(tonight, monkeypatch):
    (sound,) = tonight.drop(0)
    assert errors_after_a_run(tonight) == []
    with monkeypatch.context() as patch:
        patch.setattr(stages, "weigh_note", lambda *_: 1 / 0)
        tonight.drop(1, 2)
        assert errors_after_a_run(tonight) == []
        (tonight.root / sound).unlink()
        assert errors_after_a_run(tonight) == ["night_failed"]
    with open_ledger(tonight.root) as ledger, ledger.writing() as db:
        retry(db, [letter.id for letter in dead_letters(db)])
    assert errors_after_a_run(tonight) == []


def test_text_saved_into_a_replaced_version_is_an_error_until_it_is_dealt_with(tonight):
    update_file(tonight.root, "work-queue.md", lambda data: data + b"ours\n")
    (kept,) = (tonight.root / DISPLACED).iterdir()
    assert errors_after_a_run(tonight) == []
    kept.write_bytes(b"theirs\n")
    assert errors_after_a_run(tonight) == ["stranded_save"]
    kept.unlink()
    assert errors_after_a_run(tonight) == []
