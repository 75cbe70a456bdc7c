"""Reads a living document's sections, entries, version and cutoff."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import PurePosixPath
from threading import Lock
from typing import NamedTuple

from cachetools import FIFOCache

from e1brief.pipeline.document.cache import MOST_VERSIONS
from e1brief.pipeline.document.entries import EntryReader, is_navigation
from e1brief.pipeline.document.marks import RECENT, standing_in
from e1brief.pipeline.document.reuse import (
    EarlierSections,
    ReadSection,
    outline_of,
    pieces_of,
    section_digests,
    sections_by_digest,
)
from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.markdown.blocks import Block, plain_markdown, tree_of
from e1brief.pipeline.markdown.comments import CODE
from e1brief.pipeline.markdown.mdx import is_mdx, without_mdx_syntax
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.limits import Unreadable, check_blocks
from e1brief.schemas.document import Document, DocumentFile, Entry, Section, Snapshot
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.notes import Passage

FORMULA = re.compile(rf"{CODE}|(?P<formula>^[ \t]*\$\$[ \t]*\n(?:.+\n)+?[ \t]*\$\$[ \t]*$)", re.MULTILINE)
MARKUP = re.compile(r"^[ \t]*(?=[-=+*#>])", re.MULTILINE)
_LATELY_READ: FIFOCache[tuple[str, tuple[DocumentFile, ...], Cues], Document] = FIFOCache(MOST_VERSIONS)
_LOCK = Lock()


class SectionBlocks(NamedTuple):
    """A heading with the blocks up to the next one. Text before any heading has none."""

    heading: Block | None
    blocks: list[Block]


def read_document(snapshot: Snapshot, cues: Cues, stored: Document | None = None) -> Document:
    """Read a document, or recall it if it was read lately.

    `stored` is what another process has read from this version or an earlier one, with the same cues.
    Sections that it holds unchanged, or that a document read lately does, are not read again.
    """
    if document := recall_document(snapshot, cues):
        return document
    if stored and is_reading_of(stored, snapshot):
        document = stored
    else:
        with _LOCK:
            earlier = [one for one in (stored, *_LATELY_READ.values()) if one and one.cues == cues]
        document = _read(snapshot, cues, sections_by_digest(earlier))
    with _LOCK:
        _LATELY_READ[snapshot.path, snapshot.files, cues] = document
    return document


def recall_document(snapshot: Snapshot, cues: Cues) -> Document | None:
    """The document, if this process has read this very version lately."""
    with _LOCK:
        return _LATELY_READ.get((snapshot.path, snapshot.files, cues))


def is_reading_of(document: Document, snapshot: Snapshot) -> bool:
    """Whether the document was read from this very version."""
    return (document.path, document.digest) == (snapshot.path, _digest(snapshot, document.cues))


def parts_of(file: DocumentFile) -> list[SectionBlocks]:
    """Group a file's blocks by section."""
    with _naming(file):
        return _parts(tree_of(_plain(file)))


@contextmanager
def _naming(file: DocumentFile) -> Iterator[None]:
    try:
        yield
    except Unreadable as error:
        raise E1briefError(f"cannot read {file.path}: {error}") from error


def _plain(file: DocumentFile) -> str:
    text = FORMULA.sub(_without_markup, file.text) if "$$" in file.text else file.text
    return plain_markdown(without_mdx_syntax(text) if is_mdx(file.path) else text)


def _parts(root: Block) -> list[SectionBlocks]:
    parts = [SectionBlocks(None, [])]
    for block in _top_blocks(root):
        if block.kind == "heading":
            parts.append(SectionBlocks(block, []))
        else:
            parts[-1].blocks.append(block)
    return parts if parts[0].blocks or len(parts) == 1 else parts[1:]


def _without_markup(found: re.Match[str]) -> str:
    """In a formula, a line such as `=` underlines no heading, and `- b` starts no list."""
    return MARKUP.sub(r"\g<0>\\", found[0]) if found["formula"] else found[0]


def trail_of(section: Section, document: Document) -> tuple[str, ...]:
    """The headings above a section, outermost first."""
    if section.parent is None:
        return ()
    parent = document.sections[section.parent]
    return (*trail_of(parent, document), parent.title)


def _digest(snapshot: Snapshot, cues: Cues) -> str:
    digest = hashlib.sha256(repr(sorted(cues.items())).encode() if cues else b"")
    for file in snapshot.files:
        digest.update(f"{file.path}\0{file.text}\0".encode(errors="replace"))
    return digest.hexdigest()


