"""Counts in how many sections of the living document each term stands."""

from collections import Counter

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.document import Document

_SMALL_DOCUMENT = 30


class DocumentTerms:
    def __init__(self, document: Document) -> None:
        self.size = len(document.sections)
        self.heading_terms = terms_of("\n".join(section.title for section in document.sections))
        self.spread: Counter[str] = Counter()
        """In how many sections each term stands."""
        for section in document.sections:
            self.spread.update(terms_of("\n".join([section.title, *(one.text for one in section.passages)])))
        fewest = 1 if self.size < _SMALL_DOCUMENT else 2
        self.shares = {term: n / (self.size + 5) for term, n in self.spread.items() if n >= fewest}
        """The share of sections that each term stands in. In a large document one use says nothing."""


document_terms_of = per_document(DocumentTerms)
