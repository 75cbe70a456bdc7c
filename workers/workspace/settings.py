"""Opens a workspace: reads and checks `e1brief.toml`, or does without it."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import ValidationError

from e1brief.pipeline.text.cues import built_in_cues
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.text.units import units_with
from e1brief.schemas.errors import UsageError
from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.base import SAFE_NAME
from e1brief.workers.workspace.error_messages import describe_invalid, describe_syntax, suggestion
from e1brief.workers.workspace.files import SMALL_FILE, read_regular, shown
from e1brief.workers.workspace.last_settings import LastSettings, find_last_settings
from e1brief.workers.workspace.layout import KNOWLEDGE, is_litter, is_text_name

SETTINGS_FILE = "e1brief.toml"


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Settings
    stated: tuple[str, ...] = ()
    """The top-level names in the settings file."""
    problem: str | None = None
    """Why the file cannot be used. The settings are then the last good ones, without sources or channels."""

    def topics(self, name: str | None = None) -> tuple[str, ...]:
        """The named topic, or all of them."""
        known = tuple(self.settings.topics)
        if name is None:
            return known
        if name not in known:
            raise UsageError(f'unknown topic "{name}"{suggestion(name, known)} (topics: {", ".join(known)})')
        return (name,)


def workspace_in_force(path: Path | str) -> Workspace:
    """Open the workspace, with the last good settings while their file is away or broken."""
    try:
        return open_workspace(path)
    except UsageError as error:
        root = Path(os.path.realpath(path))
        if (last := find_last_settings(root)) is None:
            raise
        # They lack the sources' secrets, so they must not be used to poll them.
        return Workspace(root, last.settings.model_copy(update={"sources": ()}), last.stated, str(error))


def open_workspace(path: Path | str) -> Workspace:
    """Raises UsageError where the settings file is broken, or is away though it was there before."""
    root = Path(os.path.realpath(path))
    if not root.is_dir():
        problem = "is not a folder" if root.exists() else "does not exist; `e1brief init` makes one"
        raise UsageError(f"workspace {path} {problem}")
    tables, last = _read_tables(root), find_last_settings(root)
    if last and _is_incomplete(tables, last):
        raise UsageError(
            f"{SETTINGS_FILE} {'has lost its topics' if tables else 'is missing or empty'}: put it back, "
            f"or run `e1brief forget WS {SETTINGS_FILE}` if that is meant"
        )
    settings = check_settings(_with_documents(tables, _documents(root, last)))
    if not settings.topics:
        raise UsageError(
            f"workspace {path} has no topic: add [topics.NAME] to {SETTINGS_FILE}, "
            f"put a document in {KNOWLEDGE}/, or run `e1brief init`"
        )
    return Workspace(root, settings, tuple(tables))


def check_settings(tables: dict[str, Any]) -> Settings:
    try:
        settings = Settings.model_validate(tables)
    except ValidationError as error:
        raise UsageError(f"{SETTINGS_FILE}: {describe_invalid(error)}") from None
    for name in settings.cues:
        if name not in built_in_cues():
            hint = suggestion(name, built_in_cues()) or "; docs/settings.md names the cues"
            raise UsageError(f'{SETTINGS_FILE}: unknown cue "{name}" in [cues]{hint}')
    try:
        units_with(settings.cues.get("units", ()))
    except ValueError as error:
        raise UsageError(f"{SETTINGS_FILE}: units in [cues]: {error}") from None
    return settings


def documents_in(root: Path) -> dict[str, str]:
    """The entries of `knowledge/`, by the topic that each would stand for."""
    folder = root / KNOWLEDGE
    found: dict[str, str] = {}
    for entry in sorted(folder.iterdir(), key=os.fsencode) if folder.is_dir() else ():
        name = shown(entry.name)
        topic = name if entry.is_dir() else PurePosixPath(name).stem if is_text_name(name) else ""
        if SAFE_NAME.fullmatch(topic) and not is_litter(name):
            # A file sorts after the folder of the same name, and wins: that folder holds its pictures.
            found[topic] = f"{KNOWLEDGE}/{name}"
    return found


def _is_incomplete(tables: dict[str, Any], last: LastSettings) -> bool:
    """TOML puts the zone, cutoff and language first, so a file that was cut short of them has no topics."""
    return not tables.get("topics") if "topics" in last.stated else bool(last.stated) and not tables


def _documents(root: Path, last: LastSettings | None) -> dict[str, str]:
    """An entry of `knowledge/` that is away still counts, unless a new one suggests that it was renamed."""
    found = documents_in(root)
    before = {name: topic.document for name, topic in last.settings.topics.items()} if last else {}
    if last is None or ("topics" not in last.stated and found.keys() - before.keys()):
        return found
    entries = {name: path for name, path in before.items() if f"{path}.".startswith(f"{KNOWLEDGE}/{name}.")}
    return dict(sorted((entries | found).items())) if entries.keys() - found.keys() else found


def _read_tables(root: Path) -> dict[str, Any]:
    file = root / SETTINGS_FILE
    if not os.path.lexists(file):
        return {}
    try:
        text = decode(read_regular(file, SMALL_FILE)).text
    except Unreadable as error:
        raise UsageError(f"{SETTINGS_FILE} cannot be read: {error}") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{SETTINGS_FILE}: {describe_syntax(error, text)}") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{SETTINGS_FILE}: a value is too long or too deeply nested") from None


def _with_documents(tables: dict[str, Any], documents: dict[str, str]) -> dict[str, Any]:
    """Fill in what the settings leave to `knowledge/`. Wrong shapes pass through to validation."""
    topics = tables.get("topics") or {name: {} for name in documents}
    if not isinstance(topics, dict):
        return tables
    return tables | {
        "topics": {
            name: {"document": documents.get(name, f"{KNOWLEDGE}/{name}.md")} | topic
            if isinstance(topic, dict)
            else topic
            for name, topic in topics.items()
        }
    }
