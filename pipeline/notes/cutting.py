"""Sorts the text of an outline into items and asides, once `decide_scope` has marked its nodes."""

from collections import Counter
from dataclasses import replace

from e1brief.pipeline.notes.clauses import clauses
from e1brief.pipeline.notes.item_drafts import ItemDraft, clause_draft
from e1brief.pipeline.notes.jottings import is_jotting, joined
from e1brief.pipeline.notes.labels import is_generic_heading, is_identifier, width, word_width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.one_thing import is_source_list
from e1brief.pipeline.notes.passages import passage_of, placed, quoted
from e1brief.pipeline.notes.source_list import SourceList
from e1brief.pipeline.notes.subjects import Links
from e1brief.pipeline.notes.titles import clean_title
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.figures import figures_in
from e1brief.pipeline.text.limits import MOST_ITEMS, Unreadable
from e1brief.pipeline.text.negation import is_negated
from e1brief.schemas.base import Lines
from e1brief.schemas.notes import Item, Passage

Context = tuple[str, ...]

LEAST_PROSE = 30
"""The width of text that an entry without a link needs to be an item."""


class Cutter:
    """Collects a note's items, and its asides: the passages that belong to no item."""

    def __init__(self, note: Node) -> None:
        self.items: list[Item] = []
        self.asides: list[Passage] = []
        self._sources = SourceList(_source_lists(note), note.cues)
        self.unread: list[Lines] = []
        self._note = note
        self._is_journal = not cue("title_digest", note.cues).search(note.part.text.text.lower())
        """A digest's loose paragraphs only sum up its entries."""
        self._note_has_links = note.linked

    def add(self, draft: ItemDraft, context: Context) -> None:
        if len(self.items) >= MOST_ITEMS:
            raise Unreadable(f"it has more than {MOST_ITEMS:,} items; split it into several notes")
        self.items.append(draft.item(context))

    def set_aside(self, nodes: list[Node], context: Context) -> None:
        places = placed(nodes, context[-1] if context else "")
        self.asides += [passage for place in places if (passage := passage_of(place))]

    def cut(self, parent: Node, context: Context) -> None:
        """Collect the items under a node that only gives them their context, such as a digest's heading."""
        part = parent.part
        if name := clean_title(part.label if part.marked else part.words, parent.cues):
            context = (*context, name)
        if not parent.is_heading and word_width(part.words) > LEAST_PROSE:
            self.set_aside([replace(parent, children=[])], context[:-1])
        linked = sum(node.linked for node in parent.children)
        among_items = not self._note_has_links or 2 * linked > len(parent.children)
        by_hand = self._is_journal and (
            parent is self._note or (parent.is_heading and not self._note_has_links)
        )
        missed: list[Node] = []
        first_item = len(self.items)
        for node in joined(parent.children) if by_hand or parent is self._note else parent.children:
            if is_source_list(node) or not (node.size or node.linked):
                continue
            if not node.whole and node.kind != "background":
                self.cut(node, context)
            elif by_hand and is_jotting(node) and self._is_finding(node):
                self.add(ItemDraft(node), context)
            elif not self._take(node, context, among_items, parent.kind == "aspect"):
                self.set_aside([node], context)
                missed.append(node)
        if missed:
            self._name_unread(missed, parent.children, self.items[first_item:])

    def _is_finding(self, jotting: Node) -> bool:
        """Whether a paragraph without a link is an item. Among linked items, it needs a measurement."""
        words = jotting.part.text.text
        return width(words) >= LEAST_PROSE and (
            not self._note_has_links or bool(figures_in(words, jotting.cues))
        )

    def _name_unread(self, missed: list[Node], siblings: list[Node], items: list[Item]) -> None:
        """Name each row or entry that gave no item, where most of its like gave one with its address."""
        starts = {item.lines[0] for item in items if item.url and item.shape != "clause"}
        every = Counter(node.shape for node in siblings)
        read = Counter(
            node.shape
            for node in siblings
            if node.first in starts and any(inner.part.text.links for inner in node.walk())
        )
        self.unread += [
            (node.first, node.last)
            for node in missed
            if 2 * read[node.shape] >= every[node.shape] and _is_entry(node)
        ]

    def _take(self, node: Node, context: Context, among_items: bool, is_remark: bool) -> bool:
        if node.shape != "row" and node.kind in ("field", "background", "references"):
            return False
        if node.linked and self._take_clauses(node, context):
            return True
        draft = ItemDraft(node)
        if not draft.links.own and draft.titled and self._sources:
            text = " ".join([draft.title, *(passage.text for passage in draft.passages)])
            if source := self._sources.link_for(draft.title, text):
                draft.links = Links([source], draft.links.background)
        if draft.links.own:
            taken = not _is_navigation(draft)
        else:
            taken = not is_remark and _stands_without_link(node, draft, among_items)
        if taken:
            self.add(draft, context)
        return taken

    def _take_clauses(self, node: Node, context: Context) -> bool:
        if node.shape == "row":
            return self._take_cells(node, context)
        if node.is_heading or not all(child.part.is_link_line for child in node.children):
            return False
        found = clauses(node.part)
        if not found or (node.children and not _only_repeats(node)):
            return False
        part = node.part
        lead = (name,) if part.titled and (name := clean_title(part.label, node.cues)) else ()
        if found[0].start > part.start and (
            opening := quoted(part.text, part.start, found[0].start, "".join(context[-1:]))
        ):
            self.asides.append(opening)
        for clause in found:
            self.add(clause_draft(node, clause), context + lead)
        return True

    def _take_cells(self, row: Node, context: Context) -> bool:
        """Make an item of each cell where the cells tell of different things, as in a comparison."""
        telling = [
            cell
            for cell in row.children
            if cell.linked and not cell.part.is_link_line and cell.kind not in ("field", "link")
        ]
        keys = {cell.part.refs[0].key for cell in telling}
        declared = any(
            cell.part.is_link_line or (cell.part.titled and cell.linked and cell.part.refs[0].start == 0)
            for cell in row.children
        )
        if declared or not telling or (len(keys) < 2 and not clauses(telling[0].part)):
            return False
        if not row.children[0].linked and (name := clean_title(row.children[0].part.text.text, row.cues)):
            context = (*context, name)
        for cell in telling:
            if not self._take_clauses(cell, context):
                draft = ItemDraft(cell)
                draft.shape = "clause"
                self.add(draft, context)
        self.set_aside([cell for cell in row.children[1:] if not cell.linked], context)
        return True


