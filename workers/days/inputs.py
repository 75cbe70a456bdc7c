"""Assembles the inputs of a topic's day, from the folder or the ledger."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence

from e1brief.pipeline.document.stamp import find_stamp
from e1brief.pipeline.filing.own_entries import without_entries_since
from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import holds, window_of
from e1brief.schemas.brief import Notice, SourceReport, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.settings import Settings
from e1brief.workers.clock import now
from e1brief.workers.days.notes import in_order, is_candidate, is_ours, told_on
from e1brief.workers.days.notices import naming, topic_notices
from e1brief.workers.days.store import DayStore
from e1brief.workers.workspace.side_files import SideFiles

FAR_AHEAD = dt.timedelta(days=2)
"""A note may well be dated tomorrow, for instance in another zone."""


def day_inputs(store: DayStore, topic: str, day: dt.date, notices: Sequence[Notice] = ()) -> Inputs:
    settings, document = store.settings, store.document(topic, day)
    window = day_window(settings, day, document)
    misdated = sorted(store.dated_after(max(window.end, now()) + FAR_AHEAD))
    found = [
        *topic_notices(store.archive, settings, topic, document, store.files_away(topic)),
        *naming("dated_ahead", misdated, settings),
    ]
    return build_inputs(
        settings,
        topic,
        day,
        notes=store.admitted(topic, day, window),
        document=document,
        side_files=store.side_files,
        sources=store.archive.source_reports(settings, window),
        notices=[*notices, *found],
    )


def day_window(settings: Settings, day: dt.date, document: Snapshot) -> Window:
    cutoff = find_stamp(document.files, settings.cues).cutoff if settings.window == "since-document" else None
    return window_of(day, settings, cutoff)


def build_inputs(
    settings: Settings,
    topic: str,
    day: dt.date,
    *,
    notes: Iterable[Note],
    document: Snapshot,
    side_files: SideFiles,
    sources: Sequence[SourceReport] = (),
    notices: Sequence[Notice] = (),
) -> Inputs:
    """Of `notes`, the inputs get the candidates that lie in the window or are marked late."""
    window = day_window(settings, day, document)
    arrived = sorted(
        (note for note in notes if holds(window, note.time) or (note.late and note.time <= window.end)),
        key=in_order,
    )
    edits = side_files.edits_of(topic, day)
    if edits.problem:
        text = say(settings.language, "workspace.unread", problem=edits.problem)
        notices = [*notices, Notice(code="unread_file", text=text)]
    return Inputs(
        topic=topic,
        date=day,
        window=window,
        settings=settings,
        notes=tuple(note for note in arrived if is_candidate(note, topic, settings)),
        document=without_entries_since(document, day, settings.cues),
        cards=side_files.cards,
        queue=side_files.queue,
        corrections=side_files.corrections,
        edits=edits.edits,
        sources=tuple(sources),
        notices=(*notices, *_notices(settings, topic, day, window, arrived), *side_files.notices),
    )


def _notices(
    settings: Settings, topic: str, day: dt.date, window: Window, notes: list[Note]
) -> Iterator[Notice]:
    if window.kind != settings.window:
        yield Notice(code="window_fallback", text=say(settings.language, "workspace.no_document_cutoff"))
    for note in notes:
        # It is neither a note nor baseline yet, so no other part of the brief would account for it.
        if not is_ours(note) and (told := told_on(note, topic, settings)) and told >= day:
            text = say(settings.language, "workspace.same_day_brief", path=note.path)
            yield Notice(code="same_day_brief", text=text)
