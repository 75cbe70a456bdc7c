"""The one decision path: a topic's state and a day's inputs give the brief and the next state.

It comes in two halves, so that the world can ask outside services about the shortlist in between.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.document.waiting import waiting_entries
from e1brief.pipeline.doubts import carry_checks, find_checks
from e1brief.pipeline.doubts.primary import apply_primary
from e1brief.pipeline.editing.full_text import limit_checks
from e1brief.pipeline.editing.parts import Parts
from e1brief.pipeline.editing.pool import Pool
from e1brief.pipeline.editing.selection import arrange, as_one, overruled
from e1brief.pipeline.editing.usage import notices_of, refuse_withheld, usage_of
from e1brief.pipeline.editing.wording import reworded
from e1brief.pipeline.memory import as_told, carried, recent_statistics, still_competing, with_day, with_told
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.assess import Assessment, Assessor, Passed
from e1brief.pipeline.picking.corrections import in_force
from e1brief.pipeline.picking.lessons import (
    lesson_of,
    lessons_of_corrections,
    lessons_of_moves,
    lessons_of_staying,
    with_lessons,
)
from e1brief.pipeline.picking.writing.reports import Fates, baseline_report, note_reports, passed_over
from e1brief.pipeline.picking.writing.shortlist import displaced_by_pins, missed_pins, shortlist_of
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.join import join_stories
from e1brief.schemas.answers import Answers
from e1brief.schemas.brief import Brief, Check, Increment, Neighbour, Notice
from e1brief.schemas.document import Document, Snapshot
from e1brief.schemas.edits import Refusal
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate, DayStatistics, Lesson, State

_MOST_NEAR_MISSES = 20
_MOST_WAITING = 10


@dataclass(frozen=True)
class Draft:
    """A day as far as it can be decided without outside answers."""

    inputs: Inputs
    state: State
    document: Document
    statistics: DayStatistics
    assessments: dict[str, Assessment]
    """Every story by key, best first."""
    shortlist: tuple[Candidate, ...]
    assessor: Assessor

    @property
    def pool(self) -> Pool:
        return Pool(self.assessor, self.assessments, self.shortlist)


def decide(state: State, inputs: Inputs) -> tuple[Brief, State]:
    return finish_day(draft_day(state, inputs), inputs.answers)


def draft_day(state: State, inputs: Inputs) -> Draft:
    state = state.model_copy(update={"statistics": recent_statistics(state, inputs.date, inputs.settings)})
    document = read_document(inputs.document, inputs.settings.cues)
    fresh = tellings_of(inputs.notes, inputs.settings, document)
    tellings = [*fresh, *still_competing(state, inputs, document)]
    stories = join_stories(tellings, inputs.settings.cues, state.told)
    assessor = Assessor(inputs, state, document, stories)
    assessed = sorted(
        map(assessor.assess, stories), key=lambda one: (-one.score, -one.relevance, one.story.key)
    )
    shortlist, refused = shortlist_of(assessed, assessor)
    assessments = {one.story.key: one for one in assessed} | {one.story.key: one for one in refused}
    return Draft(inputs, state, document, assessor.statistics, assessments, shortlist, assessor)


def finish_day(draft: Draft, answers: Answers) -> tuple[Brief, State]:
    return _finish(draft, answers, Parts(draft.pool, answers.edit))


def refusals_of(draft: Draft) -> list[Refusal]:
    """The parts of the day's edits that its brief leaves out."""
    parts = Parts(draft.pool, draft.inputs.answers.edit)
    _finish(draft, draft.inputs.answers, parts)
    return parts.refusals


