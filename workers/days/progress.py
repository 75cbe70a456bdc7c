"""Records the last day that each topic has dealt with, and tells which days still need a brief."""

import datetime as dt

from e1brief.pipeline.windows import DAY, cutoff_on, day_of
from e1brief.schemas.base import Model
from e1brief.schemas.brief import Notice
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.clock import SURELY_AHEAD
from e1brief.workers.ledger.briefs import last_published
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.named_values import drop_value, get_value, put_value

DECIDING_SECONDS = 25
DatedNotices = tuple[tuple[dt.date, Notice], ...]


class Progress(Model):
    since: dt.datetime
    """When the pipeline first ran for this topic."""
    next_day: dt.date
    closed_at: dt.datetime
    """The end of the last window that was dealt with."""
    last_note: int
    """The last note that had arrived by then. A later one for a closed window is late."""
    missed: tuple[int, ...] = ()
    """The ids of earlier notes that are late too, because a recovery found that no brief has them."""
    notices: DatedNotices = ()
    """What a recovery has to say, each in the brief of its date."""

    def has_yet_to_take(self, note: int, time: dt.datetime) -> bool:
        """Whether a brief is still to come for the note with this id and time."""
        return note > self.last_note or note in self.missed or time > self.closed_at


def progress_of(db: Transaction, topic: str) -> Progress | None:
    """The answer is None until the pipeline first runs for the topic."""
    return get_value(db, f"progress:{topic}", Progress)


def put_progress(db: Transaction, topic: str, progress: Progress) -> None:
    put_value(db, f"progress:{topic}", progress)


def drop_progress(db: Transaction, topic: str) -> None:
    """Have the topic begin afresh, as on a first start."""
    drop_value(db, f"progress:{topic}")


def follow_topics(db: Transaction, before: Settings | None, settings: Settings, now: dt.datetime) -> None:
    """Say where the topics go on that have just entered the settings.

    One that is back within a day goes on where it was; after longer, it owes nothing for the time away.
    One that takes another's place goes on from there, so that renaming it neither repeats nor skips a day.
    """
    if before is None:
        return
    left = (progress_of(db, topic) for topic in before.topics if topic not in settings.topics)
    replaced, yesterday = next(filter(None, left), None), day_of(now, settings) - DAY
    for topic in settings.topics.keys() - before.topics.keys():
        own = progress_of(db, topic)
        if replaced and (own is None or replaced.next_day >= yesterday):
            put_progress(db, topic, replaced)
        elif own and own.next_day < yesterday:
            drop_progress(db, topic)


def follow_cutoff(db: Transaction, settings: Settings, topic: str, now: dt.datetime) -> None:
    """A new cutoff or zone can reopen a day that was over. It is owed again, unless it has its brief."""
    day, progress = day_of(now, settings), progress_of(db, topic)
    last = last_published(db, topic)
    if progress and day < progress.next_day and (last is None or last.date < day):
        reopened = {"next_day": day, "closed_at": cutoff_on(day - DAY, settings)}
        put_progress(db, topic, progress.model_copy(update=reopened))


def owed_days(db: Transaction, settings: Settings, topic: str, now: dt.datetime) -> list[dt.date]:
    """The days whose window has closed and that have no brief yet, in order."""
    progress = progress_of(db, topic)
    if progress is None:
        return []
    return [progress.next_day + DAY * n for n in range((day_of(now, settings) - progress.next_day).days)]


def closed_ahead(db: Transaction, settings: Settings, now: dt.datetime) -> dict[str, dt.date]:
    """Give the last closed day of each topic that has closed a window which the clock has yet to reach."""
    found = ((topic, progress_of(db, topic)) for topic in settings.topics)
    return {topic: one.next_day - DAY for topic, one in found if one and one.closed_at > now + SURELY_AHEAD}


def allowance(settings: Settings) -> dt.timedelta:
    """How long after its cutoff a brief may take before the cutoff counts as missed."""
    return dt.timedelta(
        seconds=settings.service.grace_seconds
        + DECIDING_SECONDS
        + asking_seconds(settings) * len(settings.topics)
    )


def asking_seconds(settings: Settings) -> float:
    """The time that one brief may spend on the model and the primary sources."""
    if Environment().llm_base_url:
        return settings.llm.total_seconds
    return min(settings.service.grace_seconds, 10) if settings.verify else 0
