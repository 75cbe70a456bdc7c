"""Assembles the state that a topic starts a day with, from the folder or the ledger."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from e1brief.pipeline.brief.render.recovery import recover_checks
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.memory import observe_day, remember_brief, remember_stored_brief, with_told
from e1brief.pipeline.picking.corrections import holding_on
from e1brief.pipeline.picking.lessons import lessons_of_corrections, lessons_of_moves
from e1brief.pipeline.windows import DAY
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Note
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Lesson, State, Story, Telling
from e1brief.workers.days.archive import Archive, StoredBrief
from e1brief.workers.days.notes import in_order, is_candidate, is_ours, told_on
from e1brief.workers.days.store import DayStore, Wanted

Cited = TypeVar("Cited", Cite, Quote, Telling)


def states_before(store: DayStore, topics: Sequence[str], day: dt.date) -> dict[str, State]:
    """Give what each topic knows on the morning of `day`.

    That is its last stored state, the briefs which that state lacks, and the notes of the days since.
    """
    settings, states, since = store.settings, {}, {}
    for topic in topics:
        states[topic], since[topic] = _remembered(store, topic, day)
    for earlier in history_days(settings, day):
        # The topics take each day together, because they share most of the work on its notes.
        if learning := [topic for topic in topics if (since[topic] or dt.date.min) < earlier]:
            notes = sorted(store.earlier_notes(earlier), key=in_order)
            for topic in learning:
                if seen := [note for note in notes if is_candidate(note, topic, settings)]:
                    lessons_in = partial(_lessons, store, topic, earlier)
                    states[topic] = observe_day(states[topic], settings, topic, earlier, seen, lessons_in)
    return states


def _lessons(store: DayStore, topic: str, day: dt.date, stories: Sequence[Story]) -> Iterator[Lesson]:
    files = store.side_files
    yield from lessons_of_corrections(holding_on(files.corrections, topic, day), stories, day)
    if edits := files.edits_of(topic, day).edits:
        document = read_document(store.document(topic, day), store.settings.cues)
        yield from lessons_of_moves(edits, stories, document, day)


def state_after_deciding(store: DayStore, topic: str, day: dt.date, state: State) -> State:
    """Add other agents' briefs of `day` to the state that deciding it left. That gives the next morning's."""
    for _, _, note in _written_briefs(store, topic, lambda told, ours: told == day and not ours, None):
        state = remember_brief(state, note, store.settings.cues)
    return state


def told_before(store: DayStore, topic: str, day: dt.date) -> State:
    """Give a state that knows the stories told before `day`. It reads briefs only, so it is quick."""
    return _remembered(store, topic, day)[0]


def history_days(settings: Settings, day: dt.date) -> list[dt.date]:
    """List the earlier days whose notes inform statistics and staleness, oldest first."""
    return [day - DAY * back for back in range(settings.picking.history_days, 0, -1)]


class _SavedState(NamedTuple):
    state: State
    day: dt.date
    """The last day that it has seen."""
    stored: dt.datetime

    def holds(self, brief: StoredBrief) -> bool:
        """An earlier day may have been published or reissued since, or have outlived its ledger as a file."""
        is_file = isinstance(brief.source, str)
        return brief.stored <= self.stored and (brief.date < self.day if is_file else brief.date <= self.day)


def _remembered(store: DayStore, topic: str, day: dt.date) -> tuple[State, dt.date | None]:
    """Give what is remembered under the topic's name, with what was told under its former names."""
    state, since = _remembered_under(store, topic, day)
    for name in store.settings.topics[topic].formerly or ():
        former, its_since = _remembered_under(store, name, day)
        told = with_told(former.told, state.told)
        if since is None and not store.archive.briefs(topic, before=day):
            state, since = former, its_since
        state = state.model_copy(update={"told": told})
    moves = {} if (topic, day) in store.archive.records else store.archive.moved_notes()
    return _following_moves(state, moves) if moves else state, since


def _following_moves(state: State, moves: dict[str, str]) -> State:
    """Make the state cite each moved note where it lies now."""

    def follow(cite: Cited) -> Cited:
        return cite.model_copy(update={"path": moves[cite.path]}) if cite.path in moves else cite

    told = (
        one.model_copy(update={"where": follow(one.where)}) if one.where and one.where.path in moves else one
        for one in state.told
    )
    near = (
        one.model_copy(update={"tellings": tuple(map(follow, one.tellings))}) for one in state.near_misses
    )
    checks = (one.model_copy(update={"sides": tuple(map(follow, one.sides))}) for one in state.checks)
    return state.model_copy(update={"told": tuple(told), "near_misses": tuple(near), "checks": tuple(checks)})


def _remembered_under(store: DayStore, topic: str, day: dt.date) -> tuple[State, dt.date | None]:
    """Give the last stored state with every earlier brief added, and the last day whose notes it has seen."""
    saved, stored = _last_state(store.archive, topic, day), store.archive.briefs(topic, before=day)
    state, since = (saved.state, saved.day) if saved else (State(), None)
    held = {one.date for one in stored if saved and saved.holds(one)}
    typed = [brief for _, brief in store.archive.readable(one for one in stored if one.date not in held)]
    known = held | {brief.date for brief in typed}
    written = _written_briefs(
        store, topic, lambda told, ours: told < day and not (ours and told in known), since
    )
    briefs: list[tuple[dt.date, bool, Brief | Note]] = [*((one.date, False, one) for one in typed), *written]
    checks, cues = state.checks, store.settings.cues
    for told, theirs, brief in sorted(briefs, key=lambda one: one[:2]):
        state = (
            remember_stored_brief(state, brief, cues)
            if isinstance(brief, Brief)
            else remember_brief(state, brief, cues)
        )
        if theirs or (since and told < since):
            continue
        if isinstance(brief, Brief):
            checks = tuple(check for check in brief.to_verify if check.priority != "P2")
        else:
            checks = recover_checks(store.text_of(brief), checks)
    return state.model_copy(update={"checks": checks}), since


def _last_state(archive: Archive, topic: str, day: dt.date) -> _SavedState | None:
    """Take the state that the day was decided with, unless an earlier day has been stored since."""
    own = archive.records.get((topic, day))
    earlier = [record for record in archive.records.values() if record.topic == topic and record.date < day]
    last = max(earlier, key=lambda record: record.date, default=None)
    if own and not (last and last.stored > own.stored) and (state := archive.state(topic, day, "before")):
        return _SavedState(state, day - DAY, own.stored)
    if last and (state := archive.state(topic, last.date, "after")):
        return _SavedState(state, last.date, last.stored)
    return None


def _written_briefs(
    store: DayStore, topic: str, wanted: Wanted, since: dt.date | None
) -> list[tuple[dt.date, bool, Note]]:
    """Give the briefs that exist only as text, each with its date and whether another agent wrote it."""
    # A later revision has the longer name.
    notes = sorted(store.brief_notes(topic, wanted, since), key=lambda note: (len(note.path), note.path))
    dated = ((told_on(note, topic, store.settings), is_ours(note), note) for note in notes)
    return [(told, not ours, note) for told, ours, note in dated if told and wanted(told, ours)]