def _finish(draft: Draft, answers: Answers, parts: Parts) -> tuple[Brief, State]:
    inputs, state, settings = draft.inputs, draft.state, draft.inputs.settings
    groups, taken = arrange(parts)
    chosen, raised = _verified([one for group in groups for one in group], answers, inputs)
    titles = [one.increment.title for one in chosen]
    worded = [reworded(one, parts, draft.document, titles) for one in chosen]
    chosen = [candidate for candidate, _ in worded]
    raised += [check for _, checks in worded for check in checks]
    raised += [check for one in chosen for check in limit_checks(one.story.key, answers, inputs)]
    fates = _fates(draft, taken)
    related = [one.story for one, reason, _ in fates if reason not in ("adjacent", "off_topic", "dropped")]
    unrelated = [one.story for one, reason, _ in fates if reason in ("adjacent", "off_topic")]
    found = find_checks(chosen, related, inputs, draft.document, state.told, unrelated)
    tonight, still_open = carry_checks(state.checks, [*found, *raised], inputs)
    told = with_told(
        state.told, (as_told(one, draft.assessments[one.story.key].novelty.told, inputs) for one in chosen)
    )
    final = {
        one.story.key: one.model_copy(
            update={
                "increment": _with_displaced(_checked(one.increment, tonight, inputs.document), draft, taken)
            }
        )
        for one in chosen
    }
    parts.refuse_absent(final)
    refuse_withheld(answers, parts, final)
    refused = (Notice(code="edit_refused", text=one.text) for one in parts.refusals)
    entries = [as_one([final[one.story.key] for one in group]) for group in groups]
    overdue = inputs.date - dt.timedelta(settings.picking.waiting_days)
    keys = {key for one in chosen for key in one.story.keys}
    brief = Brief(
        topic=inputs.topic,
        date=inputs.date,
        window=inputs.window,
        status="thin" if len(entries) < settings.min_increments else "ok",
        notes=note_reports(inputs, entries, fates),
        increments=tuple(one.increment for one in entries),
        carried=carried(told, inputs, draft.document),
        waiting=waiting_entries(draft.document, overdue, keys)[:_MOST_WAITING],
        passed_over=passed_over(fates, {one.story.key: one.increment.title for one in draft.shortlist}),
        to_verify=tonight,
        language=settings.language,
        owner=settings.topics[inputs.topic].owner,
        timezone=settings.timezone,
        bounds=(settings.min_increments, settings.max_increments),
        baseline=baseline_report(inputs, draft.document, state, chosen, fates),
        sources=inputs.sources,
        notices=(
            *inputs.notices,
            *missed_pins(chosen, [one for one, reason, _ in fates if reason == "overflow"], inputs),
            *notices_of(answers.replies, settings.language),
            *refused,
        ),
        model_usage=usage_of(answers),
    )
    near_misses = [one.story for one, reason, _ in fates if reason == "overflow"]
    return brief, State(
        told=told,
        near_misses=tuple(near_misses[:_MOST_NEAR_MISSES]),
        checks=still_open,
        statistics=with_day(state, draft.statistics, settings),
        lessons=with_lessons(state.lessons, _lessons(draft, parts, taken, entries)),
    )


def _lessons(draft: Draft, parts: Parts, taken: set[str], told: Sequence[Candidate]) -> Iterator[Lesson]:
    inputs, stories = draft.inputs, [one.story for one in draft.assessments.values()]
    added, removed = overruled(parts, taken)
    yield from (lesson_of("pin", story, inputs.date) for story in added)
    yield from (lesson_of("drop", story, inputs.date) for story in removed)
    corrected = [one.story for one in draft.assessments.values() if one.pinned or one.is_dropped]
    yield from lessons_of_corrections(in_force(inputs), corrected, inputs.date)
    yield from lessons_of_moves(inputs.edits, stories, draft.document, inputs.date)
    yield from lessons_of_staying(told, inputs.date)


def _verified(
    chosen: list[Candidate], answers: Answers, inputs: Inputs
) -> tuple[list[Candidate], list[Check]]:
    results = [
        apply_primary(one, answer, inputs) if (answer := answers.primary.get(one.story.key)) else (one, [])
        for one in chosen
    ]
    return [candidate for candidate, _ in results], [check for _, checks in results for check in checks]


def _checked(increment: Increment, checks: Sequence[Check], document: Snapshot) -> Increment:
    """Settle its standing and add the figures that it contradicts, once the open checks are known."""
    own = [check for check in checks if check.story in (increment.key, *increment.keys)]
    credible = increment.credibility.stars >= (3 if increment.verdict == "promotion" else 4)
    anchored = credible and all(check.priority == "P2" for check in own)
    paths = {file.path for file in document.files}
    differing = [
        Neighbour(**side.model_dump(), title=side.text, shows="different_figure")
        for check in own
        for side in check.sides
        if check.kind == "conflict" and side.path in paths
    ]
    beside = (*differing, *(one for one in increment.beside if all(one.lines != d.lines for d in differing)))
    return increment.model_copy(
        update={"standing": "anchored" if anchored else "preparatory", "beside": beside}
    )


def _with_displaced(increment: Increment, draft: Draft, taken: set[str]) -> Increment:
    if not increment.pinned:
        return increment
    most = draft.inputs.settings.max_increments
    other = displaced_by_pins(draft.shortlist, draft.assessments, most).get(increment.key)
    if other is None or other.story.key in taken or len(taken) < most:
        return increment
    return increment.model_copy(update={"displaces": other.increment.title})


def _fates(draft: Draft, taken: set[str]) -> Fates:
    overflow: Passed = ("overflow", say(draft.inputs.settings.language, "picking.overflow"))
    return [(one, *(one.passed or overflow)) for key, one in draft.assessments.items() if key not in taken]
