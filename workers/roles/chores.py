"""What follows a brief in the workspace folder. Each is a job of its own, so none can stop another."""

from e1brief.schemas.brief import Brief
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.stages import Stages
from e1brief.workers.jobs.outcomes import Moot, topic_of
from e1brief.workers.jobs.site import Site
from e1brief.workers.ledger.briefs import BriefRecord, find_brief, load_brief
from e1brief.workers.ledger.documents import record_document
from e1brief.workers.ledger.frozen import load_inputs
from e1brief.workers.ledger.work import Job, Owed
from e1brief.workers.roles.publishing.files import write_brief
from e1brief.workers.workspace.documents import read_snapshot


def write(site: Site, settings: Settings, job: Job) -> list[Owed]:
    record, brief = _published(site, job)
    write_brief(site.root, site.ledger, record, brief)
    following = [Owed("push"), Owed("derive")]
    if brief.topic in settings.topics and settings.topics[brief.topic].auto_apply:
        following.append(Owed("apply"))
    return [owed._replace(topic=job.topic, date=job.date) for owed in following]


def push(site: Site, settings: Settings, job: Job) -> list[Owed]:
    from e1brief.workers.outside.delivery.outbox import enqueue_brief

    enqueue_brief(site.ledger, site.workspace().settings, _published(site, job)[1], now())
    return []


def derive(site: Site, settings: Settings, job: Job) -> list[Owed]:
    from e1brief.workers.roles.derived import write_derived

    topic_of(settings, job)
    record, brief = _published(site, job)
    with site.ledger.reading() as db:
        inputs = load_inputs(db, record, Stages(site.ledger, settings).reading_of)
    if inputs:
        write_derived(site.workspace(), brief, inputs)
    return []


def apply(site: Site, settings: Settings, job: Job) -> list[Owed]:
    from e1brief.workers.roles.filing.nightly import file_nightly

    workspace, topic = site.workspace(), topic_of(settings, job)
    file_nightly(workspace, site.ledger, _published(site, job)[1])
    # When catching up, the next day is decided before the next scan.
    snapshot = read_snapshot(workspace, topic)
    with site.ledger.writing() as db:
        record_document(db, topic, snapshot)
    return []


def _published(site: Site, job: Job) -> tuple[BriefRecord, Brief]:
    with site.ledger.reading() as db:
        if job.topic and job.date and (record := find_brief(db, job.topic, job.date, revision=1)):
            return record, load_brief(db, record)
    raise Moot
