"""Decides a closed day and freezes it in the ledger. Of two coordinators, only the first to commit counts."""

import datetime as dt
from collections.abc import Sequence

from e1brief.pipeline.decide import draft_day, finish_day
from e1brief.pipeline.windows import DAY, cutoff_on
from e1brief.schemas.answers import Answers
from e1brief.schemas.brief import Notice
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.settings import Settings
from e1brief.workers.days.gather import GatheredDay, gather_day
from e1brief.workers.days.notes import told_on
from e1brief.workers.days.progress import asking_seconds, progress_of, put_progress
from e1brief.workers.days.stages import Stages, as_note
from e1brief.workers.jobs.outcomes import Postponed
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.briefs import UNPUBLISHED, find_brief
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.frozen import Decision, load_inputs, store_brief
from e1brief.workers.ledger.notes import brief_notes_around
from e1brief.workers.ledger.work import NewJob
from e1brief.workers.logs import get_logger
from e1brief.workers.outside.consult import consult

log = get_logger()


def publish_day(runtime: Runtime, topic: str, day: dt.date, notices: Sequence[Notice]) -> None:
    gathered = gather_day(runtime.ledger, topic, day, notices)
    if gathered.unfinished:
        raise Postponed
    done = _is_published(runtime, gathered.inputs.settings, topic, day)
    decision = None if done else _decide(runtime, gathered)
    with runtime.owing() as (db, owed):
        if _advance(db, gathered) and decision and store_brief(db, decision, published=True):
            owed.append(NewJob("write", topic=topic, date=day))
            brief = decision.brief
            log.info("brief decided", date=str(day), status=brief.status, increments=len(brief.increments))
    if runtime.has_folder():
        drain(runtime, task="write")


def _decide(runtime: Runtime, day: GatheredDay) -> Decision:
    draft = draft_day(day.state, day.inputs)
    answers = _stored_answers(runtime, day.inputs)
    if answers is None:
        answers = consult(draft, seconds=asking_seconds(day.inputs.settings), ledger=runtime.ledger)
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


def _advance(db: Transaction, day: GatheredDay) -> bool:
    inputs = day.inputs
    progress = progress_of(db, inputs.topic)
    if progress is None or progress.next_day != inputs.date:
        return False
    step = {"next_day": inputs.date + DAY, "closed_at": inputs.window.end, "last_note": day.last_note}
    put_progress(db, inputs.topic, progress.model_copy(update=step))
    return True


def _is_published(runtime: Runtime, settings: Settings, topic: str, day: dt.date) -> bool:
    """Tell whether the day has a brief: from `replay --publish`, or from before the ledger was replaced."""
    cutoff = cutoff_on(day, settings)
    with runtime.ledger.reading() as db:
        record = find_brief(db, topic, day)
        versions = brief_notes_around(db, cutoff)
    stages = Stages(runtime.ledger, settings)
    found = (as_note(version, stages.reading(version), settings) for version in versions)
    return (record is not None and record.revision != UNPUBLISHED) or any(
        note.reading.brief and note.reading.brief.ours and told_on(note, topic, settings) == day
        for note in found
    )
