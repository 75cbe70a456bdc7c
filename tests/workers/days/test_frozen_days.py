import datetime as dt

import pytest

from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.brief.render import to_json
from e1brief.pipeline.windows import DAY
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.replay import replay
from e1brief.workers.ledger import documents
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.roles.publishing.reissue import reissue, store_replayed
from e1brief.workers.workspace.corrections import add_correction
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.files import write_atomic
from e1brief.workers.workspace.settings import open_workspace
from tests.support.example import copy_example

MOSS = "arxiv:2609.90110"
LISTING = "inbox/tom/2026-09-15T0840-arxiv-listing.md"


@pytest.fixture
def workspace(tmp_path):
    return open_workspace(copy_example(tmp_path / "ws"))


def replayed(workspace, day, last=None, **options):
    return list(replay(workspace, ["inference"], day, last or day, **options))[-1]


def picks(result):
    return [increment.key for increment in result.brief.increments]


def test_a_published_day_is_replayed_from_its_frozen_inputs_and_writes_nothing(workspace):
    published = replayed(workspace, FIRST_DAY)
    reissue(workspace, published)
    (workspace.root / LISTING).unlink()
    write_atomic(workspace.root / "knowledge/inference.md", b"# Rewritten")
    before = {path: path.stat().st_mtime_ns for path in workspace.root.rglob("*")}
    assert to_json(replayed(workspace, FIRST_DAY).brief) == to_json(published.brief)
    assert {path: path.stat().st_mtime_ns for path in workspace.root.rglob("*")} == before


def test_a_published_day_keeps_the_state_that_it_was_decided_with(workspace):
    published = replayed(workspace, FIRST_DAY, LAST_DAY)
    reissue(workspace, published)
    assert replayed(workspace, LAST_DAY).brief == published.brief


def test_a_drop_holds_on_a_published_day_and_the_range_follows_it(workspace):
    for result in list(replay(workspace, ["inference"], FIRST_DAY, FIRST_DAY + DAY)):
        reissue(workspace, result)
    add_correction(workspace.root, Correction(action="drop", target="MossKV"))
    assert MOSS not in picks(replayed(workspace, FIRST_DAY))
    told = replayed(workspace, FIRST_DAY, FIRST_DAY + DAY).state_before.told
    assert MOSS not in {key for story in told for key in story.keys}


def test_nobody_is_asked_again_about_a_published_day(workspace):
    published = replayed(workspace, FIRST_DAY)
    reissue(workspace, published)
    asked = []

    def ask(draft):
        asked.append(draft.inputs.date)
        return draft.inputs.answers

    replayed(workspace, FIRST_DAY, FIRST_DAY + DAY, ask=ask)
    assert asked == [FIRST_DAY + DAY]


def test_a_day_that_only_the_ledger_holds_counts_as_an_earlier_brief(workspace):
    with open_ledger(workspace.root) as ledger:
        store_replayed(workspace, ledger, replayed(workspace, FIRST_DAY))
    assert MOSS in {story.key for story in replayed(workspace, FIRST_DAY + DAY).brief.carried}


def test_the_ledger_gives_the_document_as_it_stood(workspace, monkeypatch):
    def record(day):
        monkeypatch.setattr(documents, "now", lambda: dt.datetime.combine(day, dt.time(), dt.UTC))
        with open_ledger(workspace.root) as ledger, ledger.writing() as db:
            documents.record_document(db, "inference", read_snapshot(workspace, "inference"))

    record(FIRST_DAY)
    write_atomic(workspace.root / "knowledge/inference.md", b"# Rewritten")
    assert replayed(workspace, FIRST_DAY).brief.baseline.origin == "current"  # Nobody saw when it changed.
    record(LAST_DAY)
    then = replayed(workspace, FIRST_DAY).brief.baseline
    assert (then.origin, then.version) == ("ledger", "v3.34")


def test_publish_reissues_a_day_with_what_has_arrived_since(workspace, e1brief):
    call = ("replay", workspace.root, "--date", FIRST_DAY, "--topic", "inference", "--publish")
    first = e1brief(*call).stdout.strip()
    write_atomic(workspace.root / "inbox/flyp/2026-09-15-afterthought.md", b"Nothing more.")
    second = e1brief(*call).stdout.strip()
    assert (first.endswith("-e1prep.md"), second.endswith("-e1prep-r2.md")) == (True, True)
    brief = replayed(workspace, FIRST_DAY).brief
    assert brief.revision == 2
    assert "inbox/flyp/2026-09-15-afterthought.md" in {note.path for note in brief.notes}
