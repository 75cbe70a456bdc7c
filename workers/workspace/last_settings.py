"""Keeps the last good settings in a file of their own, which outlives a restart and a lost ledger."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.base import Model
from e1brief.schemas.settings import Settings
from e1brief.workers.workspace.files import read_regular, write_atomic
from e1brief.workers.workspace.layout import STATE_FOLDER

LAST_SETTINGS = f"{STATE_FOLDER}/last-settings.json"


class LastSettings(Model):
    settings: Settings
    """They hold no secrets."""
    stated: tuple[str, ...]
    """The top-level names that the settings file had. There are none where there was no file."""


def find_last_settings(root: Path) -> LastSettings | None:
    with suppress(Unreadable, ValidationError):
        return LastSettings.model_validate_json(read_regular(root / LAST_SETTINGS))
    return None


def keep_last_settings(root: Path, last: LastSettings) -> None:
    write_atomic(root / LAST_SETTINGS, last.model_dump_json().encode())
