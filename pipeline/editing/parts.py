"""Finds the parts of a day's edits that are in force, and keeps a record of those that are refused."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from e1brief.pipeline.editing.pool import Pool, Refused
from e1brief.pipeline.phrases import say, translated
from e1brief.pipeline.text.display import clip
from e1brief.schemas.edits import Edit, EditAuthor, Refusal, StoryEdit

MODELS_OWN = 0
"""The number of the edit that the configured model's replies make. Those of the day's file count from 1."""
_LONGEST_TITLE = 60
_JARGON = ("select", "increments", "same", "bundle")
"""The fields of an edit whose names say nothing to a reader."""
_OVERTAKEN = ("dropped", "absent", "too_many")
"""The page stores only edits that hold, so these reasons mean that the editor has decided otherwise since."""


class Part(NamedTuple):
    """What one edit says of one story."""

    number: int
    by: EditAuthor
    edit: StoryEdit


class Parts:
    """Edits are tried strongest first: the editor's before a model's, and later before earlier."""

    def __init__(self, pool: Pool, models_own: Edit | None = None, *, alone: bool = False) -> None:
        """`models_own` is the configured model's edit. With `alone`, those of the day's file are left out."""
        self.pool, self.inputs = pool, pool.assessor.inputs
        self.language = self.inputs.settings.language
        self.refusals: list[Refusal] = []
        numbered = [(MODELS_OWN, models_own)] if models_own else []
        numbered += enumerate(() if alone else self.inputs.edits, 1)
        self.edits = sorted(numbered, key=lambda one: (one[1].by == "editor", one[0]), reverse=True)
        self.by_story: dict[str, list[Part]] = {}
        for number, edit in self.edits:
            for place, (name, said) in enumerate(edit.increments.items(), 1):
                with self.checking(number, "increments", place=place):
                    self.by_story.setdefault(pool.key_of(name), []).append(Part(number, edit.by, said))

    def setting(self, key: str, field: str) -> list[Part]:
        """The parts that set this field of this story, strongest first."""
        return [part for part in self.by_story.get(key, ()) if getattr(part.edit, field) is not None]

    @contextmanager
    def checking(self, number: int, field: str, key: str | None = None, *, place: int = 0) -> Iterator[None]:
        """Record a refusal that the block raises, and go on after the block.

        The block checks a field of the edit with that number or, with `place`, one member of a list.
        """
        try:
            yield
        except Refused as refused:
            self.refuse_field(number, field, str(refused), key, place=place)

    def refuse_absent(self, told: Container[str]) -> None:
        """Name what the strongest or the latest edit says of stories that the brief does not tell."""
        for key, (part, *_) in self.by_story.items():
            if key not in told and part.number in (self.edits[0][0], len(self.inputs.edits)):
                self.refuse_field(part.number, "increments", "absent", key)

    def refuse_field(self, number: int, field: str, reason: str, key: str | None, *, place: int = 0) -> None:
        """Refuse a field of that edit, or that member of its list. Only an edit's author knows its JSON."""
        is_plain = number == MODELS_OWN
        name = say(self.language, f"edits.{'plain' if is_plain and field in _JARGON else 'part'}_{field}")
        numbered = "edits.plain_numbered" if is_plain else "edits.numbered"
        self.refuse(
            number, say(self.language, numbered, part=name, place=place) if place else name, reason, key
        )

    def refuse(self, number: int, part: str, reason: str, key: str | None = None) -> None:
        """Record that a part of that edit is left out, unless a later decision has made it moot anyway."""
        if reason in _OVERTAKEN and any(n == number and edit.was is not None for n, edit in self.edits):
            return
        if number == MODELS_OWN and reason in ("absent", "dropped"):  # Others have overruled the model.
            return
        language = self.language
        if key:
            title = clip(self.pool.assessments[key].story.title, _LONGEST_TITLE)
            part = say(language, "edits.of_story", title=title, part=part)
        phrase = "edits.model_refused" if number == MODELS_OWN else "edits.refused"
        text = say(language, phrase, number=number, part=part, why=say(language, f"edits.{reason}"))
        self.refusals.append(Refusal(edit=number, part=translated(part, "en"), reason=reason, text=text))
