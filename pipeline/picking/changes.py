"""Finds what is materially different about a story that is already known."""

from collections.abc import Iterator

from e1brief.pipeline.evidence.own_text import own_passages
from e1brief.pipeline.stories.facts import DEPTHS, combined, facts_of, facts_on_record
from e1brief.pipeline.text.cues import Cues, cue
from e1brief.pipeline.text.figures import agree, figures_in
from e1brief.pipeline.text.names import name_key
from e1brief.pipeline.text.numbers import numbers_in
from e1brief.pipeline.text.sentences import sentences
from e1brief.pipeline.text.terms import fold
from e1brief.schemas.document import Match
from e1brief.schemas.evidence import Figure
from e1brief.schemas.stories import Story, Telling, Told

_MOST_FIGURES = 3


class Changes:
    """Compares today's story with the document's entry, the earlier brief, or both."""

    def __init__(self, story: Story, match: Match | None, told: Told | None, cues: Cues) -> None:
        self._match, self._told, self._cues = match, told, cues
        # Another topic's brief passes on what we may have told ourselves.
        self._tellings = [one for one in story.tellings if not one.commentary and not (told and one.relay)]
        self._before = combined(
            [*([told.facts] if told else []), *([facts_on_record(match.text, cues)] if match else [])]
        )
        self.preparatory = match is not None and match.standing == "preparatory"
        self.venue = next((one.evidence.venue for one in self._tellings if one.evidence.venue), None)

    def events(self) -> list[str]:
        """List what has happened since: any of `withdrawn`, `refuted`, `accepted` and `read_in_full`."""
        now, before = facts_of(self._tellings), self._before
        tentative = self._told is not None or self.preparatory
        happened = {
            "withdrawn": now.withdrawn and not before.withdrawn,
            "refuted": now.refuted and not before.refuted,
            "accepted": now.accepted and not before.accepted and not self._venue_on_record(),
            "read_in_full": tentative and now.depth == "full" and before.depth != "full",
        }
        return [event for event, true in happened.items() if true]

    def figures(self) -> tuple[Figure, ...]:
        found: list[Figure] = []
        numbers = set(self._before.numbers)
        for telling in self._tellings:
            for figure in self._reported_in(telling):
                known = numbers.issuperset(numbers_in(figure.text))
                if not known and not any(agree(figure, other) for other in (*self._before.figures, *found)):
                    found.append(figure)
                if len(found) == _MOST_FIGURES:
                    return tuple(found)
        return tuple(found)

    def _reported_in(self, telling: Telling) -> Iterator[Figure]:
        """A fuller account of an old result has figures that we never saw, but is no news.

        So a figure counts where its sentence says that it is new, where it is a result from an account no
        fuller than the one already told, or where it gives a preparatory entry its first evidence.
        """
        if not telling.evidence.figures:
            return
        no_fuller = DEPTHS.index(telling.evidence.depth) <= DEPTHS.index(self._before.depth)
        any_result = no_fuller if self._told else self.preparatory
        units = {figure.unit for figure in self._before.figures}
        developed_title = cue("development", self._cues).search(fold(telling.item.title))
        for passage in own_passages(telling.item):
            for sentence in sentences(passage):
                text = fold(sentence.text)
                result = cue("gain", self._cues).search(text)
                developed = cue("development", self._cues).search(text) or (developed_title and self._told)
                for figure in figures_in(sentence.text, self._cues):
                    if (developed or any_result) and (result or figure.unit in units):
                        yield figure

    def _venue_on_record(self) -> bool:
        """Whether an anchored entry names the venue. A preparatory one may still have awaited it."""
        if self._match is None or self.venue is None or self.preparatory:
            return False
        return name_key(self.venue.split()[0]) in name_key(self._match.text)
