"""`run`: what the always-on pipeline does, done once, for cron."""

import datetime as dt
import multiprocessing
import time
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import cutoff_on, next_cutoff
from e1brief.schemas.errors import E1briefError
from e1brief.workers.clock import now
from e1brief.workers.days.progress import closed_ahead, owed_days
from e1brief.workers.jobs.runner import drain
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.jobs.sweep import reclaim
from e1brief.workers.ledger.briefs import BriefRecord, brief_records
from e1brief.workers.ledger.clock_steps import follow_clock
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.work import Job, failures_since, first_job, jobs, make_due
from e1brief.workers.roles.intake.first_start import begin_topics
from e1brief.workers.roles.intake.full_scan import scan_until_settled
from e1brief.workers.roles.publishing.alerts import deliver
from e1brief.workers.roles.publishing.schedule import tick
from e1brief.workers.roles.tasks import handlers_of
from e1brief.workers.roles.withdrawal import withdraw_early_briefs
from e1brief.workers.service.supervisor import run_child
from e1brief.workers.workspace.settings import Workspace

if TYPE_CHECKING:
    from e1brief.workers.outside.sources.poller import PollOutcome

PAUSE_SECONDS = 0.1


class RunReport(NamedTuple):
    polls: list["PollOutcome"]
    published: list[BriefRecord]
    failures: list[Job]
    """Work other than on notes that failed in this run. A failed note is named in its brief."""
    next_cutoff: dt.datetime


def run_once(workspace: Workspace) -> RunReport:
    with open_ledger(workspace.root) as ledger:
        runtime = Runtime(workspace.root, ledger, handlers_of, alone=True, last_good=workspace)
        follow_clock(ledger)
        with ledger.writing() as db:
            # The time since the last run was wait enough for any job that failed then.
            make_due(db, clear_errors=True)
        _take_notes(runtime)
        workspace = runtime.workspace()  # The file may have been half-written when it was first read.
        if withdraw_early_briefs(runtime):
            _take_notes(runtime)
        with ledger.reading() as db:
            earlier = {(record.path, record.written) for record in brief_records(db)}
        begin_topics(runtime, workspace.settings, runtime.started)
        polls = _collect(runtime, workspace)
        tick(runtime, now())
        _work_off(runtime)
        deliver(runtime)
        with ledger.reading() as db:
            if ahead := closed_ahead(db, workspace.settings, now()):
                topic, date = ahead.popitem()
                raise E1briefError(say("en", "status.clock_behind", topic=topic, date=date))
            written = (record for record in reversed(brief_records(db)) if record.written)
            published = [record for record in written if (record.path, record.written) not in earlier]
            failed = failures_since(db, runtime.started)
            return RunReport(polls, published, failed, next_cutoff(now(), workspace.settings))


def _collect(runtime: Runtime, workspace: Workspace) -> list["PollOutcome"]:
    if not workspace.settings.sources:
        return []
    from e1brief.workers.outside.sources.collect import collect_all

    polls = collect_all(workspace, runtime.ledger, _closing(runtime))
    _take_notes(runtime)
    return polls


def _closing(runtime: Runtime) -> dt.datetime | None:
    """Return the cutoff of the last brief that is due. What is collected now goes into that brief."""
    settings = runtime.settings()
    with runtime.ledger.reading() as db:
        days = [day for topic in settings.topics for day in owed_days(db, settings, topic, now())]
    return cutoff_on(max(days), settings) if days else None


def _take_notes(runtime: Runtime) -> None:
    scan_until_settled(runtime, grace=True)
    # In a child, so that a note that kills its reader becomes a dead letter and the brief still comes out.
    while True:
        runtime.close()
        child = multiprocessing.get_context("fork").Process(
            target=run_child, args=(partial(_stage_notes, runtime),)
        )
        child.start()
        child.join()
        with runtime.ledger.reading() as db:
            if child.exitcode == 0 or not first_job(db, state="running", on_notes=True):
                return


def _stage_notes(runtime: Runtime) -> None:
    while True:
        reclaim(runtime)
        drain(runtime, on_notes=True)
        with runtime.ledger.reading() as db:
            pending = jobs(db, pending=True, on_notes=True)
        # An error that cost no attempt is the disk's or the database's: waiting would not mend it.
        if all(job.error and not job.attempts for job in pending):
            return
        time.sleep(PAUSE_SECONDS)


def _work_off(runtime: Runtime) -> None:
    """Run jobs until none is left but those that have failed in this run."""
    while True:
        reclaim(runtime)
        with runtime.ledger.writing() as db:
            make_due(db, task="draft")
        drain(runtime, on_notes=False, untried=True, except_task="draft")
        drain(runtime, on_notes=False, untried=True)
        with runtime.ledger.reading() as db:
            if not first_job(db, pending=True, on_notes=False, untried=True):
                return
        time.sleep(PAUSE_SECONDS)
