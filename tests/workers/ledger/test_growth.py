"""Each night stores what is new, and nothing that an earlier night stored."""

import datetime as dt
import random

import pytest
import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger import states
from e1brief.workers.ledger.blobs import digest_of, get_blob, keep_only, put_in_chunks
from e1brief.workers.ledger.briefs import find_brief
from e1brief.workers.ledger.chunks import LINE_END, OBJECT_END, split
from e1brief.workers.ledger.connection import LedgerError, open_ledger
from e1brief.workers.ledger.documents import get_snapshot
from e1brief.workers.ledger.filings import filings_since
from e1brief.workers.ledger.frozen import load_document, load_inputs, load_state
from e1brief.workers.ledger.results import get_result, put_result
from e1brief.workers.ledger.retention import prune
from e1brief.workers.ledger.tables import blobs, results
from tests.support.days import FIRST_DAY, Days
from tests.support.nights import publish_night, stored_bytes


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def ledger(request, monkeypatch, tmp_path):
    if request.param == "postgresql":
        monkeypatch.setenv("E1BRIEF_DATABASE_URL", request.getfixturevalue("postgres_url"))
    with open_ledger(tmp_path) as opened:
        yield opened


def lines(count):
    chance = random.Random(0)
    return [f"{chance.randbytes(40).hex()}\n".encode() for _ in range(count)]


@pytest.mark.slow
def test_a_late_night_stores_no_more_than_an_early_one_and_every_night_reads_back(ledger):
    days, decisions, sizes = Days(picking={"history_days": 3, "carry_days": 3}), [], []
    for _ in range(45):
        decisions.append(publish_night(ledger, days, filing=True))
        sizes.append(stored_bytes(ledger))
    assert len(decisions[-1].after.told) > 3 * len(decisions[10].after.told)
    assert sizes[44] - sizes[34] < 1.25 * (sizes[15] - sizes[5])
    states.last_used.clear()
    get_snapshot.cache_clear()
    with ledger.reading() as db:
        for before, inputs, brief, after in decisions[::11]:
            record = find_brief(db, brief.topic, brief.date)
            assert (load_state(db, record, "before"), load_state(db, record, "after")) == (before, after)
            assert load_inputs(db, record) == inputs


def test_retention_frees_old_chunks_and_keeps_those_still_in_use(ledger):
    days = Days()
    decisions = [publish_night(ledger, days, filing=True) for _ in range(6)]
    full = stored_bytes(ledger)
    with ledger.writing() as db:
        filings = filings_since(db, "storage", FIRST_DAY)
        prune(db, now() + dt.timedelta(days=400), 30)
    assert stored_bytes(ledger) < full
    states.last_used.clear()
    get_snapshot.cache_clear()
    with ledger.reading() as db:
        first, last = (find_brief(db, "storage", decisions[night].brief.date) for night in (0, -1))
        assert load_state(db, last, "after") == decisions[-1].after
        assert load_document(db, first).files == decisions[0].inputs.document.files
        assert filings_since(db, "storage", FIRST_DAY) == filings
    assert filings[-1].changes[0].after == days.document.encode()


def test_a_line_put_into_a_long_file_costs_a_small_share_of_it(ledger):
    text = lines(20_000)
    with ledger.writing() as db:
        put_in_chunks(db, b"".join(text), LINE_END)
    once = stored_bytes(ledger)
    text.insert(7_000, b"One more line.\n")
    with ledger.writing() as db:
        assert get_blob(db, put_in_chunks(db, b"".join(text), LINE_END)) == b"".join(text)
    assert stored_bytes(ledger) - once < once / 100


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"L",
        b"\n" * 9_000,
        b"x" * 9_000,
        (b"same" * 600 + b"\n") * 600,
        random.Random(0).randbytes(99_000),
    ],
    ids=["empty", "the mark of a list", "empty lines", "one line", "equal lines", "no text"],
)
def test_any_bytes_come_back_as_they_were(ledger, data):
    with ledger.writing() as db:
        digest = put_in_chunks(db, data, LINE_END)
        keep_only(db, [digest])
        assert (digest, get_blob(db, digest)) == (digest_of(data), data)


def test_a_long_result_whose_chunk_has_expired_is_a_miss_until_it_is_stored_again(ledger):
    data = b"}".join(lines(2_000))
    with ledger.writing() as db:
        put_result(db, "first", data)
        assert get_result(db, "first") == data
        last = split(data, OBJECT_END)
        while last.members:
            last = last.members[-1]
        db.execute(results.delete().filter_by(key=digest_of(last.data)))
        assert get_result(db, "first") is None
        put_result(db, "first", data)
        assert get_result(db, "first") == data


def test_shared_chunks_last_as_long_as_the_newest_result_and_no_longer(ledger):
    data = b"}".join(lines(2_000))
    with ledger.writing() as db:
        put_result(db, "first", data)
        db.execute(results.update(), {"stored": now() - dt.timedelta(days=2)})
        put_result(db, "second", data + b"more")
        prune(db, now() + dt.timedelta(days=2), None)
        assert (get_result(db, "first"), get_result(db, "second")) == (None, data + b"more")
        prune(db, now() + dt.timedelta(days=4), None)
        assert not db.execute(sa.select(results)).all()


def test_a_lost_chunk_is_an_error_and_never_a_shorter_text(ledger):
    data = b"".join(lines(200))
    with ledger.writing() as db:
        digest = put_in_chunks(db, data, LINE_END)
        db.execute(blobs.delete().filter_by(digest=digest_of(split(data, LINE_END).members[0].data)))
        with pytest.raises(LedgerError, match="restore a backup"):
            get_blob(db, digest)
