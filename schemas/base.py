"""What every model shares."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Language = Literal["zh", "en"]
Lines = tuple[int, int]
"""First and last line: 1-based, inclusive, counted by line feeds."""


class Model(BaseModel):
    """An immutable value. Unknown fields are ignored, so that data from a later version still opens."""

    model_config = ConfigDict(frozen=True, defer_build=True)


def omitted_when_none() -> Any:
    """An optional field that is left out of the JSON rather than written as null."""
    return Field(default=None, exclude_if=lambda value: value is None)


def omitted_when_empty(empty: object) -> Any:
    """A collection that is left out of the JSON while it holds nothing."""
    return Field(default=empty, exclude_if=lambda value: not value)


class Cite(Model):
    """Lines of a file, by its path in the workspace."""

    path: str | None = omitted_when_none()
    lines: Lines


class Quote(Cite):
    """Text together with the lines that it stands on."""

    text: str
