"""Compressed bytes, stored once under their SHA-256."""

import hashlib
import zlib
from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from e1brief.workers.ledger.connection import LedgerError, Transaction
from e1brief.workers.ledger.tables import blobs

M = TypeVar("M", bound=BaseModel)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def put_blob(db: Transaction, data: bytes) -> str:
    digest = digest_of(data)
    if db.scalar(sa.select(blobs.c.digest).where(blobs.c.digest == digest)) is None:
        db.execute(blobs.insert(), {"digest": digest, "data": zlib.compress(data, 4)})
    return digest


def get_blob(db: Transaction, digest: str) -> bytes | None:
    """None where it was never stored, or retention has dropped it."""
    packed = db.scalar(sa.select(blobs.c.data).where(blobs.c.digest == digest))
    return None if packed is None else zlib.decompress(packed)


def put_model(db: Transaction, value: BaseModel) -> str:
    return put_blob(db, value.model_dump_json().encode())


def get_model(db: Transaction, digest: str, kind: type[M]) -> M:
    data = get_blob(db, digest)
    if data is None:
        raise LedgerError(f"the ledger lacks a {kind.__name__} that it refers to: restore a backup")
    return kind.model_validate_json(data)
