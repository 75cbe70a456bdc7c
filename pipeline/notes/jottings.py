"""Finds where one thought ends and the next begins in hand-written paragraphs."""

from itertools import pairwise

from e1brief.pipeline.notes.labels import width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.sentences import holds_a_stop
from e1brief.pipeline.text.terms import overlap, terms_of

WIDEST_JOTTING = 700
LEAST_OVERLAP = 0.15


def is_jotting(node: Node) -> bool:
    """Whether it is a short paragraph of sentences, without a title, label or link."""
    words = node.part.text.text
    plain = node.shape == "paragraph" and not (node.linked or node.kind or node.part.titled)
    return plain and width(words) <= WIDEST_JOTTING and holds_a_stop(words)


def are_jottings(note: Node) -> bool:
    """Whether a note is mostly paragraphs that have little to do with its title or with each other."""
    if any(node.is_heading for node in note.children):
        return False
    jottings = list(filter(is_jotting, note.children))
    if len(jottings) < 2 or 2 * sum(node.size for node in jottings) < note.size:
        return False
    title = terms_of(note.part.text.text)
    if any(overlap(title, terms_of(node.part.text.text)) > 0.3 for node in jottings if title):
        return False
    return 2 * sum(not _continues(*pair) for pair in pairwise(jottings)) >= len(jottings) - 1


def joined(siblings: list[Node]) -> list[Node]:
    """Put each jotting that continues the paragraph before it under that paragraph."""
    kept: list[Node] = []
    for before, node in zip([None, *siblings], siblings, strict=False):
        is_open = before and before.shape == "paragraph" and len(before.part.refs) < 2
        if before and is_open and is_jotting(node) and _continues(before, node):
            kept[-1].adopt(node)
        else:
            kept.append(node)
    return kept


def _continues(before: Node, node: Node) -> bool:
    words = node.part.text.text
    return (
        bool(cue("anaphor", node.cues).match(words.lower()))
        or overlap(terms_of(before.part.text.text), terms_of(words)) >= LEAST_OVERLAP
    )
