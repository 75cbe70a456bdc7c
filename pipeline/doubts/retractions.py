"""Finds withdrawn papers, and stories that refute what the living document states."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from e1brief.pipeline.doubts.checks import phrased_check
from e1brief.pipeline.doubts.document_search import search_in
from e1brief.pipeline.doubts.quoting import quote_with, short_name_of, title_quote
from e1brief.pipeline.evidence.statements import objections, withdrawal
from e1brief.pipeline.links.identity import key_of, keys_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.names import names_in
from e1brief.pipeline.text.negation import denies
from e1brief.pipeline.text.prose import Prose, prose_of
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.brief import Check
from e1brief.schemas.document import Document, Entry
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Story, Telling, Told

_FEW_MENTIONS = 3
"""Where the document uses a name more often, the name alone does not show which statement is refuted."""
_MOST_OBJECTIONS = 3
_SHARED_TERMS = 3
_DENIAL = re.compile(
    r"(?:(?:is|are|was)(?: not|n't)|does(?: not|n't)) (?:actually |really |truly |in fact )?([a-z-]{5,})"
    r"|(?:并非|并不是|其实不是|并不)(?:真正的?|完全)?[“\"「]?([\u4e00-\u9fff]{2})"
)
_IN_QUOTES = re.compile(r"[“\"「]([^”\"」]{2,30})[”\"」]")
_DENIED_OF = re.compile(r"([A-Za-z][A-Za-z0-9.-]{2,40})(?: 在[^，。]{1,20}[上下时]| ?其实)? ?$")


def withdrawals(stories: Sequence[Story], inputs: Inputs, document: Document) -> Iterator[Check]:
    """Raise a P0 for each withdrawn paper, unless the document's entry already says that it is withdrawn."""
    for story in stories:
        for telling in story.tellings:
            found = telling.evidence.withdrawn and withdrawal(prose_of(telling.item, inputs.settings))
            if not found:
                continue
            cited = _entry_of(story, document)
            if not (cited and any(Prose(cited.text, inputs.settings.cues).statements("evidence_withdrawn"))):
                yield phrased_check(
                    "checks.withdrawn_cited" if cited else "checks.withdrawn",
                    inputs,
                    kind="withdrawn",
                    priority="P0",
                    story=story.key,
                    sides=[quote_with(telling, found.word), *([cited] if cited else [])],
                    subject=short_name_of(story),
                )
            break


def refutations(
    stories: Sequence[Story], inputs: Inputs, document: Document, told: Sequence[Told]
) -> Iterator[Check]:
    """A check is P0 where the document states what is refuted, and P1 where a brief or a note does."""
    reported = {key for earlier in told if earlier.first_told < inputs.date for key in earlier.keys}
    for story in stories:
        found = [pair for telling in story.tellings for pair in _refuted_by(telling, story, inputs, document)]
        said, in_document = next((pair for pair in found if pair[1]), found[0] if found else (None, None))
        believers = [telling for telling in story.tellings if not telling.evidence.refuted]
        if said and in_document:
            if not any(
                _already_noted(entry, document, inputs)
                for entry in (in_document, _entry_of(story, document))
                if entry
            ):
                yield _check("refutes_document", story, (said, in_document), in_document, inputs)
        elif said and (believers or not reported.isdisjoint(story.keys)):
            others = [title_quote(telling.path, telling.item) for telling in believers[:1]]
            yield _check("refuted", story, (said, *others), said, inputs)


def _check(phrase: str, story: Story, sides: Sequence[Quote], shown: Quote, inputs: Inputs) -> Check:
    return phrased_check(
        f"checks.{phrase}",
        inputs,
        kind="refutation",
        priority="P1" if phrase == "refuted" else "P0",
        story=story.key,
        sides=sides,
        subject=short_name_of(story),
        statement=clip(shown.text, 90),
    )


def _refuted_by(
    telling: Telling, story: Story, inputs: Inputs, document: Document
) -> Iterator[tuple[Quote, Quote | None]]:
    """The note's refuting sentence, and the document's statement that it is aimed at."""
    if telling.evidence.kind == "issue" or telling.item.roundup:
        return
    prose = prose_of(telling.item, inputs.settings)
    for found in islice(objections(prose), _MOST_OBJECTIONS):
        said = quote_with(telling, found.word)
        aim = f"{telling.item.title}\n{said.text}" if telling.evidence.refuted else said.text
        in_document = _named(aim, document) or _quoted(said, document) or _worded(said, document)
        if telling.evidence.refuted:
            yield said, _linked(telling, aim, document) or in_document or _entry_of(story, document)
        elif in_document:
            yield said, in_document
    for denial in _DENIAL.finditer(prose.text[:1500]):
        if in_document := _denied(denial, document, inputs.settings.cues):
            yield quote_with(telling, denial[0]), in_document


