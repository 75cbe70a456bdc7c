"""The node of a note's outline: a heading, bullet, paragraph or row with all that stands under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Self

from e1brief.pipeline.markdown.tree import Block
from e1brief.pipeline.notes.labels import LabelKind, label_kind
from e1brief.pipeline.notes.parts import Part
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.text.cues import Cues

NodeShape = Literal["section", "details", "quote", "bullet", "paragraph", "row", "cell", "code", "rule"]


@dataclass(slots=True)
class Node:
    shape: NodeShape
    part: Part
    """Its heading or its own words."""
    first: int
    last: int
    children: list["Node"] = field(default_factory=list)
    column: str = ""
    size: int = 0
    """The bytes of text in it and under it."""
    linked: bool = False
    """Something in it or under it points somewhere."""
    whole: bool = True
    """It is about one thing. Otherwise it is only the context of what stands under it."""
    block: Block | None = None
    """The code as it was written, or the row with its empty cells."""
    header: Block | None = None
    """The header of a row's table."""
    cues: Cues = field(init=False)
    is_heading: bool = field(init=False)

    def __post_init__(self) -> None:
        # These never change, and are read too often to be properties.
        self.cues, self.is_heading = self.part.cues, self.shape in ("section", "details")

    @property
    def kind(self) -> LabelKind | None:
        return self.part.kind or (label_kind(self.column, self.cues) if self.column else None)

    @property
    def title_link(self) -> Ref | None:
        """The link that makes up most of a heading."""
        if not self.is_heading or not self.part.refs:
            return None
        ref = self.part.refs[0]
        return (
            ref
            if ref.written == "link"
            and 2 * (ref.end - ref.start) + 12 > len(self.part.text.text)
            and ref.start < 12
            else None
        )

    @property
    def is_link_row(self) -> bool:
        """Whether it is a row such as `| URL | … |`, in a table of one thing's properties."""
        return len(self.children) == 2 and label_kind(self.children[0].part.text.text, self.cues) == "link"

    def closed(self) -> Self:
        """Take in the lines, size and links of the children, once they are all there."""
        self.size, self.linked = len(self.part.text.text.encode()), bool(self.part.refs)
        for child in self.children:
            self.size += child.size
            self.linked |= child.linked
            self.last = max(self.last, child.last)
        return self

    def adopt(self, node: "Node") -> None:
        """Add a last child to a node that is already closed."""
        self.children.append(node)
        self.size, self.linked, self.last = self.size + node.size, self.linked or node.linked, node.last

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()
