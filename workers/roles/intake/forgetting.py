"""Takes the last version of a missing file out of force, once the editor says that it is gone for good."""

from pathlib import Path, PurePosixPath

from e1brief.schemas.errors import UsageError
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.ledger.documents import document_at, record_document
from e1brief.workers.ledger.workspace_copy import drop_workspace_copy
from e1brief.workers.workspace.documents import files_away, read_snapshot
from e1brief.workers.workspace.last_settings import LAST_SETTINGS, find_last_settings, keep_last_settings
from e1brief.workers.workspace.settings import SETTINGS_FILE, Workspace, workspace_in_force


def forget_file(folder: Path, path: str) -> None:
    workspace = workspace_in_force(folder)
    if path == SETTINGS_FILE and workspace.problem:
        (workspace.root / LAST_SETTINGS).unlink()
    elif not [topic for topic in workspace.topics() if _forget_chapters(workspace, topic, path)]:
        raise UsageError(f"{path} is not away, so there is nothing to forget: `e1brief status` names what is")
    with open_ledger(workspace.root) as ledger, ledger.writing() as db:
        drop_workspace_copy(db)


def _forget_chapters(workspace: Workspace, topic: str, path: str) -> bool:
    """Drop what is away at or below that path from the topic's last snapshot. Topics may share a document."""
    current = read_snapshot(workspace, topic)
    with open_ledger(workspace.root) as ledger, ledger.writing() as db:
        last = document_at(db, topic)
        gone = [file for file in files_away(last, current) if PurePosixPath(file.path).is_relative_to(path)]
        if not (last and gone):
            return False
        left = tuple(file for file in last.files if file not in gone)
        record_document(db, topic, last.model_copy(update={"files": left}))
    # Where each entry of knowledge/ is a topic, the topic goes with its document.
    if not left and (kept := find_last_settings(workspace.root)) and "topics" not in kept.stated:
        topics = {name: one for name, one in kept.settings.topics.items() if name != topic}
        settings = kept.settings.model_copy(update={"topics": topics})
        keep_last_settings(workspace.root, kept.model_copy(update={"settings": settings}))
    return True