def _is_entry(node: Node) -> bool:
    """Whether it is a row, or a title with something under or after it, rather than a remark."""
    part = node.part
    if node.kind or (node.is_heading and is_generic_heading(part.text.text, node.cues)):
        return False
    if is_negated(part.label, len(part.label), node.cues):  # "No new releases: …"
        return False
    titled = node.is_heading or (part.lead and node.shape == "bullet") or part.titled or part.numbered
    return node.shape == "row" or bool(titled and (node.children or (part.lead and word_width(part.words))))


def _only_repeats(node: Node) -> bool:
    """Whether the link lines under a text only give addresses for things that the text names."""
    below = {ref.key for child in node.children for ref in child.part.refs}
    return len(below) > 1 and below <= {ref.key for ref in node.part.refs}


def _source_lists(node: Node) -> list[Node]:
    if not node.linked or not node.children:
        return []
    if is_source_list(node):
        return [node]
    return [] if node.whole else [found for child in node.children for found in _source_lists(child)]


def _is_navigation(draft: ItemDraft) -> bool:
    """Whether it is only the linked name of a project or a site, with nothing said about it."""
    kind = draft.links.own[0].kind
    return (
        kind in ("repository", "index")
        and draft.prose < 8
        and len(draft.title.split()) <= 2
        and draft.shape not in ("row", "section")
    )


def _stands_without_link(node: Node, draft: ItemDraft, among_items: bool) -> bool:
    if draft.prose < (LEAST_PROSE if among_items else 2 * LEAST_PROSE) or node.kind not in (None, "title"):
        return False
    if is_identifier(node.part.label):
        return True
    if node.shape == "row" or not (node.is_heading or node.part.titled):
        return among_items and (node.shape != "paragraph" or node.part.numbered or draft.titled)
    return not is_generic_heading(draft.title, node.cues)
