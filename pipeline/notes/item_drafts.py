"""Makes the item for a heading, bullet, paragraph, row or clause that is about one thing."""

import re
from dataclasses import replace

from e1brief.pipeline.notes.clauses import LinkedClause
from e1brief.pipeline.notes.item_titles import full_title, given_title, naming_cell
from e1brief.pipeline.notes.labels import unnumbered, width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import Part
from e1brief.pipeline.notes.passages import PlacedNode, passage_of, placed, quoted
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.subjects import Links, links_of
from e1brief.pipeline.notes.verdicts import why_discarded
from e1brief.pipeline.text.cues import cue
from e1brief.schemas.base import Lines
from e1brief.schemas.notes import Item, Passage, Shape

SHAPES: dict[str, Shape] = {"bullet": "bullet", "paragraph": "paragraph", "row": "row", "cell": "row"}
CLAUSE_END = " ,，、;；"


class ItemDraft:
    """The title, passages and links of an item, which the cutter may still change or discard."""

    def __init__(self, node: Node, *, guess: bool = True) -> None:
        self.cues = node.cues
        self.lines: Lines = (node.first, node.last)
        self.shape: Shape = SHAPES.get(node.shape, "section")
        rest = node.children
        if node.shape == "row":
            head = naming_cell(rest)
            node, rest = head, [cell for cell in rest if cell is not head]
        self.places = [PlacedNode(node, node.column, "body"), *placed([n for n in rest if not n.part.struck])]
        self.title = given_title(node)
        self.passages = _head_passages(node, self.title) + [
            p for place in self.places[1:] if (p := passage_of(place))
        ]
        self.titled = bool(self.title)
        self.links: Links = links_of(self.title, self.places, guess=guess)

    @property
    def prose(self) -> int:
        """The width of the text that it has besides its title."""
        return sum(width(passage.text[:200]) for passage in self.passages if passage.role == "body")

    def item(self, context: tuple[str, ...]) -> Item:
        own, background, rivals = self.links
        head = self.places[0].node.part
        passages = self.passages
        if all(passage.role != "body" for passage in passages) and (
            title := quoted(head.text, *(head.lead if head.marked and head.lead else (head.start, head.end)))
        ):
            passages = [title, *(passage for passage in passages if passage.text != title.text)]
        urls = tuple(dict.fromkeys(ref.url for ref in own))
        # Validation would copy every passage, and the types are already checked.
        return Item.model_construct(
            title=full_title(self.title, self.shape, own[0] if own else None, self.places, passages)
            or (context[-1] if context else "…"),
            url=urls[0] if urls else None,
            urls=urls,
            background=tuple(dict.fromkeys(ref.url for ref in background)),
            keys=tuple(dict.fromkeys(ref.key for ref in own if _identifies(ref))),
            lines=self.lines,
            shape=self.shape,
            context=context,
            passages=tuple(passages),
            roundup=rivals > 0,
            discarded=why_discarded(self.places, context, self.cues),
        )


def clause_draft(node: Node, clause: LinkedClause) -> ItemDraft:
    part = node.part
    words = part.text.text[clause.start : clause.end]
    joint = (
        cue("clause_opening", node.cues).match(words.lstrip().lower()) if clause.start > part.start else None
    )
    rest = words.lstrip()[joint.end() if joint else 0 :].lstrip(CLAUSE_END)
    start, end = clause.end - len(rest), clause.start + len(words.rstrip(CLAUSE_END))
    # The lead is this clause's title only where the clause's link stands in it or its sentence runs on.
    if (
        part.lead
        and part.marked
        and clause.start <= part.lead[0]
        and not part.lead[1] <= part.start <= clause.refs[0].start
    ):
        own = replace(part, refs=clause.refs, end=max(end, part.start))
    else:
        own = Part(part.text, clause.refs, node.cues, start=max(start, part.start), end=end)
    lines = part.text.part(clause.start, clause.end)
    trailing = clause.refs[-1].start >= part.end
    draft = ItemDraft(Node("bullet", own, lines.line, part.text.last_line if trailing else lines.last_line))
    draft.shape = "clause"
    return draft


def _identifies(ref: Ref) -> bool:
    """Whether the link can identify a story. A product's home page can, and a listing cannot."""
    return ref.kind != "index" or ref.key.is_home


def _head_passages(node: Node, title: str) -> list[Passage]:
    """The passages of the item's first node. Marks that were taken off its title become a field."""
    part = node.part
    words = part.text.text
    if node.is_heading:
        marked = title != unnumbered(words) and (
            cue("title_mark", node.cues).search(words.lower()) or "/" in words[-5:] or "⭐" in words
        )
        found = [quoted(part.text, 0, len(words), role="field") if marked else None]
    elif part.kind == "title" or (not part.marked and (node.shape == "cell" or node.children) and title):
        found = [
            quoted(part.text, part.start, part.end, node.column)
            if width(part.words) > 40 and node.shape == "cell"
            else None
        ]
    else:
        before = part.lead[0] if part.lead and part.marked and part.start > part.lead[0] else 0
        byline = node.children and re.search(r"et al\.?$", part.words) and width(part.words) < 60
        found = [
            quoted(part.text, 0, before, role="field") if before > 4 else None,
            quoted(
                part.text,
                part.start,
                part.end,
                node.column or (part.label if part.kind else ""),
                "field" if byline else "body",
            ),
        ]
    return [passage for passage in found if passage]
