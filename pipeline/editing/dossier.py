"""Builds a day's dossier. It shows the rules' draft, whatever edits the day has."""

from contextlib import suppress

from e1brief.pipeline.editing.pool import Pool, Refused, evidence_of
from e1brief.pipeline.picking.choice import choose
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.schemas.document import Document
from e1brief.schemas.edits import Dossier, DossierCandidate, DossierTitle, DossierTold
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Candidate, State

CANDIDATES = 30
TOLD_DAYS = 14


def dossier_of(pool: Pool, state: State, document: Document) -> Dossier:
    inputs = pool.assessor.inputs
    settings, index = inputs.settings, section_index_of(document)
    chosen = {one.story.key for one in choose(pool.shortlist, settings)}
    best = {one.story.key: one for one in pool.shortlist}
    for key in pool.assessments:
        if len(best) >= CANDIDATES:
            break
        with suppress(Refused):
            best[key] = pool.candidate(key)
    return Dossier(
        topic=inputs.topic,
        date=inputs.date,
        description=settings.topics[inputs.topic].description,
        language=settings.language,
        bounds=(settings.min_increments, settings.max_increments),
        outline=tuple(map(index.target, range(len(index.sections)))),
        told=tuple(
            DossierTold(title=one.title, url=one.url, date=one.last_told)
            for one in state.told
            if (inputs.date - one.last_told).days <= TOLD_DAYS
        ),
        candidates=tuple(_shown(one, key in chosen, inputs) for key, one in best.items()),
        others=tuple(
            DossierTitle(
                key=key,
                title=one.story.title,
                url=one.story.url,
                reason=one.passed[0] if one.passed else "overflow",
            )
            for key, one in pool.assessments.items()
            if key not in best
        ),
    )


def _shown(candidate: Candidate, chosen: bool, inputs: Inputs) -> DossierCandidate:
    increment = candidate.increment
    return DossierCandidate(
        key=increment.key,
        title=increment.title,
        url=increment.url,
        verdict=increment.verdict,
        chosen=chosen,
        pinned=increment.pinned,
        credibility=increment.credibility.stars,
        sections=tuple(filter(None, (increment.section, *increment.also))),
        nearest=increment.nearest,
        sources=tuple(evidence_of(candidate.story, inputs)),
    )
