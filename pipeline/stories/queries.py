"""Tells which story a user means by the link, id or name that they typed."""

import re
from collections.abc import Iterable, Sequence

from e1brief.pipeline.links.arxiv import ANY_ARXIV_ID
from e1brief.pipeline.links.identity import current_key, key_with_fragment, keys_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.stories import Story

LINK = re.compile(r"(?P<scheme>https?://)?(?P<rest>(?:[\w-]+\.)+[a-z]{2,}/(?:(?!://).)+)", re.IGNORECASE)
"""One link, as people type it: perhaps without its scheme, or with a space in its path."""


def keys_of_query(query: str) -> list[str]:
    """The identities in what a user typed: a link, an id or one of our keys."""
    query = query.strip()
    if found := re.fullmatch(r"([\w.-]+)/([\w.-]+(?:[#@]\S+)?)", query.lower()):
        return [*keys_in(f"https://{query}"), Key.of("github_repository", owner=found[1], name=found[2])]
    if found := LINK.fullmatch(query):
        return keys_in(f"{found['scheme'] or 'https://'}{found['rest'].replace(' ', '%20')}") or [query]
    if Key(query).host:
        return list(dict.fromkeys(map(current_key, (query, query.lower()))))
    return keys_in(f"arXiv:{query}" if ANY_ARXIV_ID.match(query) else query) or [query, query.lower()]


def story_named(name: str, stories: Sequence[Story]) -> Story | None:
    """The story that has this key or link. Its main one counts before another story's further ones."""
    asked = {name, *keys_of_query(name)}
    found = [one for one in stories if name == one.key] or [one for one in stories if name == one.url]
    found = found or [one for one in stories if one.key in asked]
    found = found or [one for one in stories if name in one.urls or asked.intersection(one.keys)]
    return found[0] if found else None


def answers_to(query: str, title: str, keys: Iterable[str]) -> bool:
    """Whether the link, id or name that a user typed means this story."""
    keys = tuple(map(current_key, keys))
    # A page stands for all that is on it, unless a fragment says which.
    if (part := key_with_fragment(query)) and part.fragment:
        return part in keys or part.page in keys
    keys += tuple(Key(key).page for key in keys)
    asked = keys_of_query(query)
    if not set(asked).isdisjoint(keys):
        return True
    words = fold(query).strip()
    if re.fullmatch(r"#\d+", words):
        return any(Key(key).number == words[1:] for key in keys)
    return bool(words) and re.search(rf"(?<![a-z0-9]){re.escape(words)}(?![a-z0-9])", fold(title)) is not None