def _read(snapshot: Snapshot, cues: Cues, earlier: EarlierSections) -> Document:
    read: list[ReadSection] = []
    for file in snapshot.files:
        with _naming(file):
            read += _read_file(file, len(read), cues, earlier)
    alone = [entry for one in read for entry in one.entries]
    entries = tuple(_with_promotions(list(_with_keys_of_updates(alone))))
    stamp = find_stamp(snapshot.files, cues)
    return Document(
        path=snapshot.path,
        digest=_digest(snapshot, cues),
        cues=cues,
        version=stamp.version,
        cutoff=stamp.cutoff,
        sections=tuple(one.section for one in read),
        entries=entries,
        read_alone={number: one for number, one in enumerate(alone) if one is not entries[number]},
    )


def _read_file(file: DocumentFile, first: int, cues: Cues, earlier: EarlierSections) -> list[ReadSection]:
    """Read the file's sections, of which the first has the position `first` in the document.

    If a change turns out to alter a section that was left unparsed, the file is read whole.
    """
    reader, pieces = EntryReader(file.path, file.text, cues), pieces_of(file, _plain(file))
    known = {one.start: earlier[one.digest] for one in pieces if one.digest and one.digest in earlier}
    root = tree_of(outline_of(pieces, known))
    parts = _parts(root)
    starts = [heading.first if heading else 1 for heading, _ in parts]
    ends = [*(start - 1 for start in starts[1:]), file.text.removesuffix("\n").count("\n") + 1]
    digests = section_digests(pieces, root, starts)
    if not known.keys() <= digests.keys():
        return _read_file(file, first, cues, {})
    read: list[ReadSection] = []
    above: list[tuple[int, Section]] = []
    for (heading, blocks), start, end in zip(parts, starts, ends, strict=True):
        level = heading.level if heading else 0
        while above and above[-1][1].level >= level:
            above.pop()
        parent = above[-1][0] if above else None
        title = heading.text if heading else PurePosixPath(file.path).stem
        standing = standing_in(title, cues) or (above[-1][1].standing if above else "anchored")
        if start not in known:
            empty = Section(
                path=file.path,
                line=start,
                end=max(start, end),
                level=level,
                title=title,
                parent=parent,
                standing=standing,
                digest=digests.get(start),
            )
            read.append(_filled(empty, heading, blocks, reader))
        elif standing in known[start]:
            read.append(known[start][standing].placed(start, end, parent))
        else:
            return _read_file(file, first, cues, {})
        if heading:
            above.append((first + len(read) - 1, read[-1].section))
    check_blocks(sum(one.section.block_count for one in read))
    return read


def _filled(section: Section, heading: Block | None, blocks: list[Block], reader: EntryReader) -> ReadSection:
    """Read a section's passages and entries."""
    content = [block for block in blocks if not RECENT.search(reader.lines[block.first - 1])]
    entries = list(reader.read([heading, *content] if heading else content, section.standing))
    filed = {line for one in entries if one.filed for line in range(one.lines[0], one.lines[1] + 1)}
    found = {
        "passages": tuple(_passages(content)),
        "filed_lines": frozenset(filed),
        "entry_count": len(entries),
        "block_count": bool(heading) + sum(1 for block in blocks for _ in block.walk()),
    }
    return ReadSection(section.model_copy(update=found), entries)


def _top_blocks(block: Block) -> Iterator[Block]:
    """The top-level blocks. A `<details>` with headings of its own is opened up."""
    for child in block.children:
        if child.kind == "details" and any(inner.kind == "heading" for inner in child.children):
            yield from _top_blocks(child)
        else:
            yield child


def _passages(blocks: Sequence[Block]) -> Iterator[Passage]:
    for block in blocks:
        if block.kind == "row":
            text = " | ".join(cell.text for cell in block.children if cell.text)
            yield Passage(text, block.first, role="field" if block.level else "body")
        elif block.children:
            yield from _passages(block.children)
        elif block.text and block.kind != "code" and not is_navigation(block.body):
            yield Passage(block.body.text, block.body.line, block.body.breaks)


def _with_keys_of_updates(entries: list[Entry]) -> Iterator[Entry]:
    above: tuple[str, ...] = ()
    for entry in entries:
        yield entry.model_copy(update={"keys": above}) if entry.is_update and not entry.keys else entry
        above = entry.keys[:1] or above


def _with_promotions(entries: list[Entry]) -> Iterator[Entry]:
    """Mark an entry as anchored where E2 has anchored the same thing elsewhere in the document."""
    anchored = [entry for entry in entries if entry.filed and entry.standing == "anchored"]
    keys = {entry.keys[0] for entry in anchored if entry.keys}
    for entry in entries:
        promoted = entry.standing == "preparatory" and entry.keys and entry.keys[0] in keys
        yield entry.model_copy(update={"standing": "anchored"}) if promoted else entry
