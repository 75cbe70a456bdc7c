"""Whether a story is new, already known, or known with something material to add."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from e1brief.pipeline.links.key import Key
from e1brief.pipeline.phrases import say, say_all
from e1brief.pipeline.picking.changes import Changes
from e1brief.pipeline.stories.join import wording_of
from e1brief.pipeline.stories.known import index_of
from e1brief.pipeline.stories.told import ToldIndex
from e1brief.pipeline.stories.told_events import ToldEvents
from e1brief.pipeline.text.names import leading_name, name_key, versions_in
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Verdict
from e1brief.schemas.document import Document, Match
from e1brief.schemas.evidence import Figure
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import State, Story, Told

_SUREST_FIRST = ("id", "title", "name")


@dataclass(frozen=True, slots=True)
class Novelty:
    verdict: Verdict | Literal["known", "reported"] = "new"
    detail: str = ""
    """What changed, or why it is no news."""
    where: Cite | None = None
    told: Told | None = None
    decisive: bool = False
    """The change matters whatever the story's score: the document is wrong or out of date without it."""
    figures: tuple[Figure, ...] = ()
    """Those that were not known before."""


class Baselines:
    """What is already known: the living document and the stories told."""

    def __init__(self, inputs: Inputs, document: Document, state: State, stories: Sequence[Story]) -> None:
        self._settings = inputs.settings
        self._keywords = {name_key(word) for word in inputs.settings.topics[inputs.topic].keywords}
        self._document = index_of(document)
        self.told = ToldIndex(state.told)
        self._events = ToldEvents(state.told, stories, inputs.date, inputs.settings.cues)

    def judge(self, story: Story, *, near_topic: bool) -> Novelty:
        """Compare the story with what is known. Wording and versions cost more, so only likely stories get
        them.
        """
        match = self._match(story)
        told = self.told.by_id(story.keys)
        if told is None and (near_topic or Key(story.key).kind_with(self._settings.cues) != "paper"):
            told = self.told.by_wording(wording_of(story), self._settings.cues)
        if told is None and near_topic:
            told = self._events.earlier_telling(story)
        if match or told:
            return self._revisited(story, match, told)
        return (self._later_version(story) if near_topic else None) or Novelty()

    def _revisited(self, story: Story, match: Match | None, told: Told | None) -> Novelty:
        where = match.where if match else told.where if told else None
        changes = Changes(story, match, told, self._settings.cues)
        events, figures = changes.events(), changes.figures()
        words = [self._say(event, venue=changes.venue) for event in events]
        if turn := changes.turn():
            words.append(self._say("turn", title=turn))
        if figures:
            words.append(self._say("new_figures", figures=", ".join(figure.text for figure in figures)))
        if words:
            promoted = changes.preparatory and {"withdrawn", "refuted"}.isdisjoint(events)
            verdict: Verdict = "promotion" if promoted else "update"
            detail = say_all(self._settings.language, words)
            return Novelty(verdict, detail, where, told, bool(events) or promoted, figures)
        if match:
            return Novelty("known", self._say("known", by=self._say(f"by_{match.by}")), where, told)
        return Novelty("reported", self._say("reported", day=told and told.last_told), where, told)

    def _match(self, story: Story) -> Match | None:
        """The surest match in the document. A bare name does not count where it is a keyword of the topic."""
        matches = [
            telling.match
            for telling in story.tellings
            if telling.match
            and (
                telling.match.by != "name"
                or versions_in(telling.item.title)
                or leading_name(telling.item.title) not in self._keywords
            )
        ]
        return min(matches, key=lambda match: _SUREST_FIRST.index(match.by), default=None)

    def _later_version(self, story: Story) -> Novelty | None:
        """Treat the story as an update if it is a release of a project that is known in another version."""
        form, versions = Key(story.key).kind_with(self._settings.cues), versions_in(story.title)
        if form in ("paper", "ticket") or not (form == "release" or versions):
            return None
        project, name = Key(story.key).project, leading_name(story.title)

        def is_earlier(keys: tuple[str, ...], title: str) -> bool:
            if project and keys and Key(keys[0]).kind != "ticket" and Key(keys[0]).project == project:
                return True
            if not (name and versions) or leading_name(title) != name:
                return False
            return bool(theirs := versions_in(title)) and theirs.isdisjoint(versions)

        entries = (
            *self._document.by_project.get(project or "", ()),
            *self._document.by_name.get(name or "", ()),
        )
        places = [
            *(Cite(path=e.path, lines=e.lines) for e in entries if is_earlier(e.keys, e.title or e.text)),
            *(
                told.where
                for told in self.told.of_project_or_name(project, name)
                if is_earlier(told.keys, told.title)
            ),
        ]
        release = Key(story.key).tag if form == "release" else max(versions)
        return Novelty("update", self._say("new_release", release=release), places[-1]) if places else None

    def _say(self, phrase: str, **values: object) -> str:
        return say(self._settings.language, f"picking.{phrase}", **values)
