"""The tree of blocks, and the builder that the Markdown and the HTML reader share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from e1brief.pipeline.markdown.inline import Text, TextBuilder
from e1brief.pipeline.text.limits import MOST_NESTING, Unreadable, check_blocks

Kind = Literal[
    "root", "heading", "paragraph", "list", "item", "quote", "table", "row", "cell", "code", "details",
    "summary", "rule",
]  # fmt: skip
HOLDS_TEXT = ("heading", "paragraph", "cell", "summary", "code")
NO_TEXT = Text()


@dataclass(slots=True)
class Block:
    """Headings, paragraphs, cells, summaries and code have a `body`; the other kinds have `children`."""

    kind: Kind
    first: int
    last: int
    level: int = 0
    """A heading's depth. It is 1 for a numbered list and for a table's header row."""
    body: Text = NO_TEXT
    children: list["Block"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.body.text.strip()

    def walk(self) -> Iterator["Block"]:
        """This block and all inside it, in reading order."""
        pending = [self]
        while pending:
            block = pending.pop()
            yield block
            if block.children:
                pending += block.children[::-1]


class TreeBuilder:
    """HTML tags need not pair up, so a block opened by one also ends with the Markdown block around it."""

    def __init__(self) -> None:
        self.root = Block("root", 1, 1)
        self._open: list[tuple[Block, str]] = [(self.root, "")]
        self._leaf: Block | None = None
        self._text: TextBuilder | None = None
        self._count = 0

    def open(self, kind: Kind, first: int, last: int, level: int = 0, tag: str = "") -> None:
        self.end_text()
        block = Block(kind, first, last, level)
        self._open[-1][0].children.append(block)
        self._count += 1
        check_blocks(self._count)
        if kind in HOLDS_TEXT:
            self._leaf, self._text = block, TextBuilder(first)
            return
        self._open.append((block, tag))
        if len(self._open) > MOST_NESTING:
            raise Unreadable(f"line {first} is nested more than {MOST_NESTING} levels deep")

    def text(self, line: int) -> TextBuilder:
        """The text being collected. Words outside any block start a paragraph on this line."""
        if self._text is None:
            self.open("paragraph", line, line)
        assert self._text is not None
        return self._text

    @property
    def collecting(self) -> Kind | None:
        return self._leaf.kind if self._leaf else None

    def end_text(self) -> None:
        if self._leaf is None or self._text is None:
            return
        leaf, body = self._leaf, self._text.build()
        self._leaf = self._text = None
        leaf.body = body
        if body.breaks:
            leaf.last = max(leaf.last, body.last_line)
        if leaf.kind == "paragraph" and not body.links and not body.text.strip():
            self._open[-1][0].children.pop()

    def close(self) -> None:
        """End the innermost Markdown container."""
        self.end_text()
        while len(self._open) > 1 and self._pop():
            pass

    def close_tag(self, tag: str, line: int, within: tuple[str, ...] = ()) -> None:
        """End the block that this tag opened, if it is open and none of `within` lies between."""
        self.end_text()
        for block, opened_by in reversed(self._open):
            if not opened_by or opened_by in within:
                return
            if opened_by == tag:
                block.last = max(block.last, line)
                break
        while self._pop() != tag:
            pass

    def finish(self) -> Block:
        self.close()
        self._pop()
        return self.root

    def _pop(self) -> str:
        block, tag = self._open.pop()
        if block.children:
            # The parser counts the blank lines after a bullet as its own.
            inner = block.children[-1].last
            block.last = max(block.last, inner) if tag else inner
        return tag
