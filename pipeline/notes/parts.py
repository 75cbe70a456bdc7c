"""Takes one paragraph, bullet or cell apart into its lead, its words and the links that trail it."""

import re
from dataclasses import dataclass
from typing import Literal

from e1brief.pipeline.markdown.inline import Span, Text
from e1brief.pipeline.notes.labels import NUMBERING, REMARK, LabelKind, label_kind, width, word_width
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.titles import clean_title
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.dates import DATE
from e1brief.pipeline.text.sentences import holds_a_stop

PLAIN_LEAD = re.compile(r"([^:：。，,!?！？]{1,48})(?:：|:(?!\d|//))")
BRACKETED_LEAD = re.compile(r"【([^【】]{1,12})】[:：]?")
QUOTED_LEAD = re.compile(r"《[^《》]{4,200}》")
AFTER_LEAD = re.compile(
    r"\s*(?:[(（\[][^()（）\[\]]{0,60}[)）\]][\s,，]*){0,2}(?:[:：|｜·]|[—–]+|-+ |。|\.(?!\w))\s*"
)
DATELINE = re.compile(r"[A-Z][a-z]{2,8}\.? \d\d?, \d{4}\W*")
TITLE_AFTER_TAG = re.compile(r" [A-Z\u4e00-\u9fff].{15}")
FILLER = re.compile(r"[\W_]*")
LABEL_AT_END = re.compile(
    r"(?:^|(?<=[.。;；!?！？)）(（|·—,，] )|(?<=[。；！？)）(（，]))"
    r"\W{0,4}([^\W\d][\w ]{0,18}?)\s?[:：]?[\s(（]*$"
)
BOUNDARY = tuple(".。;；!?！？(（[|｜·—–-)）→")
OPENERS = " (（[|｜·—–-/,，、:：→🔗👉"
WIDEST_CITATION = 40
WIDEST_PREFIX = 70
LONGEST_BYLINE = 90


@dataclass(slots=True)
class Part:
    text: Text
    refs: list[Ref]
    cues: Cues
    """The words that the settings add. Whatever reads this text takes them from here."""
    lead: Span | None = None
    """The bold words, linked words or label that it opens with."""
    marked: bool = False
    """The lead is bold, linked or quoted, not merely followed by a colon."""
    kind: LabelKind | None = None
    """What the lead says, if it is a known label."""
    start: int = 0
    """Where the words start, after a lead that stands apart from them."""
    end: int = 0
    """Where they end, before the trailing links."""
    numbered: bool = False
    task: Literal["open", "done"] | None = None
    struck: bool = False
    """A line runs through its title."""

    @property
    def label(self) -> str:
        return self.text.text[self.lead[0] : self.lead[1]].strip(" :：") if self.lead else ""

    @property
    def words(self) -> str:
        return self.text.text[self.start : self.end]

    @property
    def titled(self) -> bool:
        return self.kind == "title" or (self.marked and self.kind is None)

    @property
    def is_link_line(self) -> bool:
        """Whether it only gives an address for what stands above it."""
        if not self.refs or self.titled or self.kind in ("field", "background"):
            return False
        first = self.refs[0]
        if self.kind in ("link", "references"):
            return word_width(self.text.text[self.start : first.start]) < WIDEST_CITATION
        if self.end > LONGEST_BYLINE:
            return False
        if first.start >= self.end:  # After nothing, a date or a byline.
            return word_width(DATE.sub("", self.words)) < 4 or self._is_byline()
        alone = first.start == 0 and not word_width(REMARK.sub("", self.text.text[first.end : self.end]))
        return alone and is_citation(self, first)

    def _is_byline(self) -> bool:
        opens = self.words[:1].isupper() or not self.words.isascii()
        named = opens and cue("byline", self.cues).match(self.words.lower()) and not holds_a_stop(self.words)
        return bool(named or DATELINE.fullmatch(self.words))


def part_of(text: Text, refs: list[Ref], cues: Cues) -> Part:
    words = text.text
    numbering = NUMBERING.match(words)
    part = Part(
        text, refs, cues, start=numbering.end() if numbering else 0, end=len(words), numbered=bool(numbering)
    )
    if refs and _is_tag(part, refs[0]):
        part.start = refs[0].end + 1
    if text.bold or refs or "《" in words[:12]:
        _find_marked_lead(part)
    plain_lead = BRACKETED_LEAD if words.startswith("【", part.start) else PLAIN_LEAD
    if part.lead is None and (found := plain_lead.match(words, part.start)):
        _take_plain_lead(part, found)
    if part.kind == "link" and _names_a_thing(part):
        part.kind = "title"
    if refs:
        tail = _tail_start(part)
        part.end = max(part.start, len(words[:tail].rstrip(OPENERS))) if refs[-1].start >= tail else tail
    return part


def is_citation(part: Part, ref: Ref) -> bool:
    """Whether the link's words say nothing about its subject: none, a number, an id, a host or "PDF"."""
    words = part.text.text[ref.start : ref.end]
    if ref.written != "link" or not words:
        return True
    if width(words) > WIDEST_CITATION + 20:
        return False
    return (
        word_width(clean_title(words, part.cues)) < 3
        or label_kind(words, part.cues) is not None
        or is_own_address(words, ref.url)
    )


