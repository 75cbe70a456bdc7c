"""Finds the title under which an entry introduces something."""

import re
from collections.abc import Sequence
from itertools import pairwise

from e1brief.pipeline.document.marks import standing_marks
from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.display import width_of
from e1brief.pipeline.text.names import names_in
from e1brief.pipeline.text.short_dates import SHORT_DATE

LONGEST = 300
TAG = re.compile(r"[^\w(（\[【]{0,6}(?:[(（\[【][^()（）\[\]【】]{0,40}[)）\]】]\s*)?")
ASIDE = re.compile(r"\s?[(（\[【]| [—–-] |——|[。；]|\s(?i:arxiv)\b")
EDGES = " \t:：,，.。;；、+＋·—–-"


def marked_title(body: Text, cues: Cues) -> str | None:
    """The bold or linked words that open a text, after a tag such as `(Venue 2025)` if there is one."""
    tag = TAG.match(body.text)
    opening = tag.end() if tag else 0
    spans = [*body.bold[:2], *((link.start, link.end) for link in body.links[:2] if link.url != "#")]
    for start, end in spans:
        words = body.text[start:end].strip()
        if start == 0 or start == opening:
            is_label = words.endswith((":", "：")) and not names_in(words)
            return None if is_label else _tidy(words, cues)
    return None


def plain_title(text: str, cues: Cues) -> str | None:
    """The words that open a short text, up to its first aside."""
    tag = TAG.match(text)
    words = text[tag.end() if tag else 0 :][: LONGEST + 1]
    return _tidy(ASIDE.split(words, maxsplit=1)[0], cues)


def filed_title(bodies: Sequence[Text], cues: Cues) -> str | None:
    """The title of an entry in any of the shapes that E2 copies: its first words that are no tag or label."""
    if bold := next((body.text[slice(*body.bold[0])] for body in bodies if body.bold), None):
        return bold
    for body in bodies:
        edges = sorted({0, len(body.text), *(edge for link in body.links for edge in link[1:])})
        for start, end in pairwise(edges):
            title = plain_title(body.text[start:end].strip(EDGES), cues)
            if (
                title
                and not is_tag(title)
                and not cue("link_word", cues).fullmatch(title.lower().strip("[]"))
            ):
                return title
    return None


def is_tag(words: str) -> bool:
    """Whether the words only say when and where something appeared, as `ICLR 2025` does."""
    rest = SHORT_DATE.sub("", words)
    return rest != words and len(rest.split()) <= 2 and width_of(rest) <= 20


def _tidy(words: str, cues: Cues) -> str | None:
    if marks := standing_marks(words, cues):
        words = words[: marks[0].start].rstrip("(（[【 为是") or words[marks[0].end :].lstrip(")）]】")
    words = words.strip(EDGES)
    return words if 1 < len(words) <= LONGEST and any(letter.isalpha() for letter in words) else None
