"""The noon check: who has written nothing yet, and which topics are heading for a thin brief."""

import datetime as dt

from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.schemas.settings import Settings
from e1brief.workers.days.gather import draft_brief
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.noon import NoonCheck, put_noon_check
from e1brief.workers.ledger.notes import last_note_by_agent
from e1brief.workers.logs import get_logger

log = get_logger()

RETIRED = 30 * DAY
"""An inbox that has been silent this long is no longer expected to speak."""


def check_noon(ledger: Ledger, settings: Settings, now: dt.datetime) -> NoonCheck:
    day = day_of(now, settings)
    opened = cutoff_on(day - DAY, settings)
    with ledger.reading() as db:
        latest = last_note_by_agent(db, with_briefs=False)
    check = NoonCheck(
        date=day,
        # A note with the cutoff's own time has come since, as one that `run` collects for a due brief does.
        silent_agents=tuple(sorted(agent for agent, time in latest.items() if now - RETIRED < time < opened)),
        thin_topics=tuple(t for t in settings.topics if draft_brief(ledger, t, day).status == "thin"),
    )
    with ledger.writing() as db:
        put_noon_check(db, check)
    report = log.warning if check.silent_agents or check.thin_topics else log.info
    report("noon check", **check.model_dump(mode="json"))
    return check
