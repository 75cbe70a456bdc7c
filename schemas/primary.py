"""What a story's primary source answered when flyp looked it up."""

from typing import Literal

from e1brief.schemas.base import Model

LookupOutcome = Literal["full", "abstract", "blocked", "missing", "unreachable"]


class PrimaryAnswer(Model):
    outcome: LookupOutcome
    """`abstract` means that only a part was read. `unreachable` does not count against the story."""
    title: str | None = None
    text: str = ""
    venue: str | None = None
    code_url: str | None = None
    withdrawn: bool = False
    authors: tuple[str, ...] = ()
    detail: str = ""
    """Why it could not be read, or the authors' comment on a paper."""
