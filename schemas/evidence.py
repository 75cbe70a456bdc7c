"""What flyp finds in one item, before any story is rated."""

from abc import ABC, abstractmethod
from typing import Annotated, Literal, NamedTuple

from pydantic import GetPydanticSchema, WrapSerializer, WrapValidator

from e1brief.schemas.base import Model

SourceKind = Literal["official", "reviewed", "preprint", "engineering", "news", "issue", "claim", "none"]
Depth = Literal["snippet", "abstract", "full"]


class Figure(NamedTuple):
    """A measured value: a number with a unit, a ratio or a percentage. Ids, dates and versions are none."""

    text: str
    low: float
    high: float
    """Both ends are without sign and in the base unit: 79 ms is 0.079 `s`."""
    unit: str
    step: float = 0.0
    """What it may have been rounded to: 100 for `16.2k`."""


class Evidence(Model):
    """What kind of source one item rests on, how much of it was read, and what it measured."""

    kind: SourceKind = "none"
    depth: Depth = "snippet"
    figures: tuple[Figure, ...] = ()
    code: bool = False
    venue: str | None = None
    """Where the note says that it was accepted."""
    withdrawn: bool = False
    refuted: bool = False
    blocked: bool = False
    """The note says that its writer could not open the source, or saw only a snippet of it."""


class PendingEvidence(ABC):
    """Stands in for `Evidence`, and works out each field when it is first read."""

    @property
    @abstractmethod
    def kind(self) -> SourceKind: ...

    @property
    @abstractmethod
    def depth(self) -> Depth: ...

    @property
    @abstractmethod
    def figures(self) -> tuple[Figure, ...]: ...

    @property
    @abstractmethod
    def code(self) -> bool: ...

    @property
    @abstractmethod
    def venue(self) -> str | None: ...

    @property
    @abstractmethod
    def withdrawn(self) -> bool: ...

    @property
    @abstractmethod
    def refuted(self) -> bool: ...

    @property
    @abstractmethod
    def blocked(self) -> bool: ...

    def settled(self) -> Evidence:
        return Evidence.model_validate(self, from_attributes=True)

    def __eq__(self, other: object) -> bool:
        return self.settled() == _settled(other)

    def __hash__(self) -> int:
        return hash(self.settled())


def _settled(evidence: object) -> object:
    return evidence.settled() if isinstance(evidence, PendingEvidence) else evidence


AnyEvidence = Annotated[
    Evidence | PendingEvidence,
    GetPydanticSchema(lambda _, schema_of: schema_of(Evidence)),
    WrapValidator(lambda value, check: value if isinstance(value, PendingEvidence) else check(value)),
    WrapSerializer(lambda value, write: write(_settled(value))),
]
"""A field that may hold pending evidence. It is always stored and read back as `Evidence`."""
