"""Tells a brief from an ordinary note by its opening: the comment in our own, or the title of another's."""

import re
from urllib.parse import unquote

from e1brief.pipeline.markdown.escaping import escape_comment
from e1brief.pipeline.text.cues import NO_CUES, Cues, cue
from e1brief.pipeline.text.dates import DATE, date_in_name
from e1brief.schemas.brief import Brief
from e1brief.schemas.notes import BriefMark

_OUR_COMMENT = re.compile(
    r"^<!-- e1brief schema=\d+ topic=(.{1,200}?) date=(\S{10})[^\n>]{0,200}-->", re.MULTILINE
)
_OPENING = 3000


def our_comment(brief: Brief) -> str:
    """The comment under the title by which we know our own brief again."""
    topic = escape_comment(brief.topic)
    return f"<!-- e1brief schema={brief.schema_version} topic={topic} date={brief.date} -->"


def mark_in(text: str, title: str = "", cues: Cues = NO_CUES) -> BriefMark | None:
    """Whose brief the text is, or None for an ordinary note. `title` comes from the front matter."""
    if ours := _OUR_COMMENT.search(text, 0, _OPENING):
        return BriefMark(topic=unquote(ours[1]), date=date_in_name(ours[2]), ours=True)
    for line in (title, text[:_OPENING].lstrip().partition("\n")[0][:200]):
        if found := cue("brief_title", cues).search(line.lower()):
            topic = DATE.sub("", line[: found.start()]).strip("#* ·•|:：—–-")
            return BriefMark(topic=topic or None, date=date_in_name(line))
    return None
