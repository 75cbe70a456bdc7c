"""Checks of the workspace folder."""

import os
import shutil
from collections.abc import Iterator

from e1brief.ops.doctor.diagnosis import Diagnosis
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.plurals import counted
from e1brief.pipeline.text.dates import date_in_name
from e1brief.pipeline.text.decode import Unreadable
from e1brief.schemas.errors import E1briefError
from e1brief.workers.workspace.documents import read_snapshot
from e1brief.workers.workspace.inbox import NoteFile, list_notes, read_note_file
from e1brief.workers.workspace.layout import BRIEFS, INBOX, STATE_FOLDER
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.side_files import read_side_files

LEAST_FREE_BYTES = 200 * 2**20
MOST_NAMED = 20


def check_settings(workspace: Workspace) -> Iterator[Diagnosis]:
    settings = workspace.settings
    yield Diagnosis(
        "settings", "ok", f"{', '.join(settings.topics)}; cutoff {settings.cutoff} {settings.timezone}"
    )
    for name, topic in settings.topics.items():
        if not topic.description and not topic.keywords:
            remedy = f"Set `description` and `keywords` under [topics.{name}]: they guide what is picked."
            yield Diagnosis("topic", "warning", f"{name} is known by its document alone", remedy)


def check_documents(workspace: Workspace) -> Iterator[Diagnosis]:
    for topic in workspace.topics():
        try:
            snapshot = read_snapshot(workspace, topic)
            document = read_document(snapshot, workspace.settings.cues)
        except E1briefError as error:
            yield Diagnosis(
                "document", "error", str(error), "Make it a readable text file inside the workspace."
            )
            continue
        if not snapshot.files:
            remedy = f"Create it, or correct `document` under [topics.{topic}]."
            yield Diagnosis("document", "warning", f"{snapshot.path} does not exist", remedy)
        elif workspace.settings.window == "since-document" and not document.cutoff:
            remedy = (
                "Write one near its top, such as `v1.0 · 2026-09-16 05:00`. Until then the window slides."
            )
            yield Diagnosis("document", "warning", f"{snapshot.path} states no cutoff", remedy)
        else:
            sections = counted(len(document.sections), "section")
            entries = counted(len(document.entries), "entry", "entries")
            yield Diagnosis("document", "ok", f"{snapshot.path}: {sections}, {entries}")


def check_inboxes(workspace: Workspace) -> Iterator[Diagnosis]:
    notes, sources = list_notes(workspace.root), workspace.settings.sources
    if notes or sources:
        yield Diagnosis("inbox", "ok", f"{counted(len(notes), 'note')}, {counted(len(sources), 'source')}")
    else:
        remedy = f"Put notes in {INBOX}/<agent>/, or add [[sources]]."
        yield Diagnosis("inbox", "warning", "there is no note and no source", remedy)
    unreadable: dict[str, list[str]] = {}
    for note in notes:
        if cause := _why_unreadable(workspace, note):
            unreadable.setdefault(cause, []).append(note.path)
    for cause, paths in unreadable.items():
        more = f" and {len(paths) - MOST_NAMED} more" if len(paths) > MOST_NAMED else ""
        remedy = "Mend or remove it. The brief of its day reports it as failed."
        yield Diagnosis("inbox", "warning", f"{', '.join(paths[:MOST_NAMED])}{more}: {cause}", remedy)
    named = {path for paths in unreadable.values() for path in paths}
    if undated := [note.path for note in notes if not date_in_name(note.path) and note.path not in named]:
        remedy = "Start names with the time, as in 2026-09-16T0937-…, unless the front matter has it."
        yield Diagnosis(
            "inbox", "warning", f"no date in the name of {undated[0]} ({len(undated)} in all)", remedy
        )


def check_side_files(workspace: Workspace) -> Iterator[Diagnosis]:
    in_english = Workspace(workspace.root, workspace.settings.model_copy(update={"language": "en"}))
    for notice in read_side_files(in_english).notices:
        yield Diagnosis("files", "warning", notice.text, "Mend it. Until then briefs do without it.")


def check_disk(workspace: Workspace) -> Iterator[Diagnosis]:
    owners = sorted({f"{INBOX}/{topic.owner}" for topic in workspace.settings.topics.values()})
    for folder in (STATE_FOLDER, BRIEFS, *owners):
        place = workspace.root / folder
        nearest = next(each for each in (place, *place.parents) if os.path.lexists(each))
        if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
            remedy = f"Make {nearest} a folder that this user may write to."
            yield Diagnosis("disk", "error", f"{folder} cannot be written", remedy)
    free = shutil.disk_usage(workspace.root).free
    if free < LEAST_FREE_BYTES:
        yield Diagnosis(
            "disk",
            "error",
            f"only {free // 2**20} MB are free",
            "Free some space, or set [service] retention_days.",
        )
    else:
        yield Diagnosis("disk", "ok", f"{free / 2**30:.1f} GB free")


def _why_unreadable(workspace: Workspace, note: NoteFile) -> str | None:
    try:
        read_note_file(workspace.root, note, verify=workspace.settings.verify)
    except Unreadable as error:
        return str(error)
    return None
