"""Reads a figure in its sentence: whose it is, what it measures and under which conditions."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from e1brief.pipeline.doubts.clauses import FIGURE, Clause, clauses_of
from e1brief.pipeline.doubts.vocabulary import Vocabulary
from e1brief.pipeline.text.figures import Placed, place_figures
from e1brief.schemas.evidence import Figure

_LONGEST_SENTENCE = 1200
_LONGEST_LABEL = 80
_EARLIER = frozenset({"scope_earlier"})
_APPROXIMATE = 0.08

_LEADS = {
    "at_most": r"up to|as (?:much|high) as|at most|under|less than|below|最高|至多|最多|高达|不到|[<≤]",
    "at_least": r"over|more than|at least|above|超过|至少|逾|超|>|≥",
    "about": r"about|around|roughly|nearly|almost|approximately|约|近|[~～≈]",
    "denied": r"not|rather than|instead of|short of|而非|而不是|远低于|不是",
    "baseline": r"from|vs\.?|versus|against|than|compared (?:to|with)|从|由|对比?|相比|相较",
}


class Claim(NamedTuple):
    """One figure of one sentence."""

    figure: Figure
    """An approximate figure has a coarser step."""
    bound: str | None
    """`at_most` or `at_least`."""
    role: str
    """`level`, `change`, the `baseline` of a comparison, or `denied`: quoted to be contradicted."""
    holder: tuple[str, ...]
    """The words of the name that it belongs to; none where the sentence names nobody."""
    measure: str | None
    scopes: frozenset[str]
    conditions: frozenset[str]
    nearby: frozenset[str]
    """The conditions of the sentence's other figures too."""
    terms: frozenset[str]


def claims_in(sentence: str, label: str, subject: str | None, vocabulary: Vocabulary) -> Iterator[Claim]:
    """`label` is the column or lead-in above the sentence; `subject` is the name that the text is about."""
    placed = list(place_figures(sentence)) if len(sentence) <= _LONGEST_SENTENCE else []
    if not placed:
        return
    clauses = clauses_of(_masked(sentence, placed), subject, vocabulary)
    heading = clauses_of(label[:_LONGEST_LABEL], subject, vocabulary)
    shared = [clause for clause in (*heading, *clauses) if FIGURE not in clause.text]
    nearby = frozenset().union(*(clause.conditions for clause in clauses))
    figures = iter(placed)
    holder: tuple[str, ...] = ()
    measure = next((found.name for clause in heading for found in clause.measures), None)
    for clause in clauses:
        holder = clause.holder or holder
        for mark in re.finditer(FIGURE, clause.text):
            figure = next(figures).figure
            before, after = clause.text[: mark.start()], clause.text[mark.end() :]
            measure = clause.measure_near(mark.start()) or measure
            role = _role(figure, clause, before, after)
            scopes = clause.scopes.union(*(other.scopes - _EARLIER for other in shared))
            yield Claim(
                figure=_widened(figure) if _led_by("about", before) or after.startswith("左右") else figure,
                bound=_bound(before, after),
                role=role,
                holder=holder,
                measure=measure,
                # Every change has a baseline, whether or not it says so.
                scopes=scopes - _EARLIER if role == "change" else scopes,
                conditions=clause.conditions.union(*(_as_conditions(other, holder) for other in shared)),
                nearby=nearby,
                terms=clause.terms,
            )
        if FIGURE not in clause.text and clause.measures:
            measure = clause.measures[-1].name


def _as_conditions(clause: Clause, holder: tuple[str, ...]) -> frozenset[str]:
    """In "H100、Foo 3.1 下，Bar …" the figure is Bar's, and Foo 3.1 is what it was run with."""
    return clause.conditions | (clause.named if clause.holder != holder else frozenset())


def _masked(sentence: str, placed: list[Placed]) -> str:
    """The sentence with one mark for each figure. A word inside one (`26,200 output tok/s`) stays."""
    sentence, parts, done = sentence.replace(FIGURE, " "), [], 0
    for figure, start, end in placed:
        inner = re.search(r" [a-z]{3,10}(?= tok)", figure.text)
        parts += [sentence[done:start], FIGURE, inner[0] if inner else ""]
        done = end
    return "".join(parts) + sentence[done:]


@cache
def _lead(name: str) -> re.Pattern[str]:
    gap = (
        r"(?:the |a |claimed |reported |[a-z0-9.-]+['’]s |[a-z0-9. -]{0,20}的"
        r"|宣称|声称|可?达到?|[ ~约+−-]){0,6}"
    )
    return re.compile(rf"(?:(?<![a-z])|(?![a-z]))(?:{_LEADS[name]})(?![a-z]){gap}$")


def _led_by(name: str, before: str) -> bool:
    return _lead(name).search(before[-40:].lower()) is not None


def _widened(figure: Figure) -> Figure:
    return figure._replace(step=max(figure.step, 2 * _APPROXIMATE * figure.high))


def _bound(before: str, after: str) -> str | None:
    if _led_by("at_most", before) or after.lstrip().startswith(("以内", "以下")):
        return "at_most"
    return "at_least" if _led_by("at_least", before) or after.lstrip().startswith(("+", "以上")) else None


def _role(figure: Figure, clause: Clause, before: str, after: str) -> str:
    if _led_by("denied", before):
        return "denied"
    if _led_by("baseline", before) or after.lstrip().startswith(("→", "->")):
        return "baseline"
    if figure.unit in {"x", "pp"} or re.search(r"(?<![\w])[+−-]$", before):
        return "change"
    arrived = FIGURE in before or re.search(r"(?:\bto|至|到|→|->)\s?(?:about |约 ?)?$", before)
    return "change" if clause.changes and not arrived else "level"
