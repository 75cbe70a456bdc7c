"""Finds the sentence of a section that is nearest to a story."""

import math

from e1brief.pipeline.picking.placement.signals import Comparison
from e1brief.pipeline.text.cues import cue
from e1brief.pipeline.text.display import clip
from e1brief.pipeline.text.glosses import in_english
from e1brief.pipeline.text.sentences import Sentence, sentences
from e1brief.pipeline.text.terms import fold, terms_of
from e1brief.schemas.base import Quote

_LONGEST_QUOTE = 240


def nearest_sentence(comparison: Comparison, number: int) -> Quote | None:
    """It is what a model is shown of the document. Being near proves no relation."""
    index = comparison.index
    section = index.sections[number]

    def closeness(sentence: Sentence) -> float:
        terms, text = terms_of(in_english(sentence.text)), fold(sentence.text)
        stands_alone = not (text.endswith((":", "?")) or cue("anaphor", index.cues).match(text))
        shared = math.fsum(comparison.query.get(term, 0.0) for term in terms) + 1e-3
        return shared / math.sqrt(len(terms) + 20) * (1.0 if stands_alone else 0.4)

    options = [sentence for passage in section.passages for sentence in sentences(passage)]
    best = max(options, key=closeness, default=None)
    return best and Quote(path=section.path, lines=best.lines, text=clip(best.text, _LONGEST_QUOTE))
