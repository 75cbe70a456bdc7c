"""Finds where an item says that its subject was withdrawn, refuted or accepted, or could not be read.

The words alone prove nothing: papers are written about retractions, and bugs are filed about HTTP 403.
"""

import re
from collections.abc import Iterator

from e1brief.pipeline.links.venues import DATED_VENUE, venue_in
from e1brief.pipeline.text.names import leading_name
from e1brief.pipeline.text.prose import Prose, Statement

_REMARK = 20
"""A sentence this short, such as "Status: HTTP 403", can only be about the item's own link."""
_TO_VENUE = re.compile(r"[:： ]*(?:$|(?:at|to|by|in|for|as)\b|[于为至到A-Z，,)）])")
_TAG = re.compile(r"[(（\[【]([^()（）\[\]【】]{4,40})[)）\]】]")
_DONE_TO = re.compile(
    r"(?:\b(?:been|was|is|now|later|since|has|have|authors?)(?: \w+ly)? |[已被]|作者|宣布|主动|正式)"
    r"[^，,]{0,6}$"
)
_ENDS_A_MARK = re.compile(r"$|[]】)）:：.]| (?:by|on|from|notice)\b")
_ITSELF = re.compile(
    r"\b(?:the|this|their|its) (?:\w+ )?(?:paper|preprint|manuscript|submission)\b|^ it\b", re.IGNORECASE
)
_ITS_FINDING = re.compile(
    r"\b(?:its|their|the(?! claims? that)|this|these) (?:[\w'’“”\"×.%-]+ ){0,3}"
    r"(?:claims?|results?|findings?|speedups?|numbers|paper)\b"
    r"|(?:[该其原]|上述|作者)[^，]{0,10}(?:结论|结果|说法|声明|论文)|论文的?(?:结论|结果|数字)|[声宣]称的",
    re.IGNORECASE,
)
_NAMED_WORK = re.compile(r"[A-Z][A-Za-z0-9-]{2,40}(?:['’]s| ?的)|arXiv|[A-Z][a-z]+[A-Z]|\b(?:of|that) [A-Z]")
_BEFORE_STATUS = re.compile(
    r"(?:http|status|error|return\w*|got|gave|waf|\ban?|\bby|with|返回|状态码|报|遇到?|被|[(（/])"
    r"[ :：]{0,2}$",
    re.IGNORECASE,
)
_AFTER_STATUS = re.compile(r" ?(?:forbidden|error|$|[/)）,，]|错误|拦截|限制)", re.IGNORECASE)
_SNIPPET_ONLY = re.compile(
    r"(?<!code )snippets?[- ]only|search(?: result)? snippet|(?:only|仅|只)(?:(?!code)[^,，]){0,28}snippet",
    re.IGNORECASE,
)


def withdrawal(prose: Prose) -> Statement | None:
    """The statement that the work was withdrawn."""
    for found in prose.asserted("evidence_withdrawn"):
        alone = not found.lead.strip(" [【已⚠️")
        marked = (alone or found.before.endswith(("[", "【", "【已"))) and _ENDS_A_MARK.match(found.after)
        of_work = prose.holds("evidence_work", found.before[-50:]) or _names_title(prose, found)
        done = _DONE_TO.search(found.before) and (of_work or found.word == "撤稿")
        if marked or done or _ITSELF.search(found.after[:24]):
            return found
    return None


def refutation(prose: Prose) -> Statement | None:
    """The statement that a particular work is wrong, as opposed to a common belief or a conjecture."""
    for found in prose.asserted("evidence_refuted"):
        named = _names_title(prose, found) or (_NAMED_WORK.search(found.sentence) and _is_aimed(prose, found))
        # In "this paper refutes …" the paper is not what is refuted.
        active = found.word.endswith(("s", "ing"))
        if named or _ITS_FINDING.search(found.after if active else found.sentence):
            return found
    return None


def objections(prose: Prose) -> Iterator[Statement]:
    """Each statement that something is wrong, whatever it is aimed at."""
    if found := refutation(prose):
        yield found
    yield from (
        other for other in prose.asserted("evidence_refuted") if other != found and _is_aimed(prose, other)
    )


def _is_aimed(prose: Prose, found: Statement) -> bool:
    return prose.holds("evidence_finding", found.sentence) or found.sentence in prose.title


def _names_title(prose: Prose, found: Statement) -> bool:
    """Whether the statement is about the name that opens the title. In "Foo refutes" it is not."""
    name = re.match(r"[A-Za-z][A-Za-z0-9-]{2,}", prose.title)
    if not name or not (
        leading_name(prose.title) or not prose.title.isascii() or found.sentence in prose.title
    ):
        return False
    return name[0] in found.after or (name[0] in found.before and not found.word.endswith("s"))


def venue(prose: Prose) -> str | None:
    """Where the work was accepted. Being submitted or under review is not that."""
    for found in prose.asserted("evidence_accepted"):
        places = (found.after[:70], found.before[-30:]) if _TO_VENUE.match(found.after) else ()
        for text in places:
            if name := venue_in(text, prose.cues):
                return name
    return None


def tagged_venue(prose: Prose) -> str | None:
    """A paper's venue as people jot it down: in brackets after the title, or after "Venue:"."""
    tags = [*_TAG.findall(prose.title), *(found.after for found in prose.statements("evidence_venue"))]
    matches = (
        DATED_VENUE.match(tag.lstrip(":： "))
        for tag in tags
        if not re.search(r"(?i)submi|review|投稿|在审", tag)
    )
    return next((match[0] for match in matches if match), None)


def obstacle(prose: Prose) -> Statement | None:
    """The statement that the note's writer could not read the source."""
    return next((found for found in prose.statements("evidence_blocked") if _is_obstacle(prose, found)), None)


def _is_obstacle(prose: Prose, found: Statement) -> bool:
    if found.word.lower().startswith("snippet"):
        return bool(_SNIPPET_ONLY.search(found.sentence)) and "against" not in found.lead
    about_reading = prose.holds("evidence_reading", found.sentence)
    if found.word.isdigit():
        is_status = _BEFORE_STATUS.search(found.before) or _AFTER_STATUS.match(found.after)
        return bool(is_status) and (about_reading or len(found.sentence) < _REMARK)
    return about_reading and prose.holds("evidence_access", found.sentence)
