"""Tells the labels of an entry's parts from titles by how a note uses them, whatever their words."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from e1brief.pipeline.markdown.tree import Block
from e1brief.pipeline.notes.labels import LabelKind, names_digest, width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import Part
from e1brief.pipeline.text.cues import cue

LEAD = re.compile(r"[\W_]*+([^:：】\n]{1,30}?)\s?[:：】]")
WIDEST_LABEL = 28
WIDEST_VALUE = 24


class Fields:
    """The labels that a note uses more than once."""

    def __init__(self, root: Block) -> None:
        self._root = root

    @cached_property
    def _uses(self) -> Counter[str]:
        uses: Counter[str] = Counter()
        for body in (block.body for block in self._root.walk() if block.kind == "paragraph"):
            for start, end in pairwise([0, *body.breaks, len(body.text)]):
                lead = LEAD.match(body.text, start, end)
                uses[lead[1] if lead else body.text[start : min(end, start + 40)].strip()] += 1
        return uses

    def mark(self, siblings: list[Node]) -> None:
        """Where the siblings are lines of the form "label: value", give each unknown label its kind."""
        labelled = [node.part for node in siblings if _has_unknown_label(node)]
        if not labelled or any(_links_in_passing(node) for node in siblings):
            return
        addresses = [node.part for node in siblings if node.part.is_link_line or _is_address(node.part)]
        # An address with a bold label shows that bold words are labels here.
        is_form = len(addresses) == 1 and addresses[0].marked and len(labelled) > 2
        fields = [part for part in labelled if is_form or self._uses[part.label] > 1]
        if len(fields) + bool(addresses) < 2 or all(part.refs for part in fields):
            return
        first = siblings[0].part.label
        opens_each = 1 < len(addresses) == sum(node.part.label == first for node in siblings)
        for part in fields:
            if lead := LEAD.match(part.text.text):
                part.start = max(part.start, lead.end())
            part.kind = "title" if opens_each and part.label == first else _kind_by_value(part)


def _kind_by_value(part: Part) -> LabelKind:
    """A few words without a figure, such as a publisher's name, are data and no statement."""
    value = part.words.strip()
    is_data = 0 < width(value) < WIDEST_VALUE and not re.search(r"[\d.。，]", value)
    return "link" if part.refs else "field" if is_data else "aspect"


def _has_unknown_label(node: Node) -> bool:
    part = node.part
    if part.kind or not part.lead or node.shape not in ("paragraph", "bullet") or part.numbered:
        return False
    lead = LEAD.match(part.text.text)
    label = lead[1] if lead else part.text.text  # Without a colon, a label is a bold line.
    return label == part.label and width(label) <= WIDEST_LABEL


def _is_address(part: Part) -> bool:
    """Whether it is a label and an address, and no more."""
    return bool(part.refs and part.lead and not any(map(str.isalpha, part.text.text[part.lead[1] :])))


def _links_in_passing(node: Node) -> bool:
    """Whether it tells of a linked thing, which makes its lead a title."""
    return node.linked and not (
        node.kind or node.is_heading or node.part.is_link_line or _is_address(node.part)
    )


def with_parts_nested(siblings: list[Node]) -> list[Node]:
    """Put a heading such as "Abstract" under the entry before it, where both are written at one level."""
    sections = [node for node in siblings if node.shape == "section"]
    if len(sections) < 2:
        return siblings
    uses = Counter(node.part.text.text for node in sections)
    entries = sum(count == 1 for count in uses.values())
    kept: list[Node] = []
    for node in siblings:
        entry = kept[-1] if kept and node.shape == kept[-1].shape == "section" else None
        if entry and not entry.kind and uses[entry.part.text.text] == 1 and not node.part.refs:
            repeated = 1 < uses[node.part.text.text] <= entries and (node.kind or not _lists_entries(node))
            if repeated or (node.kind == "aspect" and not node.linked and _lacks_text(entry)):
                node.part.kind = node.kind or "aspect"
                entry.adopt(node)
                continue
        kept.append(node)
    return kept


def _lacks_text(entry: Node) -> bool:
    """Whether it has an address, and otherwise only short fields."""
    lines = (node.part for node in entry.children)
    return entry.linked and all(
        part.is_link_line or (part.lead and not part.refs and width(part.words) < 80) for part in lines
    )


def _lists_entries(section: Node) -> bool:
    return any(map(_links_in_passing, section.children))


def mark_departments(parent: Node) -> None:
    """Where a heading that reads as a label, such as "Articles", stands over entries, it is no label."""
    sections = [node for node in parent.children if node.shape == "section" and node.linked]
    labelled = [node for node in sections if node.kind not in (None, "aspect") and _is_all_entries(node)]
    if not labelled:
        return
    # In an article, "Related work" and "Further reading" stay labels, whatever they list.
    title, cues = parent.part.text.text, parent.cues
    in_digest = (title and names_digest(title, cues)) or any(
        not node.kind and (node.title_link or _is_all_entries(node)) for node in sections
    )
    for node in labelled:
        cites = node.kind == "references" and not cue("heading_rubric", cues).search(node.part.words.lower())
        if node.kind in ("title", "field") or (in_digest and not cites):
            node.part.kind = None


def _is_all_entries(section: Node) -> bool:
    """Whether it is mostly titled links. Under "Links" or "References", something must be said of each."""
    entries = [node for node in section.children if node.linked and (node.part.titled or node.is_heading)]
    if section.kind in ("link", "references"):
        entries = [node for node in entries if node.children or node.part.words.strip()]
    return 2 * sum(node.size for node in entries) > section.size
