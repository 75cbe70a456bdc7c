"""Makes the item for a heading, bullet, paragraph, row or clause that is about one thing."""

import re
from dataclasses import replace

from e1brief.pipeline.markdown.inline import is_wide
from e1brief.pipeline.notes.clauses import LinkedClause
from e1brief.pipeline.notes.labels import (
    REMARK,
    is_generic_heading,
    is_identifier,
    label_kind,
    unnumbered,
    width,
    word_width,
)
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import OPENERS, Part, is_citation, is_linked_title
from e1brief.pipeline.notes.passages import PlacedNode, passage_of, placed, quoted
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.subjects import Links, links_of
from e1brief.pipeline.notes.titles import clean_title, first_clause
from e1brief.pipeline.notes.verdicts import why_discarded
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.names import coined_names
from e1brief.pipeline.text.sentences import holds_a_stop
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Lines
from e1brief.schemas.notes import Item, Passage, Shape

SHAPES: dict[str, Shape] = {"bullet": "bullet", "paragraph": "paragraph", "row": "row", "cell": "row"}
QUOTED_TITLE = re.compile(r"《([^《》]{4,})》")
# An English title within Chinese prose.
LATIN_TITLE = re.compile(r"(?<![^\u2e80-\uffef ])[A-Z][^\s\u2e80-\uffef]*+(?: [^\s\u2e80-\uffef]++){4,}")
NARROWEST_TITLE = 16
WIDEST_RUBRIC = 28
CLAUSE_END = " ,，、;；"


class ItemDraft:
    """The title, passages and links of an item, which the cutter may still change or discard."""

    def __init__(self, node: Node, *, guess: bool = True) -> None:
        self.cues = node.cues
        self.lines: Lines = (node.first, node.last)
        self.shape: Shape = SHAPES.get(node.shape, "section")
        rest = node.children
        if node.shape == "row":
            head = _naming_cell(rest)
            node, rest = head, [cell for cell in rest if cell is not head]
        self.places = [PlacedNode(node, node.column, "body"), *placed([n for n in rest if not n.part.struck])]
        self.title = _given_title(node)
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
            title=self._full_title(passages, context),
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

    def _full_title(self, passages: list[Passage], context: tuple[str, ...]) -> str:
        main = self.links.own[0] if self.links.own else None
        # Before a change, a short lead such as "ROCm" or "b1234" only says where it belongs.
        labels = bool(main and main.kind in ("ticket", "release")) and self.shape not in (
            "section",
            "article",
            "increment",
        )
        if main and width(self.title) <= WIDEST_RUBRIC and (named := self._linked_name(main)):
            return named
        is_prose = main and main.kind not in ("ticket", "release") and self.shape == "section"
        if is_prose and is_generic_heading(self.title, self.cues):
            self.title = ""
        is_slight = (labels and word_width(self.title) < NARROWEST_TITLE) or is_identifier(self.title)
        if self.title and not is_slight:
            return self.title
        head = self.places[0].node.part
        if not self.title and main and main in head.refs[:9] and (named := _title_at(head, main)):
            return named
        opening = next(
            (clause for p in passages if p.role == "body" and (clause := first_clause(p.text, self.cues))), ""
        )
        if self.title and opening and self.title not in opening:
            opening = opening[1:-1] if REMARK.fullmatch(opening) else opening
            return f"{self.title}{': ' if opening.isascii() else '：'}{opening}"
        return opening or self.title or (_name_from(main) if main else context[-1] if context else "…")

    def _linked_name(self, main: Ref) -> str:
        """The words of a link in prose, where the title is only a rubric such as "Pick of the week"."""
        part = next((place.node.part for place in self.places if main in place.node.part.refs), None)
        if not self.title or part is None or part.is_link_line or is_citation(part, main):
            return ""
        name = clean_title(part.text.text[main.start : main.end], self.cues)
        if (
            name[:1].islower()
            or main.kind == "ticket"
            or name in self.title
            or main.start >= part.end > part.start
        ):
            return ""
        if is_generic_heading(self.title, self.cues):
            return name
        said = terms_of(" ".join([main.url, *(passage.text for passage in self.passages)]))
        is_phrase = len(self.title.split()) > 2 or not any(map(str.isascii, self.title))
        return (
            name
            if is_phrase and not coined_names(self.title) and said.isdisjoint(terms_of(self.title))
            else ""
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


def _title_at(part: Part, ref: Ref) -> str:
    """Find a title in untitled prose: the words of the main link, or those before its address."""
    words = part.text.text
    if is_linked_title(part, ref):
        return clean_title(words[ref.start : ref.end], part.cues)
    if ref.kind == "ticket" or not is_citation(part, ref):
        return ""
    before = words[max(part.start, ref.start - 300) : ref.start]
    if quoted_title := QUOTED_TITLE.search(before):
        return clean_title(quoted_title[1], part.cues)
    after = words[ref.end : ref.end + 20]
    label = re.match(r"\s*([^:：\s]+)[:：]", after)
    if (re.match(r"\s*[—–|·]", after) or (label and label_kind(label[1], part.cues))) and not holds_a_stop(
        before
    ):
        return clean_title(before.rstrip(OPENERS), part.cues)
    latin = LATIN_TITLE.search(before) if ref.kind == "paper" and any(map(is_wide, words[:400])) else None
    return clean_title(latin[0], part.cues) if latin else ""


def _identifies(ref: Ref) -> bool:
    """Whether the link can identify a story. A product's home page can, and a listing cannot."""
    return ref.kind != "index" or ref.key.is_home


def _name_from(ref: Ref) -> str:
    key = ref.key
    return (
        key.label if key.label and not key.project else key.name.rpartition("/")[2] if key.host else key.name
    )


def _given_title(node: Node) -> str:
    part = node.part
    words = part.text.text
    if node.is_heading:
        if (link := node.title_link) and (
            link.end - link.start + 12 > len(words) or "⭐" in words[link.end :]
        ):
            return clean_title(words[link.start : link.end], node.cues) or clean_title(words, node.cues)
        cited = [
            ref.start
            for ref in part.refs
            if ref.start > 4 and is_citation(part, ref) and len(words) - ref.end < 3
        ]
        return clean_title(words[: cited[0]].rstrip("([（") if cited else words, node.cues)
    if part.kind == "title":
        return clean_title(part.words or words[part.start :], node.cues)
    if part.titled:
        return clean_title(part.label, node.cues)
    if node.shape == "cell" or node.children:
        named = _title_at(part, part.refs[0]) if part.refs and node.children else ""
        whole = named or clean_title(part.words, node.cues)
        return whole if width(whole) < 120 and not holds_a_stop(part.words) else ""
    return ""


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


def _naming_cell(cells: list[Node]) -> Node:
    """The cell that names a row's thing: not its number, severity, status or address."""
    first = cells[0]
    return first if _cell_rank(first) == 0 else min(cells, key=_cell_rank)


def _cell_rank(cell: Node) -> int:
    part, kind = cell.part, label_kind(cell.column, cell.cues)
    if (kind == "field" and not part.refs) or part.is_link_line:
        return 6
    linked = bool(part.refs) and part.refs[0].start <= 4
    if linked and part.titled:
        return 0 if part.refs[0].kind != "repository" or "/" in part.label else 2
    named = word_width(clean_title(part.words if not part.titled else part.label, cell.cues))
    if not named:
        return 6
    if kind == "title":
        return 1
    return 2 if linked else 5 if is_generic_heading(part.words, cell.cues) else 3 if named >= 4 else 4
