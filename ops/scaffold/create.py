"""Writes a new workspace. No file that exists is changed."""

import os
import re
import tomllib
from pathlib import Path

from e1brief.ops.example import example_files
from e1brief.schemas.errors import UsageError
from e1brief.workers.workspace.files import on_disk, write_new
from e1brief.workers.workspace.layout import INBOX
from e1brief.workers.workspace.settings import SETTINGS_FILE, check_settings

AGENTS = ("jay", "spark", "flyp", "tom", "stephen")


def create_workspace(folder: Path, settings_text: str, chapters: dict[str, bytes]) -> list[str]:
    """Write the settings, the inboxes and the `chapters` or else blank documents. Return the new paths."""
    settings = check_settings(tomllib.loads(settings_text))
    documents = chapters or {
        topic.document: f"# {name}\n".encode() for name, topic in settings.topics.items()
    }
    for agent in AGENTS:
        (folder / INBOX / agent).mkdir(parents=True, exist_ok=True)
    return _write(folder, documents | {SETTINGS_FILE: settings_text.encode()})


def create_example(folder: Path, language: str) -> list[str]:
    files = example_files()
    if any(os.path.lexists(folder / top) for top in {path.split("/")[0] for path in files}):
        raise UsageError(f"{folder} holds files that the invented ones would mix with: choose a new folder")
    files[SETTINGS_FILE] = re.sub(
        rb'language = "\w+"', f'language = "{language}"'.encode(), files[SETTINGS_FILE]
    )
    return _write(folder, files)


def check_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    if os.path.lexists(folder / SETTINGS_FILE):
        raise UsageError(f"{folder / SETTINGS_FILE} exists already, and init never overwrites")


def _write(folder: Path, files: dict[str, bytes]) -> list[str]:
    return [path for path, data in files.items() if write_new(on_disk(folder, path), data)]
