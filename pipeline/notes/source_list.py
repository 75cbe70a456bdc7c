"""Finds the link of an unlinked item in the note's own list of sources, by name."""

import re
from collections.abc import Iterable

from e1brief.pipeline.notes.nodes import Node
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.scripts import LOWER_CASE, UNSPACED

WORD = re.compile(rf"[{LOWER_CASE}0-9]+(?:\.[a-z0-9]+)*|[{UNSPACED}]{{2}}")
NAME_END = re.compile(r"[:：,，(（]| [—–-] ")
VERSION = re.compile(r"\d+\.\d+|\d{4,}")
MOST_NAMESAKES = 20


def name_of(title: str) -> list[str]:
    """The words before a title's subtitle."""
    return WORD.findall(NAME_END.split(title[:200], maxsplit=1)[0].lower())


def shares_name(title: str, words: str, key: str) -> bool:
    """A link's words or address carry the name in a title, or the title carries the link's words."""
    name, said = name_of(title), WORD.findall(words[:200].lower())
    in_title = WORD.findall(title[:400].lower())
    slug = WORD.findall(key.rpartition("/")[2].lower())
    if name and (set(name) <= set(said) or "".join(name) == "".join(slug)):
        return True
    for link in (said, slug):
        shared = len(set(link) & set(in_title))
        if shared >= max(2, 0.6 * len(set(link))) or (link and link == in_title[: len(link)]):
            return True
    return False


class SourceList:
    """The named entries under a note's "Sources" or "References"."""

    def __init__(self, lists: Iterable[Node], cues: Cues) -> None:
        self._cues = cues
        self._by_first_word: dict[str, list[tuple[list[str], Ref]]] = {}
        for node in (node for entries in lists for node in entries.walk()):
            refs = node.part.refs or [
                ref for child in node.children if child.part.is_link_line for ref in child.part.refs
            ]
            name = name_of(node.part.text.text)
            if name and not node.is_heading and refs and refs[0].kind != "index":
                entries = self._by_first_word.setdefault(name[0], [])
                if len(entries) < MOST_NAMESAKES:
                    entries.append((name, refs[0]))

    def __bool__(self) -> bool:
        return bool(self._by_first_word)

    def link_for(self, title: str, text: str) -> Ref | None:
        """The one source whose name starts with the title's, or the reverse."""
        name = name_of(title)
        if not name or cue("heading_rubric", self._cues).fullmatch(" ".join(name)):
            return None
        found = {
            ref.key: ref
            for entry, ref in reversed(self._by_first_word.get(name[0], []))
            if entry[: len(name)] == name[: len(entry)] and _fits(entry[len(name) :], ref, text.lower())
        }
        return next(iter(found.values())) if len(found) == 1 else None


def _fits(rest: list[str], ref: Ref, text: str) -> bool:
    """Whether the text names the same release, ticket or version as the source. A project's name is too
    little.
    """
    if ref.kind in ("release", "ticket"):
        return re.split("[#@]v?", ref.key)[-1] in text
    return all(word in text for word in rest if VERSION.search(word)) and (
        ref.kind != "page" or len(rest) < 2
    )
