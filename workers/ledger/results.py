"""The results of a note's stages. They are a cache: any of them can be computed again.

A long result is stored as a list of chunks, in the same forms as a blob. Its chunks are rows of this table,
so that they expire with it.
"""

import datetime as dt
import zlib
from collections.abc import Sequence

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.blobs import batches, joined, list_of, pack
from e1brief.workers.ledger.chunks import LONG_BYTES, OBJECT_END, Chunk, split
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import results

RENEWED_AFTER = dt.timedelta(hours=12)
"""A shared chunk is given a new date only so often, since that writes its row again."""


def put_result(db: Transaction, key: str, data: bytes, *, in_chunks: bool = True) -> None:
    """With `in_chunks`, what a long result has in common with another takes no more room."""
    if in_chunks and len(data) > LONG_BYTES:
        _store(db, [whole := split(data, OBJECT_END)])
        packed = list_of([whole.digest])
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


def _store(db: Transaction, chunks: Sequence[Chunk]) -> None:
    """Look at every level, since a list can outlast its members."""
    new, moment = {chunk.digest: chunk for chunk in chunks}, now()
    for batch in batches(results.c.key, new):
        for digest in db.scalars(sa.select(results.c.key).where(batch)):
            del new[digest]
        db.execute(
            results.update().where(batch, results.c.stored < moment - RENEWED_AFTER), {"stored": moment}
        )
    if new:
        db.execute(
            results.insert(), [{"key": key, "stored": moment, "data": pack(one)} for key, one in new.items()]
        )
    if smaller := [member for chunk in chunks for member in chunk.members]:
        _store(db, smaller)
