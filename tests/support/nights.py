"""Small invented nights, each decided from the ledger's state, frozen in it and filed in the document."""

import datetime as dt
import hashlib
import random

import sqlalchemy as sa

from e1brief.pipeline.decide import decide
from e1brief.schemas.filing import Change, Filing
from e1brief.schemas.inputs import Card
from e1brief.schemas.stories import State
from e1brief.workers.ledger.blobs import put_blob
from e1brief.workers.ledger.briefs import last_published
from e1brief.workers.ledger.documents import record_document
from e1brief.workers.ledger.filings import replace_last
from e1brief.workers.ledger.frozen import Decision, load_state, store_brief
from tests.support.days import FIRST_DAY, Days, entry

PAPERS = 10
ENTRY = "\n## Zarvo: one more\n\nhttps://arxiv.org/abs/2604.00001\n\nWe propose Zarvo, which is 3x faster.\n"
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def papers_of(night):
    """A note of ten papers on the topic, each with its own name and words."""
    chance = random.Random(night)

    def words(count):
        return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(count))

    return "".join(
        entry(
            f"{(name := words(2).title().replace(' ', ''))}: {words(4)} for LSM Tree Compaction",
            f"https://arxiv.org/abs/2603.{night * PAPERS + number:05}",
            f"We propose {name}, a storage engine with {words(20)}. "
            f"It improves write throughput by {chance.randint(11, 99) / 10}x with {words(10)}.",
        )
        for number in range(PAPERS)
    )


def stored_bytes(ledger):
    query = """
        SELECT (SELECT COALESCE(SUM(LENGTH(digest) + LENGTH(data)), 0) FROM blobs)
             + (SELECT COALESCE(SUM(LENGTH("key") + LENGTH(data)), 0) FROM results)
             + (SELECT COALESCE(SUM(LENGTH("before") + LENGTH("after")), 0) FROM filing_changes)
    """
    with ledger.reading() as db:
        return db.scalar(sa.text(query))


def publish_night(ledger, days: Days, *, filing=False):
    """With `filing`, the document and the paper cards gain the night's increments, and so keep growing."""
    night = (days.day - FIRST_DAY).days
    text = papers_of(night)
    inputs = days.inputs(text)
    if filing:
        names = (hashlib.sha256(bytes(number)).hexdigest() for number in range(5 * night))
        cards = tuple(Card(path=f"paper_cards/{name}.md", number=1, arxiv="", title=name) for name in names)
        inputs = inputs.model_copy(update={"cards": cards})
    with ledger.reading() as db:
        last = last_published(db, inputs.topic)
        before = load_state(db, last, "after") if last else State()
    decision = Decision(before, inputs, *decide(before, inputs))
    with ledger.writing() as db:
        put_blob(db, f"# Daily digest\n\n{text}".encode())
        record_document(db, inputs.topic, inputs.document)
        store_brief(db, decision, published=True)
        if filing:
            old = days.document
            entries = "".join(f"- {one.title}: {one.url}\n" for one in decision.brief.increments)
            days.document = old.replace("### Write-ahead log", f"{entries}\n### Write-ahead log")
            change = Change(inputs.document.path, old.encode(), days.document.encode())
            replace_last(db, inputs.topic, 0, [Filing(days.day, 1, (1,), (change,))])
    days.day += dt.timedelta(days=1)
    return decision
