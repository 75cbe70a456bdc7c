"""Reads the document that a new workspace is made around. The original is only read."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from e1brief.pipeline.document.language import language_of
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.picking.proposal import Proposal, propose
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.text.terms import is_chinese
from e1brief.schemas.base import Language
from e1brief.schemas.document import Document, DocumentFile, Snapshot
from e1brief.schemas.errors import UsageError
from e1brief.schemas.settings.cues import NO_CUES
from e1brief.workers.workspace.documents import document_paths
from e1brief.workers.workspace.files import on_disk, read_regular, shown
from e1brief.workers.workspace.inbox import list_files
from e1brief.workers.workspace.layout import KNOWLEDGE, TEXT_ENDINGS

NAMES_OF_A_FRONT_PAGE = ("readme", "index")
ENDINGS = ", ".join(TEXT_ENDINGS)


class GivenDocument(NamedTuple):
    topic: str
    document: Document
    copies: dict[str, bytes]
    """The files to write, by their path in the workspace. There are none if it lies in `knowledge/`."""
    left_out: list[str]
    """The files of its folder that are no chapters, such as pictures."""
    proposal: Proposal
    language: Language


def read_given(source: Path, folder: Path, topic: str | None) -> GivenDocument:
    """Read a file or a folder of chapters as it will stand in the workspace `folder`."""
    real, root = Path(os.path.realpath(source)), Path(os.path.realpath(folder))
    if not real.exists():
        raise UsageError(f"--document {source} does not exist")
    if not real.is_dir() and real.suffix.lower() not in TEXT_ENDINGS:
        raise UsageError(f"--document {source} must be Markdown or text ({ENDINGS}): convert it first")
    if real.is_dir() and root.is_relative_to(real):
        raise UsageError(f"the workspace would lie inside --document {source}: choose a folder outside it")
    topic = topic or _topic_name(real)
    in_place = real.is_relative_to(root / KNOWLEDGE)
    ending = "" if real.is_dir() else real.suffix.lower()
    path = shown(str(real.relative_to(root))) if in_place else f"{KNOWLEDGE}/{topic}{ending}"
    if not in_place and os.path.lexists(on_disk(root, path)):
        raise UsageError(f"{folder / path} exists already, and init never overwrites: choose another --topic")
    copies, files = _read_chapters(real, path)
    text = "\n".join(file.text for file in files)
    if not files:
        raise UsageError(f"--document {source} holds no Markdown or text ({ENDINGS})")
    if not text.strip():
        raise UsageError(f"--document {source} is empty: write at least a heading in it")
    document = read_document(Snapshot(path=path, files=files), NO_CUES)
    return GivenDocument(
        topic=topic,
        document=document,
        copies={} if in_place else copies,
        left_out=_other_files(real) if real.is_dir() and not in_place else [],
        proposal=propose(document, topic),
        language=language_of(document) or _language_of_a_stub(text),
    )


def _read_chapters(source: Path, path: str) -> tuple[dict[str, bytes], tuple[DocumentFile, ...]]:
    """Give the bytes and the text of each chapter, under the path that it will have in the workspace."""
    name = shown(source.name)
    copies, files = {}, []
    for chapter in document_paths(source.parent, name):
        place = path + chapter.removeprefix(name)
        try:
            copies[place] = read_regular(on_disk(source.parent, chapter))
            files.append(DocumentFile(path=place, text=decode(copies[place]).text))
        except Unreadable as error:
            raise UsageError(f"{on_disk(source.parent, chapter)} cannot be read: {error}") from None
    return copies, tuple(files)


def _other_files(folder: Path) -> list[str]:
    name = shown(folder.name)
    paths = {file.path for file in list_files(folder.parent, name)}
    return sorted(paths.difference(document_paths(folder.parent, name)))


def _language_of_a_stub(text: str) -> Language:
    """Elsewhere the settings decide for a document with too little prose, but there are none yet."""
    return "zh" if is_chinese(text) else "en"


def _topic_name(source: Path) -> str:
    name = source.name if source.is_dir() else source.stem
    name = source.parent.name if name.lower() in NAMES_OF_A_FRONT_PAGE else name
    return "-".join(re.findall(r"\w+", name.lower()))[:60] or "topic"
