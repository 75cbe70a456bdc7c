"""Which brief `apply` files: the one in the ledger, or else a replay of that day."""

import datetime as dt

from e1brief.pipeline.windows import day_of
from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.archive import Archive, FrozenDay
from e1brief.workers.days.ledger_archive import LedgerArchive
from e1brief.workers.days.replay import Replayed, replay
from e1brief.workers.outside.consult import consult
from e1brief.workers.roles.filing.writer import DocumentWriter
from e1brief.workers.roles.publishing.reissue import store_replayed


def stored_basis(writer: DocumentWriter, day: dt.date, revision: int | None = None) -> FrozenDay | None:
    """Find that revision of the day's brief in the ledger, or else its last."""
    return LedgerArchive(writer.ledger).frozen(writer.topic, day, revision) if writer.ledger else None


def basis_for(writer: DocumentWriter, day: dt.date, *, store: bool) -> FrozenDay:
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
    return stored_basis(writer, day) or FrozenDay(replayed.brief, 0, replayed.inputs.document)


def _replayed(writer: DocumentWriter, day: dt.date) -> Replayed:
    """A brief that was published under a ledger that is gone stands, because the editor has read that one."""
    archive = Archive(writer.workspace.root)
    files = [stored for stored in archive.briefs(writer.topic) if stored.date == day]
    published = next((brief for _, brief in archive.readable(files)), None)
    [replayed] = replay(writer.workspace, [writer.topic], day, day, ask=None if published else consult)
    return replayed._replace(brief=published) if published else replayed
