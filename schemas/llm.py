"""What passes between the pipeline and a language model."""

from typing import Annotated, Any, Literal

from pydantic import StringConstraints

from e1brief.schemas.base import Model
from e1brief.schemas.brief import IncrementKind, Priority, RelationKind

Pass = Literal["spark", "tom", "flyp", "repair"]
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


class Pick(Model):
    story: Text
    same: list[Text] = []
    bundle: list[Text] = []
    importance: int | None = None
    sections: list[int] = []


class Selection(Model):
    """spark's answer: the stories of the brief, best first."""

    picks: list[Pick]


class Sentence(Model):
    """Written words, with the numbers of the story's lines and the document's passages that they rest on."""

    text: Text = ""
    lines: list[int] = []
    passages: list[int] = []


class Relation(Sentence):
    kind: RelationKind


class Doubt(Sentence):
    priority: Priority = "P2"
    action: Text


class Place(Model):
    id: int
    new: Text | None = None


class Writing(Model):
    """tom's answer: one story as the brief should tell it."""

    title: Text = ""
    kind: IncrementKind | None = None
    points: list[Sentence]
    section: Place | None = None
    relation: Relation | None = None
    action: Text = ""
    doubts: list[Doubt] = []


class Veto(Model):
    id: Text
    why: Text = ""


class Review(Model):
    """flyp's answer: the sentences that their sources do not bear out."""

    vetoes: list[Veto]
    limits: list[int] = []
    """The numbers of the paper's own sentences that limit its finding."""


class Repair(Sentence):
    id: Text
    action: Text = ""


class Repairs(Model):
    """tom's second try at the sentences that were refused."""

    repairs: list[Repair]
