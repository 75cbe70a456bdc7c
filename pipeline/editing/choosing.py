"""spark's pass: the question that has a model choose a day's stories, and the edit that its answer makes."""

from e1brief.pipeline.editing.pool import Pool, gives_orders
from e1brief.pipeline.editing.questions import Material, digest, question, tokens_in
from e1brief.pipeline.picking.writing.excerpts import MOST_LINES
from e1brief.pipeline.text.display import clip
from e1brief.schemas.edits import Dossier, DossierCandidate, Edit, StoryEdit
from e1brief.schemas.llm import Question, Selection

SIZES = ((600, 250), (600, 60), (300, 0), (100, 0))
"""The width of each candidate's text and the number of other titles, from the fullest question down."""
_TITLE_WIDTH = 140
_ID_LENGTH = 6


def choosing_question(dossier: Dossier, pool: Pool, most_tokens: int) -> Question:
    """The fullest question that fits. The smallest has no outline, and is given even if it does not fit."""
    inputs = pool.assessor.inputs

    def title(text: str) -> str:
        return "" if gives_orders(text, inputs) else clip(text, _TITLE_WIDTH)

    def candidate(one: DossierCandidate, width: int) -> Material:
        points = pool.candidate(one.key).increment.points
        texts = (passage.text for passage in (*points, *one.sources[:MOST_LINES]))
        text = _without_repeats([text for text in texts if not gives_orders(text, inputs)])
        marks = {"update": one.verdict != "new", "pinned": one.pinned}
        return {
            "id": _id_of(one.key),
            "title": title(one.title),
            "link": clip(one.url or "", _TITLE_WIDTH),
            "credibility": one.credibility,
            "text": clip(text, width),
        } | {name: True for name, holds in marks.items() if holds}

    others = [one for one in dossier.others if one.reason not in ("known", "reported", "dropped")]
    outline = [
        f"{n} {'#' * (len(one.trail) + 1)} {title(one.title)}" for n, one in enumerate(dossier.outline)
    ]
    for width, count in SIZES:
        material = {
            "topic": dossier.topic,
            "about": dossier.description,
            "date": str(dossier.date),
            "bounds": dossier.bounds,
            "outline": outline if (width, count) != SIZES[-1] else None,
            "told": [f"{one.date} {title(one.title)}" for one in dossier.told],
            "candidates": [candidate(one, width) for one in dossier.candidates],
            "others": {_id_of(one.key): title(one.title) for one in others[:count]},
        }
        asked = question("spark", material, inputs.settings.language)
        if tokens_in(asked.instructions + asked.material) <= most_tokens:
            break
    return asked


def edit_of(selection: Selection, pool: Pool) -> Edit:
    """Turn spark's answer into an edit. An id that names no story is kept, for the checks to refuse."""
    keys = _keys_by_id(pool)

    def named(ids: list[str]) -> tuple[str, ...]:
        return tuple(keys.get(one, one) for one in ids)

    stories = {
        keys[one.story]: StoryEdit(
            same=named(one.same) or None, bundle=named(one.bundle) or None, importance=one.importance
        )
        for one in selection.picks
        if one.story in keys
    }
    return Edit(by="model", select=named([one.story for one in selection.picks]), increments=stories)


def sections_of(selection: Selection, key: str) -> list[int]:
    """The numbers of the sections that spark suggests for a story, or for the one that it is bundled with."""
    return next((one.sections for one in selection.picks if _id_of(key) in (one.story, *one.bundle)), [])


def _id_of(key: str) -> str:
    """The story's id in a question. It is shorter than a key and, unlike a rank, stays as notes arrive."""
    return digest(key)[:_ID_LENGTH]


def _keys_by_id(pool: Pool) -> dict[str, str]:
    return {_id_of(key): key for key in reversed(list(pool.assessments))}


def _without_repeats(texts: list[str]) -> str:
    said = ""
    for text in texts:
        said += f" {text}" if text[:40] not in said else ""
    return said.strip()
