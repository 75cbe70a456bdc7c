"""Decides which of an item's links is its main one, which are the same thing, and which are background."""

from typing import NamedTuple

from e1brief.pipeline.notes.labels import label_kind
from e1brief.pipeline.notes.link_roles import (
    Mention,
    bears_name,
    cued,
    is_declared,
    is_fix,
    is_same_thing,
    subject_of,
)
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import Part, is_citation, is_linked_title
from e1brief.pipeline.notes.passages import PlacedNode
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.source_list import name_of

MOST_OUTLETS = 12


class Links(NamedTuple):
    own: list[Ref]
    """The main one first."""
    background: list[Ref]
    rivals: int = 0
    """How many other things have as good a claim to be the subject."""


def links_of(title: str, places: list[PlacedNode], *, guess: bool = True) -> Links:
    """The links of an item, whose first place is its head.

    Without `guess`, a link in prose is the main one only if it bears the item's name.
    """
    mentions, others = _mentions(places)
    if len(mentions) == 1 and guess and mentions[0].ref.kind != "index":  # The usual case.
        only = mentions[0].ref
        return Links([only], [ref for ref in others if ref.key != only.key])
    main = _heading_link(places[0].node) or _main(title, mentions, guess)
    if main is None and guess and (cited := _only_reference(places)):
        return Links([cited], [ref for ref in others if ref.key != cited.key])
    if main is None:
        return Links([], [mention.ref for mention in mentions] + others)
    # A bare id says what the thing is, but the note's own address for it is the one to show.
    written = next(
        (one.ref for one in mentions if one.ref.key == main.ref.key and one.ref.written == "link"), main.ref
    )
    own, rivals = [written], set()
    tickets = len({one.ref.key for one in mentions if one.ref.kind == "ticket"} - {main.ref.key})
    for mention in mentions:
        ref = mention.ref
        if ref.key == main.ref.key:
            if ref.written == "link":
                own.append(ref)
        elif len(own) < MOST_OUTLETS and is_same_thing(main, mention, title, tickets):
            own.append(ref)
        else:
            others.append(ref)
            if _is_rival(main, mention):
                rivals.add(ref.key)
    doubtful = _too_many(own, main)
    others += [ref for ref in own if ref.key in doubtful]
    own = [ref for ref in own if ref.key not in doubtful]
    keys = {ref.key for ref in own}
    return Links(own, [ref for ref in others if ref.key not in keys], len(rivals - keys))


def _only_reference(places: list[PlacedNode]) -> Ref | None:
    """The one thing that an item without other links lists as its references, if there is just one."""
    listed = [
        ref
        for node, label, *_ in places
        if node.part.refs and label_kind(label, node.cues) == "references"
        for ref in node.part.refs
    ]
    return listed[0] if len({ref.key for ref in listed}) == 1 and listed[0].kind != "index" else None


def _too_many(own: list[Ref], main: Mention) -> set[str]:
    """The keys that are too many to be one thing: several fixes, or addresses all over the item."""
    changes = {ref.key for ref in own if ref.kind == "ticket"} - {main.ref.key}
    scattered = {ref.key for ref in own if ref.kind == "page"} - {ref.key for ref in main.part.refs}
    return (changes if len(changes) > 1 else set()) | (scattered if len(scattered) > 3 else set())


def _mentions(places: list[PlacedNode]) -> tuple[list[Mention], list[Ref]]:
    mentions, others = [], []
    names = [place.node for place in places if place.node.part.kind == "title"]
    row = places[0].node
    for node, _, role, in_table, *_ in places:
        part = node.part
        row = node if node.shape == "row" else row
        for ref in part.refs:
            if (role == "background" and ref.kind != "thread") or (
                node.kind == "field" and ref.kind == "page"
            ):
                others.append(ref)
                continue
            if in_table:
                declared = row.is_link_row
            elif node is places[0].node or node.shape == "cell":
                declared = node.is_heading or node.kind in ("link", "title") or is_declared(part, ref)
            else:
                named = len(names) == 1 and node is names[0]
                declared = named or part.is_link_line or _is_title_link(part, ref, places)
            mentions.append(Mention(ref, part, declared))
    return mentions, others


def _is_title_link(part: Part, ref: Ref, places: list[PlacedNode]) -> bool:
    """Whether the line is one link and little else, right under the head or at the item's end."""
    # After the item's address, a link with a title of its own is further reading.
    edge = part is places[1].node.part or (
        part is places[-1].node.part
        and not (is_linked_title(part, ref) and any(place.node.part.is_link_line for place in places))
    )
    return edge and len(part.refs) <= 3 and ref.start <= 4 and len(part.text.text) - part.refs[-1].end < 4


def _heading_link(head: Node) -> Mention | None:
    ref = head.title_link
    return Mention(ref, head.part, True) if ref else None


def _main(title: str, mentions: list[Mention], guess: bool) -> Mention | None:
    usable = [one for one in mentions if one.ref.kind != "index"]
    if declared := [one for one in usable if one.declared and not _is_aside(one)]:
        # Of a shared line of addresses, the one that the text itself names.
        named = {one.ref.key for one in usable if not one.declared and not _is_aside(one)}
        several = declared[0].ref.kind == "ticket" and declared[0].ref is not subject_of(declared[0].part)
        return _first_of([one for one in declared if several and one.ref.key in named] or declared)
    titled = mentions and mentions[0].declared and mentions[0].ref.kind == "index"
    if titled and (not is_citation(mentions[0].part, mentions[0].ref) or _is_home_of(mentions[0].ref, title)):
        return mentions[0]
    usable = [one for one in usable if not _is_aside(one)] or (usable if guess else [])
    if guess:
        linked = [one for one in usable if one.ref.written != "number"] or usable
        likely = [
            one
            for one in linked[:20]
            if one.ref.kind in ("paper", "release", "ticket") or bears_name(one, title)
        ]
        return _first_of(likely or linked) if linked else None
    opening = [one for one in usable[:20] if one.part is usable[0].part]
    return next((one for one in opening if bears_name(one, title)), None)


def _is_home_of(ref: Ref, title: str) -> bool:
    return ref.key.is_home and name_of(title) == ref.key.host.split(".")[:1]


def _is_aside(mention: Mention) -> bool:
    ref, part, _ = mention
    if ref is subject_of(part) or part.is_link_line:
        return False
    return cued("link_related", part, ref) or (
        ref.kind == "ticket" and ref.start < part.end and is_fix(part, ref)
    )


def _first_of(mentions: list[Mention]) -> Mention:
    """Choose the first link, unless it is a thread, repository or bare CVE id that accompanies another."""
    first = mentions[0]
    if first.ref.kind == "page" and first.ref.written == "id":
        return next((one for one in mentions if one.ref.written == "link"), first)
    if first.ref.kind == "thread":
        return next((one for one in mentions if one.ref.kind != "thread"), first)
    if first.ref.kind == "repository":
        titled = first.ref is subject_of(first.part) and not is_citation(first.part, first.ref)
        better = ("release", "ticket") if titled else ("paper", "release", "ticket")
        return next((one for one in mentions if one.ref.kind in better), first)
    return first


def _is_rival(main: Mention, other: Mention) -> bool:
    if other.ref.kind != main.ref.kind or other.ref.kind not in ("paper", "ticket", "release", "repository"):
        return False
    if main.ref is subject_of(main.part) and not other.ref.start - main.ref.end < 4:
        return False
    alike = other.declared == main.declared and (other.ref.written == "number") == (
        main.ref.written == "number"
    )
    return alike and other.part is main.part and not cued("link_related", other.part, other.ref)
