"""What a key says about the kind of thing that it identifies."""

from e1brief.pipeline.links.id_types import Kind
from e1brief.pipeline.links.key import Key, identifying, numbered_apart

__all__ = ["form_of", "identifying", "numbered_apart", "project_of"]


def form_of(key: str) -> Kind:
    return Key(key).kind


def project_of(key: str) -> str | None:
    return Key(key).project
