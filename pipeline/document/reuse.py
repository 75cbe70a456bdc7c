"""Spares a changed document the reading of its unchanged sections.

A file is cut at each line that looks like a heading, and a piece that was read before is parsed as that
line alone. Markdown lets a change reach other pieces in two ways, and both have the file read whole. It may
open a fence or a tag, which shows as a heading that the parser no longer finds at the top level. Or it may
define a link, so the pieces that can do so are always parsed, and are part of every other piece's digest.
"""

import hashlib
import re
from collections.abc import Container, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.comments import CODE
from e1brief.pipeline.markdown.preprocess import CITATIONS, MOST_CITATIONS
from e1brief.schemas.document import Document, DocumentFile, Entry, Section, Standing

# A line with an HTML heading or a carriage return could give a heading even where its `#` is only text.
HEADING = re.compile(rf"^(?:(?P<heading>#{{1,6}} (?!.*(?:<[hH]\d|\r.)))|{CODE})", re.MULTILINE)
MAY_DEFINE_A_LINK = re.compile(r"\]:|^[^\w\n\[]*+\[(?:\^|\d{1,3}\])", re.MULTILINE)
PAST_THE_END = 0


class Piece(NamedTuple):
    start: int
    following: int
    """The line on which the next piece starts, or `PAST_THE_END`."""
    plain: str
    defines_links: bool
    digest: str | None
    """A hash of all that it is read from, wherever it stands. One without a digest is always read."""


class ReadSection(NamedTuple):
    section: Section
    entries: Sequence[Entry]
    """Its entries, before those of other sections have changed them."""

    def placed(self, line: int, end: int, parent: int | None) -> "ReadSection":
        """The same section at another place in the document."""
        section, moved = self.section, line - self.section.line
        if not moved and (section.end, section.parent) == (end, parent):
            return self
        place = {
            "line": line,
            "end": end,
            "parent": parent,
            "passages": tuple(one._replace(line=one.line + moved) for one in section.passages),
            "filed_lines": frozenset(one + moved for one in section.filed_lines),
        }
        entries = [
            one.model_copy(update={"lines": (one.lines[0] + moved, one.lines[1] + moved)})
            for one in self.entries
        ]
        return ReadSection(section.model_copy(update=place), entries)


EarlierSections = dict[str, dict[Standing, ReadSection]]
"""Sections by their digest, then by their standing, which the same text may inherit in either way."""


def sections_by_digest(documents: Iterable[Document]) -> EarlierSections:
    found: EarlierSections = {}
    for document in documents:
        entries, first = list(document.entries), 0
        for number, entry in document.read_alone.items():
            entries[number] = entry
        for section in document.sections:
            if section.digest:
                own = entries[first : first + section.entry_count]
                found.setdefault(section.digest, {})[section.standing] = ReadSection(section, own)
            first += section.entry_count
    return found


def pieces_of(file: DocumentFile, plain: str) -> list[Piece]:
    """Cut the file's plain Markdown. The first piece is what precedes all headings, and may be empty."""
    offsets = [0, *(found.start() for found in HEADING.finditer(plain) if found["heading"]), len(plain)]
    texts = [plain[start:end] for start, end in pairwise(offsets)]
    defining = [bool(MAY_DEFINE_A_LINK.search(text)) for text in texts]
    # Only so many citations are linked, so beyond that a piece depends on all those before it.
    if any(defining) and len(CITATIONS.findall(plain)) > MOST_CITATIONS:
        return [Piece(1, PAST_THE_END, plain, defines_links=True, digest=None)]
    shared = _hash(file.path, *(text for text, defines in zip(texts, defining, strict=True) if defines))
    pieces: list[Piece] = []
    lines, start = file.text.split("\n"), 1
    for number, (text, defines) in enumerate(zip(texts, defining, strict=True)):
        is_last = number == len(texts) - 1
        following = PAST_THE_END if is_last else start + text.count("\n")
        written = "\n".join(lines[start - 1 : None if is_last else following - 1])
        digest = _hash(shared, str(is_last), written, text) if number and not defines else None
        pieces.append(Piece(start, following, text, defines, digest))
        start = following
    return pieces


def outline_of(pieces: Iterable[Piece], known: Container[int]) -> str:
    """The plain Markdown, with only the heading of each piece that starts on a known line. No line moves."""
    return "".join(
        one.plain.partition("\n")[0] + "\n" * one.plain.count("\n")
        if one.digest and one.start in known
        else one.plain
        for one in pieces
    )


def section_digests(pieces: Sequence[Piece], root: Block, starts: Sequence[int]) -> dict[int, str]:
    """By their first lines, the digests of the pieces that the parser found to be one section each."""
    edges = {1, PAST_THE_END, *(block.first for block in root.children if block.kind == "heading")}
    if any(one.defines_links and one.start not in edges for one in pieces):
        return {}
    sections = {span for span in pairwise([*starts, PAST_THE_END]) if edges.issuperset(span)}
    return {one.start: one.digest for one in pieces if one.digest and (one.start, one.following) in sections}


def _hash(*texts: str) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for text in texts:
        digest.update(f"{len(text)} {text}".encode(errors="surrogatepass"))
    return digest.hexdigest()
