"""The marks on a document's entries: their standing, and the comment that E2 leaves on its own."""

import datetime as dt
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.negation import is_negated
from e1brief.schemas.document import Standing

FILED = re.compile(r"(?:<!--|\{/\*) e1brief (\d{4}-\d\d-\d\d)(?: ([^\s<>]+))? (?:-->|\*/\})")
"""The second form is that of an MDX file."""
OPENS_A_FIELD = re.compile(r"(?:^|[(（\[【|:：·,，])[\s*_`]*$")
ENDS_A_FIELD = re.compile(r"[\s*_`]*(?:$|[)）\]】|:：·,，(（<])")


class StandingMark(NamedTuple):
    standing: Standing
    start: int
    end: int


class Filed(NamedTuple):
    """What the first line of an entry that E2 filed says about it."""

    date: str
    key: str | None
    """Given only where the entry's first link does not tell it."""
    standing: Standing


def standing_marks(text: str, cues: Cues) -> list[StandingMark]:
    """The words that call something preparatory or anchored, in order."""
    lowered = text.replace("İ", "i").lower()  # The one letter whose lower case would shift the offsets.
    marks = {
        found.start(): StandingMark("preparatory", *found.span())
        for found in cue("standing_preparatory_alone", cues).finditer(lowered)
        if OPENS_A_FIELD.search(lowered, max(0, found.start() - 6), found.start())
        and ENDS_A_FIELD.match(lowered, found.end(), found.end() + 6)
    }
    for found in cue("standing_preparatory", cues).finditer(lowered):
        marks[found.start()] = StandingMark("preparatory", *found.span())
    for found in cue("standing_anchored", cues).finditer(lowered):
        denied = is_negated(lowered, found.start(), cues, words=3)
        marks[found.start()] = StandingMark("preparatory" if denied else "anchored", *found.span())
    return [marks[start] for start in sorted(marks)]


def standing_in(text: str, cues: Cues) -> Standing | None:
    """The standing that a text gives. The last mark counts, as in "preparatory, now anchored"."""
    marks = standing_marks(text, cues)
    return marks[-1].standing if marks else None


def filed_comment(date: dt.date, key: str | None) -> str:
    """The comment that E2 puts after an entry's visible mark. Nothing in the key can end it."""
    named = " " + quote(key, safe=":/#@").replace("--", "%2D%2D") if key else ""
    return f"<!-- e1brief {date}{named} -->"


def filed_on(line: str, cues: Cues) -> Filed | None:
    """Read E2's comment on a line. The visible mark gives the standing, so an editor can change it."""
    found = FILED.search(line)
    if not found:
        return None
    field = re.split(r"[(（|]|\*\*", line[max(0, found.start() - 40) : found.start()])[-1]
    return Filed(found[1], found[2] and unquote(found[2]), standing_in(field, cues) or "anchored")
