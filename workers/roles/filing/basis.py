"""Which brief `apply` files: a given one, the one in the ledger, or else a replay of that day."""

import datetime as dt
import zlib
from collections.abc import Sequence

from e1brief.pipeline.decide import decide
from e1brief.pipeline.filing.placing import stories_of
from e1brief.pipeline.memory import remember_stored_brief
from e1brief.pipeline.stories.queries import answers_to
from e1brief.pipeline.windows import day_of
from e1brief.schemas.brief import Brief
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.clock import now
from e1brief.workers.days.archive import Archive, FrozenDay
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.ledger_archive import LedgerArchive
from e1brief.workers.days.replay import Replayed, replay
from e1brief.workers.days.state import history_days
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.outside.consult import consult
from e1brief.workers.roles.filing.writer import DocumentWriter
from e1brief.workers.roles.publishing.reissue import store_replayed


def stored_basis(writer: DocumentWriter, day: dt.date, revision: int | None = None) -> FrozenDay | None:
    """Find that revision of the day's brief in the ledger, or else its last.

    A revision below zero is a brief that was given to `apply`, and that differs from the ledger's.
    """
    if writer.ledger is None:
        return None
    if revision is None or revision >= 0:
        return LedgerArchive(writer.ledger).frozen(writer.topic, day, revision)
    with writer.ledger.reading() as db:
        given = get_value(db, _name_of_given(writer, day, revision), Brief)
    stored = stored_basis(writer, day)
    return FrozenDay(given, revision, stored.document) if given and stored else None


def basis_for(
    writer: DocumentWriter, day: dt.date, given: Brief | None, only: Sequence[int | str], *, store: bool
) -> tuple[FrozenDay, list[int]]:
    """Give the brief to file, and the numbers of the increments that `only` names.

    A day that was never published is replayed and, if asked, kept for later applies and replays.
    """
    if given and (given.topic, given.date) != (writer.topic, day):
        raise UsageError(f"that brief is of {given.topic} on {given.date}, not of {writer.topic} on {day}")
    stored = stored_basis(writer, day)
    if not stored and store and day == day_of(now(), writer.workspace.settings):
        raise E1briefError(
            f"the window of {day} is still open, so its brief is not final: "
            "apply it after the cutoff, or preview it with --dry-run"
        )
    if given and (stored or not store):
        numbers = _numbers(given, only)
        return _given_basis(writer, given, stored, store=store), numbers
    if stored:
        if not stored.revision and any(isinstance(one, int) for one in only):
            _refuse_two_meanings(stored.brief, _replayed(writer, day, None).brief, only)
        return stored, _numbers(stored.brief, only)
    read = given or _published_file(writer, day)
    replayed = _replayed(writer, day, read)
    brief, inputs = replayed.brief, replayed.inputs
    if not read and (inputs.corrections or inputs.edits) and any(isinstance(one, int) for one in only):
        drafted, _ = decide(replayed.state_before, inputs.model_copy(update={"corrections": (), "edits": ()}))
        _refuse_two_meanings(drafted, brief, only)
    if not read and any(isinstance(one, int) for one in only):
        _refuse_told_in_a_range(writer, brief, only)
    numbers = _numbers(brief, only)
    if store and writer.ledger and (brief.increments or brief.window.end <= now()):
        store_replayed(writer.workspace, writer.ledger, replayed)
    return stored_basis(writer, day) or FrozenDay(brief, 0, inputs.document), numbers


def _given_basis(writer: DocumentWriter, given: Brief, stored: FrozenDay | None, *, store: bool) -> FrozenDay:
    if stored and (stored.brief.increments, stored.brief.to_verify) == (given.increments, given.to_verify):
        return stored
    brief = given.model_copy(update={"notes": (), "passed_over": ()})
    revision = -1 - zlib.crc32(brief.model_dump_json().encode()) // 4
    if store and writer.ledger:
        # Undoing an earlier day files this one again.
        with writer.ledger.writing() as db:
            put_value(db, _name_of_given(writer, given.date, revision), brief)
    prior = stored.document if stored else FolderStore(writer.workspace).document(writer.topic, given.date)
    return FrozenDay(brief, revision, prior)


def _name_of_given(writer: DocumentWriter, day: dt.date, revision: int) -> str:
    return f"given_brief:{writer.topic}:{day}:{revision}"


def _published_file(writer: DocumentWriter, day: dt.date) -> Brief | None:
    """A brief that was published under a ledger that is gone stands, because the editor has read that one."""
    archive = Archive(writer.workspace.root)
    files = [stored for stored in archive.briefs(writer.topic) if stored.date == day]
    return next((brief for _, brief in archive.readable(files)), None)


def _replayed(writer: DocumentWriter, day: dt.date, read: Brief | None) -> Replayed:
    """Replay the day. Where the editor has read another brief of it, that one counts as told."""
    [replayed] = replay(writer.workspace, [writer.topic], day, day, ask=None if read else consult)
    if read is None or read.increments == replayed.brief.increments:
        return replayed._replace(brief=read or replayed.brief)
    told = remember_stored_brief(replayed.state_before, read, writer.workspace.settings.cues).told
    return replayed._replace(brief=read, state_after=replayed.state_after.model_copy(update={"told": told}))


def _numbers(brief: Brief, only: Sequence[int | str]) -> list[int]:
    numbers = set()
    for name in only:
        found = {
            number
            for number, one in stories_of(brief)
            if name in (number, one.key)
            or (isinstance(name, str) and answers_to(name, "", (one.key, *one.keys)))
        }
        if len(found) > 1:
            raise UsageError(f"--only {name} names {len(found)} increments of {brief.date}: give one's key")
        if not found:
            raise UsageError(
                f"the brief of {brief.date} has no increment {name}: it has {len(brief.increments)}, "
                "and --only takes their numbers, keys or links"
            )
        numbers |= found
    return sorted(numbers)


def _refuse_told_in_a_range(writer: DocumentWriter, alone: Brief, only: Sequence[int | str]) -> None:
    """A replay of several days tells some of this day's stories earlier, and gives others their numbers."""
    store, day = FolderStore(writer.workspace), alone.date
    last_stored = max(
        (one.date for one in store.archive.briefs(writer.topic, before=day)), default=dt.date.min
    )
    earlier = [
        one for one in history_days(store.settings, day) if one > last_stored and one in store.days_with_notes
    ]
    if not earlier:
        return
    *before, ranged = (one.brief for one in replay(writer.workspace, [writer.topic], earlier[0], day))
    told = {story.increment.key for brief in before for story in stories_of(brief)}
    repeated = [number for number, story in stories_of(alone) if number in only and story.key in told]
    _refuse_two_meanings(
        ranged, alone, repeated, ("in a replay of several days", "in a replay of this day alone")
    )


def _refuse_two_meanings(
    earlier: Brief,
    later: Brief,
    only: Sequence[int | str],
    when: tuple[str, str] = ("before your corrections", "after them"),
) -> None:
    """An unpublished day is picked again by each replay, so the editor may have read either numbering."""
    for number in (one for one in only if isinstance(one, int)):
        was, is_now = (
            next((one.key for place, one in stories_of(brief) if place == number), "nothing")
            for brief in (earlier, later)
        )
        if was != is_now:
            raise UsageError(
                f"{later.date} was never published, and its increment {number} was {was} {when[0]} "
                f"and is {is_now} {when[1]}. Nothing was filed: give --only the stories' keys "
                "or links, or give --brief the JSON file of the brief that you read"
            )
