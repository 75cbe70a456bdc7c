"""Leaves out of a quoted sentence what makes sense only where it stood. No word is added or changed."""

import re

from e1brief.pipeline.notes.labels import label_kind
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.terms import fold

_OPENING = re.compile(r"([^,，\d]{2,60})[,，]\s*")
_LABEL = re.compile(r"(?<![^\s.。;；)）])([^\W\d][\w ]{1,15})[:：]\s*")
_SHORTEST_TITLE = 20
_OPENING_WORDS = re.compile(r"(?:[!-~]+ ?|[^!-~]{1,2}){1,7}(?:(?<![,:;] )[!-~]+ ){0,7}")
"""Seven words, or the first clause up to fourteen."""
_POINTS_AT_NOTHING = re.compile(
    r"\bsuch (?:as|that)\b|\bth(?:at|ose) (?:of|in|with|from)\b"
    r"|(?<!\bof )(?<!\bto )(?<!\bon )(?<=[\w),] )that(?! (?:assumption|claim|gap|idea|problem|question|view))"
)


def trimmed(sentence: str, title: str, cues: Cues) -> str:
    return _without_link_back(_without_header(sentence, title, cues), cues)


def points_back(folded: str, cues: Cues) -> bool:
    """Whether a sentence opens with an "it", "this" or "that assumption" that stands for earlier words."""
    text = cue("the_subject", cues).sub("_", cue("the_thing", cues).sub("_", folded))
    opening = _OPENING_WORDS.match(_POINTS_AT_NOTHING.sub("_", text))
    leans = cue("anaphor", cues).match(text) or re.match(r"we \w+ (?:it|them)\b", text)
    return bool(leans or (opening and cue("points_back", cues).search(opening[0])))


def _without_header(sentence: str, title: str, cues: Cues) -> str:
    """A run-on entry, "Title (link) Authors. Finding: …", is quoted from its finding."""
    titled = len(title) >= _SHORTEST_TITLE and sentence.startswith(title)
    header = len(title) if titled else sentence.find(" et al")
    for label in _LABEL.finditer(sentence, header) if header > 0 else ():
        tells = cue("result_label", cues).search(fold(label[1])) or label_kind(label[1], cues) == "aspect"
        if tells and label.end() < len(sentence):
            return sentence[label.end() :]
    return sentence


def _without_link_back(sentence: str, cues: Cues) -> str:
    """Remove an opening such as "To close this gap," which refers to a sentence that is not quoted."""
    opening = _OPENING.match(sentence)
    if not opening or not cue("link_back", cues).search(fold(opening[1])):
        return sentence
    rest = sentence[opening.end() :]
    return rest[0].upper() + rest[1:] if cue("own_voice", cues).match(fold(rest)) else sentence
