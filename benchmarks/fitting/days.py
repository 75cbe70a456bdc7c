"""Replays a topic in this process, to show each day's stories to the models that are being fitted."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.quality import answer_key
from benchmarks.quality.topics import Topic
from e1brief.pipeline.decide import Draft
from e1brief.pipeline.picking.assess import Assessment, Assessor
from e1brief.schemas.answers import Answers
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace


class Labelled(NamedTuple):
    """A story on one day, with what the key says of it."""

    assessment: Assessment
    assessor: Assessor
    grade: int
    listed: answer_key.Story | None


def labelled_stories(topic: Topic) -> Iterator[Labelled]:
    """Every story of the key's days, on the first day that it is seen."""
    drafts: list[Draft] = []

    def keep(draft: Draft) -> Answers:
        drafts.append(draft)
        return Answers()

    seen = set()
    workspace = open_workspace(topic.workspace)
    for _ in replay(workspace, [topic.name], topic.replay_from, topic.key.last_day, ask=keep):
        draft = drafts.pop()
        if draft.inputs.date < topic.key.first_day:
            continue
        stories = [one.story for one in draft.assessments.values()]
        assessor = Assessor(draft.inputs, draft.state, draft.document, stories)
        for key, one in draft.assessments.items():
            if key not in seen:
                seen.add(key)
                links = _links(one)
                yield Labelled(one, assessor, topic.key.grade_of(links), topic.key.story_of(links))


def _links(one: Assessment) -> list[str]:
    """A story without a link is listed by its note."""
    story = one.story
    return [answer_key.as_listed(story.url) if story.url else f"note:{story.tellings[0].path}"]
