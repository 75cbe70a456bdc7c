"""Takes back the briefs that were published while the clock was ahead, so that their days get real ones.

Briefs from the future may also mean that the clock is behind now. They are then real, and stay.
"""

import datetime as dt
import shutil
from contextlib import suppress
from itertools import count, dropwhile
from pathlib import Path
from typing import NamedTuple

from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.schemas.brief import Brief, Notice
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import SURELY_AHEAD, now
from e1brief.workers.days.admission import admit
from e1brief.workers.days.ledger_archive import LedgerArchive
from e1brief.workers.days.progress import drop_progress, progress_of, put_progress
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger import clock_steps
from e1brief.workers.ledger.blobs import get_blob
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.forgetting import forget_days
from e1brief.workers.ledger.notes import current_notes, remove_note
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.publishing.adoption import not_taken_by
from e1brief.workers.workspace.files import on_disk
from e1brief.workers.workspace.layout import BRIEFS, WITHDRAWN

log = get_logger()

STEADY = dt.timedelta(seconds=5)
"""Hosts that disagree look like a clock that is set back again and again. Nothing is withdrawn then."""
LONGEST_DOUBTFUL_STEP = 31 * DAY


class EarlyBrief(NamedTuple):
    brief: Brief
    stored: dt.datetime


def withdraw_early_briefs(runtime: Runtime) -> bool:
    """Call it after a scan, in a process that has the folder. It returns whether the clock had been ahead."""
    clock_steps.follow_clock(runtime.ledger)
    settings, moment = runtime.settings(), now()
    with runtime.ledger.reading() as db:
        step = clock_steps.last_step(db)
        starts = [one.since for topic in settings.topics if (one := progress_of(db, topic))]
        latest = max([clock_steps.latest_event(db) or moment, *starts])
    if step and not runtime.alone and abs(moment - step.at) < STEADY:
        return False
    if latest <= moment + SURELY_AHEAD and not _tonight_has_a_file(runtime.root, settings, moment):
        return False
    early = {topic: _from_the_future(runtime, topic, moment) for topic in settings.topics}
    if not _clock_is_believed(settings, list(early.values()), moment, latest):
        return False
    for topic, found in early.items():
        briefs = [one.brief for one in found]
        if briefs := list(dropwhile(lambda one: _is_complete(runtime, settings, one, moment), briefs)):
            _withdraw(runtime, settings, topic, briefs)
    if latest > moment + SURELY_AHEAD:
        _redate(runtime, settings, moment)
    return latest > moment + SURELY_AHEAD or any(early.values())


def _tonight_has_a_file(root: Path, settings: Settings, moment: dt.datetime) -> bool:
    """The ledger may have been replaced since the brief was written."""
    stems = (BriefName(day_of(moment, settings), topic).stem for topic in settings.topics)
    return any(on_disk(root, f"{BRIEFS}/{stem}.json").exists() for stem in stems)


def _from_the_future(runtime: Runtime, topic: str, moment: dt.datetime) -> list[EarlyBrief]:
    """List them, the oldest day first. A file's own time counts for nothing, since mounts can be skewed."""
    archive, found = LedgerArchive(runtime.ledger), []
    for stored, brief in archive.readable(archive.briefs(topic)):
        published = brief.window.end if isinstance(stored.source, str) else stored.stored
        if published <= moment + SURELY_AHEAD:
            break
        found.append(EarlyBrief(brief, stored.stored))
    return found[::-1]


def _clock_is_believed(
    settings: Settings, topics: list[list[EarlyBrief]], moment: dt.datetime, latest: dt.datetime
) -> bool:
    """Believe a clock that is back in a stretch which the pipeline jumped over, or if little is at stake."""
    today = day_of(moment, settings)
    tonights = [one for found in topics for one in found if one.brief.date == today]
    if any(one.stored > cutoff_on(today + DAY, settings) for one in tonights):
        return True
    return latest - moment <= LONGEST_DOUBTFUL_STEP and all(
        sum(one.brief.date >= today and bool(one.brief.increments) for one in found) <= 1 for found in topics
    )


