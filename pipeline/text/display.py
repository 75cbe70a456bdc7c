"""Prepares text for showing: one clean line, a shortened title, a circled number."""

import re
from unicodedata import east_asian_width

from e1brief.pipeline.text.cues import NO_CUES, cue

# Control characters, direction overrides and lone surrogates: they hide or reorder what is read.
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
WHITESPACE = re.compile(r"\s+")
WEB_ADDRESS = re.compile(r"https?://[^\s/?#]", re.IGNORECASE)
NAME = re.compile(r"(.{2,48}?)(?:: |：| [—–-] |——)")
CUT_WORD = re.compile(r"(?<=\W)[\w.,]{1,14}$", re.ASCII)


def one_line(text: str) -> str:
    if text.isprintable() and "  " not in text:
        return text
    return WHITESPACE.sub(" ", INVISIBLE.sub("", text))


def width_of(text: str) -> int:
    """The columns that a text takes, where a Chinese character takes two."""
    return sum(map(_columns, text))


def _columns(character: str) -> int:
    return 2 if character > "\u10ff" and east_asian_width(character) in "WF" else 1


def clip(text: str, width: int) -> str:
    """Shorten a text to about `width` columns, without ending inside a word or a number."""
    text = one_line(text).strip()
    if len(text) * (1 if text.isascii() else 2) <= width:
        return text
    used = 0
    for index, character in enumerate(text):
        used += _columns(character)
        if used > width and len(text) - index > 3:
            kept = text[:index]
            if character.isascii() and (character.isalnum() or character in ".,"):
                kept = CUT_WORD.sub("", kept)
            return kept.rstrip(" ,;:，；：、(（-") + "…"
    return text


def nickname(title: str, width: int) -> str:
    """Give a short name to a story that is written out elsewhere: "SemPIC" for "SemPIC: Learning to…"."""
    named = NAME.match(title)
    if named and cue("title_tag", NO_CUES).fullmatch(named[1].lower()) and (rest := title[named.end() :]):
        title, named = rest, NAME.match(rest)
    return clip(named[1] if named else title, width)


def circled(number: int) -> str:
    return chr(ord("①") + number - 1) if 1 <= number <= 20 else f"({number})"


def is_web_address(url: str | None) -> bool:
    return bool(url and WEB_ADDRESS.match(url))
