"""Tells what a label, a column's name or a heading says about the text under it."""

import re
from functools import cache, lru_cache
from typing import Literal, cast

from e1brief.pipeline.text.cues import Cues, cue, source_of, words_of
from e1brief.pipeline.text.dates import DATE

LabelKind = Literal["title", "link", "field", "background", "references", "aspect"]
KINDS: tuple[LabelKind, ...] = ("title", "references", "link", "field", "background", "aspect")

NUMBERING = re.compile(
    r"\s*(?:\d{1,4}(?:\.\d{1,2}){0,3}(?:[.．](?!\d)|[、)）])"
    r"|[(（\[【]\d{1,4}[)）\]】]|[①-⑳❶-❿]|[(（]?[一二三四五六七八九十]{1,3}[、)）.．]|\d\ufe0f?\u20e3)\s*"
)
# "2.1 Results", but not "2.1 倍" or "2.1 GB".
SECTION_NUMBER = re.compile(r"[1-9]\d?(?:\.\d{1,2}){1,3} (?![\da-z×%倍万亿秒]|[KMGT]?[BKMX]\b)")

REMARK = re.compile(r"[(（][^()（）]{0,80}[)）]")
NOT_WORDS = re.compile(r"[\W_]+")
WORDS = re.compile(r"[^\W_](?:.*[^\W_])?")
JOINED = re.compile(r" ?[/&、] ?| and |与|和")
IDENTIFIER = re.compile(r"[A-Z]{2,10}(?:-\d{4}-\d{3,7}|(?:-[a-z0-9]{4}){3})")
WIDEST_LABEL = 40


def width(text: str) -> int:
    """About how many columns a text fills, which makes Chinese and English lengths comparable."""
    return len(text) if text.isascii() else (len(text) + len(text.encode())) // 2


def word_width(text: str) -> int:
    """The width of its letters and digits. It tells short texts apart, so only the opening is measured."""
    return width(NOT_WORDS.sub("", text[:120]))


def is_identifier(title: str) -> bool:
    """Whether a title is only a tracker's id, such as CVE-2026-1234, which does not say what it is."""
    return bool(IDENTIFIER.fullmatch(title))


def unnumbered(text: str) -> str:
    found = NUMBERING.match(text)
    return text[found.end() :] if found else text


def _bare(label: str) -> str:
    found = WORDS.search(REMARK.sub("", unnumbered(label[:120])))
    return found[0].lower() if found else ""


@lru_cache(maxsize=4096)
def label_kind(label: str, cues: Cues) -> LabelKind | None:
    """The kind of a known label, alone ("Source") or with a qualifier before it ("Primary source")."""
    words = _bare(label) if len(label) < 2 * WIDEST_LABEL else ""
    if not words or width(words) > WIDEST_LABEL:
        return None
    if kind := _known(words, cues):
        return kind
    if (qualifier := cue("label_qualifier", cues).match(words)) and (
        kind := _known(words[qualifier.end() :].strip(), cues)
    ):
        return kind if kind != "title" else None
    first, *others = JOINED.split(words)
    return label_kind(first, cues) if any(label_kind(other, cues) for other in others) else None


def _known(words: str, cues: Cues) -> LabelKind | None:
    found = _labels(cues).fullmatch(words)
    return cast("LabelKind", found.lastgroup) if found else None


@cache
def _labels(cues: Cues) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{kind}>{source_of(words_of(f'label_{kind}', cues))})" for kind in KINDS))


@lru_cache(maxsize=4096)
def is_generic_heading(heading: str, cues: Cues) -> bool:
    """Whether a heading names no thing, like "Today's highlights" or a date."""
    words = DATE.sub("", _bare(heading))
    named = word_width(cue("heading_rubric", cues).sub("", words)) > 0.25 * word_width(words)
    return not named or heads_discarded(heading, cues)


@lru_cache(maxsize=4096)
def heads_discarded(heading: str, cues: Cues) -> bool:
    """Whether a heading or label says only that what follows is discarded."""
    if len(heading) > 2 * WIDEST_LABEL:
        return False
    rest, verdicts = cue("discarded", cues).subn("", _bare(heading))
    return verdicts > 0 and not any(map(str.isalpha, cue("discarded_filler", cues).sub("", rest)))


def names_digest(title: str, cues: Cues) -> bool:
    """Whether the title is that of a digest: it says so, or is little more than a date."""
    dated = (
        bool(DATE.search(title))
        and word_width(cue("heading_rubric", cues).sub("", DATE.sub("", _bare(title)))) < 10
    )
    return dated or is_generic_heading(title, cues) or bool(cue("title_digest", cues).search(title.lower()))
