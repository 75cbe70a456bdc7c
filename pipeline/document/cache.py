"""Caches what is costly to derive from a document, for the few versions in use."""

from collections.abc import Callable
from operator import attrgetter
from threading import Lock
from typing import TypeVar

from cachetools import LRUCache, cached

from e1brief.schemas.document import Document

Derived = TypeVar("Derived")
MOST_VERSIONS = 16


def per_document(derive: Callable[[Document], Derived]) -> Callable[[Document], Derived]:
    """Look a document up by its digest, since hashing or comparing the whole of it would cost too much."""

    @cached(LRUCache(MOST_VERSIONS), key=attrgetter("digest"), lock=Lock())
    def derived(document: Document) -> Derived:
        return derive(document)

    return derived
