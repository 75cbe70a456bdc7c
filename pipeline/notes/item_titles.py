"""Finds the words that title an item: its heading, lead, cell, link or opening."""

import re

from e1brief.pipeline.markdown.inline import is_wide
from e1brief.pipeline.notes.labels import (
    REMARK,
    is_generic_heading,
    is_identifier,
    label_kind,
    width,
    word_width,
)
from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.parts import OPENERS, Part, is_citation, is_linked_title
from e1brief.pipeline.notes.passages import PlacedNode
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.titles import clean_title, first_clause
from e1brief.pipeline.text.names import coined_names
from e1brief.pipeline.text.sentences import holds_a_stop
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.notes import Passage, Shape

QUOTED_TITLE = re.compile(r"《([^《》]{4,})》")
# An English title within Chinese prose.
LATIN_TITLE = re.compile(r"(?<![^\u2e80-\uffef ])[A-Z][^\s\u2e80-\uffef]*+(?: [^\s\u2e80-\uffef]++){4,}")
NARROWEST_TITLE = 16
WIDEST_RUBRIC = 28


def full_title(
    given: str, shape: Shape, main: Ref | None, places: list[PlacedNode], passages: list[Passage]
) -> str:
    """The given title where it names the thing. Otherwise the link's words or the text's opening do."""
    head, cues = places[0].node.part, places[0].node.cues
    if main and 0 < width(given) <= WIDEST_RUBRIC and (named := _linked_name(given, main, places, passages)):
        return named
    if not given and main and main in head.refs[:9] and (named := _title_at(head, main)):
        return named
    is_change = main is not None and main.kind in ("ticket", "release")
    # Before a change, a short lead such as "ROCm" or "b1234" only says where it belongs.
    is_label = (
        is_change and shape not in ("section", "article", "increment") and word_width(given) < NARROWEST_TITLE
    )
    may_be_rubric = main and not is_change and shape == "section" and width(given) <= WIDEST_RUBRIC
    is_rubric = may_be_rubric and is_generic_heading(given, cues)
    if given and not (is_label or is_rubric or is_identifier(given)):
        return given
    opening = next(
        (clause for p in passages if p.role == "body" and (clause := first_clause(p.text, cues))), ""
    )
    if given and is_rubric:
        return opening if word_width(opening) >= NARROWEST_TITLE else given
    if given and opening and given not in opening:
        opening = opening[1:-1] if REMARK.fullmatch(opening) else opening
        return f"{given}{': ' if opening.isascii() else '：'}{opening}"
    return opening or given or (_name_from(main) if main else "")


def _linked_name(given: str, main: Ref, places: list[PlacedNode], passages: list[Passage]) -> str:
    """The words of a link in prose, where the title is only a rubric such as "Pick of the week"."""
    part = next((place.node.part for place in places if main in place.node.part.refs), None)
    if part is None or main.kind == "ticket" or part.text.text[main.start : main.end] in given:
        return ""
    if part.is_link_line or is_citation(part, main):
        return ""
    name = clean_title(part.text.text[main.start : main.end], part.cues)
    if name[:1].islower() or name in given or main.start >= part.end > part.start:
        return ""
    if is_generic_heading(given, part.cues):
        return name
    # In any language, a phrase that shares no word with the text under it is a rubric.
    is_phrase = (len(given.split()) > 2 or not any(map(str.isascii, given))) and not coined_names(given)
    said = " ".join([main.url, *(passage.text for passage in passages)])
    return name if is_phrase and terms_of(said).isdisjoint(terms_of(given)) else ""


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


def _name_from(ref: Ref) -> str:
    key = ref.key
    return (
        key.label if key.label and not key.project else key.name.rpartition("/")[2] if key.host else key.name
    )


def given_title(node: Node) -> str:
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


def naming_cell(cells: list[Node]) -> Node:
    """The cell that names a row's thing: not its number, severity, status or address."""
    ranks = []
    for cell in cells:
        ranks.append(_cell_rank(cell))
        if ranks[-1] == 0:
            break
    return cells[ranks.index(min(ranks))]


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
