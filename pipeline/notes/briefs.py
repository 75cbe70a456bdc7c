"""Reads an E1 brief as a note: its increments are its items, and all the rest is set aside."""

import re

from e1brief.pipeline.brief_parser.headings import increment_title
from e1brief.pipeline.brief_parser.parse import parse_brief
from e1brief.pipeline.links.key import arxiv_ids_of
from e1brief.pipeline.notes.cutting import Cutter
from e1brief.pipeline.notes.item_drafts import ItemDraft
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.outline import outline
from e1brief.pipeline.notes.scope import decide_scope
from e1brief.pipeline.notes.subjects import Links
from e1brief.pipeline.notes.titles import clean_title
from e1brief.pipeline.text.cues import Cues
from e1brief.schemas.notes import BriefMark

STARS = re.compile(r" ?[(（][⭐\ufe0f]{1,10}[)）]$")


def cut_brief(text: str, mark: BriefMark, cues: Cues) -> Cutter | None:
    """The result is None where another author's brief shows no increments. It is then read as any note."""
    brief = parse_brief(text, cues)
    starts = {increment.heading.number for increment in brief.increments}
    # Where the parser knows no increment, their section may still list things as an ordinary note does.
    lists = {one.heading.number for one in brief.sections if one.kind == "increments" and one.heading}
    note = outline(brief.tree_with_headings(), cues)
    cutter = Cutter(note)

    def sort(parent: Node, context: tuple[str, ...]) -> None:
        for node in parent.children:
            heading = node.part.text.text
            if not node.is_heading:
                cutter.set_aside([node], context)
            elif node.first in starts:
                title = increment_title(heading, cues) or heading
                # A story without a link is known by its title, so ours must come back as we wrote it.
                title = STARS.sub("", title) if mark.ours else clean_title(title, cues)
                cutter.add(_increment(node, title), context)
            elif node.first in lists and not starts and not mark.ours:
                decide_scope(node)
                cutter.cut(node, context)
            else:
                sort(node, (*context, clean_title(heading, cues)))

    sort(note, ())
    cutter.items = [item.model_copy(update={"shape": "increment"}) for item in cutter.items]
    return cutter if cutter.items or mark.ours else None


def _increment(node: Node, title: str) -> ItemDraft:
    """Draft an increment, whose own links are those of its title and source lines."""
    draft = ItemDraft(node, guess=False)
    draft.shape, draft.title = "increment", title
    sourced = [
        place.node
        for place in draft.places
        if place.node is node or place.node.part.kind in ("link", "references")
    ]
    own = [ref for source in sourced for ref in source.part.refs]
    own = [ref for ref in own if ref.kind != "index"] or own or draft.links.own
    keys = {ref.key for ref in own}
    linked = {ref.key for ref in own if ref.written == "link"}
    own = [ref for ref in own if ref.written == "link" or ref.key not in linked]
    background = [ref for place in draft.places for ref in place.node.part.refs if ref.key not in keys]
    draft.links = Links(own, background, len(arxiv_ids_of(keys)) - 1)
    return draft
