"""Finds the name of a conference or a journal in a text."""

import re

from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.scripts import lowered

DATED_VENUE = re.compile(
    r"(?<![A-Za-z])(?!arXiv)[A-Z][A-Za-z&-]{0,12}[A-Z][a-z]{0,3} ?(?:20|['’])\d\d(?!\d|-\d\d-)"
)
"""An acronym with a year, such as `FAST 2026`, which is a venue in any field."""
_NEXT_NAME = re.compile(r" [A-Z][A-Za-z]+")


def venue_in(text: str, cues: Cues) -> str | None:
    """An acronym with a year, or else a name that the cues `venue_name` and `venue_publisher` know."""
    if dated := DATED_VENUE.search(text):
        return dated[0]
    lower = lowered(text)
    for found in cue("venue_publisher", cues).finditer(lower):
        if rest := _NEXT_NAME.match(text, found.end()):
            return text[found.start() : rest.end()]
    names = (text[found.start() : found.end()] for found in cue("venue_name", cues).finditer(lower))
    return next((name for name in names if not name.islower()), None)
