"""Cuts a passage that holds several things into one clause for each, with its standing."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from e1brief.pipeline.document.marks import standing_in, standing_marks
from e1brief.pipeline.markdown.inline import Span, Text
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.sentences import marks_outside_brackets, sentence_spans
from e1brief.schemas.document import Standing

LISTS = r"\s\+\s|＋|、"
COMMAS = r"，|, "
LEAD_IN = re.compile(r"[^:：]{0,80}(?:：|: )")


class MarkedClause(NamedTuple):
    body: Text
    standing: Standing | None
    listed: bool
    """It is one of an enumeration, so its words are the thing's name."""


def clauses_of(body: Text, cues: Cues, *, commas: bool) -> list[MarkedClause]:
    """The passage's sentences, each cut again where it enumerates, and at commas if asked."""
    clauses: list[MarkedClause] = []
    for start, end in _statements(body.text):
        spans = _split(body.text, (start, end), f"{LISTS}|{COMMAS}" if commas else LISTS)
        texts = [body.text[a:b] for a, b in spans]
        if (
            len(spans) > 1
            and (lead := LEAD_IN.match(texts[0]))
            and not body.part(start, start + lead.end()).links
        ):
            spans[0] = (start + lead.end(), spans[0][1])
        listed = len(spans) > 1 and bool(re.search(LISTS, body.text[start:end]))
        clauses += [
            MarkedClause(body.part(*span), standing, listed)
            for span, standing in zip(spans, _standings(texts, cues), strict=True)
        ]
    return clauses


def _standings(texts: list[str], cues: Cues) -> Iterator[Standing | None]:
    """Give each clause its standing, also from a mark before a colon or at the end of the sentence."""
    last = standing_marks(texts[-1], cues)
    bracketed = bool(last) and any(bracket in texts[-1][: last[-1].start] for bracket in "(（[【")
    shared = (
        last
        and (cue("standing_of_all", cues).search(texts[-1].lower()) or not bracketed)
        and not any(standing_marks(text, cues) for text in texts[:-1])
    )
    running = last[-1].standing if shared and not LEAD_IN.match(texts[-1]) else None
    for text in texts:
        lead = LEAD_IN.match(text)
        running = (standing_in(lead[0], cues) if lead else None) or running
        yield standing_in(text, cues) or running


def _statements(text: str) -> list[Span]:
    """The sentences, also parted at semicolons. A remark in brackets stays whole, however many it holds."""
    starts = {start for start, _ in sentence_spans(text, semicolons=True)}
    after_marks = marks_outside_brackets(text, r"[^\w\s]\s*", 0, len(text)) if len(starts) > 1 else ()
    return list(pairwise([0, *(mark.end() for mark in after_marks if mark.end() in starts), len(text)]))


def _split(text: str, span: Span, separators: str) -> list[Span]:
    """The parts between separators that stand outside brackets."""
    cuts = (mark.end() for mark in marks_outside_brackets(text, separators, *span) if mark.end() < span[1])
    return list(pairwise([span[0], *cuts, span[1]]))
