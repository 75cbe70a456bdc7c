"""What earlier versions stored must still open, whole. A new format adds a sample; old ones never change."""

import datetime as dt
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import jsonschema
import pytest

from e1brief.pipeline.brief.render.data import json_schema
from e1brief.pipeline.document.read import read_document
from e1brief.schemas.brief import Brief
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger import states
from e1brief.workers.ledger.backup import copy_tables
from e1brief.workers.ledger.briefs import find_brief, load_brief
from e1brief.workers.ledger.connection import (
    SCHEMA,
    Ledger,
    LedgerError,
    find_ledger,
    ledger_url,
    open_ledger,
)
from e1brief.workers.ledger.documents import document_at, get_snapshot
from e1brief.workers.ledger.filings import filings_since
from e1brief.workers.ledger.frozen import load_document, load_inputs, load_state
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.settings import open_workspace
from tests.support.servers import postgres_server, postgres_url

__all__ = ["postgres_server", "postgres_url"]

SAMPLES = sorted((Path(__file__).parent / "samples").glob("published-*"))
DAY = dt.date(2026, 3, 2)
TOLD = ["arxiv:2603.90001", "arxiv:2603.90002"]
NOTE = "inbox/jay/2026-03-02T0900-digest.md"


@pytest.fixture(params=SAMPLES, ids=lambda sample: sample.name)
def root(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "workspace")


def restore_ledger(root):
    (root / ".e1brief").mkdir()
    with closing(sqlite3.connect(root / ".e1brief" / "ledger.db")) as db:
        db.executescript((root / "ledger.sql").read_text(encoding="utf-8"))


