"""Searches the living document by name, wording or id, without reading all of it again."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import chain, islice

from e1brief.pipeline.document.cache import per_document
from e1brief.pipeline.doubts.quoting import quotes_of
from e1brief.pipeline.text.names import names_in
from e1brief.pipeline.text.terms import terms_of
from e1brief.schemas.base import Quote
from e1brief.schemas.document import Document, Entry


class DocumentSearch:
    """The indexes of one document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._passages = [(one.path, passage) for one in document.sections for passage in one.passages]
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(document.entries):
            for key in entry.keys:
                self._by_key[key].append(number)
        self.names = {name for one in document.entries for name in (*one.names, one.text.partition(" ")[0])}
        """The names in the document's entries, and the first word of each entry."""
        self.about = lru_cache(maxsize=1024)(self._about)

    def entries(self, keys: Iterable[str]) -> list[Entry]:
        """The entries with any of these keys, in the document's order."""
        numbers = {number for key in keys for number in self._by_key.get(key, ())}
        return [self._document.entries[number] for number in sorted(numbers)]

    def sharing(self, terms: frozenset[str], more_than: int) -> Iterable[Quote]:
        """The sentences of the passages that have more than that many of the terms."""
        shared = Counter(chain.from_iterable(self._by_term.get(term, ()) for term in terms))
        close = (self._passages[number] for number in sorted(shared) if shared[number] > more_than)
        return chain.from_iterable(quotes_of(path, [passage]) for path, passage in close)

    def _about(self, name: str) -> list[Quote]:
        """The sentences that use the name, and those under a heading that is the name."""
        whole = re.compile(rf"(?<![A-Za-z0-9-]){re.escape(name)}(?![A-Za-z0-9-])")
        found: list[Quote] = []
        for section in self._document.sections:
            quotes = quotes_of(
                section.path, [passage for passage in section.passages if name in passage.text]
            )
            # In a title in capitals every word looks like a name.
            found += [quote for quote in quotes if whole.match(quote.text) or name in names_in(quote.text)]
            if section.title.partition(":")[0] == name:
                found += islice(quotes_of(section.path, section.passages), 1)
        return found

    @cached_property
    def _by_term(self) -> dict[str, list[int]]:
        postings: dict[str, list[int]] = defaultdict(list)
        for number, (_, passage) in enumerate(self._passages):
            for term in terms_of(passage.text):
                postings[term].append(number)
        return postings


search_in = per_document(DocumentSearch)
