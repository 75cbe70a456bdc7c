"""Copies the settings, documents, cards, work queue and corrections into the ledger when they change."""

from dataclasses import replace
from pathlib import Path

from e1brief.pipeline.windows import DAY
from e1brief.schemas.document import Snapshot
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.code_version import code_version
from e1brief.workers.days.progress import follow_cutoff, follow_topics
from e1brief.workers.http.addresses import redacted
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.blobs import digest_of
from e1brief.workers.ledger.connection import Transaction
from e1brief.workers.ledger.documents import document_at, record_document
from e1brief.workers.ledger.named_values import put_value
from e1brief.workers.ledger.notes import finished_notes_since
from e1brief.workers.ledger.work import NewJob
from e1brief.workers.ledger.workspace_copy import (
    SIDE_FILES,
    WorkspaceCopy,
    find_settings,
    last_workspace_copy,
    put_settings,
    put_workspace_copy,
)
from e1brief.workers.logs import get_logger
from e1brief.workers.roles.intake.settling import Settling
from e1brief.workers.roles.tom import redrafts
from e1brief.workers.workspace.documents import completed, document_paths, files_away, read_snapshot
from e1brief.workers.workspace.edits import edits_paths
from e1brief.workers.workspace.files import FileState, file_state
from e1brief.workers.workspace.inbox import list_texts
from e1brief.workers.workspace.last_settings import LastSettings, keep_last_settings
from e1brief.workers.workspace.layout import CARDS, CORRECTIONS, QUEUE
from e1brief.workers.workspace.settings import SETTINGS_FILE, Workspace, documents_in, workspace_in_force
from e1brief.workers.workspace.side_files import read_side_files

log = get_logger()


def copy_workspace(runtime: Runtime, settling: Settling) -> bool:
    """Copy what has changed. It returns False while a file is still changing: half a file can be valid."""
    with runtime.ledger.reading() as db:
        settings, last = find_settings(db), last_workspace_copy(db)
    if settings is None or last is None:
        workspace = _open(runtime.root, settings)
        _copy(runtime, workspace, _state(runtime.root, workspace.settings).signature)
        return True
    state = _state(runtime.root, settings)
    if state.signature != last.signature:
        if not settling.settled("", state, now(), settings.service.settle_seconds):
            return False
        _copy(runtime, _open(runtime.root, settings), state.signature)
    settling.keep_only(())
    return True


def _open(root: Path, in_ledger: Settings | None) -> Workspace:
    """While the settings file cannot be used, the ledger's copy stays as it is."""
    try:
        workspace = workspace_in_force(root)
    except UsageError as error:
        if in_ledger is None:
            raise
        return Workspace(root, in_ledger, problem=str(error))
    return replace(workspace, settings=in_ledger) if workspace.problem and in_ledger else workspace


def _state(root: Path, settings: Settings) -> FileState:
    """One state for all the files that are copied."""
    paths = [SETTINGS_FILE, QUEUE, CORRECTIONS, CARDS, *edits_paths(root)]
    for topic in settings.topics.values():
        paths += [topic.document, *document_paths(root, topic.document)]
    states = {path: file_state(root, path) for path in paths}
    states |= {file.path: file.state for file in list_texts(root, CARDS)}
    signatures = " ".join(state.signature for state in states.values())
    signature = digest_of(ascii((code_version(), "\0".join(states), signatures, documents_in(root))).encode())
    # A file that a text editor has just moved aside shows only in its folder's time.
    folders = {path.rpartition("/")[0] for path in states}
    changed = max(state.changed for state in (*states.values(), *(file_state(root, f) for f in folders)))
    return FileState(signature, changed)


def _copy(runtime: Runtime, workspace: Workspace, signature: str) -> None:
    settings, side_files = workspace.settings, read_side_files(workspace, keep=True)
    problems = [f"{workspace.problem}; the previous settings stay in force"] if workspace.problem else []
    if not workspace.problem:
        last = LastSettings(settings=_without_secrets(settings), stated=workspace.stated)
        keep_last_settings(runtime.root, last)
    snapshots: dict[str, Snapshot] = {}
    for topic in settings.topics:
        try:
            snapshots[topic] = read_snapshot(workspace, topic)
        except E1briefError as error:
            problems.append(str(error))
    with runtime.owing() as (db, owed):
        follow_topics(db, find_settings(db), settings, now())
        away = {topic: files_away(document_at(db, topic), found) for topic, found in snapshots.items()}
        for topic in settings.topics:
            follow_cutoff(db, settings, topic, now())
        changes = [
            put_settings(db, _without_secrets(settings)),
            *(record_document(db, topic, completed(snapshots[topic], away[topic])) for topic in snapshots),
        ]
        if any(changes):
            owed.extend(_stale_results(db))
        if put_value(db, SIDE_FILES, side_files) or any(changes):
            owed.extend(redrafts(settings))
            log.info("workspace changes taken")
        paths = {topic: tuple(file.path for file in files) for topic, files in away.items() if files}
        put_workspace_copy(db, WorkspaceCopy(signature=signature, problems=tuple(problems), away=paths))
    for problem in problems:
        log.error("workspace problem", error=problem)


def _stale_results(db: Transaction) -> list[NewJob]:
    """Owe tonight's notes their stages again, so that the work is not left until the cutoff."""
    return [NewJob("match", note=note.id) for note in finished_notes_since(db, now() - DAY)]


def _without_secrets(settings: Settings) -> Settings:
    """Only a process that has the settings file delivers and collects."""
    sources = tuple(one.model_copy(update={"url": one.url and redacted(one.url)}) for one in settings.sources)
    return settings.model_copy(update={"deliveries": (), "sources": sources})
