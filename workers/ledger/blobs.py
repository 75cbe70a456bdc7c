"""Bytes that are stored once, under their SHA-256.

A row holds its bytes in one of two packed forms: compressed with zlib, or as a list of other blobs to be
joined. Lists let the versions of a state or a document share all that did not change between them.
"""

import zlib
from collections.abc import Collection, Iterable, Iterator
from typing import TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from e1brief.workers.ledger.chunks import LINE_END, LONG_BYTES, Chunk, split
from e1brief.workers.ledger.connection import LedgerError, Transaction
from e1brief.workers.ledger.tables import blobs

M = TypeVar("M", bound=BaseModel)

LIST = b"L"
"""The first byte of a list, which no zlib stream starts with. The members' digests follow, in binary."""
DIGEST_BYTES = 32
DIGESTS_PER_QUERY = 500


def digest_of(data: bytes) -> str:
    return Chunk(data).digest


def put_blob(db: Transaction, data: bytes) -> str:
    """Store bytes in one piece, which compresses best, and return their digest."""
    return _store(db, Chunk(data))


def put_in_chunks(db: Transaction, data: bytes, separator: bytes) -> str:
    """Store a version of something and return its digest. Only the chunks that are new take room."""
    return _store(db, split(data, separator))


def put_note(db: Transaction, data: bytes) -> str:
    """Store a note's bytes. A long one goes in chunks, so that adding to it stores only the addition."""
    return put_in_chunks(db, data, LINE_END) if len(data) > LONG_BYTES else put_blob(db, data)


def has_blob(db: Transaction, digest: str) -> bool:
    return db.scalar(sa.select(blobs.c.digest).where(blobs.c.digest == digest)) is not None


def get_blob(db: Transaction, digest: str) -> bytes | None:
    """The bytes with that digest, or None if they were never stored or retention has dropped them."""
    packed = db.scalar(sa.select(blobs.c.data).where(blobs.c.digest == digest))
    return None if packed is None else unpack(db, packed)


def get_model(db: Transaction, digest: str, kind: type[M]) -> M:
    data = get_blob(db, digest)
    if data is None:
        raise LedgerError(f"the ledger lacks a {kind.__name__} that it refers to: restore a backup")
    return kind.model_validate_json(data)


def list_of(digests: Iterable[str]) -> bytes:
    """The packed form that stands for these blobs, joined."""
    return LIST + bytes.fromhex("".join(digests))


def members_of(packed: bytes) -> list[str]:
    """The digests that a list names. Compressed bytes name none."""
    starts = range(len(LIST), len(packed), DIGEST_BYTES) if packed.startswith(LIST) else ()
    return [packed[start : start + DIGEST_BYTES].hex() for start in starts]


def unpack(db: Transaction, packed: bytes) -> bytes:
    try:
        return joined(db, blobs.c.digest, packed)
    except KeyError:
        raise LedgerError("the ledger lacks a chunk of something that it stored: restore a backup") from None
    except zlib.error as error:
        raise LedgerError("something that the ledger stored is damaged: restore a backup") from error


def _pack(chunk: Chunk) -> bytes:
    members = [one.digest for one in chunk.members]
    return list_of(members) if members else zlib.compress(chunk.data, 4)


def joined(db: Transaction, key: sa.Column[str], packed: bytes) -> bytes:
    """Unpack bytes whose chunks are in the table with this key. A missing chunk raises KeyError."""
    pieces = [packed]
    while wanted := {digest for piece in pieces for digest in members_of(piece)}:
        found: dict[str, bytes] = {}
        for batch in batches(key, wanted):
            found.update(db.execute(sa.select(key, key.table.c.data).where(batch)).all())
        pieces = [each for piece in pieces for each in [found[one] for one in members_of(piece)] or [piece]]
    return b"".join(map(zlib.decompress, pieces))


def keep_only(db: Transaction, needed: Iterable[str]) -> None:
    """Delete every blob that is neither one of these nor a chunk of one."""
    lists = db.execute(sa.select(blobs).where(sa.func.substr(blobs.c.data, 1, len(LIST)) == LIST))
    members = {digest: members_of(packed) for digest, packed in lists}
    kept: set[str] = set()
    reached = set(needed)
    while reached:
        kept |= reached
        reached = {member for digest in reached for member in members.get(digest, ())} - kept
    for batch in batches(blobs.c.digest, set(db.scalars(sa.select(blobs.c.digest))) - kept):
        db.execute(blobs.delete().where(batch))


def add_missing(
    db: Transaction, key: sa.Column[str], chunks: Iterable[Chunk], **values: object
) -> list[Chunk]:
    """Add the chunks that the table with this key lacks, without their members, and return them."""
    new = {chunk.digest: chunk for chunk in chunks}
    for batch in batches(key, new):
        for digest in db.scalars(sa.select(key).where(batch)):
            del new[digest]
    if rows := [{key.name: digest, "data": _pack(chunk), **values} for digest, chunk in new.items()]:
        db.execute(key.table.insert(), rows)
    return list(new.values())


def _store(db: Transaction, whole: Chunk) -> str:
    """Store a tree of chunks. A blob that is there already has all its members."""
    level = [whole]
    while level:
        level = [member for chunk in add_missing(db, blobs.c.digest, level) for member in chunk.members]
    return whole.digest


def batches(key: sa.Column[str], digests: Collection[str]) -> Iterator[sa.ColumnElement[bool]]:
    listed = list(digests)
    for start in range(0, len(listed), DIGESTS_PER_QUERY):
        yield key.in_(listed[start : start + DIGESTS_PER_QUERY])