def _quote(entry: Entry) -> Quote:
    return Quote(path=entry.path, lines=entry.lines, text=entry.text)


def _entry_of(story: Story, document: Document) -> Quote | None:
    """The document's entry on the story, if it has one."""
    match = next((telling.match for telling in story.tellings if telling.match), None)
    if match:
        return Quote(path=match.where.path, lines=match.where.lines, text=match.text)
    return next(map(_quote, search_in(document).entries([story.key])), None)


def _linked(telling: Telling, aim: str, document: Document) -> Quote | None:
    """The entry of a paper that the refuting words identify, or of the only one that the item cites."""
    item = telling.item
    cited = {*item.keys[1:], *filter(None, map(key_of, item.background))}
    papers = {key for key in cited if Key(key).kind_with(document.cues) == "paper"}
    keys = (set(keys_in(aim)) - set(item.keys[:1])) or (papers if len(papers) == 1 else set())
    return next(map(_quote, search_in(document).entries(keys)), None)


def _named(aim: str, document: Document) -> Quote | None:
    """Among the statements about a name that the refutation is aimed at, the one closest in wording."""
    terms = terms_of(aim)
    for name in _targets(aim):
        in_document = [quote for quote in search_in(document).about(name) if _speaks_of(quote, name)]
        shared = [len(terms & terms_of(quote.text) - terms_of(name)) for quote in in_document]
        if in_document and (len(in_document) <= _FEW_MENTIONS or max(shared) >= _SHARED_TERMS):
            return in_document[shared.index(max(shared))]
    return None


def _is_question(quote: Quote) -> bool:
    return quote.text.rstrip().endswith(("?", "？"))


def _speaks_of(quote: Quote, name: str) -> bool:
    """A question states nothing, and what is said of "Foo Foundation" is not said of Foo."""
    longer = re.search(rf"{re.escape(name)} [A-Z][A-Za-z]+\b(?![\d-])", quote.text)
    return not (longer or _is_question(quote))


def _quoted(said: Quote, document: Document) -> Quote | None:
    """The statement on the same subject that uses the words which the refutation puts in quotation marks."""
    terms = terms_of(said.text)
    for words in _IN_QUOTES.findall(said.text):
        own = terms_of(words)
        shared = {
            quote: len(terms & terms_of(quote.text) - own)
            for quote in search_in(document).sharing(own, more_than=len(own) - 1)
            if words in quote.text and not _is_question(quote) and not denies(quote.text, document.cues)
        }
        if any(shared.values()):
            return max(shared, key=shared.__getitem__)
    return None


def _targets(text: str) -> list[str]:
    """The names in a refutation, without acronyms, part numbers and what the work was only run on."""
    opening = re.findall(r"(?m)^([A-Z][a-z]{3,})(?:['’]s|:| is| does| fails| cannot)", text)
    return [
        name
        for name in dict.fromkeys((*opening, *(name for line in text.split("\n") for name in names_in(line))))
        if terms_of(name)
        and not re.fullmatch(r"[A-Z]{1,4}s?|[A-Z]{1,4}\d+[A-Z]?", name)
        and not re.search(
            rf"(?:\b(?:on|with|using|under|by|from) |在 ?|用 ?){re.escape(name)}(?!['’]s| ?的)", text
        )
    ]


def _worded(said: Quote, document: Document) -> Quote | None:
    """A sentence of the document that the refutation all but repeats."""
    terms = terms_of(said.text)
    for quote in search_in(document).sharing(terms, more_than=_SHARED_TERMS):
        own = terms_of(quote.text)
        if len(own & terms) > max(_SHARED_TERMS, len(own) / 2) and not _is_question(quote):
            return quote
    return None


def _denied(denial: re.Match[str], document: Document, cues: Cues) -> Quote | None:
    """For "Foo is not lossless", the sentence that calls Foo lossless."""
    quality = denial[1] or denial[2]
    lead = _DENIED_OF.search(denial.string, max(0, denial.start() - 70), denial.start())
    if not lead or lead[1].islower() or not terms_of(lead[1]) or not _targets(f"{lead[1]} is"):
        return None
    affirmed = re.compile(rf"{re.escape(lead[1])}(?:(?!\. )[^。;；]){{1,80}}?{re.escape(quality)}")
    return next(
        (
            q
            for q in search_in(document).about(lead[1])
            if (found := affirmed.search(q.text)) and not denies(found[0], cues)
        ),
        None,
    )


def _already_noted(in_document: Quote, document: Document, inputs: Inputs) -> bool:
    """Whether the statement, or the passage around it, already speaks of a refutation."""
    passages = (
        p for section in document.sections if section.path == in_document.path for p in section.passages
    )
    around = (
        passage.text for passage in passages if passage.lines[0] <= in_document.lines[0] <= passage.lines[1]
    )
    return Prose("\n".join((in_document.text, *around)), inputs.settings.cues).says("evidence_refuted")
