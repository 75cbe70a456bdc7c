"""Prepares a story's text and terms for ranking, once for all topics."""

from collections import Counter
from dataclasses import dataclass

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.terms import added_filler, count_terms, fold, terms_of
from e1brief.schemas.stories import Story

_MOST_TELLINGS = 6
_MOST_CHARACTERS = 12_000


@dataclass(frozen=True, slots=True)
class StoryText:
    title: str
    body: str
    setting: str
    """The project that it belongs to and the nearest headings. All three texts are folded."""
    title_terms: frozenset[str]
    counts: Counter[str]
    length: int
    is_release: bool


@by_identity
def text_of(story: Story, cues: Cues) -> StoryText:
    items = [telling.item for telling in story.tellings[:_MOST_TELLINGS]]
    project = Key(story.key).project_name
    title = fold("\n".join(dict.fromkeys(item.title for item in items)))
    body = fold("\n".join(dict.fromkeys(body_of(item)[:_MOST_CHARACTERS] for item in items)))
    setting = project or "\n".join(items[0].context[-1:])
    counts = count_terms(f"{title}\n{body}")
    filler = added_filler(counts, cues)
    for term in filler:
        del counts[term]
    return StoryText(
        title,
        body,
        fold(setting),
        terms_of(title) - filler,
        counts,
        counts.total(),
        Key(story.key).kind == "release",
    )
