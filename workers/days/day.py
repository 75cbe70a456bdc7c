"""Puts one topic's day together from notes that are already read. Replay and the coordinator share it."""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from e1brief.pipeline.brief.render.recovery import recover_checks
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.memory import observe_day, remember_brief
from e1brief.pipeline.notes.times import date_in_name, note_time
from e1brief.pipeline.phrases import say
from e1brief.pipeline.windows import DAY, day_of, holds, window_of
from e1brief.schemas.brief import Notice, SourceReport, Window
from e1brief.schemas.document import Snapshot
from e1brief.schemas.evidence import Evidence
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.notes import BriefMark, Reading
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.workspace.side_files import SideFiles

BRIEF_NAME = re.compile(
    r"(?:^|/)\d{4}-\d\d-\d\d(?:[-_T]\d{4,6})?[-_ ]([^/]+?)[-_ ]e1[-_]?prep[^/]*$", re.IGNORECASE
)


def make_note(
    path: str,
    digest: str,
    size: int,
    reading: Reading,
    settings: Settings,
    *,
    first_seen: dt.datetime | None,
    modified: dt.datetime,
    evidence: tuple[Evidence, ...] | None = None,
) -> Note:
    time, source = note_time(path, reading.stamp, settings, first_seen=first_seen, modified=modified)
    return Note(
        path=path,
        digest=digest,
        size=size,
        time=time,
        time_source=source,
        day=day_of(time, settings),
        reading=reading.model_copy(update={"brief": brief_mark(path, reading.brief, settings)}),
        evidence=evidence,
    )


def brief_mark(path: str, mark: BriefMark | None, settings: Settings) -> BriefMark | None:
    """Whose brief a note is, by its content and its name together. None for an ordinary note."""
    named = BRIEF_NAME.search(path)
    if mark is None and named is None:
        return None
    mark = mark or BriefMark()
    topics = {topic.casefold(): topic for topic in settings.topics}
    # Others' titles are free text, and their names follow the convention; our own mark is exact.
    names = [mark.topic, named and named[1]] if mark.ours else [named and named[1], mark.topic]
    dates = [mark.date, date_in_name(path)] if mark.ours else [date_in_name(path), mark.date]
    known = [topics[name.casefold()] for name in names if name and name.casefold() in topics]
    topic = (
        mark.topic if mark.topic in settings.topics and mark.ours else next(filter(None, known + names), None)
    )
    return BriefMark(topic=topic, date=next(filter(None, dates), None), ours=mark.ours)


def told_on(note: Note, topic: str, settings: Settings) -> dt.date | None:
    """The date under which the note is a brief of this topic, if it is one."""
    mark = brief_mark(note.path, note.reading.brief, settings)
    if mark is None or mark.topic != topic or note.reading.status == "failed":
        return None
    return mark.date or note.day


def is_ours(note: Note) -> bool:
    return note.reading.brief is not None and note.reading.brief.ours


def is_candidate(note: Note, topic: str, settings: Settings) -> bool:
    """Briefs of this topic are its baseline, and ours are never notes. Other agents' other briefs are."""
    return not is_ours(note) and told_on(note, topic, settings) is None


def day_window(settings: Settings, day: dt.date, document: Snapshot) -> Window:
    cutoff = read_document(document).cutoff if settings.window == "since-document" else None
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
    """Admits the candidates among `notes` that lie in the window, and those marked late."""
    window = day_window(settings, day, document)
    arrived = sorted(
        (note for note in notes if holds(window, note.time) or (note.late and note.time <= window.end)),
        key=_in_order,
    )
    return Inputs(
        topic=topic,
        date=day,
        window=window,
        settings=settings,
        notes=tuple(note for note in arrived if is_candidate(note, topic, settings)),
        document=document,
        cards=side_files.cards,
        queue=side_files.queue,
        corrections=side_files.corrections,
        sources=tuple(sources),
        notices=(*notices, *_remarks(settings, topic, day, window, arrived), *side_files.notices),
    )


def history_days(settings: Settings, day: dt.date) -> list[dt.date]:
    """The earlier days whose notes inform statistics and staleness, oldest first."""
    return [day - DAY * back for back in range(settings.picking.history_days, 0, -1)]


def remember_briefs(
    state: State, settings: Settings, topic: str, notes: Iterable[Note], before: dt.date
) -> State:
    for note in _briefs_before(settings, topic, notes, before):
        state = remember_brief(state, note)
    return state


def reopen_checks(
    state: State,
    settings: Settings,
    topic: str,
    notes: Iterable[Note],
    before: dt.date,
    text_of: Callable[[Note], str],
) -> State:
    """Take back the things to verify that our own earlier briefs leave open. Only their text holds those."""
    checks = state.checks
    for note in filter(is_ours, _briefs_before(settings, topic, notes, before)):
        checks = recover_checks(text_of(note), checks)
    return state.model_copy(update={"checks": checks})


def observe_notes(state: State, settings: Settings, topic: str, day: dt.date, notes: Iterable[Note]) -> State:
    """Learn from those of `notes` that were candidates on that earlier day."""
    seen = sorted(
        (note for note in notes if note.day == day and is_candidate(note, topic, settings)), key=_in_order
    )
    return observe_day(state, settings, topic, day, seen) if seen else state


def starting_state(settings: Settings, topic: str, day: dt.date, notes: Sequence[Note]) -> State:
    """What is known on the morning of `day`, given the earlier briefs and the notes of `history_days`."""
    state = remember_briefs(State(), settings, topic, notes, day)
    for earlier in history_days(settings, day):
        state = observe_notes(state, settings, topic, earlier, notes)
    return state


def _remarks(
    settings: Settings, topic: str, day: dt.date, window: Window, notes: list[Note]
) -> Iterator[Notice]:
    if window.kind != settings.window:
        yield Notice(code="window_fallback", text=say(settings.language, "workspace.no_document_cutoff"))
    for note in notes:
        # Neither a note nor baseline yet, so no other part of the brief would account for it.
        if not is_ours(note) and (told := told_on(note, topic, settings)) and told >= day:
            yield Notice(
                code="same_day_brief", text=say(settings.language, "workspace.same_day_brief", path=note.path)
            )


def _in_order(note: Note) -> tuple[dt.datetime, str]:
    return note.time, note.path


def _briefs_before(settings: Settings, topic: str, notes: Iterable[Note], before: dt.date) -> list[Note]:
    """Oldest first. A later revision has the longer name."""
    dated = [(told, note) for note in notes if (told := told_on(note, topic, settings)) and told < before]
    return [note for _, note in sorted(dated, key=lambda pair: (pair[0], len(pair[1].path), pair[1].path))]
