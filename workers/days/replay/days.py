"""Takes all topics through a range of days together, so that each note is read once."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from e1brief.pipeline.brief.audit import audit
from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.decide import Draft, draft_day, finish_day
from e1brief.pipeline.windows import DAY, cutoff_on, sliding_window
from e1brief.schemas.answers import Answers
from e1brief.schemas.audit import Finding
from e1brief.schemas.brief import Brief
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import State
from e1brief.workers.days.day import history_days
from e1brief.workers.days.replay.ahead import ReadAhead
from e1brief.workers.days.replay.notes import Inboxes
from e1brief.workers.days.replay.records import Frozen, open_records
from e1brief.workers.days.replay.topic import TopicReplay
from e1brief.workers.workspace.settings import Workspace
from e1brief.workers.workspace.side_files import read_side_files

Ask = Callable[[Draft], Answers]

DAYS_AHEAD = 4


class Replayed(NamedTuple):
    """`decide(state_before, inputs) == (brief, state_after)`, and the audit's findings on its Markdown."""

    brief: Brief
    inputs: Inputs
    state_before: State
    state_after: State
    findings: tuple[Finding, ...]
    markdown: str


def replay(
    workspace: Workspace,
    topics: Sequence[str],
    first: dt.date,
    last: dt.date,
    *,
    ask: Ask | None = None,
    afresh: bool = False,
    processes: int = 0,
) -> Iterator[Replayed]:
    """Each day's briefs in turn. `ask` is consulted on days that have no recorded answers.

    `afresh` takes a published day's notes and settings from the workspace as it is now, as a reissue does.
    `processes` further processes read notes ahead, which changes no result.
    """
    settings = workspace.settings
    with open_records(workspace) as records, closing(ReadAhead(settings, processes)) as ahead:
        inboxes = Inboxes(workspace, records.first_seen(), ahead)
        side_files = read_side_files(workspace, inboxes.problems)
        runs = [TopicReplay(workspace, topic, inboxes, records) for topic in topics]
        briefs = inboxes.briefs(until=cutoff_on(last, settings))
        for run in runs:
            run.line_up(briefs, first)
        # The state frozen with a day is the right one only until this replay chooses otherwise.
        as_published = dict.fromkeys(topics, True)
        frozen = {topic: records.frozen(topic, first, inboxes.read) for topic in topics}
        unknowing = _wake(runs, frozen, as_published, first)
        history = history_days(settings, first) if unknowing else []
        days = [*history, *(first + DAY * count for count in range((last - first).days + 1))]
        for day in _expected(days, inboxes, settings):
            if day < first:
                for run in unknowing:
                    run.observe(day)
                continue
            if day > first:
                frozen = {topic: records.frozen(topic, day, inboxes.read) for topic in topics}
                _wake(runs, frozen, as_published, day)
            for run in runs:
                kept = frozen[run.topic]
                inputs = run.inputs(day, side_files, kept, afresh=afresh)
                replayed = _decide(run.state, inputs, kept, ask)
                run.state = replayed.state_after
                as_published[run.topic] &= kept is not None and _picks(kept.brief) == _picks(replayed.brief)
                yield replayed


def _expected(days: list[dt.date], inboxes: Inboxes, settings: Settings) -> Iterator[dt.date]:
    """Each day, with the notes of the next few on their way and those of the last forgotten."""
    for number, day in enumerate(days):
        for coming in days[number + DAYS_AHEAD if number else 0 : number + DAYS_AHEAD + 1]:
            inboxes.expect(sliding_window(coming, settings))
        yield day
        inboxes.end_day()


def _wake(
    runs: list[TopicReplay], frozen: dict[str, Frozen | None], as_published: dict[str, bool], day: dt.date
) -> list[TopicReplay]:
    """Bring each topic's state to the morning of `day`. Gives those that have no frozen state to go by."""
    unknowing = []
    for run in runs:
        kept = frozen[run.topic]
        if kept and kept.state is not None and as_published[run.topic]:
            run.resume(kept.state, day)
        else:
            run.hear_briefs_before(day)
            unknowing.append(run)
    return unknowing


def _decide(state: State, inputs: Inputs, frozen: Frozen | None, ask: Ask | None) -> Replayed:
    draft = draft_day(state, inputs)
    if ask and not (frozen and frozen.inputs):
        inputs = inputs.model_copy(update={"answers": ask(draft)})
    brief, after = finish_day(draft, inputs.answers)
    if frozen:
        brief = brief.model_copy(update={"revision": frozen.brief.revision})
    markdown = to_markdown(brief)
    return Replayed(brief, inputs, state, after, tuple(audit(markdown)), markdown)


def _picks(brief: Brief) -> tuple[list[str], list[str]]:
    return [increment.key for increment in brief.increments], [check.id for check in brief.to_verify]
