"""Reads a living document's sections, entries, version and cutoff."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from e1brief.pipeline.document.entries import EntryReader, is_navigation
from e1brief.pipeline.document.marks import RECENT, standing_in
from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.markdown.blocks import Block, parse
from e1brief.pipeline.markdown.comments import CODE
from e1brief.pipeline.markdown.mdx import is_mdx, without_mdx_syntax
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.limits import Unreadable
from e1brief.schemas.document import Document, DocumentFile, Entry, Section, Snapshot, Standing
from e1brief.schemas.errors import E1briefError
from e1brief.schemas.notes import Passage

FORMULA = re.compile(rf"{CODE}|(?P<formula>^[ \t]*\$\$[ \t]*\n(?:.+\n)+?[ \t]*\$\$[ \t]*$)", re.MULTILINE)
MARKUP = re.compile(r"^[ \t]*(?=[-=+*#>])", re.MULTILINE)
_LATELY_READ: LRUCache[tuple[object, ...], Document] = LRUCache(8)
_LOCK = Lock()


class SectionBlocks(NamedTuple):
    """A heading with the blocks up to the next one. Text before any heading has none."""

    heading: Block | None
    blocks: list[Block]


def read_document(snapshot: Snapshot, cues: Cues) -> Document:
    """Read a document, or recall it if its content was read lately."""
    return _read(snapshot.path, snapshot.files, cues)


def remember_document(snapshot: Snapshot, document: Document) -> None:
    """Have `read_document` recall what another process has read from this snapshot."""
    with _LOCK:
        _LATELY_READ[snapshot.path, snapshot.files, document.cues] = document


def parts_of(file: DocumentFile) -> list[SectionBlocks]:
    """Group a file's blocks by section."""
    try:
        text = FORMULA.sub(_without_markup, file.text) if "$$" in file.text else file.text
        root = parse(without_mdx_syntax(text) if is_mdx(file.path) else text)
    except Unreadable as error:
        raise E1briefError(f"cannot read {file.path}: {error}") from error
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


@cached(_LATELY_READ, key=lambda *arguments: arguments, lock=_LOCK)
def _read(path: str, files: tuple[DocumentFile, ...], cues: Cues) -> Document:
    digest = hashlib.sha256(repr(sorted(cues.items())).encode() if cues else b"")
    sections: list[Section] = []
    entries: list[Entry] = []
    for file in files:
        digest.update(f"{file.path}\0{file.text}\0".encode(errors="replace"))
        _read_file(file, sections, entries, cues)
    stamp = find_stamp(files, cues)
    return Document(
        path=path,
        digest=digest.hexdigest(),
        cues=cues,
        version=stamp.version,
        cutoff=stamp.cutoff,
        sections=tuple(sections),
        entries=tuple(_with_promotions(list(_with_keys_of_updates(entries)))),
    )


def _read_file(file: DocumentFile, sections: list[Section], entries: list[Entry], cues: Cues) -> None:
    reader = EntryReader(file.path, file.text, cues)
    parts = parts_of(file)
    starts = [heading.first if heading else 1 for heading, _ in parts]
    ends = [*(start - 1 for start in starts[1:]), file.text.removesuffix("\n").count("\n") + 1]
    above: list[tuple[int, Standing]] = []
    for (heading, blocks), start, end in zip(parts, starts, ends, strict=True):
        level = heading.level if heading else 0
        while above and sections[above[-1][0]].level >= level:
            above.pop()
        parent = above[-1][0] if above else None
        title = heading.text if heading else PurePosixPath(file.path).stem
        standing: Standing = standing_in(title, cues) or (above[-1][1] if above else "anchored")
        if heading:
            above.append((len(sections), standing))
        content = [block for block in blocks if not RECENT.search(reader.lines[block.first - 1])]
        passages = tuple(_passages(content))
        found = list(reader.read([heading, *content] if heading else content, standing))
        filed = {line for one in found if one.filed for line in range(one.lines[0], one.lines[1] + 1)}
        sections.append(
            Section(
                path=file.path,
                line=start,
                end=max(start, end),
                level=level,
                title=title,
                parent=parent,
                passages=passages,
                filed_lines=frozenset(filed),
            )
        )
        entries.extend(found)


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
