"""The marks on a document's entries: their standing, and the comment that E2 leaves on its own."""

import datetime as dt
import re
from typing import NamedTuple
from urllib.parse import quote, unquote

from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.negation import is_negated
from e1brief.pipeline.text.scripts import lowered
from e1brief.schemas.document import Standing

_COMMENT = r"(?:<!--|\{{/\*) e1brief {} (?:-->|\*/\}})"
"""The second form is that of an MDX file."""
FILED = re.compile(_COMMENT.format(r"(\d{4}-\d\d-\d\d)((?: [^\s<>]+?){0,3})"))
RECENT = re.compile(_COMMENT.format("recent"))
"""It is on the line that opens a section's place for recent work."""
RECENT_COMMENT = "<!-- e1brief recent -->"
UPDATE = "update"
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
    is_update: bool = False
    """It adds to the entry above it. Without a key of its own it has that entry's."""


def standing_marks(text: str, cues: Cues) -> list[StandingMark]:
    """The words that call something preparatory or anchored, in order."""
    lower = lowered(text)
    marks = {
        found.start(): StandingMark("preparatory", *found.span())
        for found in cue("standing_preparatory_alone", cues).finditer(lower)
        if _is_a_field(lower, *found.span())
    }
    for found in cue("standing_preparatory", cues).finditer(lower):
        marks[found.start()] = StandingMark("preparatory", *found.span())
    for found in cue("standing_anchored", cues).finditer(lower):
        denied = is_negated(lower, found.start(), cues, words=3)
        marks[found.start()] = StandingMark("preparatory" if denied else "anchored", *found.span())
    return [marks[start] for start in sorted(marks)]


def standing_in(text: str, cues: Cues) -> Standing | None:
    """The standing that a text gives. The last mark counts, as in "preparatory, now anchored"."""
    marks = standing_marks(text, cues)
    return marks[-1].standing if marks else None


def filed_comment(date: dt.date, key: str | None, standing: str = "", *, is_update: bool = False) -> str:
    """The comment that E2 puts on an entry's first line. Nothing in the key can end it.

    It has the word for the standing where the document's style has no place for a visible mark.
    """
    named = quote(key, safe=":/#@").replace("--", "%2D%2D") if key else ""
    return f"<!-- {' '.join(filter(None, ('e1brief', str(date), UPDATE * is_update, standing, named)))} -->"


def filed_on(line: str, cues: Cues) -> Filed | None:
    """Read E2's comment on a line. A visible mark gives the standing, so an editor can change it."""
    found = FILED.search(line)
    if not found:
        return None
    words = found[2].split()
    key = next((unquote(word) for word in words if ":" in word), None)
    hidden = standing_in(" ".join(word for word in words if ":" not in word), cues)
    standing = hidden or _visible_standing(line[: found.start()], cues) or "anchored"
    return Filed(found[1], key, standing, UPDATE in words)


def _visible_standing(text: str, cues: Cues) -> Standing | None:
    """The mark just before the comment, or else the first that is no part of a title or a sentence."""
    last_field = re.split(r"[(（|]|\*\*", text[-40:])[-1]
    if not last_field.rstrip().endswith(tuple(".!?。！？")) and (standing := standing_in(last_field, cues)):
        return standing
    return next((mark.standing for mark in standing_marks(text, cues) if _is_a_field(text, *mark[1:])), None)


def _is_a_field(text: str, start: int, end: int) -> bool:
    return bool(
        OPENS_A_FIELD.search(text, max(0, start - 6), start) and ENDS_A_FIELD.match(text, end, end + 6)
    )
