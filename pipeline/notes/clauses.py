"""Splits a text that tells of several linked things into a clause for each."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from e1brief.pipeline.notes.labels import word_width
from e1brief.pipeline.notes.link_roles import Mention, cued, is_fix, is_same_thing, subject_of
from e1brief.pipeline.notes.parts import Part, is_citation
from e1brief.pipeline.notes.refs import Ref
from e1brief.pipeline.notes.titles import clean_title
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.scripts import lowered
from e1brief.pipeline.text.sentences import marks_outside_brackets, sentence_spans

MARKS = r"[;；，、]|, "
NARROWEST_CLAUSE = 8


class LinkedClause(NamedTuple):
    start: int
    end: int
    refs: list[Ref]


class Pauses(NamedTuple):
    """The offsets at which a sentence, a statement (also after a semicolon) or a phrase starts."""

    sentences: list[int]
    statements: list[int]
    phrases: list[int]


def clauses(part: Part) -> list[LinkedClause]:
    """Give a clause for each linked thing, or none if there is one thing or they cannot be told apart."""
    things = _things(part)
    if len(things) < 2:
        return []
    pauses = _pauses(part)
    if things[0].start >= part.end:
        return _paired_in_order(part, things, pauses)
    told = sum(ref.start < part.end for ref in things)
    spans = _spans(part, things[: told + 1], pauses)
    if len(spans) < 2:
        return []
    firsts = {ref.key: ref.start for ref in things}
    starts = [ref.start for ref in part.refs]
    found = []
    for start, end in spans:
        refs = part.refs[bisect_left(starts, start) : bisect_left(starts, end) if end < part.end else None]
        found.append(LinkedClause(start, end, [ref for ref in refs if firsts.get(ref.key, start) >= start]))
    return [clause for clause in found if clause.refs]


def _things(part: Part) -> list[Ref]:
    """The first mention of each thing that the text tells of."""
    refs = [ref for ref in part.refs if ref.kind not in ("index", "thread")]
    if len({ref.key for ref in refs}) < 2:
        return []
    subject = subject_of(part)
    if (
        subject
        and (subject.kind != "ticket" or not is_citation(part, subject))
        and not _is_enumeration(part, refs)
    ):
        return []
    linked = {ref.key for ref in refs if ref.written != "number"}
    if linked and not (len(linked) == 1 and refs[-1].start < part.end and not subject and len(refs) > 2):
        refs = [ref for ref in refs if ref.key in linked or ref is subject]
    if any(ref.kind != "page" for ref in refs):
        refs = [ref for ref in refs if ref.kind != "page"]
    elif part.titled or refs[0].start >= part.end or not all(_is_cited_page(part, ref) for ref in refs):
        return []
    things: dict[str, Ref] = {}
    for ref in refs:
        if ref.key not in things and not (
            things and _accompanies(part, next(reversed(things.values())), ref)
        ):
            things[ref.key] = ref
    return list(things.values())


def _is_enumeration(part: Part, refs: list[Ref]) -> bool:
    """Whether it reads "[A] does this; [B] does that", where the first link is not a title."""
    opening = part.text.text[max(0, refs[1].start - 3) : refs[1].start].rstrip()
    return refs[0].kind == refs[1].kind and refs[1].start < part.end and opening.endswith((";", "；"))


def _is_cited_page(part: Part, ref: Ref) -> bool:
    return (
        is_citation(part, ref) or part.text.text[max(0, ref.start - 2) : ref.start].strip()[-1:] in "(（;；"
    )


def _accompanies(part: Part, thing: Ref, ref: Ref) -> bool:
    if cued("link_related", part, ref) or (ref.kind == "repository" and thing.kind != "repository"):
        return True
    if thing.kind == ref.kind == "ticket" and not (thing.is_pull and ref.is_pull):
        # After a titled issue, a pull request is its fix, whatever the words.
        answers = part.titled and ref.is_pull and thing is subject_of(part)
        if answers or is_fix(part, ref) or is_fix(part, thing):
            return True
    ours, theirs = Mention(thing, part, True), Mention(ref, part, ref.start >= part.end)
    return ref.start - thing.end <= 24 and is_same_thing(ours, theirs, "", 1)


def _pauses(part: Part) -> Pauses:
    words = part.text.text[: part.end]
    sentences = [start for start, _ in sentence_spans(words) if start > part.start]
    phrases: list[int] = []
    statements = list(sentences)
    for mark in marks_outside_brackets(words, MARKS, part.start, len(words)):
        (statements if mark[0] in ";；" else phrases).append(mark.end())
    # "A (#1) and B (#2)" has no comma.
    phrases += [
        found.start()
        for found in cue("clause_opening", part.cues).finditer(lowered(words), part.start)
        if words[max(0, found.start() - 2) : found.start()].strip().endswith((")", "）"))
    ]
    return Pauses(sentences, sorted(statements), sorted(phrases))


def _between(offsets: list[int], start: int, end: int) -> list[int]:
    return offsets[bisect_right(offsets, start) : bisect_right(offsets, end)]


def _spans(part: Part, things: list[Ref], pauses: Pauses) -> list[tuple[int, int]]:
    subject = subject_of(part)
    opening = _between(pauses.sentences, part.start, things[0].start)[-1:]
    cuts = [0 if subject else opening[0] if opening else part.start]
    for before, after in pairwise(things):
        cut = _cut(part, before, after, pauses, firm_only=before is subject or after.kind == "page")
        if cut and _says_enough(part, cuts[-1], cut):
            cuts.append(cut)
    if len(cuts) > 1 and not _says_enough(part, cuts[-1], part.end):
        cuts.pop()
    starts = [ref.start for ref in things]
    spans = []
    for start, end in pairwise([*cuts, part.end]):
        # The sentences after a list of things are not about the last of them.
        shares_sentence = start != cuts[0] and not _between(pauses.sentences, start - 2, start + 1)
        later = _between(pauses.sentences, starts[max(0, bisect_left(starts, end) - 1)], end)
        spans.append((start, later[0] if shares_sentence and later else end))
    return spans


def _cut(part: Part, before: Ref, after: Ref, pauses: Pauses, *, firm_only: bool) -> int | None:
    if firm := _between(pauses.statements, before.end, after.start):
        return firm[-1]
    soft = [] if firm_only else _between(pauses.phrases, before.end - 1, after.start)
    words = part.text.text
    joined = [at for at in soft if cue("clause_opening", part.cues).match(words[at : at + 16].lower())]
    if not soft:
        return None
    # A number that opens its clause has the pause right before it; one in brackets closes its clause.
    return soft[-1] if after.start - soft[-1] < 8 else (joined or soft)[0]


def _says_enough(part: Part, start: int, end: int) -> bool:
    return word_width(clean_title(part.text.text[start:end].strip(), part.cues)) >= NARROWEST_CLAUSE


def _paired_in_order(part: Part, things: list[Ref], pauses: Pauses) -> list[LinkedClause]:
    """Pair statements with trailing links where their numbers agree: "This; that. [PR 1] [PR 2]"."""
    cuts = [part.start, *pauses.statements, part.end]
    spans = [(start, end) for start, end in pairwise(cuts) if _says_enough(part, start, end)]
    if (
        len(spans) != len(things)
        or pauses.sentences[:1] == pauses.statements[:1]
        or len({ref.kind for ref in things}) > 1
    ):
        return []
    return [LinkedClause(start, end, [ref]) for (start, end), ref in zip(spans, things, strict=True)]
