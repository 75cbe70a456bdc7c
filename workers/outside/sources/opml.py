"""Adds the feeds of an OPML file, as feed readers export it, to the settings."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import lxml.etree
import tomlkit
from pydantic import ValidationError

from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.text.display import clip
from e1brief.schemas.errors import UsageError
from e1brief.schemas.settings.sources import SourceSettings
from e1brief.workers.workspace.files import read_regular
from e1brief.workers.workspace.settings import SETTINGS_FILE, Workspace
from e1brief.workers.workspace.text_changes import append_block, change_text


class Feed(NamedTuple):
    name: str
    url: str


class Imported(NamedTuple):
    added: list[Feed]
    present: int
    refused: list[Feed]


def import_opml(workspace: Workspace, file: Path, inbox: str) -> Imported:
    """Append a table for each feed that the settings lack. Nothing else in them changes."""
    if not _is_valid(kind="hf-papers", inbox=inbox):
        raise UsageError(f'--inbox "{inbox}" cannot be the name of a folder in inbox/')
    feeds = {feed.url: feed for feed in _read(file)}
    present = feeds.keys() & {source.url for source in workspace.settings.sources}
    refused = [feed for feed in feeds.values() if not _is_valid(kind="feed", url=feed.url)]
    left_out = present | {feed.url for feed in refused}
    added = [feed for url, feed in feeds.items() if url not in left_out]
    if added:
        tables = [{"kind": "feed", "name": name, "url": url, "inbox": inbox} for name, url in added]
        written = tomlkit.dumps({"sources": [{key: one[key] for key in one if one[key]} for one in tables]})
        change_text(workspace.root, SETTINGS_FILE, lambda text: _append(text, written))
    return Imported(added, len(present), refused)


def _read(file: Path) -> list[Feed]:
    try:
        text = decode(read_regular(file)).text
    except Unreadable as error:
        raise UsageError(f"cannot read {file}: {error}") from None
    feeds = list(_feeds(text))
    if not feeds:
        raise UsageError(f"{file} lists no feed: it is not OPML, or has no outline with an xmlUrl")
    return feeds


def _feeds(text: str) -> Iterator[Feed]:
    # Exports often hold a bare `&` in an address. The HTML parser keeps it, where the XML one stops or
    # drops the rest, and it knows no entities that a file could declare.
    root = lxml.etree.fromstring(f"<body>{text}".encode(), lxml.etree.HTMLParser(encoding="utf-8"))
    for outline in root.iter("outline"):
        if url := outline.get("xmlurl", "").strip():
            name = clip(outline.get("title") or outline.get("text") or "", 100)
            yield Feed(name, "https://" + url.removeprefix("feed://") if url.startswith("feed://") else url)


def _is_valid(**values: str) -> bool:
    try:
        SourceSettings.model_validate(values)
    except ValidationError:
        return False
    return True


def _append(text: str, tables: str) -> str:
    """The new tables go at the very end, where they part no comment from the table that it is about."""
    result = append_block(text, tables.rstrip().split("\n"))
    try:
        tomllib.loads(result)
    except tomllib.TOMLDecodeError:
        raise UsageError(
            f"{SETTINGS_FILE}: write `sources` as [[sources]] tables, so that more can follow"
        ) from None
    return result
