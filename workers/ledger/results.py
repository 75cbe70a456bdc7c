"""The results of a note's stages. They are a cache: any of them can be computed again.

A long result is stored as a list of chunks, in the same forms as a blob. Its chunks are rows of this table,
so that they expire with it.
"""

import datetime as dt
import zlib

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import add_missing, batches, joined, list_of
from e1brief.workers.ledger.chunks import LONG_BYTES, OBJECT_END, Chunk, split
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import results

RENEWED_AFTER = dt.timedelta(hours=12)
"""A shared chunk is given a new date only so often, since that writes its row again."""


def put_result(db: Transaction, key: str, data: bytes, *, in_chunks: bool = True) -> None:
    """With `in_chunks`, what a long result has in common with another takes no more room."""
    if in_chunks and len(data) > LONG_BYTES:
        packed = list_of([_store(db, split(data, OBJECT_END))])
    else:
        packed = zlib.compress(data, 1)
    upsert(db, results, key=key, stored=now(), data=packed)


def get_result(db: Transaction, key: str) -> bytes | None:
    """The answer is None if the result, or any chunk of it, was never stored or has expired."""
    packed = db.scalar(sa.select(results.c.data).where(results.c.key == key))
    try:
        return None if packed is None else joined(db, results.c.key, packed)
    except KeyError:
        return None


def _store(db: Transaction, whole: Chunk) -> str:
    """Store or renew every level of a tree of chunks, since a list can outlast its members."""
    level, moment = [whole], now()
    while level:
        add_missing(db, results.c.key, level, stored=moment)
        aged = results.update().where(results.c.stored < moment - RENEWED_AFTER)
        for batch in batches(results.c.key, [chunk.digest for chunk in level]):
            db.execute(aged.where(batch), {"stored": moment})
        level = [member for chunk in level for member in chunk.members]
    return whole.digest
