"""Finds a topic's keywords, and measures how strongly a story matches them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from e1brief.pipeline.picking.story_text import StoryText
from e1brief.pipeline.text.names import is_coined
from e1brief.pipeline.text.scripts import LOWER_CASE, UNSPACED
from e1brief.pipeline.text.terms import fold, stem, terms_of
from e1brief.schemas.document import Document
from e1brief.schemas.settings import TopicSettings

_DERIVED_KEYWORDS = 12
_FEW_SECTIONS = 30
"""In a larger document, the plain headings that it uses most are words that any topic uses."""
_WORD = re.compile(rf"[{LOWER_CASE}0-9+#]+|[{UNSPACED}]+|[^\W\x00-\x7f]")
_SPACED = re.compile(f"[{LOWER_CASE}0-9+#]")
_PHRASE = re.compile(r"[A-Za-z][\w.+-]*(?: [A-Za-z][\w.+-]*){0,2}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Keyword:
    terms: frozenset[str]
    pattern: re.Pattern[str]

    def titles(self, story_text: StoryText) -> bool:
        return self.terms <= story_text.title_terms and self.pattern.search(story_text.title) is not None

    def strength(self, story_text: StoryText) -> float:
        """From 0 to 1, for a story that has its terms.

        A title says what a thing is about; one mention in a long text does not.
        """
        if self.pattern.search(story_text.title):
            return 1.0
        mentions = len(self.pattern.findall(story_text.body))
        if mentions and self.terms <= story_text.title_terms:
            return 1.0
        in_body = min(0.8, 0.6 * mentions / (1 + story_text.length / 100))
        headed = self.terms <= story_text.title_terms or self.pattern.search(story_text.tags)
        return min(1.0, in_body + 0.6) if headed else in_body


def keyword_strength(keywords: Sequence[Keyword], story_text: StoryText) -> float:
    terms = story_text.counts.keys()
    return sum([keyword.strength(story_text) for keyword in keywords if terms >= keyword.terms])


@lru_cache(maxsize=256)
def keyword(words: str) -> Keyword:
    """Compile a keyword that matches any inflection, with or without spaces and hyphens between its words."""
    parts = _WORD.findall(fold(words))
    joined = r"[\s._-]?".join(map(_inflected, parts))
    if joined[:1].isalnum() and _SPACED.match(joined):
        # The look-behind follows the first letter, so that `re` can skip ahead to that.
        joined = f"{joined[0]}(?<![{_letters_of(parts[0])}0-9].){joined[1:]}"
    return Keyword(terms_of(words), re.compile(joined or r"(?!)"))


def keywords_of(name: str, topic: TopicSettings, document: Document | None = None) -> list[Keyword]:
    """The keywords of the settings or, with none set, the topic's name and names from its headings."""
    return [
        keyword(words)
        for words in topic.keywords or (name, *(_recurring_headings(document) if document else ()))
    ]


def _inflected(word: str) -> str:
    if not _SPACED.match(word):
        return re.escape(word)
    root, letters = stem(word), _letters_of(word)
    while not word.startswith(root):  # The stem of "memory" is "memori".
        root = root[:-1]
    if len(root) <= 3 and word.isascii():
        return re.escape(word) + r"s?(?![a-z])"
    return f"{re.escape(root if len(root) > 2 else word)}[{letters}]{{0,8}}(?![{letters}])"


def _letters_of(word: str) -> str:
    return "a-z" if word.isascii() else LOWER_CASE


def _recurring_headings(document: Document) -> list[str]:
    """Derive keywords from the names in headings and, in a small document, from whole headings."""
    text = fold("\n".join(passage.text for section in document.sections for passage in section.passages))
    titles = Counter(section.title for section in document.sections)
    chapters = [section.title for section in document.sections if section.parent is None]
    phrases = [(title, phrase) for title in titles if titles[title] == 1 for phrase in _PHRASE.findall(title)]
    names = {
        phrase.lower()
        for title, phrase in phrases
        if any(map(is_coined, phrase.split())) or (len(chapters) > 1 and title in chapters)
    }
    small = len(document.sections) < _FEW_SECTIONS
    others = {phrase.lower() for title, phrase in phrases if small and phrase == title}
    uses = {phrase: text.count(phrase) for phrase in names | others}
    used = [phrase for phrase in uses if uses[phrase] or phrase in names]
    return sorted(used, key=lambda phrase: (phrase not in names, -uses[phrase], phrase))[:_DERIVED_KEYWORDS]