def holds(whole, part):
    """Later versions may add fields, and must keep every value."""
    if isinstance(part, dict):
        return all(name in whole and holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_a_briefs_json_opens_with_every_value(root):
    stored = json.loads((root / "brief.json").read_text(encoding="utf-8"))
    jsonschema.validate(stored, json.loads(json_schema()))
    assert holds(Brief.model_validate(stored).model_dump(mode="json"), stored)


def test_the_ledger_gives_back_the_brief_its_inputs_and_the_memory(root):
    restore_ledger(root)
    with open_ledger(root) as ledger, ledger.reading() as db:
        record = find_brief(db, "storage", DAY)
        brief, inputs, after = (
            load_brief(db, record),
            load_inputs(db, record),
            load_state(db, record, "after"),
        )
    assert brief == Brief.model_validate_json((root / "brief.json").read_bytes())
    assert [(note.path, len(note.reading.items)) for note in inputs.notes] == [(NOTE, 3)]
    assert "v1.4" in inputs.document.files[0].text
    assert [told.keys[0] for told in after.told] == TOLD
    assert [check.kind for check in after.checks] == ["caveat"]


@pytest.mark.parametrize("sample", ["replies-0.1", "replies-with-edits"])
def test_what_a_model_chose_and_wrote_is_replayed_from_its_stored_replies(tmp_path, sample):
    def written(brief):
        stories = [
            (one.key, one.relation, [(point.text, point.by) for point in one.points], one.edited.get("title"))
            for one in brief.increments
        ]
        return stories, {check.text for check in brief.to_verify if check.by == "model"}, brief.model_usage

    root = shutil.copytree(Path(__file__).parent / "samples" / sample, tmp_path / "workspace")
    restore_ledger(root)
    stored = Brief.model_validate_json((root / "brief.json").read_bytes())
    [day] = replay(open_workspace(root), ["storage"], DAY, DAY)
    assert all(written(stored))
    assert written(day.brief) == written(stored)


def restore_released_ledger(tmp_path):
    root = shutil.copytree(Path(__file__).parent / "samples" / "published-0.1", tmp_path / "workspace")
    restore_ledger(root)
    with Ledger(ledger_url(root)) as ledger:
        ledger.migrate("0005")
    return root


def contents(ledger):
    states.last_used.clear()
    get_snapshot.cache_clear()
    with ledger, ledger.reading() as db:
        record = find_brief(db, "storage", DAY)
        frozen = [load_brief(db, record), load_inputs(db, record), load_document(db, record)]
        memory = [load_state(db, record, when) for when in ("before", "after")]
        return ledger.schema(), [
            *frozen,
            *memory,
            document_at(db, "storage"),
            filings_since(db, "storage", DAY),
        ]


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_a_released_ledger_reads_the_same_before_and_after_its_migration(
    tmp_path, database, request, monkeypatch
):
    root = restore_released_ledger(tmp_path)
    if database == "postgresql":
        with find_ledger(root) as file, file.reading() as source:
            monkeypatch.setenv("E1BRIEF_DATABASE_URL", request.getfixturevalue("postgres_url"))
            with Ledger(ledger_url(root)) as server:
                server.migrate("0005")
                with server.writing() as target:
                    copy_tables(source, target)
    schema, before = contents(find_ledger(root))
    assert schema == "0005"
    assert all(before)
    assert contents(open_ledger(root)) == (SCHEMA, before)


def test_a_migration_that_fails_late_changes_nothing(tmp_path):
    root = restore_released_ledger(tmp_path)
    with closing(sqlite3.connect(root / ".e1brief" / "ledger.db", isolation_level=None)) as db:
        db.execute("UPDATE filing_changes SET after = X'7800'")
        before = list(db.iterdump())
        with pytest.raises(LedgerError, match="restore a backup"):
            open_ledger(root)
        assert list(db.iterdump()) == before


def test_a_filing_can_still_be_undone(root, e1brief):
    restore_ledger(root)
    with open_ledger(root) as ledger, ledger.reading() as db:
        before = load_inputs(db, find_brief(db, "storage", DAY)).document.files[0].text
    result = e1brief("apply", root, "--date", DAY, "--topic", "storage", "--undo")
    assert result.returncode == 0, result.stderr
    assert (root / "knowledge" / "storage.md").read_bytes() == before.encode()


@pytest.mark.parametrize("memory", ["ledger", "markdown", "document"])
def test_what_was_told_is_not_told_again(root, memory):
    if memory == "ledger":
        restore_ledger(root)
    if memory != "markdown":
        shutil.rmtree(root / "inbox" / "tom")
    if memory != "document":
        (root / "knowledge" / "storage.md").write_text("# Storage\n\n## Compaction\n")
    shutil.copyfile(root / NOTE, root / NOTE.replace("03-02", "03-03"))
    [day] = replay(open_workspace(root), ["storage"], DAY.replace(day=3), DAY.replace(day=3))
    fates = {story.key: story.reason for story in day.brief.passed_over}
    assert [fates[key] for key in TOLD] == ["known" if memory == "document" else "reported"] * 2
    assert len(day.brief.to_verify) == (memory != "document")


def test_a_night_that_was_reviewed_on_the_page_keeps_its_edits_lessons_and_entries(tmp_path):
    root = shutil.copytree(Path(__file__).parent / "samples" / "reviewed-on-the-page", tmp_path / "workspace")
    restore_ledger(root)
    workspace = open_workspace(root)
    [day] = replay(workspace, ["storage"], DAY, DAY)
    assert [(one.key, one.section.title) for one in day.brief.increments] == [
        (TOLD[1], "Log"),
        (TOLD[0], "Reading"),
    ]
    assert [edit.was for edit in day.inputs.edits] == [tuple(TOLD), tuple(TOLD[::-1])]
    with open_ledger(root) as ledger, ledger.reading() as db:
        lessons = load_state(db, find_brief(db, "storage", DAY), "after").lessons
    assert {one.key: one.section.title for one in lessons} == {TOLD[0]: "Reading", TOLD[1]: "Log"}
    entries = read_document(read_snapshot(workspace, "storage"), workspace.settings.cues).entries
    filed = {(one.keys[0], one.standing, one.is_update) for one in entries if one.filed}
    assert filed == {
        (TOLD[0], "preparatory", False),
        (TOLD[1], "preparatory", False),
        (TOLD[1], "preparatory", True),
    }
