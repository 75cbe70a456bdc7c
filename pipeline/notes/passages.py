"""Turns the text of an outline into passages to quote from, each with its label and role."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.notes.labels import LabelKind, unnumbered, width
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import OPENERS, Part
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.schemas.notes import Passage, PassageRole, Piece

ROLES: dict[LabelKind | None, PassageRole] = {
    "field": "field", "link": "field", "background": "background", "references": "background",
}  # fmt: skip
# What an address leaves behind: empty brackets, or a space too many.
LEFTOVER = re.compile(
    r"(?=[ (（\[<—|·])(?: ?[(（\[<][\s,，、/]{0,6}(?:(?:链接|link|url)[:：]\s{0,2})?[)）\]>]"
    r"|(?<=[—|·] ) ?[—|·](?= )| (?=[ ，。；、]|[,.](?: |$)))"
)
SAYS_SOMETHING = re.compile(r"[^\W_]|[★⭐]")
NAMES = re.compile(r"(?:[A-ZÀ-Þ][^\s,，:]{0,30}(?: [^\s,，:]{1,30}){0,3}(?:, ?|，|$))+")
NOT_IN_NAMES = re.compile(r"[\d\u4e00-\u9fff]| [a-z]{4}")
LONGEST_LABEL = 120
WIDEST_LABEL = 28
WIDEST_FIELD = 90
LONGEST_FORMULA = 600
EQUATION = re.compile(r"[^=!<>]\s?[=≈≤≥∝]\s?[^=>]")
PROGRAM = re.compile(
    r"""[;{`"']|://|^\W*(?:def|import|for|if|return|export)\b|\s--?[a-z]|\w\.\w+\(""", re.MULTILINE
)


class PlacedNode(NamedTuple):
    """A node with the label and role that its place in an item gives it."""

    node: Node
    label: str
    role: PassageRole
    in_table: bool = False
    """It is a cell that is quoted with its whole row."""
    under: tuple[str, ...] = ()
    steps: int = 0
    """The first line of the numbered list that it is a step of, or nested in."""
    is_step: bool = False


def placed(nodes: list[Node], label: str = "", role: PassageRole = "body") -> Iterator[PlacedNode]:
    """All the nodes in reading order. Subheadings and lead-ins label what stands under them."""
    return _placed(nodes, label, role, (), "", 0)


def _placed(
    nodes: list[Node], label: str, role: PassageRole, headings: tuple[str, ...], lead: str, within: int
) -> Iterator[PlacedNode]:
    """`lead` governs only the list or table that comes first. `within` is the line of the steps above."""
    steps, led = within, nodes[0].shape if nodes else None
    for node in nodes:
        part = node.part
        is_step = not within and part.numbered and node.shape in ("bullet", "paragraph")
        steps = (steps or node.first) if is_step else within
        own_label = (
            unnumbered(part.text.text[:LONGEST_LABEL])
            if node.is_heading
            else node.column or _lead_label(part)
        )
        only_label = bool(own_label) and not part.words.strip() and not part.refs
        led = led or node.shape
        if node.shape != led or (only_label and node.shape == "paragraph"):
            lead = ""
        above = (*headings, lead) if lead else headings
        under = (*above, own_label) if own_label else above
        own_role = "background" if role == "background" else _role(node, role)
        if own_role == "body" and under and is_side_experiment(under, node.cues):
            own_role = "background"
        yield PlacedNode(node, own_label or label, own_role, False, under, steps, is_step)
        if node.shape == "row":
            yield from (PlacedNode(cell, label, role, in_table=True) for cell in node.children)
        elif node.children:
            passes_on = node.is_heading or (own_label and not part.words.strip())
            inner_label = own_label if passes_on else label
            inner_role = own_role if passes_on or own_role == "background" else role
            if node.shape == "paragraph":
                yield from _placed(
                    node.children, inner_label, inner_role, above, own_label or _lead_in(part), steps
                )
            else:
                inner = under if own_label or is_step else (*above, *filter(None, [_lead_in(part)]))
                yield from _placed(node.children, inner_label, inner_role, inner, "", steps)
        elif only_label and node.shape == "paragraph":
            lead, led = own_label, None


@lru_cache(maxsize=1024)
def is_side_experiment(headings: tuple[str, ...], cues: Cues) -> bool:
    """Whether one of the headings stands over an ablation or over other people's work."""
    return any(cue("experiment_aside", cues).match(heading.lower()) for heading in headings)


def _lead_in(part: Part) -> str:
    """Words such as "Without the cache:", which govern what follows as a heading does."""
    words = part.text.text
    return words[:-1] if words.endswith((":", "：")) and len(words) <= LONGEST_LABEL else ""


def _lead_label(part: Part) -> str:
    if part.kind:
        return part.label
    apart = (
        part.lead and part.marked and ":" in part.text.text[part.lead[1] - 1 : part.start].replace("：", ":")
    )
    return (
        part.label if apart and width(part.label) <= WIDEST_LABEL and not re.search(r"\d", part.label) else ""
    )


def _role(node: Node, inherited: PassageRole) -> PassageRole:
    part, kind = node.part, node.kind
    if kind == "references" and part.refs and not node.children:
        return "field"
    if kind in ("link", "field") and (node.is_heading or (node.column and width(part.words) > WIDEST_FIELD)):
        return "body"
    if kind in ROLES:
        return ROLES[kind]
    if kind or node.is_heading or node.shape in ("row", "code"):
        return inherited
    return "field" if part.is_link_line or _reads_as_field(node) else inherited


def _reads_as_field(node: Node) -> bool:
    """Whether the text is data without a label: a byline, a row of counts or a cell with a number."""
    words = node.part.text.text
    if len(words) > 600 or "。" in words or (words.endswith(".") and not words.endswith("et al.")):
        return False
    if not any(map(str.isalpha, words)) or (node.shape == "cell" and width(words) < 10):
        return True
    if width(words) < 2 * WIDEST_FIELD and words.count(" · ") + words.count(" | ") >= 2:
        return True
    return node.shape == "paragraph" and not NOT_IN_NAMES.search(words) and bool(NAMES.fullmatch(words))


def passage_of(place: PlacedNode) -> Passage | None:
    node = place.node
    passage = None if node.is_heading or place.in_table else _words_of(place)
    if passage is None:
        return None
    piece = _piece(place, passage)
    return passage._replace(under=place.under, piece=piece) if piece or place.under else passage


def _piece(place: PlacedNode, passage: Passage) -> Piece | None:
    node = place.node
    if node.block and node.header:
        cells, header = (tuple(cell.text for cell in row.children) for row in (node.block, node.header))
        return Piece("table", node.header.first, cells, header)
    if place.steps and not place.is_step:
        return Piece("steps", place.steps)
    if node.block and node.shape == "code":
        return Piece("formula", node.first, tuple(filter(str.strip, node.block.text.split("\n"))))
    if passage.text.startswith("$$") and passage.text.endswith("$$"):
        return Piece("formula", node.first, (passage.text,))
    if place.is_step:  # A step's bold lead is part of the step.
        whole = quoted(node.part.text, 0, node.part.end) or passage
        return Piece("steps", place.steps, (unnumbered(whole.text),))
    return None


def _words_of(place: PlacedNode) -> Passage | None:
    node, label, role = place.node, place.label, place.role
    part = node.part
    if node.shape == "code":  # Of code, only a formula or the command of a step says something.
        code = node.block.text if node.block else ""
        is_formula = EQUATION.search(code) and not PROGRAM.search(code)
        if not 0 < len(code) <= LONGEST_FORMULA or not (is_formula or place.steps):
            return None
        return Passage(" ".join(code.split()), node.first, (1,) * (node.last - node.first), label, role)
    if node.shape == "row":  # A figure means little without the rest of its row.
        cells = [
            found.text
            for cell in node.children
            if (found := quoted(cell.part.text, 0, len(cell.part.text.text)))
        ]
        return (
            Passage(" | ".join(cells), node.first, (1,) * (node.last - node.first), label, role)
            if cells
            else None
        )
    # A lead that is too telling to be a label stays in the text.
    start = part.start if not part.lead or label == part.label or part.kind else min(part.start, part.lead[0])
    return quoted(part.text, start, len(part.text.text) if role == "field" else part.end, label, role)


def quoted(text: Text, start: int, end: int, label: str = "", role: PassageRole = "body") -> Passage | None:
    """A stretch of text as a passage, or None where it has no words."""
    words = text.text[start:end]
    if not SAYS_SOMETHING.search(words):
        return None
    if text.links or end < len(text.text):
        words = words.rstrip(OPENERS)
    if not text.breaks:
        words = (
            LEFTOVER.sub(lambda found: found[0] if _is_call(found) else "", words) if text.links else words
        )
        return Passage(words.strip(), text.line, (), label, role)
    had_links, text = bool(text.links), text.part(start, start + len(words))
    if had_links:
        text = text.without([found.span() for found in LEFTOVER.finditer(text.text) if not _is_call(found)])
        text = text.part(0, len(text.text))
    return Passage(text.text, text.line, text.breaks, label, role)


def _is_call(found: re.Match[str]) -> bool:
    """Whether empty brackets belong to a call such as `flush()`, and were not left by a removed address."""
    before = found.string[found.start() - 1 : found.start()]
    return found[0] in ("()", "[]") and before.isascii() and before.isalnum()
