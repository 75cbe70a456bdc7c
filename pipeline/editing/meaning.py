"""Checks what code can of a sentence's meaning: its denials, directions, bounds and whose figure is whose."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from e1brief.pipeline.editing.guard import TERM
from e1brief.pipeline.text.cues import NO_CUES, Cues, cue
from e1brief.pipeline.text.figures import place_figures, same_value
from e1brief.pipeline.text.glosses import in_english
from e1brief.pipeline.text.names import is_coined, name_key
from e1brief.pipeline.text.negation import denies
from e1brief.pipeline.text.numbers import quantities_in
from e1brief.pipeline.text.terms import is_chinese, terms_of
from e1brief.schemas.evidence import Figure

LEAST_SHARED = 0.3
"""The share of a rewritten sentence's words that its source must have, where both are in one language."""
LEAST_TRANSLATED = 2
"""The figures and words that a translation must have in common with its source, by the dictionary."""
MOST_OF_A_CLAUSE = 0.6
"""A sentence retells a clause of its source if it has more than this share of its words."""

CHANGE = re.compile(
    r"(?:from |[从由] ?)(\d[\d,.]*\d|\d)[^\d,;，；。]{0,16}?(?: to |[到至] ?)(\d[\d,.]*\d|\d)"
)
CLAIMS = ("claims_mean", "claims_end_to_end", "claims_deployment")
PAUSE = re.compile(r"[,;.] |[，；。、\n]")
_BOUND_REACH = 14


class Stated(NamedTuple):
    """A figure, with the words of its clause since the figure before."""

    figure: Figure
    lead: str

    @property
    def name(self) -> str | None:
        """Whose figure it is, where its clause names just one thing."""
        names = {name_key(term) for term in TERM.findall(self.lead) if is_coined(term)}
        return names.pop() if len(names) == 1 else None


def distortion(sentence: str, source: str, cues: Cues = NO_CUES) -> str | None:
    """Name the way in which the sentence bends its source's figures or claims, if it does."""
    said, given = sentence.lower(), source.lower()
    changes = set(CHANGE.findall(given))
    if any((new, old) in changes and (old, new) not in changes for old, new in CHANGE.findall(said)):
        return "direction"
    if any(cue(name, cues).search(said) and not cue(name, cues).search(given) for name in CLAIMS):
        return "claim"
    sources = list(_stated(source, cues))
    for one in _stated(sentence, cues):
        if not (same := [other for other in sources if same_value(one.figure, other.figure)]):
            continue
        if _is_swapped(one, same, sources):
            return "subject"
        if (way := _direction(one, cues)) and all(_direction(other, cues) == -way for other in same):
            return "direction"
        bounded = all(cue("upper_bound", cues).search(other.lead[-_BOUND_REACH:].lower()) for other in same)
        if bounded and not any(cue(name, cues).search(said) for name in ("upper_bound", "bound_kept")):
            return "bound"
    return None


def retells(sentence: str, source: str, cues: Cues = NO_CUES) -> bool:
    """Whether a rewritten point is still about its source, and has neither gained nor lost a denial."""
    said, given = (unicodedata.normalize("NFKC", text).lower() for text in (sentence, source))
    if _reports_failure(said, cues) and not _is_negative(given, cues):
        return False
    if not _is_negative(said, cues) and any(_reports_failure(one, cues) for one in _retold(said, source)):
        return False
    if is_chinese(said) == is_chinese(given):
        return _share(_words(said), _words(given)) >= LEAST_SHARED
    shared = len(quantities_in(said) & quantities_in(given)) + len(_senses(said) & _senses(given))
    return shared >= LEAST_TRANSLATED


def closest(sentence: str, sources: Sequence[str]) -> str:
    """The source with which a sentence shares most figures, and then most words, in either language."""
    figures, words = quantities_in(sentence), _senses(sentence.lower())
    return max(
        sources, key=lambda one: (len(figures & quantities_in(one)), len(words & _senses(one.lower())))
    )


def _retold(said: str, source: str) -> list[str]:
    """The clauses of the source that the sentence repeats. It may leave out any other, denial and all."""
    clauses, words = [one for one in PAUSE.split(source.lower()) if one], _senses(said)
    repeated = [one for one in clauses if _share(_senses(one), words) > MOST_OF_A_CLAUSE]
    return repeated or [closest(said, clauses or [source])]


def _share(words: set[str], among: set[str]) -> float:
    return len(words & among) / max(1, len(words))


def _stated(text: str, cues: Cues) -> Iterator[Stated]:
    done = 0
    for placed in place_figures(text, cues):
        yield Stated(placed.figure, PAUSE.split(text[done : placed.start])[-1])
        done = placed.end


def _is_swapped(one: Stated, same: Sequence[Stated], sources: Sequence[Stated]) -> bool:
    """The source gives this figure to another name, and to this name another figure of the same unit."""
    if one.name is None or any(other.name in (None, one.name) for other in same):
        return False
    return any(other.name == one.name and other.figure.unit == one.figure.unit for other in sources)


def _direction(one: Stated, cues: Cues) -> int:
    lead = one.lead.lower()
    return bool(cue("goes_up", cues).search(lead)) - bool(cue("goes_down", cues).search(lead))


def _reports_failure(text: str, cues: Cues) -> bool:
    return denies(text, cues) or bool(cue("model_denial", cues).search(text))


def _is_negative(text: str, cues: Cues) -> bool:
    return _reports_failure(text, cues) or bool(cue("model_negative", cues).search(text))


def _words(text: str) -> set[str]:
    """Chinese characters, and the stems of Latin words."""
    return {word[:5] for word in re.findall("[\u4e00-\u9fff]|[a-z]{4,}", text)}


def _senses(text: str) -> set[str]:
    """The stems of its words in English."""
    return {term[:5] for term in terms_of(in_english(text)) if term.isascii()}
