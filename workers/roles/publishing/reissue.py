"""Puts a replayed day into the ledger: as its next revision, or merely stored for E2."""

import os
from contextlib import suppress
from typing import TYPE_CHECKING

from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import digest_of, has_blob, put_note
from e1brief.workers.ledger.briefs import brief_records, find_brief
from e1brief.workers.ledger.connection import Ledger, Transaction, open_ledger
from e1brief.workers.ledger.drafts import discard_draft
from e1brief.workers.ledger.frozen import Decision, store_brief
from e1brief.workers.roles.publishing.files import write_brief
from e1brief.workers.workspace.files import on_disk
from e1brief.workers.workspace.layout import BRIEFS
from e1brief.workers.workspace.note_content import note_markdown
from e1brief.workers.workspace.settings import Workspace

if TYPE_CHECKING:
    from e1brief.workers.days.replay import Replayed


def store_replayed(workspace: Workspace, ledger: Ledger, replayed: "Replayed") -> None:
    """Store the day without writing a file or pushing it, so that it can still be published."""
    with ledger.writing() as db:
        _freeze(db, workspace, replayed, replayed.brief, published=False)


def reissue(workspace: Workspace, replayed: "Replayed") -> str:
    """Publish the day's next revision beside the earlier ones, and return its Markdown's path."""
    brief = replayed.brief
    if brief.window.end > now():
        raise UsageError(f"{brief.date} cannot be published before its cutoff, {brief.window.end:%F %T %z}")
    with open_ledger(workspace.root) as ledger:
        with ledger.writing() as db:
            brief = _next_revision(db, workspace, brief)
            _freeze(db, workspace, replayed, brief, published=True)
            record = next(record for record in brief_records(db, brief.topic) if record.date == brief.date)
        return write_brief(workspace.root, ledger, record, brief)


def _next_revision(db: Transaction, workspace: Workspace, brief: Brief) -> Brief:
    last = find_brief(db, brief.topic, brief.date)
    revision = last.revision + 1 if last else 1
    # The files count too: they outlive a deleted ledger.
    while True:
        brief = brief.model_copy(update={"revision": revision})
        name = BriefName.of(brief)
        paths = name.inbox_path(brief.owner), f"{BRIEFS}/{name.stem}.json"
        if not any(os.path.lexists(on_disk(workspace.root, path)) for path in paths):
            return brief
        revision += 1


def _freeze(
    db: Transaction, workspace: Workspace, replayed: "Replayed", brief: Brief, *, published: bool
) -> None:
    for note in replayed.inputs.notes:
        if note.reading.status != "failed" and not has_blob(db, note.digest):
            put_note(db, _bytes_of(workspace, note.path, note.digest))
    decision = Decision(replayed.state_before, replayed.inputs, brief, replayed.state_after)
    store_brief(db, decision, published=published)
    discard_draft(db, brief.topic)


def _bytes_of(workspace: Workspace, path: str, digest: str) -> bytes:
    with suppress(Unreadable):
        if digest_of(data := note_markdown(workspace.root, path)) == digest:
            return data
    raise E1briefError(f"{path} changed while its day was being decided: try again")
