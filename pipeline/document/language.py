"""Tells the language in which a document's author writes."""

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.text.terms import is_chinese
from e1brief.schemas.base import Language
from e1brief.schemas.document import Document

_ENOUGH_TO_TELL = 200


@per_document
def language_of(document: Document) -> Language | None:
    """The language, or None for a document with too few characters to show it."""
    text = " ".join(passage.text for section in document.sections for passage in section.written)
    return None if len(text) < _ENOUGH_TO_TELL else "zh" if is_chinese(text) else "en"
