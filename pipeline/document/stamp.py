"""Finds the document's own version and cutoff, such as `v3.34 · 2026-09-16 05:00`."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from e1brief.pipeline.document.marks import FILED
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import MOMENT, moment_of
from e1brief.pipeline.text.names import names_in
from e1brief.schemas.document import DocumentFile

HEAD_LINES = 40
FOOT_LINES = 4
LINE_WIDTH = 400

NUMBER = re.compile(
    r"(?<![A-Za-z0-9./-])(?P<v>[vVｖ])?(?P<number>\d{1,6}(?:\.\d{1,6}){0,3})(?![\w/-]|\.\d)", re.ASCII
)
FILLER = " \t\xa0\u3000*_`\"'>#:：=·•・|｜,，;；—–-/@()（）[]【】<!"
SEPARATOR = re.compile(r"[·•・|｜,，;；—–(（\[【]")
LISTED = re.compile(r"\s*(?:[-*+]\s|\d+[.)]\s|\|)")
SUBHEADING = re.compile(r"#{2,6}\s")


class Mark(NamedTuple):
    """Where a version or a cutoff is written."""

    path: str
    line: int
    found: re.Match[str]
    at_foot: bool


class Stamp(NamedTuple):
    """Every place that gives the current version, and every place that gives the current cutoff."""

    versions: tuple[Mark, ...] = ()
    cutoffs: tuple[Mark, ...] = ()

    @property
    def version(self) -> str | None:
        return self.versions[0].found[0] if self.versions else None

    @property
    def cutoff(self) -> dt.datetime | None:
        return moment_of(self.cutoffs[0].found) if self.cutoffs else None


def find_stamp(files: Sequence[DocumentFile], cues: Cues) -> Stamp:
    """The stamp at the head or foot of the first file that has one."""
    stamps = (_stamp_of(file, cues) for file in files)
    return next((stamp for stamp in stamps if stamp.versions or stamp.cutoffs), Stamp())


def _stamp_of(file: DocumentFile, cues: Cues) -> Stamp:
    versions: list[Mark] = []
    cutoffs: list[tuple[int, Mark]] = []
    for number, line, at_foot in _edges(file.text, cues):
        version = next((found for found in NUMBER.finditer(line) if _is_version(found, cues)), None)
        if version:
            versions.append(Mark(file.path, number, version, at_foot))
        for found in MOMENT.finditer(line):
            rank = _cutoff_rank(found, version if versions and versions[0].found[2] in line else None, cues)
            if rank is not None and moment_of(found):
                cutoffs.append((rank, Mark(file.path, number, found, at_foot)))
    # A date that is merely "last updated" is a cutoff only in a document that counts its versions.
    ranked = [mark for rank, mark in sorted(cutoffs, key=lambda pair: pair[0]) if versions or rank == 0]
    return Stamp(
        tuple(mark for mark in versions if mark.found["number"] == versions[0].found["number"]),
        tuple(mark for mark in ranked if moment_of(mark.found) == moment_of(ranked[0].found)),
    )


def _edges(text: str, cues: Cues) -> Iterator[tuple[int, str, bool]]:
    """The lines that may hold a stamp: those before the first section, and a short last paragraph."""
    lines = text.rstrip().split("\n")
    head = list(takewhile(lambda line: not _ends_the_head(line, cues), lines[:HEAD_LINES]))
    if not head and SUBHEADING.match(lines[0]):  # The document's title, at any depth.
        head = [lines[0], *takewhile(lambda line: not _ends_the_head(line, cues), lines[1:HEAD_LINES])]
    foot = list(takewhile(lambda line: line.strip("-*_ "), reversed(lines)))[::-1]
    above = len(lines) - len(foot)
    closes = above > FOOT_LINES >= len(foot) and not any(
        LISTED.match(line) or FILED.search(line) for line in foot
    )
    for number, line in enumerate(head[:above] if closes else head, 1):
        yield number, line[:LINE_WIDTH], False
    for number, line in enumerate(foot if closes else (), above + 1):
        yield number, line[:LINE_WIDTH], True


def _ends_the_head(line: str, cues: Cues) -> bool:
    title = line.strip(FILLER).lower()
    about_the_version = re.match(r"v\d", title) or cue("stamp_version", cues).match(title)
    return bool(FILED.search(line) or (SUBHEADING.match(line) and not about_the_version))


def _is_version(found: re.Match[str], cues: Cues) -> bool:
    """Tell the document's version from that of a product that it mentions."""
    before = found.string[: found.start()].rstrip(FILLER)
    after = found.string[found.end() :].strip(FILLER + "\r")
    lead = SEPARATOR.split(before)[-1].strip(FILLER)
    if label := _label(lead, "stamp_version", cues):
        return not names_in(lead[: label.start()]) and bool(
            label.start() < 12 or found.string.startswith("#")
        )
    if not found["v"]:
        return False
    dated = MOMENT.search(after[:40])
    if not before:
        return not after or bool(dated) or bool(SEPARATOR.match(found.string[found.end() :].lstrip(" *_")))
    if found.string.startswith("# "):
        set_apart = SEPARATOR.search(found.string, len(before), found.start())
        return bool(dated and dated["hour"]) or (
            (not after or bool(dated)) and bool(set_apart or not names_in(lead.split()[-1]))
        )
    return bool(dated and dated["hour"]) and not LISTED.match(found.string)


def _cutoff_rank(found: re.Match[str], version: re.Match[str] | None, cues: Cues) -> int | None:
    """Rank a time as the cutoff: 0 if it is called that, 1 beside the version, 2 as "last updated"."""
    before = found.string[: found.start()].rstrip(FILLER)
    in_prose = (
        len(found.string[found.end() :].strip(FILLER + "\r.。")) > 0 and not found["hour"] and not version
    )
    if _label(before, "stamp_cutoff", cues) and not in_prose:
        return 0
    if version:
        return 1
    return 2 if _label(before, "stamp_updated", cues) and not in_prose else None


def _label(text: str, name: str, cues: Cues) -> re.Match[str] | None:
    """The cue's word with which the text ends."""
    lowered = text.lower()
    return next((found for found in cue(name, cues).finditer(lowered) if found.end() == len(lowered)), None)
