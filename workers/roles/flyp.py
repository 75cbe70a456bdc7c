"""flyp extracts each item's evidence, and looks up the shortlist's primary sources ahead of the cutoff."""

from e1brief.pipeline.decide import draft_day
from e1brief.schemas.settings import Settings
from e1brief.workers.days.gather import gather_day
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import Obsolete, note_of, topic_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.work import Job, NewJob
from e1brief.workers.roles.tom import redrafts

VERIFY_SECONDS = 30


def weigh(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    note = note_of(runtime, job)
    stages = Stages(runtime.ledger, settings)
    stages.evidence(note, stages.reading(note))
    stages.save()
    return redrafts(settings)


def verify(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    """Look up the shortlist early. The ledger caches the answers, so the cutoff need not wait for them."""
    from e1brief.workers.outside.primary import verify_shortlist

    if job.date is None:
        raise Obsolete
    day = gather_day(runtime.ledger, topic_of(settings, job), job.date)
    verify_shortlist(draft_day(day.state, day.inputs).shortlist, settings, runtime.ledger, VERIFY_SECONDS)
    return []
