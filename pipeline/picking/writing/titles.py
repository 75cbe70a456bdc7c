"""Chooses a readable title for a story from those that its tellings give it."""

import re

from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.names import name_key, versions_in
from e1brief.pipeline.text.terms import is_chinese, terms_of
from e1brief.pipeline.text.tex import without_tex
from e1brief.schemas.base import Language
from e1brief.schemas.notes import Item
from e1brief.schemas.stories import Story

_MOST_TELLINGS = 8
_LONGEST = 150
_SHAPES = {"article": 2, "section": 2, "row": -1, "clause": -1.5, "paragraph": -2}
"""A heading was written as a title; the opening of a paragraph was not."""
_TELLING_TERMS = 3
"""A title with fewer terms is a label or a bare name, and needs the first words of the text."""


def title_of(story: Story, first_point: str, language: Language, cues: Cues) -> str:
    title = given_title(story, language, cues)
    if len(terms_of(title)) < _TELLING_TERMS or re.fullmatch(r"[!-~]+", title):
        title = _with_opening(title, first_point, language)
    return _shortened(_with_project(without_tex(title), story, _items(story), language))


def given_title(story: Story, language: Language, cues: Cues) -> str:
    """The best of the titles that the notes give it, as it was written."""
    items = _items(story)
    if Key(story.key).kind_with(cues) == "paper":
        # Its own title, which the editor will meet again elsewhere, rather than a paraphrase.
        best = max(items, key=lambda item: (_is_original(item.title), _fullness(item)))
    else:
        texts = [terms_of(f"{item.title}\n{body_of(item)}") for item in items]
        own = versions_in(f"v {Key(story.key).tag}") if Key(story.key).kind == "release" else None
        # A line about two releases is the title of neither.
        items = [item for item in items if not own or versions_in(item.title) <= own] or items
        items = [item for item in items if not _is_another_post(item, Key(story.key))] or items
        best = max(items, key=lambda item: _aptness(item, texts, language))
    return best.title


def _items(story: Story) -> list[Item]:
    items = [telling.item for telling in story.tellings if not telling.commentary][:_MOST_TELLINGS]
    return items or [story.tellings[0].item]


def _is_another_post(item: Item, main: Key) -> bool:
    """Another site may report the same event, but another page of the same site says something else."""
    return (
        bool(main.host and item.keys) and Key(item.keys[0]).host == main.host and main.page not in item.keys
    )


def _is_original(title: str) -> bool:
    return not is_chinese(title) and " — " not in title and len(terms_of(title)) >= _TELLING_TERMS


def _fullness(item: Item) -> int:
    return min(len(terms_of(item.title)), 4 * _TELLING_TERMS) - len(item.title) // _LONGEST * 10


def _aptness(item: Item, texts: list[frozenset[str]], language: Language) -> float:
    """Score a title, mainly by how many of its terms the other tellings use too."""
    terms = terms_of(item.title)
    echoed = sum(sum(term in text for text in texts) / len(texts) for term in sorted(terms) if term.isascii())
    return (
        min(echoed, 5)
        + 0.5 * min(len(terms), _TELLING_TERMS + 1)
        + 2.0 * (is_chinese(item.title) == (language == "zh"))
        - len(item.title) / 60
        + _SHAPES.get(item.shape, 0)
    )


def _with_opening(name: str, sentence: str, language: Language) -> str:
    opening = sentence.rstrip("。.；; ")
    if len(opening) > _LONGEST // 2:
        opening = re.split(r"[，；]|[,;] ", opening, maxsplit=1)[0]
    if name_key(name) in name_key(opening):
        return opening if len(opening) <= _LONGEST else name
    return f"{name}{_colon(language)}{opening}" if len(name + opening) <= _LONGEST else name


def _with_project(title: str, story: Story, items: list[Item], language: Language) -> str:
    """Put the project's name before the title of a ticket or a release, which often lacks it."""
    key = Key(story.key)
    if key.kind not in ("ticket", "release"):
        return title
    project = key.project_name
    words = " ".join(text for item in items for text in (item.title, *item.context))
    spelt = re.search(re.escape(project), words, re.IGNORECASE)
    name = spelt[0] if spelt else project
    label = key.tag or f"#{key.number}"
    if title.lower().startswith(f"{name} {label}".lower()):
        return title
    rest = re.sub(
        rf"^(?:(?:{re.escape(name)}|{re.escape(label)})[\s:：—–-]+)+", "", title, flags=re.IGNORECASE
    )
    return f"{name} {label}{_colon(language)}{rest}" if rest and label not in rest else title


def _colon(language: Language) -> str:
    return "：" if language == "zh" else ": "


def _shortened(title: str) -> str:
    if len(title) <= _LONGEST:
        return title
    return re.sub(r"[\w.-]*$", "", title[:_LONGEST], flags=re.ASCII).rstrip(" ,;:，；：") + "…"
