"""Removes every trace of a topic's last days, so that they can be published anew."""

import datetime as dt

from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.deliveries import deliveries
from e1brief.workers.ledger.drafts import discard_draft
from e1brief.workers.ledger.filings import drop_last_filed, filings_since, replace_last
from e1brief.workers.ledger.tables import admissions, briefs, work


def forget_days(db: Transaction, topic: str, first: dt.date, last: dt.date) -> None:
    """Forget their briefs and states, their jobs, their pushes and that they were filed."""
    for table in (briefs, admissions, deliveries, work):
        db.execute(table.delete().where(table.c.topic == topic, table.c.date >= first))
    db.execute(work.delete().where(work.c.topic.is_(None), work.c.date >= first))
    for days in range((last - first).days + 1):
        if history := filings_since(db, topic, first + dt.timedelta(days)):
            replace_last(db, topic, len(history), [filing for filing in history if filing.date < first])
    drop_last_filed(db, topic)
    discard_draft(db, topic)
