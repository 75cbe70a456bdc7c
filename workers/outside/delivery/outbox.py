"""Queues each channel's messages in the ledger, and sends those that are due."""

import datetime as dt
import time
from collections import Counter

from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import cutoff_on
from e1brief.schemas.brief import Brief
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.delivery import DeliverySettings
from e1brief.workers.backoff import Backoff
from e1brief.workers.ledger import deliveries
from e1brief.workers.ledger.connection import Ledger
from e1brief.workers.ledger.deliveries import Delivery, Subject
from e1brief.workers.logs import get_logger
from e1brief.workers.outside.delivery.channels import channels_of, follows, send
from e1brief.workers.outside.delivery.message import DeliveryError, Message
from e1brief.workers.outside.delivery.page_urls import OPERATIONS_ROUTE, brief_route, public_url

MOST_ATTEMPTS = 12
BACKOFF = Backoff(first=30, longest=3600)
CLAIM = dt.timedelta(minutes=5)
"""Longer than any attempt. If the sender is killed, the message is due again after it."""
# DingTalk and WeCom allow 20 messages a minute, and Feishu 5 a second.
MOST_A_MINUTE = 15
PAUSE_SECONDS = 0.25

log = get_logger()


def enqueue_brief(ledger: Ledger, settings: Settings, brief: Brief, now: dt.datetime) -> None:
    """Queue the brief once for each channel, however often this is called."""
    from e1brief.pipeline.brief.render import first_screen

    if settings.deliveries:
        title, _, body = first_screen(brief).strip().partition("\n")
        _enqueue(ledger, settings, ("brief", brief.topic, brief.date), title, body.strip(), now)


def enqueue_missed_cutoff(
    ledger: Ledger, settings: Settings, topic: str, day: dt.date, now: dt.datetime
) -> None:
    """Queue the alert once for each channel. After a long outage, only the last cutoff gets one."""
    cutoff = cutoff_on(day, settings)
    if settings.deliveries and now < cutoff_on(day + dt.timedelta(days=1), settings) + dt.timedelta(hours=1):
        title = say(settings.language, "delivery.missed_title", topic=topic, date=day)
        body = say(settings.language, "delivery.missed_body", cutoff=f"{cutoff:%H:%M} ({settings.timezone})")
        _enqueue(ledger, settings, ("missed_cutoff", topic, day), title, body, now)


def send_due(ledger: Ledger, settings: Settings, now: dt.datetime) -> int:
    """Try what is due, oldest first, and count what arrived. One channel's failure holds up no other."""
    with ledger.reading() as db:
        if not (due := deliveries.due_deliveries(db, now)):
            return 0
        recent = Counter(row.channel for row in deliveries.tried_since(db, now - dt.timedelta(minutes=1)))
    channels, sent, held = channels_of(settings), Counter[str](), set[str]()
    for delivery in due:
        name = delivery.channel
        if name not in channels or not _wants(channels[name], delivery.subject, delivery.topic):
            with ledger.writing() as db:
                deliveries.close(db, delivery, "cancelled")
        elif name not in held and recent[name] + sent[name] < MOST_A_MINUTE:
            time.sleep(PAUSE_SECONDS if sent[name] else 0)
            if _attempt(ledger, channels[name], delivery, now):
                sent[name] += 1
            else:
                held.add(name)
    return sent.total()


def _wants(channel: DeliverySettings, subject: Subject, topic: str) -> bool:
    return follows(channel, topic) and (channel.briefs if subject == "brief" else channel.alerts)


def _enqueue(
    ledger: Ledger,
    settings: Settings,
    about: tuple[Subject, str, dt.date],
    title: str,
    body: str,
    now: dt.datetime,
) -> None:
    subject, topic, day = about
    with ledger.writing() as db:
        for name, channel in channels_of(settings).items():
            if _wants(channel, subject, topic):
                key = {"channel": name, "subject": subject, "topic": topic, "date": day}
                deliveries.add_delivery(db, key, title, body, now)


def _attempt(ledger: Ledger, channel: DeliverySettings, delivery: Delivery, now: dt.datetime) -> bool:
    with ledger.writing() as db:
        if not deliveries.start_attempt(db, delivery, now, until=now + CLAIM):
            return False
    bound = log.bind(
        channel=delivery.channel, subject=delivery.subject, topic=delivery.topic, date=str(delivery.date)
    )
    route = brief_route(delivery.topic, delivery.date) if delivery.subject == "brief" else OPERATIONS_ROUTE
    try:
        send(channel, Message(delivery.title, delivery.body, public_url() + route), now)
    except DeliveryError as error:
        attempts = delivery.attempts + 1
        wait = BACKOFF.after(attempts, error.wait_seconds)
        again = now + dt.timedelta(seconds=wait) if attempts < MOST_ATTEMPTS else None
        with ledger.writing() as db:
            deliveries.record_failure(db, delivery, str(error), again)
        bound.warning("delivery failed", error=str(error), attempts=attempts, given_up=again is None)
        return False
    with ledger.writing() as db:
        deliveries.close(db, delivery, "sent")
    bound.info("delivered")
    return True
