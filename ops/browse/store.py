"""Opens the workspace's days for reading. While the ledger is down, they are what the files hold."""

from contextlib import suppress

from e1brief.schemas.errors import E1briefError
from e1brief.workers.days.archive import Archive
from e1brief.workers.days.folder import FolderStore, find_archive
from e1brief.workers.workspace.settings import Workspace


def open_store(workspace: Workspace) -> FolderStore:
    with suppress(E1briefError):
        return FolderStore(workspace, find_archive(workspace.root))
    return FolderStore(workspace, Archive(workspace.root))
