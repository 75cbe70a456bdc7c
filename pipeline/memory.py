"""What a topic remembers between days, and how it catches up from earlier briefs and notes."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence

from e1brief.pipeline.brief_names import BriefName
from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.keywords import keywords_of
from e1brief.pipeline.picking.lessons import with_lessons
from e1brief.pipeline.picking.statistics import day_statistics
from e1brief.pipeline.stories.facts import combined, facts_of, facts_on_record
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.headlines import LEAD_LENGTH, opening_of, reports_in
from e1brief.pipeline.stories.join import join_stories, main_key
from e1brief.pipeline.stories.known import index_of
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Brief, Carried
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs, Note
from e1brief.schemas.notes import Item
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Candidate, DayStatistics, Lesson, State, Story, Telling, Told

_MOST_OTHER_REPORTS = 6


def remember_brief(state: State, note: Note, cues: Cues) -> State:
    """Take in an earlier brief of this topic that exists only as text, whoever wrote it."""
    mark = note.reading.brief
    day = mark.date if mark and mark.date else note.day
    told = [_told_in(item, note.path, day, cues) for item in note.reading.items]
    if not (mark and mark.ours):
        told += _carried_in(note, day, {key for one in (*state.told, *told) for key in one.keys}, cues)
    return state.model_copy(update={"told": with_told(state.told, told)})


def remember_stored_brief(state: State, brief: Brief, cues: Cues) -> State:
    """Take in one of our earlier briefs of this topic."""
    index, told = ToldIndex(state.told), []
    for _, one in brief.told:
        keys, said = (one.key, *one.keys), "\n".join(point.text for point in one.points)
        earlier = index.by_id(keys)
        told.append(
            Told(
                keys=tuple(dict.fromkeys((*(earlier.keys if earlier else ()), *keys))),
                title=one.title,
                url=one.url,
                first_told=brief.date,
                last_told=brief.date,
                where=_whole_brief(BriefName.of(brief), brief.owner),
                text=said[:LEAD_LENGTH],
                facts=facts_on_record(
                    "\n".join([one.title, said, one.change or "", *one.credibility.reasons]), cues
                ),
                importance=one.importance,
                section=one.section and one.section.title,
            )
        )
    return state.model_copy(update={"told": with_told(state.told, told)})


def observe_day(
    state: State,
    settings: Settings,
    topic: str,
    day: dt.date,
    notes: Iterable[Note],
    lessons_in: Callable[[Sequence[Story]], Iterable[Lesson]] = lambda _: (),
) -> State:
    """Take in an earlier day's notes: they inform statistics and staleness, and are no candidates.

    `lessons_in` finds what the editor decided of that day's stories.
    """
    stories = join_stories(tellings_of(notes, settings), settings.cues, state.told)
    keywords = keywords_of(topic, settings.topics[topic])
    statistics = day_statistics(
        day, stories, keywords, recent_statistics(state, day, settings), settings.cues
    )
    # A brief quotes a few sentences. The notes behind it hold the rest of what was known that day.
    index = ToldIndex(state.told)
    fuller = [
        told.model_copy(
            update={"facts": facts_of(story.tellings, settings.cues), "keys": told.keys + story.keys}
        )
        for story in stories
        if (told := index.by_id(story.keys)) and day <= told.last_told
    ]
    update = {"statistics": with_day(state, statistics, settings), "told": with_told(state.told, fuller)}
    return state.model_copy(update=update | {"lessons": with_lessons(state.lessons, lessons_in(stories))})


def recent_statistics(state: State, day: dt.date, settings: Settings) -> tuple[DayStatistics, ...]:
    """The statistics of the trailing period before `day`."""
    return tuple(one for one in state.statistics if 0 < (day - one.day).days <= settings.picking.history_days)


def with_day(state: State, statistics: DayStatistics, settings: Settings) -> tuple[DayStatistics, ...]:
    """The statistics of the trailing period, with those of one more day."""
    return (*recent_statistics(state, statistics.day, settings), statistics)


def with_told(known: Sequence[Told], more: Iterable[Told]) -> tuple[Told, ...]:
    """Add to the told stories. A story that is told again keeps its first date and gains the new facts."""
    by_key = {one.keys[0]: one for one in known}
    for one in more:
        if before := by_key.get(one.keys[0]):
            latest = one if one.last_told >= before.last_told else before
            by_key[one.keys[0]] = latest.model_copy(
                update={
                    "keys": tuple(dict.fromkeys(before.keys + one.keys)),
                    "first_told": min(before.first_told, one.first_told),
                    "facts": combined([before.facts, one.facts]),
                    "other_reports": _other_reports(latest, before, one),
                }
            )
        else:
            by_key[one.keys[0]] = one
    return tuple(by_key.values())


def _other_reports(latest: Told, *both: Told) -> tuple[tuple[str, str], ...]:
    """An update has its own title and text, but late reports of the first news must still be recognised."""
    reports = dict(pair for one in both for pair in ((one.title, opening_of(one.text)), *one.other_reports))
    return tuple(pair for pair in reports.items() if pair[0] != latest.title)[:_MOST_OTHER_REPORTS]


def still_competing(state: State, inputs: Inputs, document: Document) -> list[Telling]:
    """The tellings of recent near misses, matched against today's document."""
    index, admitted = index_of(document), {note.path for note in inputs.notes}
    return [
        telling.model_copy(update={"match": index.match(telling.item)})
        for story in state.near_misses
        for telling in story.tellings
        if (inputs.date - telling.day).days <= inputs.settings.picking.near_miss_days
        and telling.path not in admitted
    ]


