"""Titles an article by its file's name, where web clippers and note apps keep the title."""

import re
from pathlib import PurePosixPath

from e1brief.pipeline.notes.labels import is_generic_heading, word_width
from e1brief.pipeline.notes.titles import clean_title
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.notes import Reading

STAMP = r"(?:19|20)\d\d[-_.]?\d\d[-_.]?\d\d(?:[-_ T]?\d\d(?:[-_:.]?\d\d){1,2}(?!\w*[A-Za-z]{2}))?"
NO_PART_OF_TITLE = re.compile(rf"^{STAMP}Z?|{STAMP}$| [0-9a-f]{{32}}$| \(\d\)$")
NARROWEST_NAME = 10


def titled_by_name(reading: Reading, path: str, cues: Cues) -> Reading:
    """Give the same reading, unless it lacks a title and the name reads as one."""
    if not reading.untitled:
        return reading
    item = reading.items[0]
    name = NO_PART_OF_TITLE.sub("", PurePosixPath(path).stem).strip("-_ ")
    if " " not in name and name.isascii():
        # A slug is a clipping's title. Without an address it is only what an agent calls its file.
        words = re.split("_" if "_" in name else "-", name)
        name = " ".join(words) if item.url and len(words) > 2 else ""
    title = clean_title(name, cues)
    if word_width(title) < NARROWEST_NAME or is_generic_heading(title, cues):
        return reading
    return reading.model_copy(update={"items": (item.model_copy(update={"title": title}),)})
