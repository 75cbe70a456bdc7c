"""spark matches a note's items against each topic's living document."""

from e1brief.pipeline.stories.known import index_of
from e1brief.schemas.settings import Settings
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import note_of
from e1brief.workers.jobs.runner import WHOLE_DAY_FACTOR
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.jobs.time_limit import time_limit
from e1brief.workers.ledger.work import Job, NewJob


def match(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    note = note_of(runtime, job)
    stages = Stages(runtime.ledger, settings)
    reading = stages.reading(note)
    for document in stages.document_digests().values():
        # A long document's time is not the fault of the note that happens to need it first.
        with time_limit(settings.service.task_seconds * WHOLE_DAY_FACTOR):
            index_of(stages.document(document))
            stages.save()
        stages.matches(note, reading, document)
    stages.save()
    return [NewJob("weigh", note=note.id)]
