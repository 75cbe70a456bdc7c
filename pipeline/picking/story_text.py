"""Prepares a story's text and terms for ranking, once for all topics."""

from collections import Counter
from dataclasses import dataclass

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import added_filler, count_terms, fold, terms_of
from e1brief.schemas.notes import Item
from e1brief.schemas.stories import Story

_MOST_TELLINGS = 6
_MOST_CHARACTERS = 12_000


@dataclass(frozen=True, slots=True)
class StoryText:
    title: str
    body: str
    setting: str
    """The project that it belongs to, or the nearest headings."""
    tags: str
    """The tags that its notes give it, often in another language. All four texts are folded."""
    filed_under: frozenset[str]
    """The terms of its setting and its tags."""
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
    setting = project or "\n".join(dict.fromkeys(title for item in items for title in item.context[-1:]))
    tags = fold("\n".join(dict.fromkeys(tag for item in items for tag in _tags(item, cues))))
    counts = count_terms(f"{title}\n{body}\n{tags}")
    filler = added_filler(counts, cues)
    for term in filler:
        del counts[term]
    return StoryText(
        title,
        body,
        fold(setting),
        tags,
        terms_of(f"{setting}\n{tags}"),
        terms_of(title) - filler,
        counts,
        counts.total(),
        Key(story.key).kind == "release",
    )


def _tags(item: Item, cues: Cues) -> list[str]:
    label = cue("subject_label", cues)
    fields = (passage for passage in item.passages if passage.role == "field")
    return [one.text for one in fields if label.search(one.label.lower()) or label.search(one.text[:30])]
