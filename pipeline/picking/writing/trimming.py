"""Leaves out of a quoted sentence what makes sense only where it stood. No word is added or changed."""

import re

from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import fold

_OPENING = re.compile(r"([^,，\d]{2,60})[,，]\s*")
_LABEL = re.compile(r"(?<![^\s.。;；)）])([^\W\d][\w ]{1,15})[:：]\s*")
_SHORTEST_TITLE = 20


def trimmed(sentence: str, title: str, cues: Cues) -> str:
    return _without_link_back(_without_header(sentence, title, cues), cues)


def _without_header(sentence: str, title: str, cues: Cues) -> str:
    """A run-on entry, "Title (link) Authors. Finding: …", is quoted from its finding."""
    if len(title) < _SHORTEST_TITLE or not sentence.startswith(title):
        return sentence
    for label in _LABEL.finditer(sentence, len(title)):
        if cue("result_label", cues).search(fold(label[1])) and label.end() < len(sentence):
            return sentence[label.end() :]
    return sentence


def _without_link_back(sentence: str, cues: Cues) -> str:
    """Remove an opening such as "To close this gap," which refers to a sentence that is not quoted."""
    opening = _OPENING.match(sentence)
    if not opening or not cue("link_back", cues).search(fold(opening[1])):
        return sentence
    rest = sentence[opening.end() :]
    return rest[0].upper() + rest[1:] if cue("own_voice", cues).match(fold(rest)) else sentence
