import datetime as dt
from concurrent.futures import ThreadPoolExecutor

import pytest
from structlog.testing import capture_logs

from e1brief.schemas.settings import Settings
from e1brief.workers.ledger import deliveries
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside.delivery import outbox
from tests.support.bots import KEY, chat_bot
from tests.support.briefs import CUTOFF, DAY, a_brief

REFUSED = (200, {"errcode": 45009, "errmsg": KEY})


@pytest.fixture
def ledger(tmp_path, monkeypatch):
    monkeypatch.setattr(outbox, "PAUSE_SECONDS", 0)
    with open_ledger(tmp_path) as opened:
        yield opened


def settings_for(*bots, **more):
    channels = [{"kind": "wecom", "url": bot.url} | more for bot in bots]
    return Settings(timezone="Asia/Shanghai", language="en", deliveries=channels)


def later(seconds):
    return CUTOFF + dt.timedelta(seconds=seconds)


def texts(bot):
    return [request.json["text"]["content"] for request in bot.requests]


def enqueue_days(ledger, settings, count):
    for number in range(count):
        outbox.enqueue_brief(ledger, settings, a_brief(date=DAY + dt.timedelta(number)), CUTOFF)


def test_a_push_holds_the_first_screen_and_a_link_to_the_brief(ledger, bot, monkeypatch):
    monkeypatch.setenv("E1BRIEF_PUBLIC_URL", "https://briefs.example/")
    outbox.enqueue_brief(ledger, settings_for(bot), a_brief(topic="存储"), CUTOFF)
    assert outbox.send_due(ledger, settings_for(bot), CUTOFF) == 1
    title, *body, link = texts(bot)[0].splitlines()
    assert title.startswith("存储 · E1")
    assert all(f"Tier{number}" in "".join(body) for number in (1, 2, 3))
    assert link == "https://briefs.example/briefs/%E5%AD%98%E5%82%A8/2026-03-10"


def test_neither_a_restart_nor_a_revision_repeats_a_push(tmp_path, bot):
    for revision in (1, 1, 2):
        with open_ledger(tmp_path) as ledger:
            outbox.enqueue_brief(ledger, settings_for(bot), a_brief(revision=revision), CUTOFF)
            outbox.send_due(ledger, settings_for(bot), later(86_400))
    assert len(bot.requests) == 1


def test_several_senders_at_once_push_each_message_once(ledger, bot):
    enqueue_days(ledger, settings_for(bot), 6)
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: outbox.send_due(ledger, settings_for(bot), CUTOFF), range(4))) == 6
    assert len(set(texts(bot))) == len(texts(bot)) == 6


def test_a_refusal_is_retried_later_in_order_and_holds_up_no_other_channel(ledger, bot, tmp_path):
    with chat_bot() as other, capture_logs() as logs:
        settings = settings_for(bot, other)
        bot.answers += [REFUSED, REFUSED]
        enqueue_days(ledger, settings, 2)
        sent = [outbox.send_due(ledger, settings, later(seconds)) for seconds in (0, 29, 30, 89, 90, 9_999)]
    assert sent == [2, 0, 0, 0, 2, 0]
    assert [text[-2:] for text in texts(bot)] == ["10", "10", "10", "11"]
    assert "45009" in str(logs)
    assert KEY not in str(logs)
    assert all(KEY.encode() not in file.read_bytes() for file in (tmp_path / ".e1brief").iterdir())


def test_a_message_is_given_up_in_the_end_and_can_be_retried(ledger, bot):
    bot.answers += [REFUSED] * outbox.MOST_ATTEMPTS
    enqueue_days(ledger, settings_for(bot), 1)
    assert not any(outbox.send_due(ledger, settings_for(bot), later(3600 * hour)) for hour in range(20))
    assert len(bot.requests) == outbox.MOST_ATTEMPTS
    with ledger.writing() as db:
        assert [delivery.state for delivery in deliveries.unsent(db)] == ["failed"]
        deliveries.retry_channel(db, "wecom", later(86_400))
    assert outbox.send_due(ledger, settings_for(bot), later(86_400)) == 1


def test_a_message_whose_sender_died_is_sent_after_its_claim_ends(ledger, bot):
    enqueue_days(ledger, settings_for(bot), 1)
    with ledger.writing() as db:
        deliveries.start_attempt(db, deliveries.due_deliveries(db, CUTOFF)[0], CUTOFF, CUTOFF + outbox.CLAIM)
    assert [outbox.send_due(ledger, settings_for(bot), later(seconds)) for seconds in (60, 300)] == [0, 1]


def test_catching_up_stays_under_the_services_rate(ledger, bot):
    enqueue_days(ledger, settings_for(bot), 20)
    assert [outbox.send_due(ledger, settings_for(bot), later(seconds)) for seconds in (0, 59, 60)] == [
        15,
        0,
        5,
    ]


@pytest.mark.parametrize("change", [{"topics": ["other"]}, {"briefs": False}, {"name": "another"}])
def test_a_channel_that_no_longer_wants_a_message_does_not_get_it(ledger, bot, change):
    enqueue_days(ledger, settings_for(bot), 1)
    assert outbox.send_due(ledger, settings_for(bot, **change), CUTOFF) == 0
    assert outbox.send_due(ledger, settings_for(bot), CUTOFF) == 0


def test_a_missed_cutoff_alerts_once_and_an_old_one_not_at_all(ledger, bot):
    for day in (DAY - dt.timedelta(3), DAY, DAY):
        outbox.enqueue_missed_cutoff(ledger, settings_for(bot, briefs=False), "storage", day, later(60))
    outbox.enqueue_missed_cutoff(ledger, settings_for(bot, alerts=False), "other", DAY, later(60))
    outbox.send_due(ledger, settings_for(bot), later(60))
    [text] = texts(bot)
    assert text.startswith("The E1 brief of storage for 2026-03-10 missed its cutoff\nThe cutoff was 22:00")
    assert text.endswith("/operations")
