"""Which brief `apply` files: the one in the ledger, or else a replay of that day."""

import datetime as dt
from typing import NamedTuple

from pydantic import ValidationError

from e1brief.pipeline.windows import day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.document import Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.replay import Replayed, replay
from e1brief.workers.ledger.briefs import find_brief, load_brief
from e1brief.workers.ledger.frozen import load_document
from e1brief.workers.outside.consult import consult
from e1brief.workers.roles.filing.writer import DocumentWriter
from e1brief.workers.roles.publishing.reissue import store_replayed
from e1brief.workers.workspace.layout import BRIEFS, brief_stem


class Basis(NamedTuple):
    brief: Brief
    revision: int
    prior: Snapshot
    """The document that the brief was compared with."""


def stored_basis(writer: DocumentWriter, day: dt.date, revision: int | None = None) -> Basis | None:
    """That revision of the day's brief, or the last."""
    if writer.ledger is None:
        return None
    with writer.ledger.reading() as db:
        record = find_brief(db, writer.topic, day, revision)
        return record and Basis(load_brief(db, record), record.revision, load_document(db, record))


def basis_for(writer: DocumentWriter, day: dt.date, *, store: bool) -> Basis:
    """A day that was never published is replayed and, if asked, kept for later applies and replays."""
    if basis := stored_basis(writer, day):
        return basis
    if store and day == day_of(now(), writer.workspace.settings):
        raise E1briefError(
            f"the window of {day} is still open, so its brief is not final: "
            "apply it after the cutoff, or preview it with --dry-run"
        )
    replayed = _replayed(writer, day)
    if store and writer.ledger and (replayed.brief.increments or replayed.brief.window.end <= now()):
        store_replayed(writer.workspace, writer.ledger, replayed)
    return stored_basis(writer, day) or Basis(replayed.brief, 0, replayed.inputs.document)


def _replayed(writer: DocumentWriter, day: dt.date) -> Replayed:
    published = _published(writer, day)
    ask = None if published else consult
    [replayed] = replay(writer.workspace, [writer.topic], day, day, ask=ask)
    return replayed._replace(brief=published) if published else replayed


def _published(writer: DocumentWriter, day: dt.date) -> Brief | None:
    """The brief that the editor has read, where it was published under a ledger that is gone."""
    try:
        return Brief.model_validate_json(
            (writer.workspace.root / BRIEFS / f"{brief_stem(day, writer.topic)}.json").read_bytes()
        )
    except (OSError, ValidationError):
        return None
