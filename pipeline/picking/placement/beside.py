"""Names the entries of the document that a story stands beside, and says only what can be shown of them."""

import math
import re

from e1brief.pipeline.picking.placement.signals import Comparison
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.figures import agree, figures_in
from e1brief.pipeline.text.glosses import in_english
from e1brief.pipeline.text.names import coined_names, leading_name, versions_in
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.brief import Neighbour, Shown
from e1brief.schemas.document import Entry
from e1brief.schemas.stories import Story

_VENUE_AND_DATE = re.compile(r"\w+ \d{4}(?:[./-]\d\d)?")
_BEFORE_A_SEPARATOR = re.compile(r"(?=[,，/|·])")
_MOST = 3
_FEWEST_SHARED = 2
_LONGEST_QUOTE = 240


def entries_beside(story: Story, comparison: Comparison, number: int) -> tuple[Neighbour, ...]:
    """The section's linked entries that share words or a name with the story's title, the closest first."""
    index = comparison.index
    found = []
    for entry in index.entries.get(number, ()):
        if not (entry.title and entry.keys) or not set(entry.keys).isdisjoint(story.keys):
            continue
        shared = (comparison.title & terms_of(in_english(entry.text))) - index.parts[number].heading
        shows = _shown(story, entry, comparison)
        if shows != "present" or len(shared) >= _FEWEST_SHARED:
            weight = math.fsum(comparison.query[term] for term in shared)
            text, title = clip(entry.text, _LONGEST_QUOTE), _name_of(entry, index.cues)
            one = Neighbour(path=entry.path, lines=entry.lines, text=text, title=title, shows=shows)
            found.append((shows == "present", -weight, one))
    return tuple(one for *_, one in sorted(found, key=lambda ranked: ranked[:2])[:_MOST])


def _name_of(entry: Entry, cues: Cues) -> str:
    """Some lists link the venue and date, give the work's title after it, and end with more links."""
    title = entry.title or ""
    if not _VENUE_AND_DATE.fullmatch(title):
        return title
    parts = _BEFORE_A_SEPARATOR.split(entry.text.partition(title)[2].lstrip(" ,:，：-"))
    while len(parts) > 1 and cue("link_word", cues).fullmatch(parts[-1].strip(" ,，/|·[]()").lower()):
        parts.pop()
    return clip("".join(parts).strip() or title, _LONGEST_QUOTE)


def _shown(story: Story, entry: Entry, comparison: Comparison) -> Shown:
    name = leading_name(story.title)
    if name and name == leading_name(entry.title or ""):
        mine, theirs = _newest(story.title), _newest(entry.title or "") or _newest(entry.text)
        if theirs and mine > theirs:
            return "newer_version"
    if coined_names(story.title) & coined_names(entry.text):
        stated = figures_in(entry.text, comparison.index.cues)
        figures = (figure for telling in story.tellings for figure in telling.evidence.figures)
        if any(a.unit == b.unit and agree(a, b) for a in figures for b in stated):
            return "same_figure"
    return "present"


def _newest(text: str) -> tuple[int, ...]:
    return max((tuple(map(int, version.split("."))) for version in versions_in(text)), default=())
