"""The results of a note's stages. They are a cache: any of them can be computed again."""

import zlib

import sqlalchemy as sa

from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import Transaction, upsert
from e1brief.workers.ledger.tables import results


def put_result(db: Transaction, key: str, data: bytes) -> None:
    upsert(db, results, key=key, stored=now(), data=zlib.compress(data, 1))


def get_result(db: Transaction, key: str) -> bytes | None:
    packed = db.scalar(sa.select(results.c.data).where(results.c.key == key))
    return None if packed is None else zlib.decompress(packed)
