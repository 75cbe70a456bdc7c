"""flyp's stage: what each item of a note offers as evidence."""

from collections.abc import Sequence

from e1brief.pipeline.evidence.own_text import body_of, results_of
from e1brief.pipeline.evidence.statements import obstacle, refutation, tagged_venue, venue, withdrawal
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import host_of, hosts_code, listed_tier, publisher_of, tier_of
from e1brief.pipeline.text.figures import MONEY_UNITS, figures_in
from e1brief.pipeline.text.prose import Prose, Statement, prose_of
from e1brief.schemas.evidence import Depth, Evidence, Figure, SourceKind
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
    asides = Prose("\n".join(passage.text for passage in reading.asides), settings.cues)
    blanket = obstacle(asides)
    return tuple(
        _weigh(item, settings, blocked=bool(blanket and _covers(blanket, asides, item, reading, settings)))
        for item in reading.items
    )


def _covers(blanket: Statement, asides: Prose, item: Item, reading: Reading, settings: Settings) -> bool:
    """Whether a remark outside the items, that sources could not be read, is about this one."""
    remark = blanket.sentence.lower()
    site = publisher_of(host_of(item.url), settings.rating) if item.url else ""
    return (
        len(reading.items) == 1
        or (len(site) > 2 and site in remark)
        or asides.holds("evidence_every", remark)
    )


def _weigh(item: Item, settings: Settings, *, blocked: bool) -> Evidence:
    prose = prose_of(item, settings)
    body = body_of(item)
    # In a table, a short cell is read as a field even where it is the result.
    cells = [p.text for p in item.passages if p.role == "field"] if item.shape == "row" else []
    results = results_of(item, settings.cues)
    figures = figures_in("\n".join((item.title, results, *cells)), settings.cues)[:_MOST_FIGURES]
    kind = _kind(item, figures, prose, settings)
    # In an issue, "cannot reproduce" and "returns 403" are about the bug.
    about_itself = kind != "issue" and not item.roundup
    blocked = blocked or (about_itself and obstacle(prose) is not None)
    accepted = (venue(prose) or (tagged_venue(prose) if kind in PAPERS else None)) if about_itself else None
    return Evidence(
        kind="reviewed" if accepted and kind == "preprint" else kind,
        depth="snippet" if blocked else _depth(item, body, prose),
        figures=figures,
        code=any(map(hosts_code, item.urls)) and kind != "issue",
        venue=accepted,
        withdrawn=about_itself and withdrawal(prose) is not None,
        refuted=about_itself and refutation(prose) is not None,
        blocked=blocked,
    )


def _kind(item: Item, figures: Sequence[Figure], prose: Prose, settings: Settings) -> SourceKind:
    link = item.url or next(iter(item.urls), None)
    tier = tier_of(link, settings.rating) if link else None
    listed = link and listed_tier(link, settings.rating)
    kind = Key(item.keys[0]).kind_with(settings.cues) if item.keys else "unlinked"
    if not listed and tier not in PAPERS and kind == "paper":
        return "preprint"
    if tier is None:
        return "issue" if kind == "ticket" else "none"
    if tier == "vendor":
        boasts = any(figure.unit not in MONEY_UNITS for figure in figures)
        return "claim" if boasts or _is_claim(prose) else "official"
    return "claim" if tier in {"engineering", "news", "official"} and _is_claim(prose) else tier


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
