"""Makes readable titles, without numbering, scores, emoji, verdicts or issue numbers."""

import re
from functools import lru_cache

from e1brief.pipeline.links.arxiv import ARXIV_ID
from e1brief.pipeline.markdown.inline import is_wide
from e1brief.pipeline.notes.labels import unnumbered, width, word_width
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.sentences import sentence_spans

SYMBOLS = re.compile(
    "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u25a0-\u25ff\u23e9-\u23fa\ufe0f\u200d\u20e3]+"
)
VOTES = re.compile(r"(?:\b\d{1,6} ?[▲△👍]|[▲△👍] ?\d{1,6}\b)(?! [a-z])")
CODE = re.compile(r"[A-Z]\d(?:[-.]\d\d? ?[|｜:：·.]?| ?[|｜]) ")
SCORE = re.compile(r"(?<![\w./])\d{1,3}(?:\.\d)?/(?:5|10|100)\s*$|^\d{1,2}(?:\.\d)?/(?:10|100)\s")
BRACKETS = re.compile(r"[(（\[【]([^()（）\[\]【】]{0,80})[)）\]】]")
ID = (
    r"(?:(?:\b(?:fix )?(?:PR|issue|RFC)s? ?)?[#＃]\d{2,7}|\b(?:PR|issue) ?#?\d{1,7}"
    rf"|(?:arxiv[:： ]{{0,2}})?\b{ARXIV_ID}(?:v\d+)?)(?![\d.]\d)"
)
ANY_ID = re.compile(ID, re.IGNORECASE | re.ASCII)
LEADING_IDS = re.compile(rf"(?:{ID}(?:[\s/,，、+&与和]|and\b)*)+", re.IGNORECASE | re.ASCII)
TRAILING_ID = re.compile(rf"(?<![a-z] ){ID}\W{{0,3}}$", re.IGNORECASE | re.ASCII)
LEADING_MARK = re.compile(r"([^:：—–|\d]{1,20}+\d{0,2}) ?(?:[:：|]|[—–]+)\s*")
HASHTAGS = re.compile(r"(?: #[^\W\d][\w/-]*)+$")
DASH = re.compile(r"[—–|·]+ ?")
OPENS_BRACKET = re.compile(r"[(（\[【]")
DIGIT = re.compile(r"\d")
SPACED_PUNCTUATION = re.compile(r" (?=[，。：；、,]|: )")
PAUSE = re.compile(r"[，；;]|, | [—–] |——|：|: ")
TRIMMED = " \t:：,，、;；.。|｜·—–-/*"
LONGEST = 400
LONGEST_MARK = 24
WIDEST_CLAUSE = 140
NARROWEST_CLAUSE = 24


@lru_cache(maxsize=4096)
def clean_title(words: str, cues: Cues) -> str:
    """Remove the marks from a title. The result is empty where the words are nothing but marks."""
    title = unnumbered(words[:LONGEST])
    if not title.isascii() and SYMBOLS.search(title):
        title = unnumbered(SYMBOLS.sub(" ", VOTES.sub("", title)).strip())
    # Each pattern is slow, and most titles give it nothing to do.
    if OPENS_BRACKET.search(title):
        title = BRACKETS.sub(lambda found: _without_marks(found, cues), title)
    title = (HASHTAGS.sub("", title) if " #" in title else title).strip(TRIMMED)
    if DIGIT.search(title):
        title = _without_outer_ids(SCORE.sub("", title) if "/" in title else title)
    title = " ".join(_without_verdicts(title, cues).split())
    title = SPACED_PUNCTUATION.sub("", title).strip(TRIMMED)
    if title.startswith("《") and title.endswith("》") and title.count("》") == 1:
        title = title[1:-1]
    return "" if _is_mark(title, cues) or not any(map(str.isalpha, title)) else title


def _without_outer_ids(title: str) -> str:
    if leading := LEADING_IDS.match(title) or CODE.match(title):
        title = title[leading.end() :]
    if DIGIT.search(title[-4:]) and (trailing := TRAILING_ID.search(title, max(0, len(title) - 30))):
        title = title[: trailing.start()]
    return title.strip(TRIMMED)


def _without_verdicts(title: str, cues: Cues) -> str:
    """Remove a verdict as in "Must read: X", "X — Must read: Y" and "X — Must read"."""
    if (leading := LEADING_MARK.match(title)) and _is_mark(leading[1], cues):
        title = title[leading.end() :]
    if dash := DASH.search(title):
        if (inner := LEADING_MARK.match(title, dash.end())) and _is_mark(inner[1], cues):
            return title[: dash.end()] + title[inner.end() :]
        if _is_mark(title[dash.end() :], cues):
            return title[: dash.start()]
    return title


def _without_marks(found: re.Match[str], cues: Cues) -> str:
    if not _is_marks(found[1], cues):
        return found[0]
    around = (
        found.string[max(0, found.start() - 1) : found.start()] + found.string[found.end() : found.end() + 1]
    )
    return "" if all(map(is_wide, around)) else " "


def _is_mark(words: str, cues: Cues) -> bool:
    """Whether the words are only a mark, with or without a number after it, such as "Deep dive 2"."""
    return len(words) <= LONGEST_MARK and _is_short_mark(words.strip().lower(), cues)


@lru_cache(maxsize=4096)
def _is_short_mark(words: str, cues: Cues) -> bool:
    mark = cue("title_mark", cues).match(words)
    return mark is not None and not words[mark.end() :].strip("0123456789 ")


def _is_marks(inside: str, cues: Cues) -> bool:
    """Whether brackets hold only marks, as "(PR #12, open)" and "[high / no fix]" do."""
    first = re.split(r"[,，/、·]", inside.strip())[0]
    if not any(map(str.isalpha, first)) and not re.search(r"\d", first):
        return True
    opening = first.partition(" ")[0]
    marked = _is_mark(first, cues) or (
        _is_mark(opening, cues) and not (opening.isascii() and opening.isalpha())
    )
    return marked or bool(ANY_ID.search(inside))


def first_clause(words: str, cues: Cues) -> str:
    """A title for text that has none: its opening, up to the first pause that leaves enough to read."""
    words = clean_title(words[: 2 * WIDEST_CLAUSE], cues)
    opening = next((words[start:end] for start, end in sentence_spans(words)), "")
    for pause in PAUSE.finditer(opening):
        before = opening[: pause.start()]
        if word_width(before) >= NARROWEST_CLAUSE and _is_balanced(before):
            opening = before
            break
    return clean_title(_shortened(opening), cues)


def _is_balanced(words: str) -> bool:
    return sum(map(words.count, "(（《“")) <= sum(map(words.count, ")）》”"))


def _shortened(words: str) -> str:
    if width(words) <= WIDEST_CLAUSE:
        return words
    kept = words[: len(words) * WIDEST_CLAUSE // width(words)]
    if not _is_balanced(kept) and (bracket := max(map(kept.rfind, "(（"))) > len(kept) / 3:
        return kept[:bracket]
    return (re.sub(r"[\w.-]{1,30}$", "", kept, flags=re.ASCII) or kept).rstrip(TRIMMED) + "…"
