"""Each topic's last brief, and the outlook for its next."""

import datetime as dt
from collections.abc import Iterator
from pathlib import Path

from e1brief.ops.status.forecast import COORDINATOR, blockers, seconds_to_clear
from e1brief.ops.status.ledger import LedgerFacts
from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import next_cutoff
from e1brief.schemas.base import Language
from e1brief.schemas.status import LastBrief, Status, TopicStatus
from e1brief.workers.days.archive import Archive, StoredBrief
from e1brief.workers.ledger.briefs import BriefRecord
from e1brief.workers.workspace.settings import Workspace


def topic_statuses(
    workspace: Workspace, status: Status, facts: LedgerFacts, published: list[StoredBrief], language: Language
) -> Iterator[tuple[str, TopicStatus]]:
    """`status` holds the state of the processes and queues, which all topics share."""
    cutoff = next_cutoff(status.time, workspace.settings)
    shared = [say(language, f"status.risk_{kind}", name=name) for kind, name in _risks(status, cutoff)]
    for topic in workspace.topics():
        draft, overdue = facts.drafts.get(topic), facts.overdue.get(topic, ())
        risks = [*shared, say(language, "status.risk_overdue")] if overdue else shared
        was_thin = facts.noon is not None and topic in facts.noon.thin_topics
        state = TopicStatus(
            last_brief=_last_brief(workspace.root, [stored for stored in published if stored.topic == topic]),
            next_cutoff=cutoff,
            notes=draft.notes if draft else None,
            candidates=draft.candidates if draft else None,
            clears_in_seconds=seconds_to_clear(status.roles),
            overdue=overdue,
            at_risk=bool(risks),
            risks=tuple(risks),
            thin_at_noon=was_thin and not (draft and draft.candidates >= workspace.settings.min_increments),
        )
        yield topic, state


def _risks(status: Status, cutoff: dt.datetime) -> Iterator[tuple[str, str]]:
    """Yield each risk to the cutoff as its kind and the part of the pipeline that it is about."""
    if status.last_run:
        return
    if status.idle:
        yield "ledger" if status.ledger.state == "down" else "idle", ""
        return
    parts = {"Redis": status.broker.state != "down", "watcher": status.watcher.up}
    yield from (("down", name) for name, up in parts.items() if not up)
    blocked = blockers(status.roles)
    for name, role in status.roles.items():
        if name in blocked or (name == COORDINATOR and not role.up):
            yield "stalled" if role.up else "down", name
    if (seconds_to_clear(status.roles) or 0) > (cutoff - status.time).total_seconds():
        yield "slow", ""


def _last_brief(root: Path, newest_first: list[StoredBrief]) -> LastBrief | None:
    """The ledger knows a brief's size; a file has to be opened for it."""
    for stored in newest_first:
        known = {"date": stored.date, "revision": stored.revision, "published": stored.stored}
        if isinstance(stored.source, BriefRecord):
            return LastBrief.model_validate(stored.source._asdict() | known)
        for _, brief in Archive(root).readable([stored]):
            size = {"status": brief.status, "increments": len(brief.increments)}
            return LastBrief.model_validate(known | size)
    return None