def is_linked_title(part: Part, ref: Ref) -> bool:
    """Whether the link's words read as the full title of a paper or post."""
    words = part.text.text[ref.start : ref.end]
    quoted = "《" in part.text.text[max(0, ref.start - 1) : ref.start + 1]
    return (quoted or (words[:1].isupper() and len(re.findall(r"\w+", words)) > 3)) and not is_citation(
        part, ref
    )


def _is_tag(part: Part, ref: Ref) -> bool:
    """Whether the link only says where the thing was found, as in "[Thread](…) The title"."""
    words = part.text.text
    opens = ref.start == part.start and ref.written == "link" and len(part.refs) == 1
    if not opens or label_kind(words[ref.start : ref.end], part.cues) != "link":
        return False
    return bool(TITLE_AFTER_TAG.match(words, ref.end))


def is_own_address(words: str, url: str) -> bool:
    """Whether a link's words are its host, with or without a path."""
    host = words.partition("/")[0].lower().removeprefix("www.")
    return "." in host and " " not in words and f"//{host}/" in f"{url}/".lower().replace("//www.", "//")


def _find_marked_lead(part: Part) -> None:
    words = part.text.text
    spans = [*part.text.bold[:2]]
    spans += [
        (ref.start, ref.end)
        for ref in part.refs[:2]
        if ref.start < WIDEST_PREFIX and not is_citation(part, ref)
    ]
    if quoted := QUOTED_LEAD.match(words, part.start):
        spans.append(quoted.span())
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start > part.start and not _is_decoration(words[part.start : start], part.cues):
            return
        inner = PLAIN_LEAD.match(words, start, end - 1)
        if (
            inner
            and label_kind(inner[1], part.cues) in ("title", "link")
            and _is_linked(part, inner.end(), end)
        ):
            return  # The label and its link are bold together.
        kind = None if _is_linked(part, start, end) else label_kind(words[start:end], part.cues)
        if kind is None and not clean_title(words[start:end], part.cues):
            continue  # A severity or a number in bold: the title, if any, comes next.
        after = AFTER_LEAD.match(words, end)
        apart = (
            after
            or end == len(words)
            or words[end - 1] in ":：.。!?！？》"
            or _opens_sentence(words[end : end + 3])
        )
        if kind and not apart:
            return
        part.lead, part.marked, part.kind = (start, end), True, kind
        if apart:
            part.start = after.end() if after else end
        return


def _is_linked(part: Part, start: int, end: int) -> bool:
    return any(ref.start < end and ref.end > start for ref in part.refs[:2])


def _opens_sentence(words: str) -> bool:
    return len(words) == 3 and words[0] == " " and words[1].isupper() and not words[2].isupper()


def _is_decoration(prefix: str, cues: Cues) -> bool:
    """Whether the text before a title is only scores, emoji or tags."""
    if len(prefix) > WIDEST_PREFIX:
        return False
    tags = re.sub(r"(?:🏷\ufe0f?|#) ?[\w-]+(?:, ?[\w-]+)*", "", prefix)
    return not any(map(str.isalpha, clean_title(tags, cues)))


def _take_plain_lead(part: Part, found: re.Match[str]) -> None:
    kind = label_kind(found[1], part.cues)
    if part.refs and part.refs[0].start < found.end() < part.refs[0].end:
        return  # The colon of "arXiv:2401.00001".
    is_property = part.text.text[found.end() : found.end() + 2] in (": ", ":")  # As in "id:: 12".
    part.lead, part.kind = found.span(1), kind or ("field" if is_property else None)
    if part.kind:
        part.start = found.end() + is_property


def _names_a_thing(part: Part) -> bool:
    """Whether a label such as "Paper:" is followed by a title rather than an address."""
    if not cue("label_names", part.cues).fullmatch(part.label.lower()):
        return False
    return word_width(clean_title(part.text.text[part.start : part.start + 200], part.cues)) >= 16


def _tail_start(part: Part) -> int:
    """Where the closing run of links and their labels starts: "Sources: A, B", "(PR #1 | PR #2)"."""
    words, tail = part.text.text, len(part.text.text)
    position = tail
    for ref in reversed(part.refs):
        if ref.start < part.start or not FILLER.fullmatch(words, min(ref.end, position), position):
            break
        if ref.end - ref.start > 2 * WIDEST_CITATION:
            break
        position = ref.start
        opening = max(part.start, position - 26)
        before = words[opening:position]
        label = LABEL_AT_END.search(before)
        if (
            label
            and label_kind(label[1], part.cues) in ("link", "references")
            and (label.start() or opening == part.start)
        ):
            tail = position = opening + label.start()
        elif ref.start == ref.end or _stands_apart(before, ref, part):
            tail = position
    return tail


def _stands_apart(before: str, ref: Ref, part: Part) -> bool:
    before = before.rstrip()
    if not any(map(str.isalnum, before)):
        return is_citation(part, ref) or part.kind in ("link", "references") or part.start > 0
    return before.endswith(BOUNDARY) or not (before[-1].isalnum() or before[-1] in ",，、/:：")
