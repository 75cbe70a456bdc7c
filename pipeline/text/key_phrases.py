"""Finds the words and short phrases of a text that could serve as keywords."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from e1brief.pipeline.text.names import is_coined
from e1brief.pipeline.text.scripts import UNSPACED
from e1brief.pipeline.text.terms import terms_in_order
from e1brief.schemas.document import Document

Terms = tuple[str, ...]
"""What the inflections and spellings of one phrase have in common."""

_MOST_WORDS = 3
_MOST_PAIRS = 5
_MOSTLY = 0.75
_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = rf"{_LETTER}+(?:[-.'’]{_LETTER}+)*\+*"
_RUN = re.compile(rf"(?P<spaced>{_WORD}(?:\s{_WORD})*)|[{UNSPACED}]{{2,}}")
_ADDRESS = re.compile(r"(?:https?://|www\.)[!-~]+")
_NO_KEYWORD = re.compile(r"^\d|['’]|^(?:[IVX]+|(?i:arxiv))$")


class Phrase(NamedTuple):
    terms: Terms
    spelling: str
    uses: int

    @property
    def is_specific(self) -> bool:
        """Whether it is a coined name, or has several words or four characters of an unspaced script.

        A word such as "real-time" has two terms, but any field uses it.
        """
        is_plain_word = " " not in self.spelling and self.spelling.islower()
        has_several = not is_plain_word and len(self.terms) > (2 if self.is_unspaced else 1)
        return has_several or is_coined(self.spelling)

    @property
    def is_unspaced(self) -> bool:
        return re.match(f"[{UNSPACED}]", self.spelling) is not None

    def overlaps(self, other: "Phrase") -> bool:
        """Whether one is part of the other, or they share two terms."""
        own, others = ({term.removesuffix("s") for term in one.terms} for one in (self, other))
        return len(own & others) >= min(len(self.terms), len(other.terms), 2)


def texts_of(document: Document) -> list[str]:
    """Give its headings and passages, each once: a line that every chapter repeats says nothing more."""
    headings = (section.title for section in document.sections if section.level)
    passages = (passage.text for section in document.sections for passage in section.passages)
    return [*dict.fromkeys(headings), *dict.fromkeys(passages)]


def count_phrases(texts: Iterable[str]) -> list[Phrase]:
    """Count the phrases, but for those that are mostly a fragment of a longer one."""
    spellings: dict[Terms, Counter[str]] = defaultdict(Counter)
    for text in texts:
        for terms, spelling in phrases_in(text):
            spellings[terms][spelling] += 1
    uses = {terms: counts.total() for terms, counts in spellings.items()}
    fragments = {
        part
        for terms, count in uses.items()
        for part in (terms[1:], terms[:-1])
        if count >= _MOSTLY * uses.get(part, 0)
    }
    return [
        Phrase(terms, counts.most_common(1)[0][0], uses[terms])
        for terms, counts in spellings.items()
        if terms not in fragments
    ]


def distinct(phrases: Iterable[Phrase], most: int) -> list[Phrase]:
    """Take the first phrases that overlap no earlier one."""
    taken: list[Phrase] = []
    for phrase in phrases:
        if len(taken) < most and not any(map(phrase.overlaps, taken)):
            taken.append(phrase)
    return taken


def phrases_in(text: str) -> Iterator[tuple[Terms, str]]:
    """Yield each phrase with its spelling. None spans a punctuation mark, a number or a filler word."""
    for run in _RUN.finditer(_ADDRESS.sub(",", unicodedata.normalize("NFC", text))):
        if run["spaced"]:
            words = run[0].split()
            for terms, start, end in _spans(words, _MOST_WORDS):
                yield terms, " ".join(words[start:end])
        else:
            pairs = [run[0][at : at + 2] for at in range(len(run[0]) - 1)]
            for terms, start, end in _spans(pairs, _MOST_PAIRS):
                yield terms, run[0][start : end + 1]


def _spans(parts: Sequence[str], longest: int) -> Iterator[tuple[Terms, int, int]]:
    terms = [() if _NO_KEYWORD.search(part) else terms_in_order(part) for part in parts]
    for start in range(len(parts)):
        found: Terms = ()
        for end, more in enumerate(terms[start : start + longest], start + 1):
            if not more:
                break
            found += more
            yield found, start, end
