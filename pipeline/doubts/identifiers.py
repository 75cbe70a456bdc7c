"""Finds arXiv ids that cannot exist, or that come with two different titles."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.document_search import search_in
from e1brief.pipeline.doubts.quoting import quote_with, short_name_of, title_quote
from e1brief.pipeline.evidence.own_text import body_of
from e1brief.pipeline.links.arxiv import claimed_ids_in, flaw_in
from e1brief.pipeline.links.key import Key, arxiv_ids_of
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.names import introduced_name, leading_name, name_key
from e1brief.pipeline.text.terms import is_chinese, overlap, terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Check
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Story

_MOST_TITLES = 12
_SHORTEST_TITLE = 3
_SHARED = 0.35
_UNTITLED = frozenset({"clause", "paragraph"})


def impossible_ids(stories: Sequence[Story], inputs: Inputs) -> Iterator[Check]:
    """Raise a check for each arXiv id in the stories' notes that no paper can have on the brief's day."""
    for story in stories:
        for telling in story.tellings:
            item = telling.item
            texts = (
                *item.keys,
                *item.urls,
                item.title,
                *(p.text for p in item.passages if p.role != "background"),
            )
            for number in claimed_ids_in("\n".join(texts)):
                if flaw := flaw_in(number, inputs.date):
                    yield phrased_check(
                        "checks.impossible_id",
                        inputs,
                        kind="bad_id",
                        priority="P1",
                        story=story.key,
                        sides=[quote_with(telling, number)],
                        about=number,
                        subject=short_name_of(story),
                        number=number,
                        flaw=say(inputs.settings.language, f"checks.flaw_{flaw}"),
                    )


class _Titled(NamedTuple):
    title: Quote
    text: str
    """All that is said under the title, itself included."""


def two_titles(stories: Sequence[Story], inputs: Inputs, document: Document) -> Iterator[Check]:
    """Raise a check where the notes, the document or the cards give one arXiv id to two different works."""
    owners = {key: story for story in stories for key in story.keys if Key(key).arxiv}
    titles: dict[str, dict[str, _Titled]] = {}
    for key, titled in _titles(owners, inputs, document):
        if len(titles.setdefault(key, {})) < _MOST_TITLES:
            titles[key].setdefault(titled.title.text, titled)
    for key, found in titles.items():
        if pair := next(
            ((a.title, b.title) for a, b in combinations(found.values(), 2) if _differ(a, b)), None
        ):
            yield phrased_check(
                "checks.two_titles",
                inputs,
                kind="title_mismatch",
                priority="P1",
                story=owners[key].key,
                sides=pair,
                about=key,
                number=Key(key).arxiv,
                first=clip(pair[0].text, 60),
                second=clip(pair[1].text, 60),
            )


def _titles(keys: Collection[str], inputs: Inputs, document: Document) -> Iterator[tuple[str, _Titled]]:
    for note in sorted(inputs.notes, key=lambda note: note.path):
        for item in note.reading.items:
            if (key := _only_paper(item.keys)) in keys and not item.roundup and item.shape not in _UNTITLED:
                yield key, _Titled(title_quote(note.path, item), f"{item.title}\n{body_of(item)}")
    for entry in search_in(document).entries(keys):
        if entry.title and (key := _only_paper(entry.keys)) in keys:
            title = Quote(path=entry.path, lines=entry.lines, text=entry.title)
            yield key, _Titled(title, f"{entry.title}\n{entry.text}")
    for card in inputs.cards or ():
        if not card.ours and (key := Key.of_arxiv(card.arxiv)) in keys:
            title = Quote(path=card.path, lines=(1, 1), text=card.title)
            yield key, _Titled(title, f"{card.title}\n{card.tldr or ''}")


def _only_paper(keys: Sequence[str]) -> str:
    """The main key, unless there are several papers, to any of which the title may belong."""
    return keys[0] if len(arxiv_ids_of(keys)) == 1 else ""


def _differ(a: _Titled, b: _Titled) -> bool:
    """Whether they are titles of two works. A translation, a short name or a headline is no other title."""
    pairs = ((a, b), (b, a))
    names = [_name_in(one.title.text) for one in (a, b)]
    if any(name and name in name_key(other.text) for name, (_, other) in zip(names, pairs, strict=True)):
        return False
    if all(names):
        return overlap(terms_of(a.title.text), terms_of(b.title.text)) < 2 * _SHARED
    if is_chinese(a.title.text) != is_chinese(b.title.text):
        return False
    return all(
        len(terms := terms_of(one.title.text)) >= _SHORTEST_TITLE
        and len(terms & terms_of(other.text)) < _SHARED * len(terms)
        for one, other in pairs
    )


def _name_in(title: str) -> str | None:
    """The name that a title opens with. A bare acronym is more likely the field's than the paper's."""
    name = leading_name(title)
    return name if name and (introduced_name(title) or len(name) > 4) and "arxiv" not in name else None
