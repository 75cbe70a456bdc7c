"""Learns the shape of a list's items, or of a column's cells: their parts, order and punctuation."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from e1brief.pipeline.document.marks import FILED, standing_marks
from e1brief.pipeline.document.titles import is_tag
from e1brief.pipeline.links.identity import keys_in
from e1brief.pipeline.notes.passages import NAMES
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.display import width_of

Kind = Literal["title", "link", "code", "address", "id", "tag", "standing", "authors", "summary"]

_LABEL, _TARGET = r"\[(?:[^\[\]\\]|\\.|\[[^\[\]]*+\])*+\]", r"\((?:[^()]|\([^()]*+\))*+\)"
LINK = re.compile(f"({_LABEL}){_TARGET}")
UNSHOWN = re.compile(f"!{_LABEL}{_TARGET}|<img [^<>]*>|{FILED.pattern}")
TOKEN = re.compile(
    rf"(?P<bold>\*\*.+?\*\*|\*[^*\[\]]+\*)|(?P<link>{_LABEL}{_TARGET})|(?P<address><?https?://[!-'*-;=?-~]+>?)"
    rf"|(?P<aside>[(（【\[](?:{_LABEL}{_TARGET}|[^()（）\[\]【】])++[)）】\]])"
)
GAP = re.compile(r"(?:[\s,，、:：;；.。·|/—–-]|<br ?/?>)*")
BEFORE_SUMMARY = re.compile(r" [—–-] |——|：|: (?=.*[.。]$)")
_LONGEST_LINE = 2_000
_MOST_EXAMPLES = 30
_SHORTEST_SUMMARY = 8


class Part(NamedTuple):
    kind: Kind
    example: str


class Group(NamedTuple):
    """One part, or several in brackets, with the punctuation before them."""

    before: str
    parts: tuple[Part, ...]
    brackets: tuple[str, str] = ("", "")
    between: str = ""


class Shape(NamedTuple):
    groups: tuple[Group, ...]
    widths: dict[Kind, int]
    """For each kind of part, the width of the widest example."""

    @property
    def has_link(self) -> bool:
        return any(
            part.kind in ("link", "address", "id") or (part.kind == "title" and LINK.search(part.example))
            for group in self.groups
            for part in group.parts
        )


def shape_of(examples: Sequence[str], cues: Cues) -> Shape:
    """The commonest shape among these lines of Markdown. One with a link to code stands for those without."""
    parsed = [tuple(_groups(line[:_LONGEST_LINE], cues)) for line in examples[:_MOST_EXAMPLES]]
    orders = Counter(map(_order, filter(None, parsed)))
    if not orders:
        return Shape((), {})
    alike = [groups for groups in parsed if groups and _order(groups) == orders.most_common(1)[0][0]]
    widths: dict[Kind, int] = {}
    for part in (part for groups in alike for group in groups for part in group.parts):
        widths[part.kind] = max(widths.get(part.kind, 0), width_of(words_of(part.example)))
    return Shape(max(alike, key=lambda groups: sum(len(group.parts) for group in groups)), widths)


def words_of(markdown: str) -> str:
    """What a reader sees of a part."""
    return LINK.sub(r"\1", UNSHOWN.sub("", markdown)).strip("[]*_` ")


def _order(groups: Sequence[Group]) -> tuple[Kind, ...]:
    return tuple(part.kind for group in groups for part in group.parts if part.kind != "code")


def _groups(line: str, cues: Cues) -> Iterator[Group]:
    seen: set[Kind] = set()
    gap = ""
    for form, text in _tokens(_as_plain_markdown(line)):
        if form == "gap":
            gap = gap or text
            continue
        pieces = re.split(r"(\s*[,，;；·|]\s*|(?<=\)) (?=\[))", text[1:-1]) if form == "aside" else [text]
        kinds = [(_kind(piece, seen, cues, bracketed=form == "aside"), piece) for piece in pieces[::2]]
        parts = tuple(
            {kind: Part(kind, piece) for kind, piece in kinds if kind and kind not in seen}.values()
        )
        if parts and form == "aside":
            yield Group(gap * bool(seen), parts, (text[0], text[-1]), "".join(pieces[1:2]))
        elif parts:
            yield Group(gap * bool(seen), parts)
        seen.update(part.kind for part in parts)
        gap = ""


def _as_plain_markdown(line: str) -> str:
    """Spell links and bold type in one way, and leave out pictures and any badge beside a worded link."""
    line = re.sub(r"</?(?:b|strong)>", "**", UNSHOWN.sub("", line))
    line = re.sub(r"<a [^<>]*>(.*?)</a>", r"[\1](link)", line)
    line = re.sub(rf"({_LABEL})\[[^\[\]]*\](?!\()", r"\1(link)", line)
    worded = re.sub(rf"\[\s*\]{_TARGET}", "", line)
    return (worded if LINK.search(worded) else line).strip()


def _tokens(line: str) -> Iterator[tuple[str, str]]:
    position = 0
    for found in TOKEN.finditer(line):
        yield from _plain(line[position : found.start()], opens=not position)
        yield found.lastgroup or "", found[0]
        position = found.end()
    yield from _plain(line[position:], opens=not position)


def _plain(text: str, *, opens: bool) -> Iterator[tuple[str, str]]:
    """Cut plain text into its words and the punctuation around them, and a title from what follows it."""
    gap = GAP.match(text)
    rest = text[gap.end() :] if gap else text
    yield "gap", text[: len(text) - len(rest)]
    if opens and (cut := BEFORE_SUMMARY.search(rest)):
        yield "words", rest[: cut.start()]
        yield from _plain(rest[cut.start() :], opens=False)
    elif rest:
        words = rest.rstrip(" ,，、:：;；·|—–-")
        yield from (("words", words), ("gap", rest[len(words) :]))


def _kind(piece: str, seen: set[Kind], cues: Cues, *, bracketed: bool) -> Kind | None:
    words = words_of(piece)
    is_id = bool(keys_in(words)) and len(words.split()) <= 2
    if LINK.search(piece):
        if cue("column_code", cues).fullmatch(words.lower()):
            return "code"
        is_label = not words or is_id or is_tag(words) or cue("link_word", cues).fullmatch(words.lower())
        if is_label or bracketed or "title" in seen:
            return None if seen & {"address", "id"} or ("summary" in seen and not is_label) else "link"
        return "title"
    if "summary" in seen:
        return None
    if is_id or is_tag(words):
        return "address" if "://" in words else "id" if is_id else "tag"
    if any(mark.end - mark.start == len(words) for mark in standing_marks(words, cues)):
        return "standing"
    if bracketed or not any(map(str.isalpha, words)):
        return None
    return _kind_of_words(piece) if "title" in seen else "title"


def _kind_of_words(words: str) -> Kind | None:
    if re.search(r"\bet al\b", words) or (
        NAMES.fullmatch(words.strip("*_. ")) and ("," in words or words[0] == "*")
    ):
        return "authors"
    return "summary" if width_of(words) >= _SHORTEST_SUMMARY else None
