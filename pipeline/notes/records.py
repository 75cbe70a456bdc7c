"""Groups under a title line or a lead-in the paragraphs, lists and link lines that follow it."""

from e1brief.pipeline.notes.labels import label_kind, width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.text.sentences import holds_a_stop

WIDEST_TITLE = 140


def grouped(siblings: list[Node], *, inner: bool = False) -> list[Node]:
    """Nest the siblings at most two levels deep: a lead-in over entries, and each entry over its lines."""
    if len(siblings) < 2:
        return siblings
    links_lead = _links_lead(siblings)
    kept: list[Node] = []
    owner: Node | None = None
    for node, following in zip(siblings, [*siblings[1:], None], strict=False):
        if node.shape == "rule":
            owner = None
        elif owner and (_follows_link(node) if links_lead else _belongs(node, owner, following)):
            owner.children.append(node)
        else:
            kept.append(node)
            owner = node if _may_own(node) or (links_lead and node.part.is_link_line) else None
    for node in kept:
        if node.children and node.shape in ("paragraph", "bullet"):
            if not inner and node.shape == "paragraph" and node.children[0].part.numbered:
                node.children = grouped(node.children, inner=True)
            node.closed()
    return kept


def _links_lead(siblings: list[Node]) -> bool:
    """Whether each entry opens with its address, and has its words after that."""
    if len(siblings) < 4 or not siblings[0].part.is_link_line or siblings[0].shape != "paragraph":
        return False
    lines = [node.part.is_link_line for node in siblings]
    return sum(lines) > 1 and not any(
        this and after for this, after in zip(lines, [*lines[1:], True], strict=True)
    )


def _follows_link(node: Node) -> bool:
    return not node.part.is_link_line and node.shape != "section"


def _may_own(node: Node) -> bool:
    part = node.part
    if node.shape == "bullet":
        return part.kind == "title" or (part.kind is None and part.numbered)
    if node.shape != "paragraph" or part.is_link_line:
        return False
    return part.kind in (None, "title") or not part.words.strip()


def _belongs(node: Node, owner: Node, following: Node | None) -> bool:
    if node.shape == "section" or node.kind == "title":
        return False
    if node.part.is_link_line or node.shape == "code":
        return True
    if node.shape == "bullet" and owner.shape == "bullet":
        own_link = bool(node.part.refs) and node.kind is None
        return not node.part.numbered and not (own_link and owner.linked)
    if node.shape == "details":
        return node.kind is not None
    if node.shape in ("bullet", "row", "quote"):
        return _takes_list(node, owner)
    return _takes_paragraph(node, owner, following)


def _takes_list(node: Node, owner: Node) -> bool:
    if owner.children and owner.children[-1].shape == node.shape != "quote":
        return True
    if owner.part.text.text.endswith((":", "：")) or is_title_line(owner):
        return True
    return node.shape != "quote" and (owner.part.titled or owner.part.numbered) and not node.linked


def _takes_paragraph(node: Node, owner: Node, following: Node | None) -> bool:
    part = node.part
    opened = owner.part.titled or owner.part.numbered or is_title_line(owner)
    if part.kind is not None:
        return opened and bool(part.words.strip() or part.kind != "references")
    if part.numbered:
        return not owner.part.numbered and owner.part.text.text.endswith((":", "："))
    if part.titled or owner.kind not in (None, "title") or not opened:
        return False
    if owner.part.refs and part.refs and not owner.part.titled:
        return False
    adjoining = node.first == (owner.children[-1] if owner.children else owner).last + 1
    if is_title_line(node) and not adjoining:
        return False
    if is_title_line(owner):
        # Once an entry has had its address, a paragraph with another starts the next.
        after_link = bool(owner.children) and owner.children[-1].part.is_link_line
        return not (after_link and not adjoining and (node.linked or len(owner.children) > 1))
    return adjoining or (not node.linked and following is not None and following.part.is_link_line)


def is_title_line(node: Node) -> bool:
    """Whether the node is only a title: all bold, all a link, or short and without a full stop."""
    part = node.part
    if part.titled:
        return part.kind == "title" or len(part.words.strip()) < 24
    words = part.words.strip()
    if part.kind or not 3 < len(words) <= WIDEST_TITLE or width(words) > WIDEST_TITLE:
        return False
    runs_on = words.endswith(tuple(",，:："))
    return (
        not runs_on
        and not holds_a_stop(words.rstrip("?？！"))
        and words.count("，") < 2
        and label_kind(words, node.cues) is None
    )
