"""Parses Markdown into a tree of blocks, each with its lines, its plain text and its links."""

from bisect import bisect_right
from itertools import accumulate
from typing import Any

import pyromark
from pyromark.event import Range

from e1brief.pipeline.markdown.comments import without_comments
from e1brief.pipeline.markdown.front_matter import FRONT_MATTER
from e1brief.pipeline.markdown.preprocess import ONE_LINE, preprocessed
from e1brief.pipeline.markdown.tags import read_html, read_inline_tag
from e1brief.pipeline.markdown.tree import Block, Kind, TreeBuilder
from e1brief.pipeline.markdown.vaults import without_vault_syntax
from e1brief.pipeline.text.limits import MOST_LINES, Unreadable

__all__ = ["Block", "parse", "plain_markdown", "tree_of"]

PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS | pyromark.Options.ENABLE_GFM
)
LEAVES: dict[str, Kind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "TableCell": "cell",
    "CodeBlock": "code",
}
CONTAINERS: dict[str, Kind] = {
    "List": "list", "Item": "item", "BlockQuote": "quote", "Table": "table", "TableHead": "row",
    "TableRow": "row",
}  # fmt: skip


def parse(text: str) -> Block:
    """The root of the tree for `Decoded.text`, less front matter and comments. Raises `Unreadable`."""
    return tree_of(plain_markdown(text))


def plain_markdown(text: str) -> str:
    """The text less its front matter, its comments and the syntax of note apps. No line moves."""
    if text.count("\n") > MOST_LINES:
        raise Unreadable(f"it has more than {MOST_LINES:,} lines")
    if found := FRONT_MATTER.match(text):
        text = "\n" * found[0].count("\n") + text[found.end() :]
    return without_vault_syntax(without_comments(text))


def tree_of(plain: str) -> Block:
    return _EventReader(preprocessed(plain)).read()


class _EventReader:
    """Turns the parser's events into calls on a tree builder."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.starts = [0, *accumulate([len(line) + 1 for line in source.encode().split(b"\n")])]
        self.tree = TreeBuilder()
        self.line = 1
        """Where the latest element started."""
        self.raw: list[str] | None = None
        """The lines of the code or HTML block that is open."""
        self.images = 0

    def read(self) -> Block:
        event: Any
        for event, span in PARSER.events_with_range(self.source, merge_text=True):
            if type(event) is str:
                self._mark(event, bisect_right(self.starts, span["start"]))
            elif tag := event.get("End"):
                self._end(tag if type(tag) is str else next(iter(tag)))
            elif tag := event.get("Start"):
                self._start(tag, span)
            elif self.raw is not None:
                self.raw += event.values()
            elif not self.images:
                self._words(event, span)
        return self.tree.finish()

    def _mark(self, name: str, line: int) -> None:
        if name == "Rule":
            self.tree.open("rule", line, line)
            self.tree.close()
        else:
            self.tree.text(line).wrap(line + 1)

    def _words(self, event: dict[str, Any], span: Range) -> None:
        line = bisect_right(self.starts, span["start"])
        if words := event.get("Text") or event.get("Code"):
            text = self.tree.text(line)
            text.wrap(line)
            text.add(words.replace("\n", " "))
            if span["end"] > self.starts[line]:  # A code span that runs over a line's end.
                text.breaks += [text.length - 1] * (bisect_right(self.starts, span["end"] - 1) - line)
        elif tag := event.get("InlineHtml"):
            read_inline_tag(self.tree, tag, line)

    def _start(self, tag: Any, span: Range) -> None:
        name, detail = (tag, None) if type(tag) is str else next(iter(tag.items()))
        if name == "TableCell":  # The cells that pad a short row are said to start on the next line.
            self.tree.open("cell", self.line, self.line)
            return
        line = self.line = bisect_right(self.starts, span["start"])
        if name in LEAVES:
            level = int(detail["level"][1]) if detail and name == "Heading" else 0
            self.tree.open(LEAVES[name], line, max(line, bisect_right(self.starts, span["end"] - 1)), level)
            self.raw = [] if name == "CodeBlock" else None
        elif name in CONTAINERS:
            level = int(name == "TableHead" or (name == "List" and detail is not None))
            self.tree.open(CONTAINERS[name], line, line, level)
        elif name == "Strong":
            self.tree.text(line).open_bold()
        elif name == "Link" and detail:
            self.tree.text(line).open_link(detail["dest_url"])
        elif name == "Image":
            self.images += 1
            self.tree.text(line).forget_link()  # A linked image is a badge.
        elif name == "HtmlBlock":
            self.tree.end_text()
            self.raw = []

    def _end(self, name: str) -> None:
        if name in LEAVES:
            if self.raw is not None:
                self.tree.text(self.line).add("".join(self.raw).replace(ONE_LINE, ""))
                self.raw = None
            self.tree.end_text()
        elif name in CONTAINERS:
            self.tree.close()
        elif name == "Strong":
            self.tree.text(self.line).close_bold()
        elif name == "Link":
            self.tree.text(self.line).close_link()
        elif name == "Image":
            self.images -= 1
        elif name == "HtmlBlock":
            read_html(self.tree, "".join(self.raw or ()), self.line)
            self.raw = None
