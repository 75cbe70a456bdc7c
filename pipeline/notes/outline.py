"""Builds a note's outline, in which a heading, bullet, row or lead-in holds what stands under it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.markdown.tree import NO_TEXT, Block
from e1brief.pipeline.notes.chores import TASK_WORD, UNFILLED, after_task, is_chore, without_todo_lists
from e1brief.pipeline.notes.fields import Fields, mark_departments, with_parts_nested
from e1brief.pipeline.notes.labels import SECTION_NUMBER, label_kind, width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import Part, is_own_address, part_of
from e1brief.pipeline.notes.passages import LONGEST_LABEL
from e1brief.pipeline.notes.records import grouped
from e1brief.pipeline.notes.refs import Projects
from e1brief.pipeline.notes.wraps import statements
from e1brief.pipeline.text.cues import Cues, cue

# Headings of text that lost its Markdown, from the outermost to the innermost.
PLAIN_HEADING = re.compile(
    r"(?:([一二三四五六七八九十]{1,3}、|第[一二三四五六七八九十\d]{1,3}(?:章|节|部分))"
    rf"|({SECTION_NUMBER.pattern}))[^。；;]{{1,60}}(?<![.:：,，])"
    r"|(【[^【】]{1,30}】|={2,8} ?[^=]{1,60}={2,8})"
)
PLAIN_LEVEL = 7
LONGEST_NAVIGATION = 200
STRUCK = re.compile(r"(?<!~)~~(?![\s~])(?:[^~]|~(?!~)){0,2000}+~~(?!~)")
WIDEST_CORRECTION = 24


def outline(root: Block, cues: Cues) -> Node:
    projects = Projects((block.body for block in root.walk() if block.body.links), cues)
    children = _Outliner(projects, Fields(root), cues).sections(root.children, projects.only)
    return Node("section", Part(NO_TEXT, [], cues), root.first, root.last, children).closed()


class _Outliner:
    """Turns blocks into nodes. Each method takes the enclosing project, to which a bare `#123` belongs."""

    def __init__(self, projects: Projects, fields: Fields, cues: Cues) -> None:
        self.projects, self.fields, self.cues = projects, fields, cues

    def sections(self, blocks: list[Block], project: Key | None) -> list[Node]:
        """Nest the blocks under their headings. Inside `<details>` or a quote, the nesting starts afresh."""
        top = Node("section", Part(NO_TEXT, [], self.cues), 0, 0)
        stack = [(0, top, project)]
        for block in blocks:
            for node in self._nodes(block, stack[-1][2]):
                level = block.level if block.kind == "heading" else _plain_level(node)
                if not level:
                    stack[-1][1].children.append(node)
                    continue
                while stack[-1][0] >= level:
                    self._close(stack.pop()[1])
                _, parent, enclosing = stack[-1]
                section = Node("section", self._heading(node.part.text, enclosing), node.first, node.last)
                parent.children.append(section)
                stack.append((level, section, self._project_of(section.part) or enclosing))
        while stack:
            self._close(stack.pop()[1])
        return top.children

    def _close(self, section: Node) -> None:
        nodes = [node for node in section.children if not _is_navigation(node) and not is_chore(node)]
        self.fields.mark(nodes)
        section.children = with_parts_nested(without_todo_lists(grouped(nodes)))
        section.closed()
        mark_departments(section)

    def _heading(self, text: Text, project: Key | None) -> Part:
        # Links within the note, such as "[back]", are navigation.
        jumps = [(link.start, link.end) for link in text.links if link.url == "#" and link.start > 0]
        text, struck = _unstruck(text.without(jumps) if jumps else text)
        number = (
            SECTION_NUMBER.match(text.text) or TASK_WORD.match(text.text) or UNFILLED.fullmatch(text.text)
        )
        text = text.part(number.end() if number else 0, len(text.text))
        refs = self.projects.refs_in(text, project)
        kind = None if refs else label_kind(text.text, self.cues)
        return Part(text, refs, self.cues, end=len(text.text), kind=kind, struck=struck)

    def _project_of(self, part: Part) -> Key | None:
        linked = next((ref.key for ref in part.refs if ref.kind == "repository"), None)
        return linked or self.projects.named_in(part.label or part.text.text)

    def _nodes(self, block: Block, project: Key | None) -> list[Node]:
        match block.kind:
            case "paragraph" | "summary" | "cell":
                return self._paragraphs(block, project, in_bullet=False)
            case "heading":
                return [Node("section", Part(block.body, [], self.cues), block.first, block.last)]
            case "list":
                return [
                    node for item in block.children for node in self._bullet(item, project, bool(block.level))
                ]
            case "table":
                return list(self._rows(block, project))
            case "details":
                return [self._details(block, project)]
            case "quote" | "item" | "row":
                inner = self.sections(block.children, project)
                return [Node("quote", Part(NO_TEXT, [], self.cues), block.first, block.last, inner).closed()]
            case _:
                return [
                    Node(
                        "rule" if block.kind == "rule" else "code",
                        Part(NO_TEXT, [], self.cues),
                        block.first,
                        block.last,
                        block=block,
                    )
                ]

    def _part(self, text: Text, project: Key | None) -> Part:
        text, struck = _unstruck(_without_own_addresses(text) if text.links else text)
        task = TASK_WORD.match(text.text)
        text = text.part(after_task(text, task.end()) if task else 0, len(text.text))
        part = part_of(text, self.projects.refs_in(text, project), self.cues)
        part.struck, part.task = struck, task and ("done" if task["done"] else "open")
        return part

    def _paragraphs(self, block: Block, project: Key | None, *, in_bullet: bool) -> list[Node]:
        if not block.body.breaks or block.text.startswith("$$"):  # A formula's lines belong together.
            return [Node("paragraph", self._part(block.body, project), block.body.line, block.last).closed()]
        texts = statements(block.body, self.cues, in_bullet=in_bullet)
        lasts = [*(max(text.line, after.line - 1) for text, after in pairwise(texts)), block.last]
        return [
            Node("paragraph", self._part(text, project), text.line, last).closed()
            for text, last in zip(texts, lasts, strict=True)
        ]

    def _bullet(self, item: Block, project: Key | None, numbered: bool) -> list[Node]:
        if not item.children or item.children[0].kind != "paragraph":
            return self.sections(item.children, project) if item.children else self._nodes(item, project)
        bullet, *rest = self._paragraphs(item.children[0], project, in_bullet=True)
        if len(item.children) > 1:
            rest += self.sections(item.children[1:], self._project_of(bullet.part) or project)
        bullet.shape, bullet.first, bullet.last, bullet.children = "bullet", item.first, item.last, rest
        bullet.part.numbered |= numbered
        return [bullet.closed()]

    def _details(self, block: Block, project: Key | None) -> Node:
        inside, part = block.children, Part(NO_TEXT, [], self.cues)
        if inside and inside[0].kind == "summary":
            inside, part = inside[1:], self._heading(inside[0].body, project)
        children = self.sections(inside, self._project_of(part) or project)
        return Node("details", part, block.first, block.last, children).closed()

    def _rows(self, table: Block, project: Key | None) -> Iterator[Node]:
        rows = [row for row in table.children if row.children]
        headed = len(rows) > 1 and not any(cell.body.links for cell in rows[0].children if not rows[0].level)
        header = rows.pop(0) if headed else None
        columns = [cell.text[:LONGEST_LABEL] for cell in header.children] if header else []
        owners = [self.projects.named_in(column) for column in columns]
        for row in rows:
            filled = [(at, cell) for at, cell in enumerate(row.children) if cell.text or cell.body.links]
            if len(filled) == 1 and filled[0][0] == 0:  # A line that follows a table without a blank one.
                yield from self._paragraphs(filled[0][1], project, in_bullet=False)
            elif filled:
                named = self.projects.named_in(filled[0][1].text) if width(filled[0][1].text) < 30 else None
                cells = [
                    self._cell(
                        cell,
                        *(
                            (columns[at], owners[at] or named or project)
                            if at < len(columns)
                            else ("", project)
                        ),
                    )
                    for at, cell in filled
                ]
                yield Node(
                    "row", Part(NO_TEXT, [], self.cues), row.first, row.last, cells, block=row, header=header
                ).closed()

    def _cell(self, cell: Block, column: str, project: Key | None) -> Node:
        return Node("cell", self._part(cell.body, project), cell.first, cell.last, column=column).closed()


def _without_own_addresses(text: Text) -> Text:
    """A link whose words are its own address is as good as a bare address."""
    spans = [
        (start, end)
        for url, start, end in text.links
        if "/" in text.text[start:end] and is_own_address(text.text[start:end], url)
    ]
    return text.without(spans) if spans else text


def _unstruck(text: Text) -> tuple[Text, bool]:
    """Remove the words that are struck through. A struck title stays, as the lead, and is reported."""
    spans = [found.span() for found in STRUCK.finditer(text.text)] if "~~" in text.text else []
    if not spans:
        return text, False
    start, end = spans[0]
    linked = any(link.start < end and link.end >= start for link in text.links)
    # In "~~3×~~ 2× faster" the writer only corrects a word.
    apart = linked or end - start > WIDEST_CORRECTION or not re.match(r" ?\w", text.text[end:])
    if any(map(str.isalpha, text.text[:start])) or not apart:
        return text.without([(start, end + text.text.startswith(" ", end)) for start, end in spans]), False
    marks = [mark for start, end in spans for mark in ((start, start + 2), (end - 2, end))]
    return (text if linked or text.bold else text._replace(bold=(spans[0],))).without(marks), True


def _plain_level(node: Node) -> int:
    is_field = node.linked and node.part.text.text.startswith("【")  # Its value is the address.
    found = (
        PLAIN_HEADING.fullmatch(node.part.text.text) if node.shape == "paragraph" and not is_field else None
    )
    return PLAIN_LEVEL + (found.lastindex or 0) if found else 0


def _is_navigation(node: Node) -> bool:
    """Whether the node is an entry of a table of contents, a line of navigation or a footer."""
    part, text = node.part, node.part.text
    if not text.links or node.is_heading or len(text.text) > LONGEST_NAVIGATION:
        return False
    if not node.linked:
        return 2 * sum(link.end - link.start for link in text.links) > len(text.text) - 12
    return (
        node.shape == "paragraph"
        and not part.titled
        and bool(cue("note_boilerplate", node.cues).search(text.text.lower()))
    )
