"""Reads the model's work on a day that an early release stored, with replies but without an edit."""

from e1brief.schemas.answers import Answers, Withheld
from e1brief.schemas.base import Cite, Quote
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.edits import DoubtEdit, Edit, RelationEdit, StoryEdit


def as_shown_by(brief: Brief, answers: Answers) -> Answers:
    """The answers, with an edit made from the published brief. The replies' own format is no longer read."""
    stories = {one.key: _written(one, brief) for one in brief.increments}
    edit = Edit(by="model", select=tuple(stories), increments=stories)
    # Of the sentences that were refused, only the number is known.
    rejected = brief.model_usage.rejected if brief.model_usage else 0
    withheld = (Withheld(story="", part="", reason=""),) * rejected
    return answers.model_copy(update={"edit": edit, "withheld": withheld})


def _written(increment: Increment, brief: Brief) -> StoryEdit:
    points = tuple(Quote(path=one.path, lines=one.lines, text=one.text) for one in increment.points)
    nearest, relation = increment.nearest, None
    if increment.relation and nearest and nearest.path:
        relation = RelationEdit(text=increment.relation, path=nearest.path, lines=nearest.lines)
    doubts = tuple(
        DoubtEdit(
            text=one.text, action=one.action, sides=tuple(Cite(path=s.path, lines=s.lines) for s in one.sides)
        )
        for one in brief.to_verify
        if (one.by, one.story) == ("model", increment.key)
    )
    rewritten = any(one.by == "model" for one in increment.points)
    return StoryEdit(points=points if rewritten else None, relation=relation, doubts=doubts or None)
