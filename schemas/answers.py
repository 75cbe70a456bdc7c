"""Recorded answers from outside. With them a day can be decided again without the network."""

from e1brief.schemas.base import Model, omitted_when_empty, omitted_when_none
from e1brief.schemas.edits import Edit
from e1brief.schemas.llm import Reply
from e1brief.schemas.primary import PrimaryAnswer


class Withheld(Model):
    """A sentence of the model's that is not in its edit, since a check failed or could not be made."""

    story: str
    part: str
    reason: str


class Answers(Model):
    primary: dict[str, PrimaryAnswer] = {}
    """What each story's primary source answered, by the story's key."""
    replies: tuple[Reply, ...] = ()
    edit: Edit | None = omitted_when_none()
    """What the replies decide. It comes before the edits of the day's file, and passes the same checks."""
    withheld: tuple[Withheld, ...] = omitted_when_empty(())
    limits: dict[str, tuple[str, ...]] = omitted_when_empty({})
    """By a story's key, the sentences of its full text that flyp found to limit its finding."""
