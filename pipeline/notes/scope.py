"""Decides for each heading, bullet and lead-in whether it is about one thing or stands over several."""

from e1brief.pipeline.notes.labels import is_generic_heading
from e1brief.pipeline.notes.link_roles import cued, is_declared
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.one_thing import (
    Thing,
    is_article,
    is_bare_list,
    is_single,
    is_source_list,
    outweighs,
)
from e1brief.pipeline.notes.parts import Part, is_citation, is_linked_title
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.source_list import shares_name


def decide_scope(node: Node, *, is_note: bool = False, source: Ref | None = None) -> list[Thing]:
    """Set `whole` on a node and all under it, and give the things that it shows to the node above.

    `is_note` marks the note's own title, and `source` is the address in its front matter.
    """
    if not node.children and not node.linked:
        return []
    if is_source_list(node) or (
        node.kind in ("background", "field") and not node.is_heading and node.shape != "cell"
    ):
        return []
    if node.shape == "row":
        refs = [ref for cell in node.children for ref in _usable(cell.part)]
        return [Thing(refs[0], node.size, "address" if node.is_link_row else "titled")] if refs else []
    below = _things_under(node)
    own = [link] if (link := node.title_link) else _usable(node.part)
    if node.part.is_link_line and not node.is_heading and not node.children:
        return [Thing(ref, 0, "address") for ref in own]
    if not is_note and (
        node.shape == "quote" or (node.is_heading and (node.kind or not node.part.text.text))
    ):
        return _pass_through(node, below)
    addresses = [thing.ref for thing in below if thing.form == "address"]
    address = source or next(iter(own + addresses), None)
    entries = [
        thing for thing in below if thing.form != "address" and (not address or thing.ref.key != address.key)
    ]
    if address:
        node.whole = not outweighs(entries, address, node) and not is_bare_list(node, addresses)
    elif is_note:
        node.whole = is_article(node, entries)
    else:
        node.whole = is_single(node, entries)
    if not node.whole:
        _follow_siblings(node.children)
        return [thing for thing in below if thing.form != "address"]
    return _as_thing(node, address, entries, declared=bool(addresses))


def _things_under(node: Node) -> list[Thing]:
    # One "Paper: …" line under a heading of its own says what the heading is about.
    names = [child for child in node.children if child.part.kind == "title"]
    name = (
        names[0]
        if len(names) == 1 and node.is_heading and not is_generic_heading(node.part.text.text, node.cues)
        else None
    )
    return [
        thing._replace(form="address") if child is name else thing
        for child in node.children
        for thing in decide_scope(child)
    ]


def _usable(part: Part) -> list[Ref]:
    return [ref for ref in part.refs if ref.kind != "index" or (part.titled and ref.start < part.start)]


def _pass_through(node: Node, below: list[Thing]) -> list[Thing]:
    """Handle a quote or a subheading such as "Results", which shows only what stands under it."""
    node.whole = False
    if node.kind == "background":
        return [thing for thing in below if thing.form == "headed" or thing.ref.kind == "thread"]
    if node.kind == "link" and len(below) <= 3 and all(thing.size < 120 for thing in below):
        return [thing._replace(form="address") for thing in below]
    if node.kind == "aspect":
        return [thing._replace(form="mention") if thing.form == "cited" else thing for thing in below]
    return below


def _follow_siblings(siblings: list[Node]) -> None:
    """Where most sections group several things, treat a section without a link as such a group too."""
    sections = [node for node in siblings if node.shape == "section" and not is_source_list(node)]
    linked = [node for node in sections if node.linked]
    if linked and 2 * sum(not node.whole for node in linked) >= len(linked):
        for node in sections:
            node.whole &= node.linked


def _as_thing(node: Node, address: Ref | None, entries: list[Thing], *, declared: bool) -> list[Thing]:
    part = node.part
    if address is None:
        if not entries:
            return []
        address = entries[0].ref
        named = shares_name(part.label or part.text.text, "", address.key)
        if not named and entries[0].form == "mention":
            return [Thing(address, node.size, "mention")]
        if not named and node.is_heading:
            return [Thing(address, node.size, "cited")]
        declared = True
    if node.is_heading:
        return [Thing(address, node.size, "headed")]
    declared = declared or is_declared(part, address)
    if node.kind == "aspect" or (not declared and cued("link_related", part, address)):
        return [Thing(address, node.size, "mention")]
    if node.shape == "bullet":
        return [Thing(address, node.size, "titled" if part.titled else "listed")]
    if declared and (part.titled or part.numbered or node.children) and (node.children or part.words.strip()):
        return [Thing(address, node.size, "cited" if not part.titled else "titled")]
    cited = [ref for ref in _usable(part) if is_citation(part, ref) and ref.kind == "ticket"]
    if len(cited) > 2:
        return [Thing(ref, node.size // len(cited), "cited") for ref in cited]
    plainly = declared or is_citation(part, address) or is_linked_title(part, address)
    return [Thing(address, node.size, "cited" if plainly else "mention")]
