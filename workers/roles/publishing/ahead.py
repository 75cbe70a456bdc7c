"""Asks the model shortly before the cutoff, so that at the cutoff only what has changed is asked again."""

import datetime as dt

from e1brief.pipeline.decide import draft_day
from e1brief.schemas.base import Model
from e1brief.schemas.llm import Reply
from e1brief.workers.clock import now
from e1brief.workers.days.gather import gather_day
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.named_values import get_value, put_value
from e1brief.workers.outside.consult import consult


class _Ahead(Model):
    date: dt.date
    replies: tuple[Reply, ...]


def ask_before_cutoff(ledger: Ledger, topic: str, day: dt.date) -> None:
    """It ends by the cutoff, so that a job that was held up never delays the brief."""
    gathered = gather_day(ledger, topic, day)
    seconds = min(
        (gathered.inputs.window.end - now()).total_seconds(), gathered.inputs.settings.llm.total_seconds
    )
    if seconds <= 0:
        return
    draft = draft_day(gathered.state, gathered.inputs)
    answers = consult(draft, seconds=seconds, ledger=ledger, ahead=replies_ahead(ledger, topic, day))
    with ledger.writing() as db:
        put_value(db, f"ahead:{topic}", _Ahead(date=day, replies=answers.replies))


def replies_ahead(ledger: Ledger, topic: str, day: dt.date) -> tuple[Reply, ...]:
    with ledger.reading() as db:
        ahead = get_value(db, f"ahead:{topic}", _Ahead)
    return ahead.replies if ahead and ahead.date == day else ()
