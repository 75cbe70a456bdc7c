"""Writes a worthy story out as an increment."""

from bisect import bisect_right

from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.evidence.rubric import rate
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.memo import by_identity
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.assess import Assessment, Assessor
from e1brief.pipeline.picking.experience import in_words
from e1brief.pipeline.picking.placement.beside import entries_beside
from e1brief.pipeline.picking.placement.choose import Placement, place
from e1brief.pipeline.picking.placement.index import SectionIndex, section_index_of
from e1brief.pipeline.picking.placement.naming import heading_for, outgrows
from e1brief.pipeline.picking.placement.nearest import nearest_sentence
from e1brief.pipeline.picking.placement.signals import Comparison
from e1brief.pipeline.picking.writing.kinds import kind_of
from e1brief.pipeline.picking.writing.points import key_points
from e1brief.pipeline.picking.writing.titles import title_of
from e1brief.schemas.base import Cite, Language
from e1brief.schemas.brief import Increment
from e1brief.schemas.stories import Candidate, Story

_IMPORTANCE_STEPS = (0.53, 0.66, 0.82, 0.88)
"""The scores at which importance becomes 2, 3, 4 and 5. Only a day's best story gets 5."""
_CENTRAL = 0.88
_MOST_SOURCES = 12


def write_out(one: Assessment, assessor: Assessor, *, best: bool) -> Candidate | None:
    """Write the increment, or give None where the notes hold no sentence to quote as its source."""
    story, novelty, settings = one.story, one.novelty, assessor.inputs.settings
    points = key_points(story, settings, novelty.figures, assessor.topic.weight)
    if not points:
        return None
    comparison = comparison_of(story, assessor)
    index = comparison.index
    home = _home(one, index)
    placement = place(comparison, assessor.experience.moves(story)) if home is None else Placement(home)
    number, needs_new, also, lesson = placement
    verdict = "new" if novelty.verdict in ("known", "reported") else novelty.verdict
    if verdict == "new" and novelty.where:
        verdict = "update"  # Only a pin brings a known story this far, and it is not called new again.
    title = title_of(story, points[0].text, settings.language, settings.cues)
    if home is None and number is not None and outgrows(title, number, assessor.inputs):
        also, number = (number,), None
    increment = Increment(
        title=title,
        url=story.url,
        urls=story.urls,
        verdict=verdict,
        importance=min(1 + bisect_right(_IMPORTANCE_STEPS, one.score), 5 if best else 4),
        credibility=rate(story, settings),
        section=None
        if number is None
        else index.target(number, heading_for(title, number, assessor.inputs) if needs_new else None),
        also=tuple(map(index.target, also)),
        placed_like=in_words(lesson, settings.language),
        kind=kind_of(story, settings.cues),
        beside=() if number is None else entries_beside(story, comparison, number),
        sources=sources_of(story),
        points=points,
        key=story.key,
        keys=story.keys,
        importance_reasons=_reasons(one, settings.language),
        scores=one.scores,
        change=novelty.detail or None,
        known_at=novelty.where,
        nearest=None if number is None else nearest_sentence(comparison, number),
        first_seen=one.first_seen,
        pinned=one.pinned,
        card=next(
            (
                c.path
                for c in assessor.inputs.cards or ()
                if not c.ours and Key.of_arxiv(c.arxiv) in story.keys
            ),
            None,
        ),
    )
    return Candidate(story=story, increment=increment)


def comparison_of(story: Story, assessor: Assessor) -> Comparison:
    document = read_document(assessor.inputs.document, assessor.inputs.settings.cues)
    return Comparison(story, section_index_of(document), assessor.topic.salience)


def _home(one: Assessment, index: SectionIndex) -> int | None:
    """The section of a known story's entry, or the one that an earlier brief chose for it."""
    novelty = one.novelty
    # An entry that only names a project does not say where that project's next release belongs.
    entries = (t.match.where for t in one.story.tellings if t.match and t.match.by != "name")
    homes = [index.section_at(entry) for entry in entries]
    if novelty.told and novelty.told.section:
        homes += index.sections_titled(novelty.told.section)
    return next((home for home in homes if home is not None and not index.parts[home].closed), None)


def _reasons(one: Assessment, language: Language) -> tuple[str, ...]:
    """Put the signals into words, the strongest first."""
    names = ["pinned"] * one.pinned + ["central"] * (one.relevance >= _CENTRAL)
    names += sorted(one.signals, key=lambda name: -one.signals[name])
    if "post" in names and ("forum" in names or "press" in names):
        names.remove("post")  # The other says more exactly what it is.
    values = {"gaps": ", ".join(one.gaps), "day": one.first_seen}
    return tuple(
        one.learnt if one.learnt and name == "learnt" else say(language, f"picking.{name}", **values)
        for name in names
    )


@by_identity
def sources_of(story: Story) -> tuple[Cite, ...]:
    places = dict.fromkeys((telling.path, telling.item.lines) for telling in story.tellings)
    return tuple(Cite(path=path, lines=lines) for path, lines in list(places)[:_MOST_SOURCES])
