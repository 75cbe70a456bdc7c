"""What a workspace held on a brief's day, for the audit to check the brief against."""

import datetime as dt
from contextlib import suppress

from e1brief.pipeline.brief.audit import AuditedWorkspace
from e1brief.pipeline.document.marks import filed_on
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.stories.known import index_of
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.base import Cite
from e1brief.schemas.document import Snapshot
from e1brief.schemas.stories import State
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.state import told_before
from e1brief.workers.workspace.documents import document_paths
from e1brief.workers.workspace.files import read_text
from e1brief.workers.workspace.inbox import list_notes
from e1brief.workers.workspace.layout import CARDS
from e1brief.workers.workspace.settings import Workspace


def holdings_of(workspace: Workspace, topic: str | None, day: dt.date) -> AuditedWorkspace:
    """Without a topic there is no baseline, so nothing counts as covered."""
    snapshot, state = Snapshot(path=""), State()
    if topic:
        store = FolderStore(workspace)
        snapshot, state = store.document(topic, day), told_before(store, topic, day)
    document = read_document(snapshot, workspace.settings.cues)
    texts = {file.path: file.text.split("\n") for file in snapshot.files}
    # A document that has moved on since may have got the story from this very brief.
    moved_on = document.cutoff is not None and document.cutoff.date() > day

    def came_later(place: Cite) -> bool:
        if place.path not in texts:
            return False
        filed = filed_on(texts[place.path][place.lines[0] - 1], document.cues)
        return filed.date >= str(day) if filed else moved_on

    def read(path: str) -> str:
        with suppress(Unreadable):
            return read_text(workspace.root, path)
        return ""

    def covered(key: str) -> list[Cite]:
        entry = index_of(document).by_key.get(key)
        places = [Cite(path=entry.path, lines=entry.lines)] if entry else []
        places += [told.where for told in state.told if told.where and key in told.keys]
        return [place for place in places if not came_later(place)]

    return AuditedWorkspace(_paths(workspace), read, covered, workspace.settings.cues)


def _paths(workspace: Workspace) -> list[str]:
    root = workspace.root
    documents = [
        path for topic in workspace.settings.topics.values() for path in document_paths(root, topic.document)
    ]
    others = [path.relative_to(root).as_posix() for path in (*root.glob("*.md"), *root.glob(f"{CARDS}/*"))]
    return [*(note.path for note in list_notes(root)), *documents, *sorted(others)]
