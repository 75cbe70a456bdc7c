"""Tells whether an increment is an event, a method or engineering data."""

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.picking.story_text import text_of
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.schemas.brief import IncrementKind
from e1brief.schemas.stories import Story


def kind_of(story: Story, cues: Cues) -> IncrementKind:
    """The link's kind decides where it can. A post goes by its words, and is an event for lack of any."""
    form, story_text = Key(story.key).kind_with(cues), text_of(story, cues)
    if form == "paper":
        return "method"
    if form == "release":
        return "event"
    if form == "ticket" or cue("kind_engineering", cues).search(story_text.title):
        return "engineering"
    if cue("kind_method", cues).search(story_text.body):
        return "method"
    return "engineering" if cue("kind_engineering", cues).search(story_text.body) else "event"
