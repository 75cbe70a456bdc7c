"""Finds what is materially different about a story that is already known."""

from collections.abc import Iterator

from e1brief.pipeline.evidence.own_text import own_passages
from e1brief.pipeline.stories.facts import combined, facts_of, facts_on_record
from e1brief.pipeline.stories.headlines import reports_in, turns_in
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
        now, before = facts_of(self._tellings, self._cues), self._before
        happened = {
            "withdrawn": now.withdrawn and not before.withdrawn,
            "refuted": now.refuted and not before.refuted,
            "accepted": now.accepted and not before.accepted and not self._venue_on_record(),
            "read_in_full": self.preparatory and now.depth == "full" and before.depth != "full",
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

    def turn(self) -> str | None:
        """The headline of a new report that gives the story a turn, such as a ruling, an arrest or a fix."""
        if self._told is None:
            return None
        told = self._told
        known = {*self._before.turns, *turns_in(f"{told.title}\n{told.text}", self._cues)}
        for item in reports_in(self._tellings, self._cues):
            if item.keys[0] not in told.keys and turns_in(item.title, self._cues) - known:
                return item.title
        return None

    def _reported_in(self, telling: Telling) -> Iterator[Figure]:
        """A fuller account of an old result has figures that we never saw, but is no news.

        So a result counts only where the text says that it came later or from others, or where it gives a
        preparatory entry its first evidence.
        """
        if not telling.evidence.figures:
            return
        later, outside = cue("development", self._cues), cue("evidence_independent", self._cues)
        any_result = self.preparatory and self._told is None
        if self._told and later.search(title := fold(telling.item.title)) and title != fold(self._told.title):
            any_result = True
        units = {figure.unit for figure in self._before.figures}
        for passage in own_passages(telling.item):
            for sentence in sentences(passage):
                text = fold(sentence.text)
                developed = later.search(text) or outside.search(text)
                if developed or any_result:
                    result = cue("gain", self._cues).search(text)
                    figures = figures_in(sentence.text, self._cues)
                    yield from (one for one in figures if result or (developed and one.unit in units))

    def _venue_on_record(self) -> bool:
        """Whether an anchored entry names the venue. A preparatory one may still have awaited it."""
        if self._match is None or self.venue is None or self.preparatory:
            return False
        return name_key(self.venue.split()[0]) in name_key(self._match.text)
