"""Finds the parts of a day's edits that are in force, and keeps a record of those that are refused."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from e1brief.pipeline.editing.pool import Pool, Refused
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.display import clip
from e1brief.schemas.edits import Edit, EditAuthor, Refusal, StoryEdit

MODELS_OWN = 0
"""The number of the edit that the configured model's replies make. Those of the day's file count from 1."""
_LONGEST_TITLE = 60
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
        """With `alone`, the edits of the day's file are left out."""
        self.pool, self.inputs = pool, pool.assessor.inputs
        self.refusals: list[Refusal] = []
        numbered = [(MODELS_OWN, models_own)] if models_own else []
        numbered += enumerate(() if alone else self.inputs.edits, 1)
        self.edits = sorted(numbered, key=lambda one: (one[1].by == "editor", one[0]), reverse=True)
        self.by_story: dict[str, list[Part]] = {}
        for number, edit in self.edits:
            for place, (name, said) in enumerate(edit.increments.items(), 1):
                with self.checking(number, f"increments #{place}"):
                    self.by_story.setdefault(pool.key_of(name), []).append(Part(number, edit.by, said))

    def setting(self, key: str, field: str) -> list[Part]:
        """The parts that set this field of this story, strongest first."""
        return [part for part in self.by_story.get(key, ()) if getattr(part.edit, field) is not None]

    @contextmanager
    def checking(self, number: int, part: str, key: str | None = None) -> Iterator[None]:
        """Record a refusal that the block raises, and go on after the block."""
        try:
            yield
        except Refused as refused:
            self.refuse(number, part, str(refused), key)

    def refuse_absent(self, told: Container[str]) -> None:
        """Name what the strongest or the latest edit says of stories that the brief does not tell."""
        for key, (part, *_) in self.by_story.items():
            if key not in told and part.number in (self.edits[0][0], len(self.inputs.edits)):
                self.refuse(part.number, "increments", "absent", key)

    def refuse(self, number: int, part: str, reason: str, key: str | None = None) -> None:
        if reason in _OVERTAKEN and any(n == number and edit.was is not None for n, edit in self.edits):
            return
        if number == MODELS_OWN and reason in ("absent", "dropped"):  # Others have overruled the model.
            return
        language = self.inputs.settings.language
        if key:
            part = f"{clip(self.pool.assessments[key].story.title, _LONGEST_TITLE)} › {part}"
        phrase = "edits.model_refused" if number == MODELS_OWN else "edits.refused"
        text = say(language, phrase, number=number, part=part, why=say(language, f"edits.{reason}"))
        self.refusals.append(Refusal(edit=number, part=part, reason=reason, text=text))
