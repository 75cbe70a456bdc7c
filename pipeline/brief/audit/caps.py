"""Checks that no increment is rated above a cap that the brief states or that its evidence sets."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from e1brief.pipeline.brief.audit.claims import asserted, clause_before, finding
from e1brief.pipeline.brief.audit.files import paths_in, source_list
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief, ParsedIncrement
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.negation import is_negated
from e1brief.pipeline.text.numbers import NUMBER_WORDS, value_of
from e1brief.pipeline.text.sentences import sentences_in
from e1brief.schemas.audit import Finding

SMALL = "|".join(["[1-5]", *(word for word, value in NUMBER_WORDS.items() if 1 <= value <= 5)])
STARS = re.compile(
    rf"[★⭐] ?[×x*] ?([1-5])|([★⭐]+)|(?<![\d.])({SMALL})[ -]?(?:/ ?5(?!\d)|颗?星|stars?\b|out of 5|[★⭐])",
    re.IGNORECASE,
)
BARE = re.compile(r"(?<![\w.])([1-5])(?= ?(?:$|[,;。)]|\.(?!\d)))", re.ASCII)
LEAD_IN = re.compile(r"[ :=(]*(?:为|是|只能|给|评|at|of|is|to|rating)?[ :]*")
RUBRIC = {
    "audit_cap_snippet": (3, "only a snippet was seen"),
    "audit_cap_claim": (3, "the claim is unaudited"),
    "audit_cap_none": (2, "there is no source"),
}
FILLERS = re.compile(r"\b(?:an?|the|for|is|are|of|at|to|and|with|stars?|evidence)\b|[的为是均]")
MOST_GENERAL_CAPS = 20


class Cap(NamedTuple):
    stars: int
    line: BriefLine
    why: str


def check_caps(brief: ParsedBrief) -> Iterator[Finding]:
    legends = (*brief.lines_in("increments"), *brief.summary)
    general = [cap for line in legends for cap in _legend(line)][:MOST_GENERAL_CAPS]
    by_file = {
        PurePosixPath(listed.path).name: cap
        for listed in source_list(brief)
        if listed.path and (cap := _stated(listed.line))
    }
    for increment in brief.increments:
        line = next(iter(increment.lines_in("credibility")), increment.heading)
        stars = _rating(line)
        caps = [
            *_own_caps(increment),
            *_inherited(increment, by_file),
            *(cap for cap in general if _applies(cap.why, increment)),
        ]
        if broken := [cap for cap in caps if cap.stars < stars]:
            cap = broken[0]
            where = f"line {cap.line.number}: {cap.why}"
            message = f"line {line.number} gives {stars} stars, above the cap of {cap.stars} ({where})"
            below = [cap.line] if cap.line.number > increment.heading.number else []
            yield finding("cap_exceeded", message, line, *below)


def _count(found: re.Match[str]) -> int:
    return len(found[2]) if found[2] else value_of(found[1] or found[3])


def _rating(line: BriefLine) -> int:
    """The stars in a credibility field, or in the heading of an increment that has no such field."""
    if line.field != "credibility":
        return max(line.text.count("★"), line.text.count("⭐"))
    found = STARS.search(line.value)
    if found and not line.says("audit_cap", clause_before(line.value, found.start())):
        return _count(found)
    return int(line.value[0]) if re.match(r"[1-5](?![\d.])", line.value) else 0


def _stated(line: BriefLine) -> Cap | None:
    """The cap that the line states: a word for a cap, with stars right before or after it."""
    lowered = line.text.lower()
    for word in cue("audit_cap", line.cues).finditer(lowered):
        lead_in = LEAD_IN.match(lowered, word.end())
        start = lead_in.end() if lead_in else word.end()
        before = re.search(
            rf"({SMALL})[ -]?(?:星|stars?) ?$", lowered[max(0, word.start() - 14) : word.start()]
        )
        if line.says(
            "audit_lifted",
            clause_before(lowered, word.start()) + lowered[word.end() : word.end() + 24].partition(";")[0],
        ):
            continue
        if found := STARS.match(lowered, start):
            return Cap(_count(found), line, "stated there")
        if found := before or BARE.match(lowered, start):
            return Cap(value_of(found[1]), line, "stated there")
    return None


def _own_caps(increment: ParsedIncrement) -> Iterator[Cap]:
    lines = increment.lines_in("credibility", "source")
    yield from (stated := list(filter(None, map(_stated, lines))))
    if stated or any(any(asserted("evidence_full_read", line.value, line)) for line in lines):
        return
    several = len(paths_in(increment.text_in("source"))) > 1
    for line in increment.lines_in("credibility") if several else lines:
        for name, (stars, why) in RUBRIC.items():
            found = line.says(name, line.value)
            if found and not is_negated(line.value, found.start(), line.cues, hedges=True):
                yield Cap(stars, line, why)


def _inherited(increment: ParsedIncrement, by_file: dict[str, Cap]) -> list[Cap]:
    """The loosest cap of its notes, if the list of sources caps them all."""
    caps = [by_file.get(PurePosixPath(path).name) for path in paths_in(increment.text_in("source"))]
    return [max(filter(None, caps), key=lambda cap: cap.stars)] if caps and all(caps) else []


def _legend(line: BriefLine) -> Iterator[Cap]:
    """The caps by kind of evidence, as in "caps: abstract only 3, issue 2". Each has its kind in `why`."""
    for sentence in (one.lower().rstrip("。.") for one in sentences_in(line.text)):
        if not line.says("audit_cap", sentence) or not re.search(
            "可信|评级|星|[★⭐]|credib|rating|star", sentence
        ):
            continue
        for clause in re.split(r"[,;、]", sentence):
            if found := STARS.search(clause) or BARE.search(clause):
                stars = _count(found) if found.re is STARS else int(found[1])
                kind = clause[: found.start()].rstrip(" :=≤").rpartition(":")[2]
                kind = cue("audit_field_credibility", line.cues).sub(
                    "", cue("audit_cap", line.cues).sub("", kind)
                )
                yield Cap(stars, line, kind.strip())


def _applies(kind: str, increment: ParsedIncrement) -> bool:
    """Whether the credibility field uses every word of the kind. Two Chinese characters are a word."""
    said = increment.text_in("credibility").lower()
    is_preprint = any(line.says("audit_preprint", line.value) for line in increment.lines_in("source"))
    if is_preprint and not increment.heading.says("evidence_accepted", said):
        said += " 预印本 preprint"
    kind = FILLERS.sub(" ", kind)
    if runs := re.findall(r"[\u4e00-\u9fff]{2,}", kind):
        pairs = [
            [run[start : start + 2] for start in (max(0, at - 1), min(at, len(run) - 2))]
            for run in runs
            for at in range(len(run))
        ]
        return all(any(pair in said for pair in either) for either in pairs)
    words = re.findall(r"[a-z]{2,}", kind)
    return bool(words) and all(word.removesuffix("s") in said for word in words)
