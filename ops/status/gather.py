"""Puts the status together. A part that is down is reported in it, and raises no error."""

import datetime as dt
from pathlib import PurePosixPath

from e1brief.ops.status.broker import broker_state
from e1brief.ops.status.forecast import PERIOD
from e1brief.ops.status.ledger import LedgerFacts, read_facts
from e1brief.ops.status.problems import problems_of
from e1brief.ops.status.topics import topic_statuses
from e1brief.ops.status.workspace import workspace_warnings
from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.notes.times import note_time
from e1brief.pipeline.windows import day_of, local, sliding_window
from e1brief.schemas.base import Language
from e1brief.schemas.status import AgentStatus, ChannelStatus, FailedTask, Process, RoleStatus, Status
from e1brief.workers.clock import now as clock
from e1brief.workers.days.archive import Archive, StoredBrief
from e1brief.workers.ledger.backlog import ROLES, Backlog
from e1brief.workers.ledger.lag import lag_of
from e1brief.workers.outside.delivery.channels import channels_of
from e1brief.workers.workspace.inbox import list_notes
from e1brief.workers.workspace.settings import Workspace


def gather_status(
    workspace: Workspace, language: Language = "en", *, settings_error: str | None = None
) -> Status:
    broker = broker_state()
    now = local(clock(), workspace.settings)
    facts = read_facts(workspace, now)
    published = [stored for stored in Archive(workspace.root, facts.briefs).briefs() if stored.revision]
    status = Status(
        time=now,
        ledger=facts.ledger,
        broker=broker,
        settings_error=settings_error,
        roles={name: _role(name, facts, now) for name in ROLES},
        watcher=_process("watcher", facts),
        scheduler=_process("scheduler", facts),
        last_run=facts.last_run,
        dead_letters=tuple(FailedTask(**letter._asdict()) for letter in facts.dead_letters),
        accidents=facts.accidents,
        topics={},
        sources=tuple(facts.sources),
        agents=_agents(workspace, facts, published, now),
        deliveries={name: _channel(name, facts) for name in channels_of(workspace.settings)},
    )
    topics = dict(topic_statuses(workspace, status, facts, published, language))
    status = status.model_copy(update={"topics": topics})
    warnings = workspace_warnings(workspace, language) if facts.ledger.state != "down" else []
    problems = (*problems_of(status, language), *warnings)
    healthy = all(problem.severity != "error" for problem in problems)
    return status.model_copy(update={"problems": problems, "healthy": healthy})


def _process(name: str, facts: LedgerFacts) -> Process:
    newest = next((beat for beat in facts.heartbeats if beat.role == name), None)
    if newest is None:
        return Process()
    return Process(up=newest.alive, heartbeat=newest.at, problem=newest.problem if newest.alive else None)


def _role(name: str, facts: LedgerFacts, now: dt.datetime) -> RoleStatus:
    backlog, process = facts.backlogs.get(name, Backlog()), _process(name, facts)
    return RoleStatus(
        **dict(process),
        workers=max(sum(beat.role == name and beat.alive for beat in facts.heartbeats), process.up),
        depth=backlog.depth,
        running=backlog.running,
        lag_seconds=lag_of(backlog, now),
        throughput_per_minute=round(backlog.done * 60 / PERIOD.total_seconds(), 1),
        seconds_each=backlog.seconds_each and round(backlog.seconds_each, 3),
    )


def _agents(
    workspace: Workspace, facts: LedgerFacts, published: list[StoredBrief], now: dt.datetime
) -> dict[str, AgentStatus]:
    last_notes = facts.last_notes or _last_notes_on_disk(workspace, published)
    silent = facts.noon.silent_agents if facts.noon else ()
    opened = sliding_window(day_of(now, workspace.settings), workspace.settings).start
    return {
        name: AgentStatus(last_note=time, silent=name in silent and time < opened)
        for name, time in sorted(last_notes.items())
    }


def _last_notes_on_disk(workspace: Workspace, published: list[StoredBrief]) -> dict[str, dt.datetime]:
    """Find each agent's newest note in a workspace whose notes no ledger has seen."""
    ours = {BriefName(stored.date, stored.topic).stem for stored in published}
    latest: dict[str, dt.datetime] = {}
    for file in list_notes(workspace.root):
        path = PurePosixPath(file.path)
        if len(path.parts) > 2 and path.stem not in ours:
            named, _ = note_time(file.path, None, workspace.settings, first_seen=None, modified=file.modified)
            time = min(named, file.modified)
            latest[path.parts[1]] = max(time, latest.get(path.parts[1], time))
    return latest


def _channel(name: str, facts: LedgerFacts) -> ChannelStatus:
    unsent = [delivery for delivery in facts.unsent if delivery.channel == name]
    last_sent = facts.last_sent.get(name)
    # A refusal stops counting once the channel has taken a later message.
    failing = [one for one in unsent if one.error and not (last_sent and one.tried and one.tried < last_sent)]
    return ChannelStatus(
        last_sent=last_sent,
        waiting=sum(delivery.state == "waiting" for delivery in unsent),
        failing=len(failing),
        error=failing[-1].error if failing else None,
    )
