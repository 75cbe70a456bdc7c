"""Tells whether words are denied. The denying words are the cues of `data/cues/figures.toml`."""

import re

from e1brief.pipeline.text.cues import NO_CUES, Cues, cue

_PAUSE = re.compile(r"[，,:：（(。;；\n]|[.!?] ")
# "Could not be reproduced" asserts a failure, and quoted words are somebody else's.
_NOT_MEANT = re.compile(r"could $|[“\"「][^”\"」]*[”\"」]")
_REACH = 160


def denies(text: str, cues: Cues = NO_CUES, *, hedges: bool = False) -> bool:
    """Whether the text holds a denial. With `hedges`, a condition, a doubt or a wish counts as one."""
    text = cue("denial_exception", cues).sub(" ", text.lower())
    return bool(cue("denial", cues).search(text) or (hedges and cue("evidence_negation", cues).search(text)))


def is_negated(text: str, at: int, cues: Cues = NO_CUES, *, hedges: bool = False, words: int = 5) -> bool:
    """Whether the last few words before the offset `at`, within its clause, deny what stands there."""
    lead = _NOT_MEANT.sub("", _PAUSE.split(text[max(0, at - _REACH) : at])[-1].lower())
    near = " ".join(lead.split(" ")[-words:]) if lead.isascii() else lead[-words - 2 :]
    return denies(near, cues, hedges=hedges)
