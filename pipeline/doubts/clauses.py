"""Cuts a sentence into clauses, and finds the names, measures and conditions in each.

Nothing here knows a topic. A condition is recognised by its shape (`H100`, `batch 32`), by its place
(`on …`, `在…上`, just before the measure), or as one of the general words in `data/cues/checks.toml`.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from e1brief.pipeline.doubts.vocabulary import Found, Vocabulary
from e1brief.pipeline.memo import A_DAY
from e1brief.pipeline.stories.names import name_key
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.names import is_coined
from e1brief.pipeline.text.terms import terms_of

FIGURE = "\ue000"
"""Stands in a clause for a figure."""
PLAIN = "~"
"""Opens a condition that is an ordinary word, and so cannot be compared across languages."""

_BREAK = re.compile(
    r"[;；。、，|]|,(?!\d{3})|\s(?:and|but|while|whereas)\s|(?=\s(?:vs\.?|versus|against|compared)\s)|(?=而)"
)
_NO_CONDITION = re.compile(
    r"(?:19|20)\d\d(?:[-/.年] ?\d\d?){1,2}[月日]?|\d{1,4} ?[年月日]|\b20[12]\d\b|#\d+|\[\d+\]"
    r"|(?:arxiv:? ?)?\d{4}\.\d{4,5}(?:v\d+)?|\b(?:table|figure|section) \d+|(?<![\d.])1 ?[x×张块台卡]",
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-Za-z0-9]+(?:[-._+][A-Za-z0-9]+)*")
_SLOT = re.compile(
    r"(?<![a-z-])(?:on|with|for|in|at|under|using|during|across|over|than|against|beats|outperforms?"
    r"|compared to) (?P<english>(?:(?!(?:is|was|are|by|to|of|from|it|we|on|with|for|in|at)\b|[a-z]+s \ue000)"
    r"[a-z0-9.=×/-]+(?: |\b)){1,4})"
    r"|(?:在|于|针对|使用|采用)(?P<framed>[^\ue000]{1,40}?)(?:[上下中时里]|$)"
    r"|(?:相比|相较|对比|比|较|超过|优于) ?(?P<rival>[a-z0-9.-]+)"
    r"|(?P<open>[a-z0-9.-]{1,30} ?|[\u4e00-\u9fff]{2})"
    r"(?:[上下时](?![\u4e00-\u9fff])|阶段|场景|任务|负载|数据集)",
    re.IGNORECASE,
)
_PART_NUMBER = re.compile(r"[A-Za-z]{0,4}-?\d[\w.]*")
_VERSION = re.compile(r"[vV]\d+(?:\.\d+)*|\d+(?:\.\d+)+|\d")
_SETTING = re.compile(r"(?: of|[ :：=为]){0,3}(\d+k?)")
_ASSIGNMENT = re.compile(r"(?<![a-z])([a-z]{1,12}) ?= ?(\d+)")
_OWNER = re.compile(rf"{FIGURE} for ([A-Za-z]*[A-Z][A-Za-z]+)(?![\w-])")
_BESIDE_FIGURE = (
    re.compile(rf"{FIGURE}[ /](?:per )?([a-z-]+)"),
    re.compile(rf"(?<![a-z-])([a-z-]+) by (?:up to )?{FIGURE}"),
)
_NUMBER_WORDS = {"two": "2", "four": "4", "eight": "8", "双": "2", "两": "2", "四": "4", "八": "8"}
_DEVICES = re.compile(
    r"(?<![a-z\d.=-])(\d{1,4}|two|four|eight|[双两四八])"
    r"(?: ?[x×] ?(?=[a-z])| ?[张块台卡]| (?=[a-z]{1,4}\d+s\b|[a-z]pus\b|nodes\b|machines\b))"
)


class Clause(NamedTuple):
    text: str
    holder: tuple[str, ...]
    named: frozenset[str]
    """The holder's name as conditions, for where the figure turns out to be another's."""
    measures: tuple[Found, ...]
    scopes: frozenset[str]
    conditions: frozenset[str]
    changes: bool
    terms: frozenset[str]

    def measure_near(self, at: int) -> str | None:
        """The closest measure. "Faster" and "time" give way to one that says more."""
        vague = {"measure_speed", "measure_duration"}
        ranked = sorted(
            self.measures, key=lambda m: (m.name in vague, min(abs(m.start - at), abs(m.end - at)))
        )
        return ranked[0].name if ranked else None


def clauses_of(sentence: str, subject: str | None, vocabulary: Vocabulary) -> list[Clause]:
    parts = (unicodedata.normalize("NFKC", part).replace("İ", "I").strip() for part in _BREAK.split(sentence))
    return [_read(_NO_CONDITION.sub(" ", part), subject, vocabulary) for part in parts if part]


def codes_in(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    """The conditions that are plain to see anywhere in a text: `H100`, `70B`, `k=50`, `batch size 32`."""
    text = _NO_CONDITION.sub(" ", text)
    lowered = text.lower()
    words = (word for word in _WORD.findall(text) if re.search(r"[A-Z]\d|\dB", word))
    return frozenset((*(code for word in words for code in _codes(word)), *_settings(lowered, vocabulary)))


def _settings(lowered: str, vocabulary: Vocabulary) -> Iterator[str]:
    """Numbers together with what they set, so that batch 8 is not taken for 8 of something else."""
    for hit in cue("figure_setting", vocabulary.added).finditer(lowered):
        if value := _SETTING.match(lowered, hit.end()):
            yield f"={value[1]}"
    for name, value in _ASSIGNMENT.findall(lowered) if "=" in lowered else ():
        if not cue("figure_setting", vocabulary.added).fullmatch(name) and name != "size":
            yield name + value


@lru_cache(maxsize=A_DAY)
def _read(text: str, subject: str | None, vocabulary: Vocabulary) -> Clause:
    lowered = text.lower()
    found = vocabulary.find(lowered)
    devices = (f"devices {_NUMBER_WORDS.get(count, count)}" for count in _DEVICES.findall(lowered))
    slots = [match.span(match.lastindex or 0) for match in _SLOT.finditer(text)]
    names = list(_names(text, found, slots, subject))
    before = len(text.partition(FIGURE)[0])
    holder = next((name for name in names if name.name == "actor" and name.start < before), None)
    if not holder and (owner := _OWNER.search(text)):
        holder = Found("actor", *owner.span(1))
    name = text[holder.start : holder.end] if holder else ""
    acronyms = [name for name in names if name.name == "acronym"]
    measures = [hit for hit in found if hit.name.startswith("measure_")]
    # `TTFB` in "TTFB is 80 ms" is the measure; `KV` in "KV memory" only narrows one.
    metrics = [
        hit._replace(name=lowered[hit.start : hit.end])
        for hit in acronyms[-1:]
        if _is_metric(text, hit, measures)
    ]
    rest = _blanked(text, [*found, *([holder] if holder else []), *metrics])
    places = [*slots, *_beside(lowered, measures), *((name.start, name.end) for name in acronyms)]
    conditions = {
        *(hit.name for hit in found if hit.name.startswith("condition_")),
        *(
            code
            for word in _WORD.findall(rest)
            if not word.replace("-", "").isalpha()
            for code in _codes(word)
        ),
        *_settings(lowered, vocabulary),
        *(condition for start, end in places for condition in _words(rest[start:end])),
    }
    return Clause(
        text=text,
        holder=tuple(map(name_key, name.split())),
        named=frozenset(code for word in name.split() for code in _codes(word)),
        measures=tuple(metrics or measures),
        scopes=frozenset((*(hit.name for hit in found if hit.name.startswith("scope_")), *devices)),
        conditions=frozenset(conditions),
        changes=any(hit.name == "figure_change" for hit in found),
        terms=terms_of(rest),
    )


def _names(
    text: str, found: list[Found], slots: list[tuple[int, int]], subject: str | None
) -> Iterator[Found]:
    """Runs of name-like words: an `actor`, which a figure may belong to, or an `acronym`."""
    known = {(hit.start, hit.end) for hit in found}
    reporters = {hit.start for hit in found if hit.name == "figure_reporting"}
    runs: list[Found] = []
    for word in _WORD.finditer(text):
        own = name_key(word[0]) == subject
        continues = bool(runs) and runs[-1].name == "actor" and text[runs[-1].end : word.start()] == " "
        placed = any(start <= word.start() < end for start, end in slots)
        if continues and _VERSION.fullmatch(word[0]):
            runs[-1] = runs[-1]._replace(end=word.end())
        elif not own and (word.span() in known or placed or _PART_NUMBER.fullmatch(word[0])):
            continue
        elif not own and word[0].isupper() and word[0].isalpha() and 1 < len(word[0]) < 6:
            runs.append(Found("acronym", *word.span()))
        elif own or _is_name(word[0]):
            start = runs.pop().start if continues else word.start()
            runs.append(Found("actor", start, word.end()))
    # In "Acme measured Foo at 80 ms" the figure is Foo's.
    actors = sum(run.name == "actor" for run in runs)
    return (run for run in runs if actors < 2 or reporters.isdisjoint({run.end, run.end + 1}))


def _is_name(word: str) -> bool:
    return is_coined(word) or (
        word.istitle() and bool(terms_of(word)) and not word.endswith(("ing", "ed", "ly"))
    )


def _is_metric(text: str, acronym: Found, measures: list[Found]) -> bool:
    return (
        not measures
        or text[acronym.start - 1 : acronym.start] == "("
        or FIGURE in text[acronym.end : acronym.end + 2]
    )


def _beside(lowered: str, measures: list[Found]) -> Iterator[tuple[int, int]]:
    """The word before each measure, and those that say what a figure is of."""
    for measure in measures:
        if word := re.search(
            r"(?:[a-z-]{2,20}|[\u4e00-\u9fff]{2})[ 的]?$", lowered[max(0, measure.start - 21) : measure.start]
        ):
            yield measure.start - len(word[0]), measure.start
    for pattern in _BESIDE_FIGURE:
        yield from (words.span(1) for words in pattern.finditer(lowered))


def _blanked(text: str, spans: list[Found]) -> str:
    """Spaces in place of the spans, so that offsets still hold."""
    for _, start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def _codes(word: str) -> Iterator[str]:
    """`Foo-3-70B` and `Foo 3 70B` give the same codes, as do `8xH100` and `8 H100s`, or `bs32` and `32`."""
    for part in re.split(r"[-_+]|(?<=\d)x(?=[a-z]|$)", word.lower()):
        if any(map(str.isdigit, part)):
            yield re.sub(r"^(?:bs|v)(?=\d)|(?<=\d)(?:s|gb)$", "", part)


def _words(text: str) -> Iterator[str]:
    """Names as they are; ordinary words and short acronyms marked as plain."""
    for word in re.findall(r"[A-Za-z][A-Za-z0-9.-]*|[\u4e00-\u9fff]+", text):
        if not any(map(str.isdigit, word)):
            yield from (
                term if len(word) > 3 and word.isascii() and not word.islower() else PLAIN + term
                for term in terms_of(word)
            )
