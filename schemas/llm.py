"""What passes between the pipeline and a language model."""

from typing import Annotated, Any, Literal

from pydantic import StringConstraints

from e1brief.schemas.base import Model

Pass = Literal["spark", "flyp", "tom"]
Failure = Literal[
    "timeout", "rate_limit", "unreachable", "refused", "broken_json", "cut_off", "budget", "settings"
]
Text = Annotated[str, StringConstraints(strip_whitespace=True)]


class Question(Model):
    """One request to the model."""

    id: str
    """A hash of what is asked about. It outlives a rewording of the prompt."""
    role: Pass
    instructions: str
    material: str
    shape: dict[str, Any]
    """The JSON schema of a good answer."""


class Reply(Model):
    """A recorded answer, exactly as the model gave it, or why there was none."""

    question: str
    """The id of the question that it answers."""
    text: str = ""
    error: Failure | None = None
    detail: str = ""
    model: str = ""
    sent: bool = True
    """False where the budget, the deadline or an earlier failure kept the question from being asked."""
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Duplicate(Model):
    story: int
    same_as: int


class Ranking(Model):
    """The model's order of the stories, and the duplicates that it found."""

    order: list[int]
    duplicates: list[Duplicate] = []


class Doubt(Model):
    cites: list[int]
    text: Text
    action: Text


class Critique(Model):
    """The model's doubts about one story."""

    doubts: list[Doubt]


class Rewritten(Model):
    cite: int
    text: Text


class Relation(Model):
    cites: list[int] = []
    text: Text = ""


class Rewrite(Model):
    """The model's wording of one story's points, and of its relation to the document."""

    points: list[Rewritten]
    relation: Relation | None = None
