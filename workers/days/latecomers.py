"""Sorts the notes that have arrived for closed days into the known, the late, the edited and the old."""

import datetime as dt
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.windows import day_of
from e1brief.schemas.base import Lines
from e1brief.schemas.notes import Item, Reading
from e1brief.schemas.settings import Settings
from e1brief.workers.days.admission import Admitted, time_of
from e1brief.workers.days.progress import Progress
from e1brief.workers.ledger.blobs import has_blob
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.identities import missed_since, versions_bearing_on
from e1brief.workers.ledger.notes import NoteVersion, current_notes
from e1brief.workers.workspace.layout import agent_of


class Latecomers(NamedTuple):
    admitted: list[Admitted]
    """All that the day keeps, late or not."""
    edited: dict[int, NoteVersion]
    """For an old note that was edited, by its id: the version that a brief has dealt with."""
    old: list[str]
    """The paths of those that came too late to be news."""


def sort_latecomers(
    db: Transaction, settings: Settings, day: dt.date, progress: Progress | None, arrived: Sequence[Admitted]
) -> Latecomers:
    result = Latecomers([one for one in arrived if not one.late], {}, [])
    late = [one for one in arrived if one.late]
    if progress is None or not late:
        return result
    versions = versions_bearing_on(db, min(one.version.id for one in late))
    waiting = {one.version.id for one in arrived}
    content = {one.version.id: one.content for one in versions}
    known = {
        one.content
        for one in versions
        if not one.missed and one.version.id not in waiting and _had_its_brief(one.version, progress)
    }
    # An edit may come together with a move, so the file's name is enough.
    replaced = {
        _name(one.version): one.version for one in versions if one.version.removed and one.content in known
    }
    for one in late:
        note = one.version
        if (key := content.get(note.id, note.digest)) in known:
            continue
        known.add(key)
        dated, earlier = day_of(time_of(note, settings), settings), replaced.get(_name(note))
        # A note that came in time and was then away for long is still owed its brief.
        came = day if earlier else min(day, day_of(note.first_seen, settings))
        if (came - dated).days <= settings.picking.late_days:
            result.admitted.append(one)
        elif earlier and has_blob(db, earlier.digest):
            result.admitted.append(one)
            result.edited[note.id] = earlier
        elif not note.is_brief:
            result.old.append(note.path)
    result.old.sort()
    return result


def unchanged_items(reading: Reading, earlier: Reading) -> tuple[Lines, ...]:
    """Give the lines of the items that the earlier version held word for word."""
    before = {_wording(item) for item in earlier.items}
    changed = {item.lines for item in reading.items if _wording(item) not in before}
    return tuple(item.lines for item in reading.items if item.lines not in changed)


def away_with_their_inbox(db: Transaction, progress: Progress | None) -> list[str]:
    """List the notes that were waiting for the next brief when their whole inbox went away."""
    missed = missed_since(db, progress.closed_at) if progress else []
    present = {agent_of(note.path) for note in current_notes(db) if not note.is_brief} if missed else set()
    return [path for path in missed if agent_of(path) not in present]


def _had_its_brief(note: NoteVersion, progress: Progress) -> bool:
    return not progress.has_yet_to_take(note.id, note.time or note.first_seen)


def _name(note: NoteVersion) -> str:
    return PurePosixPath(note.path).name


def _wording(item: Item) -> tuple[str, ...]:
    return item.title, *item.keys, *(passage.text for passage in item.passages)
