"""Finds the reports of one event among those of many outlets, by the uncommon terms that they share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from e1brief.pipeline.stories.headlines import HAPPENINGS, Headline, tell_apart

SAME_EVENT = 0.25
"""The likeness from which two reports are of one event. It is a cosine, less a share for each doubt."""
RELATED = 0.16
"""Enough for the rest of an event's reports, and for a later turn, whose headline is about something new."""
_DOUBT = 0.07
_SAME_VULNERABILITY = 0.6
"""What it adds to the cosine that both name one CVE id, and no other."""
_SAID_IN_COMMON = 0.06
"""The part of the cosine that must come from other terms than names and happenings."""
_UNSEEN = 100
"""Rarity is reckoned as if there were this many more reports, so that it also works on a quiet day."""
_SHORT_TEXT = 25.0
"""Added to each squared length, so that two short texts need more than a word or two in common."""
_UNTRANSLATED = 0.15
"""Across languages Chinese terms cannot match, so only this share of them counts towards a text's length."""
_UNTRANSLATED_IN_HEADLINE = 0.05
_LOOKED_UP = 14
_MOST_POSTINGS = 40
_MOST_COMPARED = 8


class _Vector(NamedTuple):
    weights: dict[str, float]
    length: float
    latin_length: float


class EventIndex:
    """The reports of some days. Each is looked up by its weightiest terms, and compared with a few others."""

    def __init__(self, headlines: Sequence[Headline]) -> None:
        self._headlines = headlines
        self._postings: dict[str, list[int]] = defaultdict(list)
        for number, one in enumerate(headlines):
            for term in one.weights:
                self._postings[term].append(number)
        size = len(headlines) + _UNSEEN
        self._rarity = {term: math.log(size / (len(posting) + 1)) for term, posting in self._postings.items()}
        self._vectors: dict[int, _Vector] = {}

    def near(self, number: int, among: range) -> list[int]:
        """The few reports that share most with this one."""
        weights, postings = self._vector(number).weights, self._postings
        terms = sorted((-weight, term) for term, weight in weights.items() if len(postings[term]) > 1)
        shared: dict[int, list[float]] = defaultdict(list)
        # A Chinese report's Latin terms are what finds the English ones.
        latin = [pair for pair in terms[_LOOKED_UP:] if pair[1].isascii() and self._headlines[number].chinese]
        for weight, term in terms[:_LOOKED_UP] + latin[:_LOOKED_UP]:
            for other in postings[term][-_MOST_POSTINGS:]:
                shared[other].append(weight)
        shared.pop(number, None)
        found = [(sum(one), other) for other, one in shared.items() if len(one) > 2 and other in among]
        return [other for _, other in sorted(found)[:_MOST_COMPARED]]

    def likeness(self, first: int, second: int) -> float:
        """From 0 to 1. It is 0 where the two have only names in common, or tell of different things."""
        one, other = self._headlines[first], self._headlines[second]
        shared = self._shared(first, second)
        cosine = math.fsum(shared.values())
        if cosine < RELATED:
            return 0.0
        names = shared.keys() & (one.names | other.names)
        said = math.fsum(shared[term] for term in shared.keys() - names - HAPPENINGS)
        # Across languages little else can agree than the names and the kind of happening.
        happened = shared.keys() & (one.happenings | other.happenings)
        translated = one.chinese != other.chinese and len(names) > 1 and happened
        if not (said >= _SAID_IN_COMMON or translated) or tell_apart(one, other):
            return 0.0
        borne_out = (self._borne_out(first, other) + self._borne_out(second, one)) / 2
        return round(cosine * (0.4 + borne_out) - _DOUBT * sum(_doubts(one, other)), 6)

    def pairs(self) -> list[tuple[int, int]]:
        """The pairs that tell of one event, the surest first."""
        everyone = range(len(self._headlines))
        near = {(min(one, other), max(one, other)) for one in everyone for other in self.near(one, everyone)}
        scored = sorted((-self.likeness(*pair), pair) for pair in near)
        return [pair for likeness, pair in scored if -likeness >= SAME_EVENT]

    def are_apart(self, ones: Sequence[int], others: Sequence[int]) -> bool:
        """Whether half of their pairs tell of different things. So a report on two events joins only one."""
        pairs = list(product(ones[:_MOST_COMPARED], others[:_MOST_COMPARED]))
        apart = sum(tell_apart(self._headlines[one], self._headlines[other]) for one, other in pairs)
        return 2 * apart >= len(pairs) > 0

    def belong_together(self, ones: Sequence[int], others: Sequence[int]) -> bool:
        """Whether two sets of reports agree on the whole."""
        pairs = list(product(ones[:_MOST_COMPARED], others[:_MOST_COMPARED]))
        cosines = math.fsum(part for pair in pairs for part in self._shared(*pair).values())
        return cosines >= RELATED * len(pairs) and not self.are_apart(ones, others)

    def _shared(self, first: int, second: int) -> dict[str, float]:
        """What each shared term adds to the cosine. Two Chinese texts are compared by all their terms."""
        mine, theirs = self._vector(first), self._vector(second)
        one, other = self._headlines[first], self._headlines[second]
        chinese = one.chinese and other.chinese
        lengths = mine.length * theirs.length if chinese else mine.latin_length * theirs.latin_length
        terms = mine.weights.keys() & theirs.weights.keys()
        shared = {term: mine.weights[term] * theirs.weights[term] / lengths for term in terms}
        if len(one.vulnerabilities) == 1 and one.vulnerabilities == other.vulnerabilities:
            shared |= dict.fromkeys(one.vulnerabilities, _SAME_VULNERABILITY)
        return shared

    def _borne_out(self, number: int, other: Headline) -> float:
        """The share of a headline that the other report says too, as far as their languages let it."""
        one, weights = self._headlines[number], self._vector(number).weights
        terms = one.title_terms | one.amounts | one.happenings
        if other.chinese and not one.chinese:
            terms &= one.names | one.amounts | one.happenings | other.everything
        share = 1 if other.chinese else _UNTRANSLATED_IN_HEADLINE
        whole = math.fsum(weights[term] * (1 if term.isascii() else share) for term in terms)
        return math.fsum(weights[term] for term in terms & other.everything) / whole if whole else 0.5

    def _vector(self, number: int) -> _Vector:
        if number not in self._vectors:
            weights = {term: w * self._rarity[term] for term, w in self._headlines[number].weights.items()}
            whole = math.fsum(weight * weight for weight in weights.values())
            latin = math.fsum(weight * weight for term, weight in weights.items() if term.isascii())
            latin += _UNTRANSLATED * (whole - latin)
            lengths = (math.sqrt(_SHORT_TEXT + squares) for squares in (whole, latin))
            self._vectors[number] = _Vector(weights, *lengths)
        return self._vectors[number]


def _doubts(one: Headline, other: Headline) -> Iterator[float]:
    """The reasons to doubt a likeness, each by its strength."""
    if one.vulnerabilities and one.vulnerabilities == other.vulnerabilities:
        return
    # An outlet seldom reports one thing twice, and its own phrases make all its pages alike.
    yield one.site == other.site
    yield bool(one.amounts - other.everything and other.amounts - one.everything)
    # Without a name or an amount in common they may be two events of one kind. Chinese names go unseen.
    anchors = (one.names | other.names) & (one.title_terms | other.title_terms)
    shared = one.weights.keys() & other.weights.keys()
    anchored = any(term in anchors or term.startswith("#") for term in shared)
    yield 0 if anchored or (one.chinese and other.chinese) else 1.5
    # Any report of an attack or an outage says so somewhere, while anything may be called a launch.
    unsaid = (one.happenings - other.everything) | (other.happenings - one.everything)
    grave = any(name.startswith("event_") and name != "event_launch" for name in unsaid)
    yield 2.5 if grave and one.happenings.isdisjoint(other.happenings - {"event_launch"}) else 0
