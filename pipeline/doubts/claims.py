"""Reads a figure in its sentence: whose it is, what it measures and under which conditions.

Nothing here knows a field. The general words are cues, and whatever else stands beside a figure is a
condition: a code such as `H100` or `batch 32`, a name, or an ordinary word.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from e1brief.pipeline.text.cues import Cues, built_in_cues, cue, may_hold
from e1brief.pipeline.text.dates import DATE
from e1brief.pipeline.text.figures import place_figures
from e1brief.pipeline.text.names import is_coined, name_key
from e1brief.pipeline.text.numbers import SPELT, value_of
from e1brief.pipeline.text.terms import fold, terms_of
from e1brief.schemas.evidence import Figure

_MARK = "\ue000"
"""This character stands in a clause for a figure."""
_APPROXIMATE = 0.16
_GROUPS = ("measure_", "condition_", "scope_", "figure_change", "figure_reporting", "figure_neutral")
_BREAK = re.compile(
    r"[;；。、，|]|,(?!\d{3})|\s(?:and|but|while|whereas)\s|(?=\s(?:vs|versus|against|compared)\b|而)"
)
_REFERENCE = re.compile(rf"{DATE.pattern}|\b20\d\d\b|#\d+|\[\d+\]|(?i:arxiv:? ?)?\d{{4}}\.\d{{4,5}}(?:v\d+)?")
_WORD = re.compile(r"[A-Za-z0-9]+(?:[-._+][A-Za-z0-9]+)*")
_NAME = re.compile(
    r"(?<![\w.-])[a-z]*[A-Z][\w.+-]*(?: [A-Z][a-z]\w*)*(?: v?\d+(?:\.\d+)+| v?\d\b)?", re.ASCII
)
_COUNT = re.compile(rf"(?<![a-z\d.=-])(\d{{1,4}}|{SPELT}) ?([x×] ?(?=[a-z])|(?=[a-z]{{1,4}}\d+s\b))?")
_BEFORE_FIGURE = re.compile(
    r"(?:the |a |claimed |reported |\S+['’]s |[a-z\d. -]{0,20}的|[宣声]称|可?达到?|[ ~约+−-]){0,6}"
)


class Claim(NamedTuple):
    """One figure of one sentence."""

    figure: Figure
    bound: str | None
    """It is `at_most` or `at_least` where the figure is only a limit."""
    role: str
    """It is a `level`, a `change`, the `baseline` of a comparison, or `rejected` by its sentence."""
    owner: tuple[str, ...]
    """The words of the name that it belongs to. There are none where the sentence names nobody."""
    measure: str | None
    scopes: frozenset[str]
    codes: frozenset[str]
    """The conditions that read the same in any language."""
    words: frozenset[str]
    """The other conditions: terms, and the names of `condition_` cues."""


class _Clause(NamedTuple):
    text: str
    owner: tuple[str, ...]
    measures: tuple[tuple[str, int], ...]
    cues: frozenset[str]
    codes: frozenset[str]
    words: frozenset[str]


def claims_in(sentence: str, label: str, subject: str | None, cues: Cues) -> Iterator[Claim]:
    """Read a claim from each figure of the sentence.

    `label` is the column or lead-in above the sentence, and `subject` the name that the text is about.
    """
    sentence = sentence.replace(_MARK, " ").replace("İ", "I")
    if not (placed := list(place_figures(sentence, cues))):
        return
    for figure, start, end in reversed(placed):
        # The word inside "900 output tok/s" is a condition.
        inner = "".join(re.findall(r"(?<=\d) [a-z]{3,10}(?= \w+/)", figure.text))
        sentence = sentence[:start] + _MARK + inner + sentence[end:]
    parts = _BREAK.split(f"{label.replace(_MARK, '')}|{sentence}")
    clauses = [_read_clause(part.strip(), subject, cues) for part in parts if part]
    general = [clause for clause in clauses if _MARK not in clause.text]
    figures, owner, measure = iter(placed), tuple[str, ...](), None
    for clause in clauses:
        owner = clause.owner or owner
        for mark in re.finditer(_MARK, clause.text):
            figure = next(figures).figure
            before, after = fold(clause.text[: mark.start()]), clause.text[mark.end() :].lstrip()
            measure = _nearest_measure(clause, mark.start()) or measure
            role = _role(figure, "figure_change" in clause.cues, before, after, cues)
            marks = [
                name for name in ("about", "at_most", "at_least") if _is_marked(name, before, after, cues)
            ]
            if "about" in marks:
                figure = figure._replace(step=max(figure.step, _APPROXIMATE * figure.high))
            # Every change has a baseline, whether or not it says so.
            scopes = {name for one in (clause, *general) for name in one.cues if name.startswith("scope_")}
            scopes -= {"scope_earlier"} if role == "change" or "scope_earlier" not in clause.cues else set()
            # In "H100, Foo 3.1: Bar reaches …" the figure is Bar's, and Foo 3.1 is what it was run with.
            others = (word for one in general if one.owner != owner for word in one.owner)
            codes = frozenset(others).union(*(one.codes for one in clauses))
            words = clause.words.union(*(one.words for one in general))
            bound = next((name for name in marks if name != "about"), None)
            yield Claim(figure, bound, role, owner, measure, frozenset(scopes), codes, words)
        if _MARK not in clause.text and clause.measures:
            measure = clause.measures[-1][0]


def codes_in(text: str, cues: Cues) -> frozenset[str]:
    """The conditions that are plain to see anywhere in a text: `H100`, `70B`, `k=50`, `batch size 32`."""
    lowered = fold(text)
    settings = cue("figure_setting", cues)
    values = (
        re.match(r"(?: of|[ :=为]){0,3}(\d+k?)", lowered[s.end() :]) for s in settings.finditer(lowered)
    )
    assigned = re.findall(r"(?<![a-z])([a-z]{1,12}) ?= ?(\d+)", settings.sub(" ", lowered))
    coded = (word for word in _WORD.findall(text) if re.search(r"[A-Z]\d|\d[A-Z]", word))
    parts = (part for word in coded for part in re.split(r"[-_+]|(?<=\d)x", word.lower()))
    numbered = (part.removesuffix("s") for part in parts if not part.isalpha())
    return frozenset((*numbered, *(f"={value[1]}" for value in values if value), *map("".join, assigned)))


@lru_cache(maxsize=4096)
def _read_clause(text: str, subject: str | None, cues: Cues) -> _Clause:
    rest = text = _REFERENCE.sub(" ", text)
    lowered, found = text.lower(), list[tuple[str, int]]()
    for word in _general_words(cues).finditer(lowered):
        found += [(name, word.start()) for name in _cues_of(word[0], cues)]
        rest = rest[: word.start()] + " " * len(word[0]) + rest[word.end() :]
    for count in _COUNT.finditer(lowered):
        if (count[2] is not None or cue("figure_equipment", cues).match(lowered[count.end() :])) and value_of(
            count[1]
        ) > 1:
            found.append((f"scope_count {value_of(count[1])}", count.start()))
    owner = _owner(text, rest, subject, cues)
    # Neither the owner nor whoever reports the figure is a condition.
    reporters = (text[:at].split()[-1:] for name, at in found if name == "figure_reporting")
    for actor in filter(None, (owner, *chain.from_iterable(reporters))):
        rest = rest.replace(actor, " " * len(actor), 1)
    measures = [(name, at) for name, at in found if name.startswith("measure_")]
    # "TTFB" is the measure in "TTFB is 80 ms", while "KV" only narrows the one in "KV memory".
    for acronym in list(re.finditer(r"(?<![\w-])[A-Z]{2,5}(?![\w-])", rest, re.ASCII))[-1:]:
        if not measures or re.search(rf"\({acronym[0]}|{acronym[0]} ?{_MARK}", rest):
            measures = [(acronym[0], acronym.start())]
    names = {
        name_key(word)
        for word in _WORD.findall(rest)
        if word.isalpha() and (len(word) > 3 or word.istitle()) and _is_name(word)
    }
    codes = codes_in(text.replace(owner, " ", 1) if owner else text, cues) | names
    codes |= set(map(name_key, re.findall(r"(?<![\w.=-])(?:\d+\.\d+|\d{3,})\b", rest)))
    ordinary = _WORD.sub(lambda word: word[0] if word[0].replace("-", "").isalpha() else " ", rest)
    words = terms_of(ordinary) - terms_of(" ".join(names)) | {
        name for name, _ in found if name.startswith("condition_")
    }
    owner_words = tuple(map(name_key, owner.split()))
    return _Clause(text, owner_words, tuple(measures), frozenset(name for name, _ in found), codes, words)


def _owner(text: str, rest: str, subject: str | None, cues: Cues) -> str:
    """The first name before the figure that is no condition. `rest` is the text without its general words."""
    lowered, names = text.lower(), []
    for name in _NAME.finditer(rest.partition(_MARK)[0]):
        first = name[0].split()[0]
        is_code = re.fullmatch(r"[A-Z]{1,5}|[A-Za-z]{0,4}-?\d[\w.-]*", first)
        is_condition = _ends_with("figure_condition", lowered[: name.start()], cues)
        if name_key(first) == subject or (_is_name(first) and not is_code and not is_condition):
            names.append(name)
    # In "Acme measured Foo at 80 ms" the figure is Foo's.
    if len(names) > 1 and cue("figure_reporting", cues).match(lowered[names[0].end() :].lstrip()):
        del names[0]
    later = re.search(rf"{_MARK} for ([A-Za-z]*[A-Z][A-Za-z]+)(?![\w-])", rest)
    return names[0][0].rstrip(".") if names else later[1] if later else ""


def _is_name(word: str) -> bool:
    return is_coined(word) or (
        word.istitle() and bool(terms_of(word)) and not word.endswith(("ing", "ed", "ly"))
    )


def _nearest_measure(clause: _Clause, at: int) -> str | None:
    """The measure that is named closest to this place. A vague one, such as "faster", counts last."""
    vague = {"measure_speed", "measure_duration"}
    return min(clause.measures, key=lambda one: (one[0] in vague, abs(one[1] - at)), default=(None,))[0]


def _role(figure: Figure, changes: bool, before: str, after: str, cues: Cues) -> str:
    if _ends_with("figure_rejected", before, cues) or _ends_with("denial", before.removesuffix("是"), cues):
        return "rejected"
    if after.startswith(("→", "->")) or any(
        _ends_with(n, before, cues) for n in ("figure_from", "figure_compared")
    ):
        return "baseline"
    if figure.unit in {"x", "pp"} or re.search(r"(?<!\w)[+−-]$", before):
        return "change"
    arrived = _ends_with("figure_arrived", before, cues) and not _ends_with("figure_at_most", before, cues)
    return "change" if changes and not (arrived or _MARK in before) else "level"


def _is_marked(name: str, before: str, after: str, cues: Cues) -> bool:
    return _ends_with(f"figure_{name}", before, cues) or bool(cue(f"figure_{name}_after", cues).match(after))


def _ends_with(name: str, before: str, cues: Cues) -> bool:
    """Whether one of the cue's words ends the text, but for articles and the like."""
    words = cue(name, cues).finditer(before, max(0, len(before) - 40))
    return any(_BEFORE_FIGURE.fullmatch(before, word.end()) for word in words)


@cache
def _general_words(cues: Cues) -> re.Pattern[str]:
    """One pattern for all groups, in which the longest word wins."""
    names = [name for name in built_in_cues() if name.startswith((*_GROUPS, "figure_setting"))]
    words = tuple(word for name in names for word in (*built_in_cues()[name], *cues.get(name, ())))
    return cue("figure_neutral", Cues(figure_neutral=words))


@lru_cache(maxsize=4096)
def _cues_of(word: str, cues: Cues) -> list[str]:
    """The names of the cues that have this word. Asking `may_hold` first spares compiling most of them."""
    names = (name for name in built_in_cues() if name.startswith(_GROUPS))
    return [name for name in names if may_hold(word, name, cues) and cue(name, cues).fullmatch(word)]
