"""Judges how a text presents a link, and whether two of its links lead to the same thing."""

import re
from typing import NamedTuple

from e1brief.pipeline.notes.parts import Part, is_citation
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.source_list import shares_name
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.sentences import sentence_around

BESIDE_LEAD = re.compile(r"[\W_]{0,8}(?:(?:PR|Issue|RFC) ?)?", re.IGNORECASE)
LAST_PAUSE = re.compile(r".*(?:，|, )", re.DOTALL)
AT_THE_LINK = re.compile(r"[\s:：]*(?:#\d|$)")
CUE_REACH = 36


class Mention(NamedTuple):
    """A reference with its text. It is `declared` if it is given as the item's address, not in prose."""

    ref: Ref
    part: Part
    declared: bool


def subject_of(part: Part) -> Ref | None:
    """The reference that a text opens with, or that stands in or right beside its title."""
    for ref in part.refs[:3]:
        if ref.kind == "index" and is_citation(part, ref):
            continue
        edge = part.lead[1] if part.lead and part.titled else part.start
        if ref.start <= edge or BESIDE_LEAD.fullmatch(part.text.text, edge, ref.start):
            return ref
    return None


def is_declared(part: Part, ref: Ref) -> bool:
    return ref.start >= part.end or part.kind == "link" or ref is subject_of(part)


def cued(name: str, part: Part, ref: Ref) -> bool:
    """Whether one of the cue's words comes just before the reference, in the same clause."""
    floor = part.start if part.start <= ref.start else 0
    opening, _ = sentence_around(part.text.text, ref.start, ref.start, CUE_REACH)
    before = part.text.text[max(floor, opening) : ref.start]
    if pause := LAST_PAUSE.match(before):
        before = before[pause.end() :]
    words = part.text.text[ref.start : ref.end] if ref.end - ref.start < 20 else ""
    return bool(cue(name, part.cues).search(f"{before}{words}".lower()))


def is_fix(part: Part, ref: Ref) -> bool:
    """Whether the text calls the link a fix or what is fixed: "fixed by #2", "fixes #1", "#2 fixes it"."""
    words = part.text.text
    before = words[max(0, ref.start - CUE_REACH) : ref.end].lower()
    rests = (before[found.end() :] for found in cue("link_fix", part.cues).finditer(before))
    if any(AT_THE_LINK.match(cue("link_fix_filler", part.cues).sub("", rest)) for rest in rests):
        return True
    return bool(
        cue("link_fixes_it", part.cues).match(words[ref.end : ref.end + CUE_REACH].lower().lstrip(" )）"))
    )


def bears_name(mention: Mention, title: str) -> bool:
    ref, part, _ = mention
    return shares_name(title, part.text.text[ref.start : ref.end], ref.key)


def is_same_thing(main: Mention, other: Mention, title: str, issues: int) -> bool:
    """Whether `other` is the same thing as the main link. `issues` counts the item's other tickets."""
    ours, theirs = main.ref.kind, other.ref.kind
    if theirs == "index" or cued("link_related", other.part, other.ref):
        return False
    if theirs == "thread":
        return ours != "thread"
    if theirs == "ticket":
        return _is_same_change(main, other, title, issues)
    if theirs == "repository":
        return ours in ("paper", "page", "thread") and (
            bears_name(other, title)
            or ((other.declared or cued("label_link", other.part, other.ref)) and ours == "paper")
        )
    if theirs == ours == "paper":
        return other.declared and other.ref.key[:4] != main.ref.key[:4]
    if theirs == "paper" and ours == "page" and other.part is main.part:
        # Among outlets, a paper may only be on the same subject. One that is called "the paper" is not.
        return other.declared and cued("label_names", other.part, other.ref)
    return other.declared and ours != "ticket" and (theirs == "page" or ours in ("page", "repository"))


def _is_same_change(main: Mention, other: Mention, title: str, issues: int) -> bool:
    """Whether the links are an issue and its fix, or a release and the one change that it ships."""
    ours, theirs = main.ref, other.ref
    if ours.key.project != theirs.key.project:
        return False
    if ours.kind == "release":
        return issues == 1 and not re.search(r"@v?\d+\.\d", ours.key)
    if ours.kind != "ticket" or issues > 2 or (ours.is_pull and theirs.is_pull):
        return False
    if is_fix(other.part, theirs):
        return True
    said = f"{title} {main.part.text.text[:600]} {other.part.label}".lower()
    paired = ours.is_pull != theirs.is_pull and issues == 1 and other.declared
    return paired and bool(cue("link_fix", main.part.cues).search(said))