def as_told(candidate: Candidate, earlier: Told | None, inputs: Inputs) -> Told:
    """What is remembered of a story that tonight's brief tells. `earlier` is its last telling."""
    story, increment = candidate.story, candidate.increment
    owner = inputs.settings.topics[inputs.topic].owner
    return Told(
        keys=tuple(dict.fromkeys((*(earlier.keys if earlier else ()), *story.keys))),
        title=increment.title,
        url=increment.url,
        first_told=inputs.date,
        last_told=inputs.date,
        where=_whole_brief(BriefName(inputs.date, inputs.topic), owner),
        text=body_of(story.tellings[0].item)[:LEAD_LENGTH],
        other_reports=tuple(
            (item.title, opening_of(body_of(item)))
            for item in reports_in(story.tellings[1:], inputs.settings.cues)
        ),
        facts=facts_of(story.tellings, inputs.settings.cues),
        importance=increment.importance,
        section=increment.section and increment.section.title,
    )


def carried(told: Iterable[Told], inputs: Inputs, document: Document) -> tuple[Carried, ...]:
    """The stories that were told lately and are still not in the document."""
    index = index_of(document)
    waiting = [
        one
        for one in told
        if 0 < (inputs.date - one.last_told).days <= inputs.settings.picking.carry_days
        and not index.match(Item(title=one.title, keys=one.keys, lines=(1, 1)))
    ]
    waiting.sort(key=lambda one: (-one.importance, inputs.date - one.last_told, one.keys))
    return tuple(
        Carried(
            title=one.title,
            url=one.url,
            first_told=one.first_told,
            key=one.keys[0],
            importance=one.importance,
            section=one.section,
        )
        for one in waiting
    )


def _whole_brief(name: BriefName, owner: str) -> Cite:
    return Cite(path=name.inbox_path(owner), lines=(1, 1))


def _told_in(item: Item, path: str, day: dt.date, cues: Cues) -> Told:
    everything = "\n".join([item.title, *(passage.text for passage in item.passages)])
    return Told(
        keys=item.keys or (main_key(item),),
        title=item.title,
        url=item.url,
        first_told=day,
        last_told=day,
        where=Cite(path=path, lines=item.lines),
        text=body_of(item)[:LEAD_LENGTH],
        facts=facts_on_record(everything, cues),
    )


def _carried_in(note: Note, day: dt.date, known: set[str], cues: Cues) -> Iterator[Told]:
    """The stories that another author's brief lists by id as told before or as already filed."""
    for passage in note.reading.asides:
        keys = keys_in(passage.text)
        if len(keys) == 1 and keys[0] not in known and cue("marked_told", cues).search(fold(passage.text)):
            yield Told(
                keys=(keys[0],),
                title=passage.text[:120],
                url=Key(keys[0]).url,
                first_told=day,
                last_told=day,
                where=Cite(path=note.path, lines=passage.lines),
                importance=2,
            )
