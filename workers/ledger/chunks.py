"""Cuts long texts into chunks, so that versions of one text have most of their chunks in common.

Where a chunk ends depends on the text just before that place and not on its offset. An insertion therefore
changes the chunk that it falls in and leaves the others as they were. Chunks are grouped in the same way,
level upon level, so that the list of chunks is not repeated for each version either.

The sizes here may change at any time: what was stored with other sizes still reads.
"""

import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

LINE_END = b"\n"
LINE_END_IN_JSON = b"\\n"
OBJECT_END = b"}"
SHORTEST_BYTES = 512
USUAL_BYTES = 2048
USUAL_GROUP = 16
LONG_BYTES = 64_000
"""A note or a result up to this size stays in one piece, which compresses far better."""


@dataclass
class Chunk:
    data: bytes
    members: tuple["Chunk", ...] = ()
    """The smaller chunks that make up `data`, in order, if it has any."""

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


def split(data: bytes, separator: bytes) -> Chunk:
    """The whole of `data`, as a tree of chunks that each end with the separator, except the last."""
    level = [Chunk(piece) for piece in _pieces(data, separator)]
    while len(level) > 1:
        level = list(_groups(level))
    return level[0]


def _pieces(data: bytes, separator: bytes) -> Iterator[bytes]:
    start = end = 0
    for stretch in data.split(separator)[:-1]:
        end += len(stretch) + len(separator)
        # The longer a line or an object is, the likelier it ends a chunk.
        if end - start >= SHORTEST_BYTES and zlib.crc32(stretch) % USUAL_BYTES < len(stretch):
            yield data[start:end]
            start = end
    if start < len(data) or not data:
        yield data[start:]


def _groups(chunks: list[Chunk]) -> Iterator[Chunk]:
    group: list[Chunk] = []
    for number, chunk in enumerate(chunks, 1):
        group.append(chunk)
        if number == len(chunks) or (len(group) > 1 and zlib.crc32(chunk.data) % USUAL_GROUP == 0):
            data = b"".join(member.data for member in group)
            yield Chunk(data, tuple(group)) if len(group) > 1 else chunk
            group = []
