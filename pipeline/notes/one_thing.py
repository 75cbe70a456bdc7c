"""Tests whether a heading, a lead-in or a note is about one thing, given what is linked under it."""

from typing import Literal, NamedTuple

from e1brief.pipeline.notes.jottings import are_jottings
from e1brief.pipeline.notes.labels import is_generic_heading, is_identifier, names_digest
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.dates import DATE


class Thing(NamedTuple):
    """Something linked under a node, and how plainly the note presents it as an entry of its own."""

    ref: Ref
    size: int
    form: Literal["address", "mention", "cited", "listed", "titled", "headed"]
    """A link line; a link in prose; prose that cites it; a bullet; a titled bullet or row; a section."""


def is_source_list(node: Node) -> bool:
    """Whether the node lists sources, references or contents, so that nothing in it is an item."""
    kind = node.part.kind
    if kind == "references" and node.shape != "cell":
        return node.is_heading or bool(node.children) or not node.part.refs
    if (
        kind == "link"
        and node.is_heading
        and cue("label_sources", node.cues).search(node.part.text.text.lower())
    ):
        return sum(child.linked for child in node.children) > 3  # "来源" may also head one address.
    return False


def _count(things: list[Thing]) -> int:
    return len({thing.ref.key for thing in things})


def _share(things: list[Thing], node: Node) -> float:
    return sum(thing.size for thing in things) / max(1, node.size - len(node.part.text.text.encode()))


def outweighs(entries: list[Thing], address: Ref, node: Node) -> bool:
    """Whether entries make up so much of a node that it is only their context, despite its own address."""
    plain = [thing for thing in entries if thing.form in ("listed", "titled", "headed")]
    if address.kind == "release":
        plain = [thing for thing in plain if thing.ref.key.project != address.key.project]
    if address.kind == "repository" and any(thing.ref.key.project == address.key.project for thing in plain):
        return _count(plain) > 1 or _share(plain, node) > 0.5
    headed = [thing for thing in plain if thing.form == "headed"]
    if address.kind in ("paper", "ticket") and not headed:
        plain = [thing for thing in plain if thing.ref.kind == address.kind and thing.size > 60]
        return _count(plain) > 1 and _share(plain, node) > 0.7 and address.written != "link"
    return _share(plain, node) > 0.6 if headed else _count(plain) > 1 and _share(plain, node) > 0.75


def is_bare_list(node: Node, addresses: list[Ref]) -> bool:
    """Whether the node holds nothing but addresses, one to a line."""
    bare = node.is_heading and not node.part.refs and all(child.part.is_link_line for child in node.children)
    return bare and len({ref.key for ref in addresses if ref.kind == addresses[0].kind}) > 1


def is_single(node: Node, entries: list[Thing]) -> bool:
    """Whether a node without an address is about one thing."""
    if not node.children:
        return True
    words = node.part.text.text
    if is_generic_heading(words, node.cues) if node.is_heading else _leads_in(node):
        return node.is_heading and _dwells_on_one(node, entries)
    subsections = [child for child in node.children if child.is_heading]
    if not _has_aspects(subsections) or any(
        not child.kind and is_generic_heading(child.part.text.text, node.cues)
        for child in subsections
        if child.shape == "section"
    ):
        return False
    plain = [thing for thing in entries if thing.form != "mention"]
    if any(thing.form == "headed" for thing in plain):
        return False
    in_passing = entries and all(thing.ref.written == "number" for thing in entries)
    if node.is_heading and in_passing and _share(entries, node) < 0.5:
        return False
    if _count(plain) > 1:
        return _share(plain, node) < 0.4
    if any(thing.form == "titled" for thing in plain):
        return _share(plain, node) < 0.25 and not _is_titled_list(node)
    return not _one_each(node, entries) and not (node.is_heading and not entries and _is_titled_list(node))


