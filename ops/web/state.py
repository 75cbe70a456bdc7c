"""What the page keeps between requests."""

import threading
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from e1brief.ops.browse.reader import WorkspaceReader
from e1brief.ops.browse.settings import SettingsInForce
from e1brief.ops.web.guards import Guard


class AppState(WorkspaceReader):
    def __init__(self, settings: SettingsInForce, index_file: Path | None, guard: Guard) -> None:
        super().__init__(settings, index_file)
        self.guard = guard
        self.changing = threading.Lock()
        """It is held from checking that a day is as its page showed it until the change is stored."""


def app_state(request: Request) -> AppState:
    shared: AppState = request.app.state.shared
    return shared


CurrentAppState = Annotated[AppState, Depends(app_state)]
