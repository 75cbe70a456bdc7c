"""Recorded answers from outside. With them a day can be decided again without the network."""

from e1brief.schemas.base import Model
from e1brief.schemas.llm import Reply
from e1brief.schemas.primary import PrimaryAnswer


class Answers(Model):
    primary: dict[str, PrimaryAnswer] = {}
    """What each story's primary source answered, by the story's key."""
    replies: tuple[Reply, ...] = ()
