"""Finds what a workspace held on a brief's day, for the audit to check the brief against."""

import datetime as dt
from contextlib import suppress
from typing import NamedTuple

from e1brief.pipeline.brief.audit import AuditedWorkspace
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.filing.own_entries import without_entries_since
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.stories.known import index_of
from e1brief.pipeline.text.dates import date_in_name
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.windows import day_of
from e1brief.schemas.base import Cite
from e1brief.schemas.document import Snapshot
from e1brief.schemas.notes import BriefMark
from e1brief.schemas.stories import State
from e1brief.workers.clock import now
from e1brief.workers.days.folder import FolderStore
from e1brief.workers.days.notes import brief_mark
from e1brief.workers.days.state import told_before
from e1brief.workers.workspace.documents import document_paths
from e1brief.workers.workspace.files import read_text
from e1brief.workers.workspace.formats.table import is_plain
from e1brief.workers.workspace.inbox import list_notes
from e1brief.workers.workspace.layout import CARDS, INBOX
from e1brief.workers.workspace.note_content import note_text
from e1brief.workers.workspace.settings import Workspace


class AuditBasis(NamedTuple):
    topic: str | None
    """It is None where the brief names no topic of the workspace, so that novelty cannot be checked."""
    audited: AuditedWorkspace


def audit_basis(
    workspace: Workspace, name: str, data: bytes, topic: str | None, day: dt.date | None = None
) -> AuditBasis:
    """`topic` and `day` overrule the brief's own. One that names no day is taken for tonight's draft."""
    mark = brief_mark(name, read_note(data, workspace.settings.cues).brief, workspace.settings) or BriefMark()
    topics = workspace.topics(topic)
    topic = topics[0] if topic or (len(topics) == 1 and not mark.topic) else mark.topic
    topic = topic if topic in topics else None
    day = day or mark.date or date_in_name(name) or day_of(now(), workspace.settings)
    return AuditBasis(topic, workspace_on(workspace, topic, day))


def workspace_on(workspace: Workspace, topic: str | None, day: dt.date) -> AuditedWorkspace:
    """Without a topic there is no baseline, so nothing counts as covered."""
    snapshot, state = Snapshot(path=""), State()
    store = FolderStore(workspace) if topic else None
    if store and topic:
        snapshot, state = store.document(topic, day), told_before(store, topic, day)
    cues = workspace.settings.cues
    document = read_document(without_entries_since(snapshot, day, cues), cues)
    # A document that has moved on since may have got the story from this very brief.
    moved_on = document.cutoff is not None and document.cutoff.date() > day

    def read(path: str) -> str:
        with suppress(Unreadable):
            if not path.startswith(f"{INBOX}/"):
                return read_text(workspace.root, path)
            # A converter may give another text by now, so a published day is checked against its own.
            if store and topic and not is_plain(path) and (topic, day) in store.archive.records:
                return decode(store.archive.note_bytes(path, topic, day) or b"").text
            return note_text(workspace.root, path)
        return ""

    def covered(key: str) -> list[Cite]:
        entry = index_of(document).by_key.get(key)
        places = [Cite(path=entry.path, lines=entry.lines)] if entry and (entry.filed or not moved_on) else []
        return places + [told.where for told in state.told if told.where and key in told.keys]

    return AuditedWorkspace(_paths(workspace), read, covered, cues)


def _paths(workspace: Workspace) -> list[str]:
    root = workspace.root
    documents = [
        path for topic in workspace.settings.topics.values() for path in document_paths(root, topic.document)
    ]
    others = [path.relative_to(root).as_posix() for path in (*root.glob("*.md"), *root.glob(f"{CARDS}/*"))]
    return [*(note.path for note in list_notes(root)), *documents, *sorted(others)]
