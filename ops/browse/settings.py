"""Finds the settings in force. While the settings file is away or broken, they are the last good ones."""

import os
from pathlib import Path
from typing import NamedTuple

from e1brief.ops.browse.ledger import ask_ledger
from e1brief.schemas.errors import UsageError
from e1brief.workers.ledger.workspace_copy import find_settings
from e1brief.workers.workspace.last_settings import find_last_settings
from e1brief.workers.workspace.settings import SETTINGS_FILE, Workspace, open_workspace


class InForce(NamedTuple):
    workspace: Workspace
    error: str | None = None
    """It says what is wrong with the file, if anything is."""


class SettingsInForce:
    def __init__(self, path: Path, last_resort: Workspace | None = None) -> None:
        self._path, self._last_resort = path, last_resort
        self._last_good: Workspace | None = None

    def read(self) -> InForce:
        """Raises UsageError where neither the file nor the ledger has ever had good settings."""
        try:
            self._last_good = open_workspace(self._path)
        except UsageError as error:
            root = Path(os.path.realpath(self._path))
            last = find_last_settings(root)
            stored = ask_ledger(root, find_settings) or (last and last.settings)
            workspace = self._last_good or (Workspace(root, stored) if stored else self._last_resort)
            if workspace is None:
                raise
            # A host without the folder has no file, and nothing is wrong with that.
            return InForce(workspace, str(error) if last or os.path.lexists(root / SETTINGS_FILE) else None)
        return InForce(self._last_good)