def _dwells_on_one(node: Node, entries: list[Thing]) -> bool:
    """Whether it is prose that links one thing, at its start or its very end, as a "pick of the week" is."""
    first, *rest = node.children
    if not rest or _count(entries) != 1 or entries[0].ref.kind == "ticket" or first.shape != "paragraph":
        return False
    last = rest[-1].part
    closes = len(rest) < 4 and bool(last.refs) and len(last.text.text) - last.refs[-1].end < 2
    in_prose = all(child.shape in ("paragraph", "quote") and not child.part.titled for child in rest)
    return in_prose and (first.linked or closes)


def _leads_in(node: Node) -> bool:
    """Whether the text introduces a list, as "Three things stood out:" or a table's caption does."""
    if node.part.titled:
        return node.children[0].shape == "row" or is_generic_heading(node.part.label, node.cues)
    return node.part.text.text.endswith((":", "：")) and not node.part.numbered


def _has_aspects(subsections: list[Node]) -> bool:
    return 3 * sum(child.kind is not None for child in subsections) >= len(subsections)


def _is_titled_list(node: Node) -> bool:
    """Whether the node consists mostly of entries with titles of their own."""
    titled = [
        child
        for child in node.children
        if (child.part.titled and len(child.part.label.encode()) > 14 and child.size > 60)
        or is_identifier(child.part.label)
    ]
    return len(titled) > 1 and sum(child.size for child in titled) > 0.7 * node.size


def _one_each(node: Node, entries: list[Thing]) -> bool:
    """Whether every section, or nearly every paragraph, links a thing of its own."""
    sections = [child for child in node.children if child.shape == "section" and not is_source_list(child)]
    if len(sections) > 2 and all(child.whole and child.linked for child in sections):
        return _count(entries) >= len(sections) and all(
            child.children and child.children[0].linked for child in sections
        )
    named = [thing for thing in entries if thing.ref.kind in ("paper", "ticket", "release", "repository")]
    return (
        _count(named) > 2
        and _count(named) >= 0.8 * len(entries)
        and _share(named, node) > 0.75
        and not sections
    )


def is_article(node: Node, entries: list[Thing]) -> bool:
    """Whether a note without an address of its own is about one thing."""
    title = node.part.text.text
    subsections = [child for child in node.children if child.shape == "section"]
    plain = [thing for thing in entries if thing.form != "mention"]
    headed = [thing for thing in plain if thing.form == "headed"]
    if (
        title
        and names_digest(title, node.cues)
        and (_count(entries) > 1 or not subsections or not _has_aspects(subsections))
    ):
        return False
    if are_jottings(node):
        return False
    if _count(headed) > 2 or (headed and _share(headed, node) > 0.25) or _one_each(node, entries):
        return False
    if not title:
        listing = _share(plain, node) > (0.25 if _count(plain) > 1 else 0.5)
        return not listing and _has_aspects(subsections) and not _is_titled_list(node)
    # An article cites as it goes, so prose has to be nearly all citing before it counts as a digest.
    listed = [thing for thing in plain if thing.form != "cited"]
    chaptered = any(
        child.kind == "aspect" and not is_generic_heading(child.part.text.text, node.cues)
        for child in subsections
    )
    if _count(listed) > 1 and (DATE.search(title) or _count([t for t in listed if t.form != "listed"]) > 7):
        return False
    if _count(plain) > 1 and (
        _share(listed, node) > 0.4 or _share(plain, node) > (0.85 if chaptered else 0.6)
    ):
        return False
    return not _is_titled_list(node) and not _are_alike(subsections)


def _are_alike(subsections: list[Node]) -> bool:
    """Whether the sections repeat the same labels, which makes them records rather than chapters."""
    labels = [
        tuple(child.part.label or child.part.text.text for child in section.children if child.kind)
        for section in subsections
    ]
    return len(labels) > 1 and bool(labels[0]) and labels.count(labels[0]) >= max(2, 0.6 * len(labels))
