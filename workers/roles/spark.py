"""spark matches a note's items against each topic's living document."""

from e1brief.schemas.settings import Settings
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import note_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.work import Job, NewJob


def match(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    note = note_of(runtime, job)
    stages = Stages(runtime.ledger, settings)
    reading = stages.reading(note)
    for document in stages.document_digests().values():
        stages.matches(note, reading, document)
    stages.save()
    return [NewJob("weigh", note=note.id)]
