"""What a running pipeline kept beside its briefs must still open. The sample never changes."""

import datetime as dt
import shutil
from pathlib import Path

import pytest

from e1brief.workers.days.gather import draft_brief
from e1brief.workers.days.progress import progress_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.clock_steps import last_step, last_withdrawal
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.filings import LastFiled, last_filed
from e1brief.workers.ledger.identities import moved_notes
from e1brief.workers.ledger.installation import installation_in_folder, installation_in_ledger
from e1brief.workers.ledger.named_values import get_value
from e1brief.workers.ledger.noon import last_noon_check
from e1brief.workers.ledger.notes import current_notes
from e1brief.workers.ledger.sources import source_memory
from e1brief.workers.ledger.workspace_copy import (
    SIDE_FILES,
    last_scan,
    last_workspace_copy,
    settings_in_force,
)
from e1brief.workers.outside.sources.arxiv_days import Batches
from e1brief.workers.roles.filing.basis import stored_basis
from e1brief.workers.roles.filing.writer import writer_for
from e1brief.workers.roles.publishing.ahead import replies_ahead
from e1brief.workers.roles.tasks import handlers_of
from e1brief.workers.workspace.fetched_links import UnfetchedLink
from e1brief.workers.workspace.note_content import note_text
from e1brief.workers.workspace.rewrite import stranded_saves
from e1brief.workers.workspace.settings import open_workspace, workspace_in_force
from e1brief.workers.workspace.side_files import SideFiles
from tests.support.tonight import take
from tests.test_stored_formats import DAY, NOTE, TOLD, restore_ledger

SAMPLES = Path(__file__).parents[1] / "samples"
NEXT_DAY = DAY.replace(day=3)
GIVEN_REVISION = -696669241


@pytest.fixture
def root(tmp_path):
    root = shutil.copytree(SAMPLES / "run-ledger-0006", tmp_path / "workspace")
    restore_ledger(root)
    shutil.copytree(root / "state", root / ".e1brief", dirs_exist_ok=True)
    return root


def test_the_ledgers_named_values_open(root):
    with open_ledger(root) as ledger, ledger.reading() as db:
        assert settings_in_force(db) == open_workspace(root).settings
        assert (progress_of(db, "storage").next_day, last_noon_check(db).date) == (NEXT_DAY, DAY)
        assert last_filed(db, "storage") == LastFiled(date=DAY, revision=1)
        assert (last_step(db).at.date(), last_withdrawal(db, "storage").first) == (DAY, DAY)
        assert last_scan(db).covers(dt.datetime(2026, 3, 2, 22, tzinfo=dt.UTC))
        assert last_workspace_copy(db).problems == ()
        assert installation_in_ledger(db).id == installation_in_folder(root).id
        assert Batches.model_validate(source_memory(db, "invented")).newest == "2603.90002"
        [file] = get_value(db, SIDE_FILES, SideFiles).edits.values()
        assert file.edits[0].increments[TOLD[0]].importance == 5
        assert [reply.text for reply in replies_ahead(ledger, "storage", DAY)] == ["{}"]


def test_a_brief_that_was_given_to_apply_opens(root):
    with writer_for(open_workspace(root), "storage", dry_run=True) as writer:
        assert [one.key for one in stored_basis(writer, DAY, GIVEN_REVISION).brief.increments] == TOLD[1:]


def test_the_pipeline_goes_on_and_knows_its_notes(root):
    with open_ledger(root) as ledger:
        with ledger.reading() as db:
            known = [note.id for note in current_notes(db)]
        shutil.copyfile(root / NOTE.replace("jay", "spark"), root / NOTE.replace("03-02", "03-03"))
        take(Runtime(root, ledger, handlers_of, alone=True))
        with ledger.reading() as db:
            assert [note.id for note in current_notes(db)][:-1] == known
            assert NOTE in moved_notes(db)
        fates = {story.key: story.reason for story in draft_brief(ledger, "storage", NEXT_DAY).passed_over}
    assert [fates[key] for key in TOLD] == ["known", "known"]


def test_the_last_good_settings_stand_in_for_their_file(root):
    settings = open_workspace(root).settings
    (root / "e1brief.toml").unlink()
    assert workspace_in_force(root).settings == settings
    assert (settings.topics["storage"].formerly, settings.picking.late_days) == (("engines",), 2)


def test_what_fetching_a_link_gave_is_found_again(root):
    assert "# A Slower Oven" in note_text(root, "inbox/jay/2026-03-02T1000-page.md")
    with pytest.raises(UnfetchedLink, match="HTTP 404"):
        note_text(root, "inbox/jay/2026-03-02T1000-gone.md")


def test_a_displaced_version_is_known_by_its_name(root):
    [kept] = (root / ".e1brief" / "displaced").iterdir()
    assert stranded_saves(root) == []
    kept.write_text("A late save.")
    assert stranded_saves(root) == [f".e1brief/displaced/{kept.name}"]


def test_the_settings_of_later_features_open():
    settings = open_workspace(SAMPLES / "settings-with-hacker-news").settings
    assert [(one.kind, one.min_points) for one in settings.sources] == [("hacker-news", 40)]
    assert settings.llm.extra_body == {"top_k": 20}
