"""Closes a window: waits up to `grace_seconds` for unfinished work, and then does the rest itself."""

import datetime as dt

from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import cutoff_on
from e1brief.schemas.brief import Notice
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.admission import time_of
from e1brief.workers.jobs.outcomes import Postponed
from e1brief.workers.jobs.runner import drain, perform
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.connection import LedgerError
from e1brief.workers.ledger.heartbeats import BEAT_SECONDS, all_heartbeats
from e1brief.workers.ledger.notes import notes_in_progress
from e1brief.workers.ledger.work import Job, first_job, jobs
from e1brief.workers.ledger.workspace_copy import last_scan
from e1brief.workers.roles.intake.full_scan import scan_until_settled

OTHER_ROLES = ("watcher", "jay", "spark", "flyp", "tom")
HEARTBEAT_WAIT = dt.timedelta(seconds=6)
"""A live process beats several times in this long."""


def close_window(
    runtime: Runtime, settings: Settings, topic: str, day: dt.date, since: dt.datetime
) -> list[Notice]:
    """Return the notices about roles that are down or behind. Raise Postponed while waiting may help."""
    cutoff = cutoff_on(day, settings)
    may_wait = now() < max(since, runtime.started) + dt.timedelta(seconds=settings.service.grace_seconds)
    down = [] if runtime.alone else _roles_down(runtime, cutoff, may_wait=may_wait)
    _await_scan(runtime, cutoff, since, may_wait=may_wait, watcher_down="watcher" in down or runtime.alone)
    if settings.topics[topic].auto_apply:
        _await_filing(runtime, topic, may_wait=may_wait)
    behind: set[str] = set()
    while in_flight := _in_flight(runtime, settings, cutoff):
        ours = [job for job in in_flight if runtime.alone or job.role in down or not may_wait]
        if not ours:
            raise Postponed
        for job in ours:
            _take_over(runtime, job, settings.service.attempts)
        behind |= {job.role for job in ours}
    late_roles = (
        [] if runtime.alone else [role for role in OTHER_ROLES if role in behind and role not in down]
    )
    return [
        Notice(code=code, text=say(settings.language, f"service.{code}", roles=role))
        for code, roles in (("role_down", down), ("role_behind", late_roles))
        for role in roles
    ]


def _roles_down(runtime: Runtime, cutoff: dt.datetime, *, may_wait: bool) -> list[str]:
    with runtime.ledger.reading() as db:
        alive = [beat for beat in all_heartbeats(db) if beat.alive]
    over = now() >= max(cutoff, runtime.started) + HEARTBEAT_WAIT
    # One that was killed a moment ago still looks alive, but will not beat again.
    recent = cutoff if over else cutoff - dt.timedelta(seconds=BEAT_SECONDS)
    present = {beat.role for beat in alive if beat.at >= recent or not (over or may_wait)}
    down = [role for role in OTHER_ROLES if role not in present]
    if down and may_wait and not over:
        raise Postponed
    return down


def _await_scan(
    runtime: Runtime, cutoff: dt.datetime, since: dt.datetime, *, may_wait: bool, watcher_down: bool
) -> None:
    with runtime.ledger.reading() as db:
        scan = last_scan(db)
    if scan is None or not scan.covers(cutoff):
        must_scan = watcher_down or not may_wait
    else:
        # The briefs that fell due together share one scan.
        must_scan = watcher_down and not max(since, runtime.started) < scan.started <= now()
    if must_scan and runtime.has_folder():
        scan = scan_until_settled(runtime, grace=False)
    # With no scan since the cutoff, notes would be missing, and nobody could write the brief anyway.
    if scan is None or scan.started < cutoff or (may_wait and not scan.covers(cutoff)):
        raise Postponed


def _await_filing(runtime: Runtime, topic: str, *, may_wait: bool) -> None:
    """When catching up, a day must know what the day before filed in the document."""
    if runtime.has_folder():
        drain(runtime, role="watcher", topic=topic)
    with runtime.ledger.reading() as db:
        if may_wait and first_job(db, role="watcher", topic=topic, pending=True):
            raise Postponed


def _in_flight(runtime: Runtime, settings: Settings, cutoff: dt.datetime) -> list[Job]:
    """List the unfinished work on all notes from before the cutoff, since earlier days' notes count too."""
    with runtime.ledger.reading() as db:
        pending = jobs(db, pending=True, on_notes=True)
        versions = notes_in_progress(db)
    closed = {note.id for note in versions if note.time is None or time_of(note, settings) <= cutoff}
    return [job for job in pending if job.note in closed]


def _take_over(runtime: Runtime, job: Job, most_attempts: int) -> None:
    """Run another role's job here. The attempt counts, so a note that kills stephen too is given up."""
    if job.state == "running" and job.attempts >= most_attempts:
        raise Postponed
    perform(runtime, id=job.id, pending=True, attempts=job.attempts, last_chance=True)
    with runtime.ledger.reading() as db:
        for stuck in jobs(db, id=job.id, pending=True):
            # Only the disk or the database can fail a last chance without ending it.
            raise LedgerError(stuck.error) if stuck.state == "waiting" and stuck.error else Postponed
