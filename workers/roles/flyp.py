"""flyp extracts each item's evidence, and looks up the shortlist's primary sources ahead of the cutoff."""

from e1brief.pipeline.decide import draft_day
from e1brief.schemas.settings import Settings
from e1brief.workers.days.gather import gather_day
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import Moot, note_of, topic_of
from e1brief.workers.jobs.site import Site
from e1brief.workers.ledger.work import Job, Owed
from e1brief.workers.roles.tom import redrafts

VERIFY_SECONDS = 30


def weigh(site: Site, settings: Settings, job: Job) -> list[Owed]:
    note = note_of(site, job)
    stages = Stages(site.ledger, settings)
    stages.evidence(note, stages.reading(note))
    stages.save()
    return redrafts(settings)


def verify(site: Site, settings: Settings, job: Job) -> list[Owed]:
    """The answers are cached in the ledger, so the cutoff need not wait for them."""
    from e1brief.workers.outside.primary import verify_shortlist

    if job.date is None:
        raise Moot
    day = gather_day(site.ledger, topic_of(settings, job), job.date)
    verify_shortlist(draft_day(day.state, day.inputs).shortlist, settings, site.ledger, VERIFY_SECONDS)
    return []
