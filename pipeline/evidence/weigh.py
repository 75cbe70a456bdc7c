"""flyp's stage: what each item of a note offers as evidence."""

from functools import cached_property
from typing import Literal

from e1brief.pipeline.evidence.own_text import body_of, results_of
from e1brief.pipeline.evidence.statements import obstacle, refutation, tagged_venue, venue, withdrawal
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import host_of, hosts_code, listed_tier, publisher_of, tier_of
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.figures import MONEY_UNITS, figures_in
from e1brief.pipeline.text.prose import Prose, prose_of
from e1brief.schemas.evidence import Depth, Evidence, Figure, PendingEvidence, SourceKind
from e1brief.schemas.notes import Item, Reading
from e1brief.schemas.settings import Settings

PAPERS = frozenset({"preprint", "reviewed"})

# Lengths are in UTF-8 bytes, which weigh a Chinese and an English sentence about alike.
_LINE_BYTES = 80
_SUMMARY_BYTES = 280
_APPRAISAL_BYTES = 900
_ARTICLE_BYTES = 4000
_MOST_FIGURES = 60


def weigh_note(reading: Reading, settings: Settings) -> tuple[Evidence, ...]:
    """Gives the evidence of each of the note's items, in their order."""
    return tuple(one.settled() for one in weigh_on_demand(reading, settings))


def weigh_on_demand(reading: Reading, settings: Settings) -> tuple[PendingEvidence, ...]:
    """The same, put off until it is read. Most items are off the topic, and are asked very little."""
    asides = _Asides(reading, settings)
    return tuple(_Weighing(item, asides, settings) for item in reading.items)


class _Asides:
    """What a note says outside its items."""

    def __init__(self, reading: Reading, settings: Settings) -> None:
        self._passages, self._has_one_item, self._settings = reading.asides, len(reading.items) == 1, settings

    def blocks(self, item: Item) -> bool:
        """Whether a remark that sources could not be read is about this item."""
        if self._remark is None:
            return False
        site = publisher_of(host_of(item.url), self._settings.rating) if item.url else ""
        return (
            self._has_one_item
            or (len(site) > 2 and site in self._remark)
            or cue("evidence_every", self._settings.cues).search(self._remark) is not None
        )

    @cached_property
    def _remark(self) -> str | None:
        found = obstacle(Prose("\n".join(passage.text for passage in self._passages), self._settings.cues))
        return found.sentence.lower() if found else None


class _Weighing(PendingEvidence):
    def __init__(self, item: Item, asides: _Asides, settings: Settings) -> None:
        self._item, self._asides, self._settings = item, asides, settings
        self._source = _source_of(item, settings)
        # In an issue, "cannot reproduce" and "returns 403" are about the bug.
        self._about_itself = self._source != "issue" and not item.roundup

    @cached_property
    def kind(self) -> SourceKind:
        source = self._source
        if source == "vendor":
            boasts = any(figure.unit not in MONEY_UNITS for figure in self.figures)
            return "claim" if boasts or _is_claim(self._prose) else "official"
        if source in {"engineering", "news", "official"} and _is_claim(self._prose):
            return "claim"
        return "reviewed" if source == "preprint" and self.venue else source

    @cached_property
    def depth(self) -> Depth:
        return "snippet" if self.blocked else _depth(self._item, body_of(self._item), self._prose)

    @cached_property
    def figures(self) -> tuple[Figure, ...]:
        item, cues = self._item, self._settings.cues
        # In a table, a short cell is read as a field even where it is the result.
        cells = [p.text for p in item.passages if p.role == "field"] if item.shape == "row" else []
        return figures_in("\n".join((item.title, results_of(item, cues), *cells)), cues)[:_MOST_FIGURES]

    @cached_property
    def code(self) -> bool:
        return self._source != "issue" and any(map(hosts_code, self._item.urls))

    @cached_property
    def venue(self) -> str | None:
        if not self._about_itself:
            return None
        return venue(self._prose) or (tagged_venue(self._prose) if self._source in PAPERS else None)

    @cached_property
    def withdrawn(self) -> bool:
        return self._about_itself and withdrawal(self._prose) is not None

    @cached_property
    def refuted(self) -> bool:
        return self._about_itself and refutation(self._prose) is not None

    @cached_property
    def blocked(self) -> bool:
        return self._asides.blocks(self._item) or (self._about_itself and obstacle(self._prose) is not None)

    @property
    def _prose(self) -> Prose:
        return prose_of(self._item, self._settings)


def _source_of(item: Item, settings: Settings) -> SourceKind | Literal["vendor"]:
    """The kind of source as far as the link alone tells it."""
    link = item.url or next(iter(item.urls), None)
    tier = tier_of(link, settings.rating) if link else None
    listed = link and listed_tier(link, settings.rating)
    kind = Key(item.keys[0]).kind_with(settings.cues) if item.keys else "unlinked"
    if not listed and tier not in PAPERS and kind == "paper":
        return "preprint"
    return tier or ("issue" if kind == "ticket" else "none")


def _is_claim(prose: Prose) -> bool:
    """Whether the text calls its result a vendor's claim, or says that an independent check is lacking."""
    asserted = list(prose.asserted("evidence_claimed"))
    return any(
        (found in asserted) != prose.holds("evidence_outsider", found.word)
        for found in prose.statements("evidence_claimed")
    )


def _depth(item: Item, body: str, prose: Prose) -> Depth:
    size = len(body.encode(errors="replace"))
    if size < _LINE_BYTES or (size < _SUMMARY_BYTES and item.shape in {"row", "clause"}):
        return "snippet"
    labels = "\n".join({passage.label for passage in item.passages})
    # Of a long text only the frame is searched, for speed: headings, fields, first and last words.
    fields = (passage.text for passage in item.passages if passage.role == "field")
    frame = Prose(
        "\n".join((*item.context, labels, *fields, prose.text[:400], body[400:][-200:])), prose.cues
    )
    structured = size >= _APPRAISAL_BYTES and labels.count("\n") >= 3
    appraised = structured and frame.holds("evidence_appraisal", labels)
    whole = item.shape == "article" and size >= _ARTICLE_BYTES
    if (appraised or whole or _says_read(frame)) and not prose.statements("evidence_abstract_only"):
        return "full"
    sentences = body.count("。") + body.count(". ") + body.count(".\n") + body.endswith(".")
    return (
        "abstract" if size >= _SUMMARY_BYTES or (sentences > 2 and size >= _SUMMARY_BYTES / 2) else "snippet"
    )


def _says_read(frame: Prose) -> bool:
    """Whether the note says that the whole text was read. Advice to read it does not count."""
    found = frame.asserted("evidence_full_read")
    return any(not frame.holds("evidence_advice", statement.before) for statement in found)
