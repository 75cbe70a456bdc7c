"""Each version of the living documents."""

import datetime as dt
from threading import Lock

import sqlalchemy as sa
from cachetools import LRUCache, cached

from e1brief.pipeline.document.cache import MOST_VERSIONS
from e1brief.schemas.document import Snapshot
from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import get_model, put_in_chunks
from e1brief.workers.ledger.chunks import LINE_END_IN_JSON
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.tables import documents


def put_snapshot(db: Transaction, snapshot: Snapshot) -> str:
    """Store the document and return its digest, which depends only on its paths and texts."""
    text = Snapshot(path=snapshot.path, files=snapshot.files).model_dump_json()
    return put_in_chunks(db, text.encode(), LINE_END_IN_JSON)


@cached(LRUCache(MOST_VERSIONS), key=lambda db, digest: digest, lock=Lock())
def get_snapshot(db: Transaction, digest: str) -> Snapshot:
    """Load that version. Every note is matched against it, so a process keeps those that it used last."""
    snapshot = get_model(db, digest, Snapshot)
    return snapshot.model_copy(update={"origin": "ledger" if snapshot.files else "missing"})


def record_document(db: Transaction, topic: str, snapshot: Snapshot, seen: dt.datetime | None = None) -> bool:
    """Record the document as it has been since `seen`. Returns True if this is a new version."""
    digest = put_snapshot(db, snapshot)
    if digest == document_digest(db, topic):
        return False
    db.execute(documents.insert(), {"topic": topic, "digest": digest, "seen": seen or now()})
    return True


def was_seen_at(db: Transaction, topic: str, moment: dt.datetime) -> bool:
    return bool(
        db.scalar(sa.select(sa.exists().where(documents.c.topic == topic, documents.c.seen == moment)))
    )


def document_digest(db: Transaction, topic: str, at: dt.datetime | None = None) -> str | None:
    query = sa.select(documents.c.digest).where(documents.c.topic == topic)
    if at is not None:
        query = query.where(documents.c.seen <= at)
    digest: str | None = db.scalar(query.order_by(documents.c.id.desc()).limit(1))
    return digest


def document_at(db: Transaction, topic: str, at: dt.datetime | None = None) -> Snapshot | None:
    """The last version seen by that time, or the newest."""
    digest = document_digest(db, topic, at)
    return None if digest is None else get_snapshot(db, digest)
