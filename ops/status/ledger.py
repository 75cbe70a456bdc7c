"""Reads what the ledger holds about the running pipeline, in one transaction."""

import datetime as dt
from dataclasses import dataclass, field

from e1brief.ops.status import cron
from e1brief.ops.status.accidents import read_accidents
from e1brief.ops.status.forecast import PERIOD
from e1brief.pipeline.windows import cutoff_on, day_of
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.settings import Settings
from e1brief.schemas.sources import SourceHealth
from e1brief.schemas.status import Accidents, Server
from e1brief.workers.days.progress import allowance, owed_days
from e1brief.workers.ledger import deliveries
from e1brief.workers.ledger.backlog import Backlog, DeadLetter, backlogs, dead_letters
from e1brief.workers.ledger.briefs import BriefRecord, list_briefs
from e1brief.workers.ledger.connection import Transaction, find_ledger
from e1brief.workers.ledger.drafts import DraftSummary, draft_summaries
from e1brief.workers.ledger.heartbeats import Heartbeat, all_heartbeats
from e1brief.workers.ledger.noon import NoonCheck, last_noon_check
from e1brief.workers.ledger.notes import last_note_by_agent
from e1brief.workers.outside.sources.reports import source_health
from e1brief.workers.workspace.settings import Workspace


@dataclass(frozen=True)
class LedgerFacts:
    """The defaults are those of a workspace whose ledger is absent or down."""

    ledger: Server
    sources: list[SourceHealth]
    backlogs: dict[str, Backlog] = field(default_factory=dict)
    heartbeats: list[Heartbeat] = field(default_factory=list)
    last_run: dt.datetime | None = None
    dead_letters: list[DeadLetter] = field(default_factory=list)
    accidents: Accidents = field(default_factory=Accidents)
    briefs: list[BriefRecord] = field(default_factory=list)
    drafts: dict[str, DraftSummary] = field(default_factory=dict)
    overdue: dict[str, tuple[dt.date, ...]] = field(default_factory=dict)
    last_notes: dict[str, dt.datetime] = field(default_factory=dict)
    noon: NoonCheck | None = None
    """Today's noon check, once it has run."""
    unsent: list[deliveries.Delivery] = field(default_factory=list)
    last_sent: dict[str, dt.datetime] = field(default_factory=dict)


def read_facts(workspace: Workspace, now: dt.datetime) -> LedgerFacts:
    settings = workspace.settings
    try:
        ledger = find_ledger(workspace.root)
        if ledger is None:
            return LedgerFacts(Server(state="absent"), source_health(settings, None))
        with ledger:
            sources = source_health(settings, ledger)
            with ledger.reading() as db:
                return _facts(db, workspace, sources, now)
    except E1briefError as error:
        return LedgerFacts(Server(state="down", error=str(error)), source_health(settings, None))


def _facts(
    db: Transaction, workspace: Workspace, sources: list[SourceHealth], now: dt.datetime
) -> LedgerFacts:
    settings = workspace.settings
    briefs, noon, today = list_briefs(db), last_noon_check(db), day_of(now, settings)
    last_run = cron.last_run(db)
    late = now - allowance(settings) - (cron.LEEWAY if last_run else dt.timedelta())
    return LedgerFacts(
        Server(state="up"),
        sources,
        backlogs=backlogs(db, PERIOD),
        heartbeats=all_heartbeats(db),
        last_run=last_run,
        dead_letters=dead_letters(db),
        accidents=read_accidents(db, workspace, now),
        briefs=briefs,
        drafts={topic: draft for topic, draft in draft_summaries(db).items() if draft.date == today},
        overdue={topic: _overdue(db, settings, topic, briefs, late) for topic in settings.topics},
        last_notes=last_note_by_agent(db, ignoring=[brief.path for brief in briefs if brief.path]),
        noon=noon if noon and noon.date == today else None,
        unsent=deliveries.unsent(db),
        last_sent=deliveries.last_sent(db),
    )


def _overdue(
    db: Transaction, settings: Settings, topic: str, briefs: list[BriefRecord], late: dt.datetime
) -> tuple[dt.date, ...]:
    """Days that closed before `late` and have no brief, or one that could not be written to the inbox."""
    unwritten = [
        brief.date for brief in briefs if brief.topic == topic and brief.revision == 1 and not brief.written
    ]
    return tuple(
        sorted(
            day
            for day in {*unwritten, *owed_days(db, settings, topic, late)}
            if cutoff_on(day, settings) < late
        )
    )
