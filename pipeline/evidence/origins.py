"""Counts a story's independent publishers, as opposed to the notes that tell it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from e1brief.pipeline.evidence.weigh import PAPERS
from e1brief.pipeline.links.identity import kind_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import hosts_code, publisher_of, tier_of
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.figures import same_value
from e1brief.pipeline.text.prose import prose_of
from e1brief.schemas.evidence import Figure
from e1brief.schemas.settings import Settings
from e1brief.schemas.stories import Story, Telling

_FIRST_HAND = ("reviewed", "preprint", "official", "issue", "claim", "engineering", "news", "none")
_MOST_PUBLISHERS = 12
_MOST_TELLINGS = 6


class SharedFigures(NamedTuple):
    """Two sites that give the same unusual figures."""

    first: Telling
    second: Telling
    figures: tuple[Figure, ...]


class Origins(NamedTuple):
    publishers: tuple[str, ...]
    copies: tuple[SharedFigures, ...]
    """Sites left uncounted because they probably copy a common source."""


def origins_of(story: Story, settings: Settings) -> Origins:
    """The first-hand publisher, and each other that neither relays nor copies one already counted."""
    counted: dict[str, list[Telling]] = {}
    copies: list[SharedFigures] = []
    for publisher, tellings in _by_publisher(story, settings).items():
        earlier = [telling for group in counted.values() for telling in group]
        own = bool(earlier) and any(is_independent(telling, settings) for telling in tellings)
        relays = bool(earlier) and any(_relays(t, earlier, set(counted), settings) for t in tellings)
        copy = next(_shared_figures(earlier, tellings), None)
        # Everyone quotes a paper's or a release's figures: only among posts is the source in doubt.
        if copy and not (own and _adds_figures(copy.second, earlier)):
            copies += [copy] if all(is_post(one, settings.cues) for one in (copy.first, copy.second)) else []
        elif own or not relays:
            counted[publisher] = tellings
    publishers = [*counted, *_further_reports(counted, settings)]
    return Origins(tuple(dict.fromkeys(publishers)), tuple(copies))


def outlets_of(story: Story, settings: Settings) -> int:
    """How many publishers cover the story, whether or not they add evidence. Forum threads do not count."""
    links = {url for one in story.tellings if not one.commentary for url in one.item.urls}
    pages = (url for url in links if kind_of(url, settings.cues) in ("page", "paper", "release"))
    return len({publisher_of(url, settings.rating) for url in pages})


def is_independent(telling: Telling, settings: Settings) -> bool:
    """Whether it reports a measurement made by someone other than the story's authors."""
    return not telling.relay and prose_of(telling.item, settings).says("evidence_independent")


def is_post(telling: Telling, cues: Cues) -> bool:
    """Whether it is a post or a report, which may copy others. Papers, releases and tickets do not."""
    second_hand = telling.evidence.kind in {"engineering", "news", "claim"}
    return second_hand and not telling.item.roundup and kind_of(link_of(telling), cues) != "thread"


def shared_unusual(a: Iterable[Figure], b: Iterable[Figure]) -> tuple[Figure, ...]:
    """The figures that both give, if chance could hardly explain it: two of three digits, or one of four."""
    theirs = [figure for figure in b if _digits(figure) >= 3]
    shared = tuple(x for x in a if _digits(x) >= 3 and any(same_value(x, y) for y in theirs))
    return (
        shared if len({figure.high for figure in shared}) > 1 or any(_digits(x) > 3 for x in shared) else ()
    )


def link_of(telling: Telling) -> str | None:
    """The link at which the item says that the story was published."""
    item = telling.item
    return (
        item.url
        or next(iter(item.urls), None)
        or next(filter(None, (Key(key).url for key in item.keys)), None)
    )


def _digits(figure: Figure) -> int:
    return len(str(round(figure.high / figure.step)).rstrip("0")) if figure.step else 0


def _by_publisher(story: Story, settings: Settings) -> dict[str, list[Telling]]:
    def nearness(telling: Telling) -> tuple[bool, bool, int]:
        is_thread = kind_of(link_of(telling), settings.cues) == "thread"
        return is_thread, telling.relay, _FIRST_HAND.index(telling.evidence.kind)

    groups: dict[str, list[Telling]] = {}
    # Where several outlets report an event, a post on social media is an echo and not their source.
    reports = [one for one in story.tellings if tier_of(link_of(one) or "", settings.rating) != "claim"]
    news = {
        publisher_of(link_of(one) or "", settings.rating) for one in reports if one.evidence.kind == "news"
    }
    for telling in sorted(reports if len(news) > 1 else story.tellings, key=nearness):
        if link := link_of(telling):
            groups.setdefault(publisher_of(link, settings.rating), []).append(telling)
    return {
        publisher: group[:_MOST_TELLINGS] for publisher, group in islice(groups.items(), _MOST_PUBLISHERS)
    }


def _shared_figures(earlier: list[Telling], tellings: list[Telling]) -> Iterator[SharedFigures]:
    for first in earlier:
        for second in tellings:
            if figures := shared_unusual(first.evidence.figures, second.evidence.figures):
                yield SharedFigures(first, second, figures)


def _relays(telling: Telling, earlier: list[Telling], counted: set[str], settings: Settings) -> bool:
    link, source = link_of(telling) or "", earlier[0].evidence.kind
    if telling.relay or source in PAPERS or kind_of(link, settings.cues) == "thread" or hosts_code(link):
        return True
    if any(prose_of(telling.item, settings).statements("evidence_relay")):
        return True
    cited = {publisher_of(url, settings.rating) for url in (*telling.item.urls, *telling.item.background)}
    # Whoever passes on an announcement adds nothing to it, unless with figures of their own.
    announced = source in {"official", "issue", "claim"} or bool(cited & counted)
    return announced and not (telling.evidence.kind == "engineering" and _adds_figures(telling, earlier))


def _adds_figures(telling: Telling, earlier: list[Telling]) -> bool:
    known = [figure for other in earlier for figure in other.evidence.figures]
    return any(not any(same_value(a, b) for b in known) for a in telling.evidence.figures)


def _further_reports(counted: dict[str, list[Telling]], settings: Settings) -> Iterator[str]:
    """Other outlets that a news item names as its sources. Links beside anything else lead back to it."""
    for tellings in counted.values():
        for telling in tellings:
            tiers = [
                (url, tier_of(url, settings.rating))
                for url in telling.item.urls
                if kind_of(url, settings.cues) != "thread"
            ]
            if not telling.relay and all(tier == "news" for _, tier in tiers):
                yield from (publisher_of(url, settings.rating) for url, _ in tiers)
