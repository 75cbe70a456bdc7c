"""Decides a closed day and freezes it in the ledger. Of two coordinators, only the first to commit counts."""

import datetime as dt
from collections.abc import Sequence

from e1brief.pipeline.decide import draft_day, finish_day
from e1brief.pipeline.windows import DAY, sliding_window
from e1brief.schemas.answers import Answers
from e1brief.schemas.brief import Notice, Window
from e1brief.schemas.inputs import Inputs
from e1brief.workers.clock import now
from e1brief.workers.days.gather import GatheredDay, gather_day
from e1brief.workers.days.progress import asking_seconds, progress_of, put_progress
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import Postponed
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.briefs import find_brief
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.frozen import Decision, load_inputs, store_brief
from e1brief.workers.ledger.notes import NoteVersion
from e1brief.workers.ledger.work import NewJob
from e1brief.workers.logs import get_logger
from e1brief.workers.outside.consult import consult
from e1brief.workers.roles.publishing.adoption import missed_by_existing_brief
from e1brief.workers.roles.publishing.ahead import replies_ahead

log = get_logger()


def publish_day(runtime: Runtime, topic: str, day: dt.date, notices: Sequence[Notice]) -> None:
    settings = runtime.settings()
    if existing := missed_by_existing_brief(runtime.ledger, settings, topic, day):
        missed, last_note = existing
        with runtime.ledger.writing() as db:
            _advance(db, topic, sliding_window(day, settings), day, last_note, missed)
        return
    with runtime.ledger.reading() as db:
        progress = progress_of(db, topic)
    kept = [notice for date, notice in (progress.notices if progress else ()) if date == day]
    gathered = gather_day(runtime.ledger, topic, day, [*notices, *kept])
    if gathered.unfinished:
        raise Postponed
    decision = _decide(runtime, gathered)
    with runtime.owing() as (db, owed):
        is_ours = _advance(db, topic, gathered.inputs.window, day, gathered.last_note)
        if is_ours and store_brief(db, decision, published=True):
            owed.append(NewJob("write", topic=topic, date=day))
            brief = decision.brief
            log.info("brief decided", date=str(day), status=brief.status, increments=len(brief.increments))
    if runtime.has_folder():
        drain(runtime, task="write")


def _decide(runtime: Runtime, day: GatheredDay) -> Decision:
    draft = draft_day(day.state, day.inputs)
    answers = _stored_answers(runtime, day.inputs)
    if answers is None:
        ahead = replies_ahead(runtime.ledger, day.inputs.topic, day.inputs.date)
        answers = consult(
            draft, seconds=asking_seconds(day.inputs.settings), ledger=runtime.ledger, ahead=ahead
        )
    brief, after = finish_day(draft, answers)
    return Decision(day.state, day.inputs.model_copy(update={"answers": answers}), brief, after)


def _stored_answers(runtime: Runtime, inputs: Inputs) -> Answers | None:
    """Reuse the answers that `apply` got for the same notes, so that what is published is what was filed."""
    stages = Stages(runtime.ledger, inputs.settings)
    with runtime.ledger.reading() as db:
        record = find_brief(db, inputs.topic, inputs.date)
        stored = record and load_inputs(db, record, stages.reading_of)
    if stored and [note.digest for note in stored.notes] == [note.digest for note in inputs.notes]:
        return stored.answers
    return None


def _advance(
    db: Transaction,
    topic: str,
    window: Window,
    day: dt.date,
    last_note: int,
    missed: Sequence[NoteVersion] = (),
) -> bool:
    """Move on to the next day. It returns False if another coordinator has, or the clock was set back."""
    progress = progress_of(db, topic)
    if progress is None or progress.next_day != day or window.end > now():
        return False
    step = {
        "next_day": day + DAY,
        "closed_at": window.end,
        "last_note": last_note,
        "missed": tuple(note.id for note in missed),
        "notices": tuple(one for one in progress.notices if one[0] > day),
    }
    put_progress(db, topic, progress.model_copy(update=step))
    return True