def _is_complete(runtime: Runtime, settings: Settings, brief: Brief, moment: dt.datetime) -> bool:
    """A brief stands if its window has really closed by now, and it lacks none of the window's notes."""
    with runtime.ledger.reading() as db:
        notes = [one.version for one in admit(db, settings, brief.date, brief.window, None)]
    return brief.window.end <= moment and not not_taken_by(brief, notes)


def _withdraw(runtime: Runtime, settings: Settings, topic: str, briefs: list[Brief]) -> None:
    """The ledger changes last, so an attempt that is killed is made again."""
    from e1brief.workers.roles.filing.apply import undo_day
    from e1brief.workers.roles.filing.writer import open_writer

    first, last = briefs[0].date, briefs[-1].date
    with open_writer(runtime.workspace(), runtime.ledger, topic) as writer:
        for brief in reversed(briefs) if settings.topics[topic].auto_apply else ():
            try:
                undo_day(writer, brief.date)
            except E1briefError as error:
                log.warning("entries of an early brief stay filed", date=str(brief.date), error=str(error))
        with runtime.ledger.writing() as db:
            _move_files(db, runtime.root, settings, topic, first)
            forget_days(db, topic, first, last)
            _reopen(db, settings, topic, briefs)
            clock_steps.put_withdrawal(db, topic, clock_steps.Withdrawal(at=now(), first=first, last=last))
    log.warning("briefs that came too early were withdrawn", topic=topic, first=str(first), last=str(last))


def _move_files(db: Transaction, root: Path, settings: Settings, topic: str, first: dt.date) -> None:
    """They are kept, because the editor may have written in them."""

    def is_early(path: str) -> bool:
        name = BriefName.parse(path)
        return name is not None and name.topic == topic and name.date >= first

    files = [file for file in (root / BRIEFS).glob("*") if is_early(file.name)]
    for note in (note for note in current_notes(db) if is_early(note.path)):
        if (mark := read_note(get_blob(db, note.digest) or b"", settings.cues).brief) and mark.ours:
            files.insert(0, on_disk(root, note.path))
            remove_note(db, note.path)
    folder = next(one for number in count(1) if not (one := root / WITHDRAWN / str(number)).exists())
    folder.mkdir(parents=True)
    for file in files:
        with suppress(FileNotFoundError):
            shutil.move(file, folder / file.name)


def _reopen(db: Transaction, settings: Settings, topic: str, briefs: list[Brief]) -> None:
    first, progress = briefs[0].date, progress_of(db, topic)
    if progress is None or progress.next_day <= first:
        return
    late = {report.path for brief in briefs for report in brief.notes if report.late}
    notice = Notice(code="brief_withdrawn", text=say(settings.language, "service.brief_withdrawn"))
    reopened = {
        "next_day": first,
        "closed_at": cutoff_on(first - DAY, settings),
        "missed": (*progress.missed, *(note.id for note in current_notes(db) if note.path in late)),
        "notices": tuple((brief.date, notice) for brief in briefs),
    }
    put_progress(db, topic, progress.model_copy(update=reopened))


def _redate(runtime: Runtime, settings: Settings, moment: dt.datetime) -> None:
    """Bring back to the present all else that was dated by the wrong clock."""
    workspace = runtime.workspace()
    if workspace.settings.sources:
        from e1brief.workers.outside.sources.note_files import backdate_notes
        from e1brief.workers.outside.sources.source import configured_sources

        for source in configured_sources(workspace.settings):
            backdate_notes(workspace, source, moment)
    with runtime.ledger.writing() as db:
        clock_steps.redate_history(db, moment)
        for topic in settings.topics:
            if (progress := progress_of(db, topic)) and progress.since > moment:
                drop_progress(db, topic)
