"""The watcher's tasks, which follow a published brief. Each is its own job, so none can stop another."""

from e1brief.schemas.brief import Brief
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import Obsolete, Postponed, topic_of
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.briefs import BriefRecord, find_brief, load_brief
from e1brief.workers.ledger.documents import document_at, record_document
from e1brief.workers.ledger.frozen import load_inputs
from e1brief.workers.ledger.work import Job, NewJob, jobs
from e1brief.workers.roles.publishing.files import write_brief
from e1brief.workers.workspace.documents import completed, files_away, read_snapshot


def write(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    record, brief = _published(runtime, job)
    write_brief(runtime.root, runtime.ledger, record, brief)
    following = [NewJob("push"), NewJob("derive")]
    if brief.topic in settings.topics and settings.topics[brief.topic].auto_apply:
        following.append(NewJob("apply"))
    return [owed._replace(topic=job.topic, date=job.date) for owed in following]


def push(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    from e1brief.workers.outside.delivery.outbox import enqueue_brief

    workspace = runtime.workspace()
    if workspace.problem and "deliveries" in workspace.stated:
        raise Postponed(5, f"it waits for the channels' addresses, because {workspace.problem}")
    enqueue_brief(runtime.ledger, workspace.settings, _published(runtime, job)[1], now())
    return []


def derive(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    """Give the brief's papers their cards, and renew the block in the work queue. Safe to repeat."""
    from e1brief.workers.roles.derived.cards import write_cards
    from e1brief.workers.roles.derived.queue import update_queue

    topic_of(settings, job)
    record, brief = _published(runtime, job)
    with runtime.ledger.reading() as db:
        inputs = load_inputs(db, record, Stages(runtime.ledger, settings).reading_of)
        waiting = jobs(db, task="derive", startable=True, untried=True)
    if inputs:
        write_cards(runtime.root, brief, inputs)
    # The block covers all topics, so of the briefs that come together the last one writes it.
    if not any(other.topic in settings.topics for other in waiting):
        update_queue(runtime.workspace(), brief)
    return []


def apply(runtime: Runtime, settings: Settings, job: Job) -> list[NewJob]:
    from e1brief.workers.roles.filing.nightly import file_nightly

    workspace, topic = runtime.workspace(), topic_of(settings, job)
    file_nightly(workspace, runtime.ledger, _published(runtime, job)[1])
    # When catching up, the next day is decided before the next scan.
    snapshot = read_snapshot(workspace, topic)
    with runtime.ledger.writing() as db:
        record_document(db, topic, completed(snapshot, files_away(document_at(db, topic), snapshot)))
    return []


def _published(runtime: Runtime, job: Job) -> tuple[BriefRecord, Brief]:
    with runtime.ledger.reading() as db:
        if job.topic and job.date and (record := find_brief(db, job.topic, job.date, revision=1)):
            return record, load_brief(db, record)
    raise Obsolete
