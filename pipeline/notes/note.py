"""Reads the bytes of a note into its items. This is jay's stage."""

import re
from dataclasses import replace

from e1brief.pipeline.brief_parser.mark import mark_in
from e1brief.pipeline.links.identity import clean_url, ids_in, urls_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.blocks import plain_markdown, tree_of
from e1brief.pipeline.markdown.comments import unclosed_comment
from e1brief.pipeline.markdown.front_matter import front_matter
from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.markdown.tables import with_whole_rows
from e1brief.pipeline.notes.briefs import cut_brief
from e1brief.pipeline.notes.chores import UNFILLED, is_template, with_task_words
from e1brief.pipeline.notes.cutting import LEAST_PROSE, Cutter
from e1brief.pipeline.notes.item_drafts import ItemDraft
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.one_thing import is_source_list
from e1brief.pipeline.notes.outline import outline
from e1brief.pipeline.notes.parts import Part
from e1brief.pipeline.notes.records import is_title_line
from e1brief.pipeline.notes.refs import Ref, ref_to
from e1brief.pipeline.notes.scope import decide_scope
from e1brief.pipeline.notes.subjects import Links
from e1brief.pipeline.notes.templates import without_footer, without_template_lines
from e1brief.pipeline.notes.times import stamp_of
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.decode import decode
from e1brief.pipeline.text.limits import MOST_BYTES, Unreadable
from e1brief.schemas.notes import Item, Passage, Reading

BYLINE_FIELDS = ("author", "authors", "published")
SOURCE_FIELDS = (
    "url",
    "source_url",
    "source",
    "link",
    "canonical_url",
    "original",
    "paper",
    "arxiv",
    "arxiv_id",
    "doi",
)


def read_note(data: bytes, cues: Cues) -> Reading:
    """Cut a note into items. It never raises: what cannot be read gives a failed reading with the cause."""
    text = ""
    try:
        if len(data) > MOST_BYTES:
            raise Unreadable(f"it is larger than {MOST_BYTES >> 20} MB; split it into several notes")
        text = decode(data).text
        return _read(text, cues)
    except Unreadable as refusal:
        return Reading(status="failed", error=str(refusal), stamp=stamp_of(text))


def _read(text: str, cues: Cues) -> Reading:
    fields = front_matter(text)
    mark = mark_in(text, fields.get("title", ""), cues)
    line_count = text.count("\n") + (bool(text) and not text.endswith("\n"))
    unread = [(line, line_count)] if (line := unclosed_comment(text)) else []
    if "not_converted" in fields:
        unread.append((2, 2))  # A converter opens the front matter with what it had to leave out.
    cutter, untitled = mark and cut_brief(text, mark, cues), False
    if not cutter:
        plain, rows = with_whole_rows(with_task_words(plain_markdown(text)))
        tree = tree_of(plain)
        note = _under_title(outline(tree, cues), fields.get("title", ""))
        if is_template(note, text):
            cutter = Cutter(note)
        elif source := _source(fields, cues):
            cutter = _cut(note, source)
        else:
            cutter = _cut_without_address(note) if fields.get("url") == "unknown" else _cut(note, None)
        cutter.items = list(without_template_lines(without_footer(cutter.items, tree)))
        unread += [(row, row) for row in rows] + cutter.unread
        untitled = len(cutter.items) == 1 and note.whole and not note.part.text.text
    return Reading.model_construct(
        status="read" if cutter.items else "empty",
        items=tuple(_with_byline(item, fields) for item in cutter.items),
        asides=tuple(cutter.asides),
        unread=tuple(sorted(set(unread))),
        untitled=untitled,
        line_count=line_count,
        stamp=stamp_of(text),
        brief=mark,
    )


def _with_byline(item: Item, fields: dict[str, str]) -> Item:
    """The authors and the publication date in the front matter are fields of the note's one article."""
    if item.shape != "article":
        return item
    named = {name: fields[name].strip("[]\"' ") for name in BYLINE_FIELDS if name in fields}
    byline = (Passage(text, item.lines[0], label=name, role="field") for name, text in named.items() if text)
    return item.model_copy(update={"passages": (*item.passages, *byline)})


def _source(fields: dict[str, str], cues: Cues) -> Ref | None:
    for value in (fields[name] for name in SOURCE_FIELDS if name in fields):
        urls = [found.value for found in urls_in(value)] + [
            Key(found.value).url or "" for found in ids_in(value)
        ]
        if urls and (ref := ref_to(clean_url(urls[0]) or "", cues)) and ref.kind != "index":
            return ref
    return None


def _cut(note: Node, source: Ref | None) -> Cutter:
    decide_scope(note, is_note=True, source=source)
    cutter = Cutter(note)
    if not note.whole:
        cutter.cut(note, ())
        return cutter
    draft = _article(note, source)
    if draft.links.own or draft.prose >= LEAST_PROSE:
        cutter.add(draft, ())
    return cutter


def _cut_without_address(note: Node) -> Cutter:
    """A saved page or PDF is one article that only cites its links, unless it lists linked entries."""
    cutter = _cut(note, None)
    linked = sum(bool(item.url) for item in cutter.items)
    if not cutter.items or (linked > 1 and 3 * linked > 2 * len(cutter.items)):
        return cutter
    draft = _article(note, None)
    draft.links = Links([], [*draft.links.own, *draft.links.background])
    note.whole = True
    cutter = Cutter(note)
    cutter.add(draft, ())
    return cutter


def _article(note: Node, source: Ref | None) -> ItemDraft:
    draft = ItemDraft(note, guess=False)
    draft.shape = "article"
    own, background, _ = draft.links
    named = [ref for ref in background if ref.kind != "index"]
    if source:
        same = not own or own[0].key == source.key or own[0].kind != source.kind
        draft.links = Links(
            [source, *(own if same else [])],
            [ref for ref in background + ([] if same else own) if ref.key != source.key],
        )
    elif not own and len({ref.key for ref in named}) == 1:
        draft.links = ItemDraft(note).links
    return draft


def _under_title(root: Node, title: str) -> Node:
    """The note as one section, headed by its only top heading, its first line or its front matter's title."""
    nodes = [node for node in root.children if (node.size or node.linked)]
    headings = [node for node in nodes if node.shape == "section" and not is_source_list(node)]
    if len(headings) == 1 and headings[0].kind is None and 4 * headings[0].size > 3 * root.size:
        head = headings[0]
        at = next(at for at, node in enumerate(nodes) if node is head)
        children = nodes[:at] + head.children + nodes[at + 1 :]
        name = head.part.text.text
        if name and not head.part.refs and re.match(rf"{re.escape(name)} ?[:：—]", title):
            head.part = replace(head.part, text=Text(title, head.first), end=len(title))  # The fuller title.
        return Node("section", head.part, nodes[0].first, root.last, children).closed()
    if title and not UNFILLED.fullmatch(title):
        return Node(
            "section", Part(Text(title, 1), [], root.cues, end=len(title)), 1, root.last, nodes
        ).closed()
    titles = [node for node in nodes if node.shape == "paragraph" and is_title_line(node)]
    titles[1:] = [node for node in titles[1:] if node.children or node.linked or node.part.titled]
    if (
        titles
        and titles[0] is nodes[0]
        and not nodes[0].part.numbered
        and (len(titles) == 1 or not (nodes[0].children or nodes[0].linked))
    ):
        head = nodes[0]
        return Node("section", head.part, head.first, root.last, head.children + nodes[1:]).closed()
    return Node("section", root.part, nodes[0].first if nodes else 1, root.last, nodes).closed()
