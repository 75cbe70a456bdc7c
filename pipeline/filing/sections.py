"""Finds a brief's target section in a document that may have changed since."""

from collections.abc import Callable, Hashable

from e1brief.pipeline.document.read import trail_of
from e1brief.schemas.brief import Target
from e1brief.schemas.document import Document, Section
from e1brief.schemas.errors import E1briefError

Trait = Callable[[Section, Document], Hashable]

# What a section may be known by, the surest first. A trait counts only if it is unique in both versions.
TRAITS: tuple[Trait, ...] = (
    lambda section, document: (section.path, trail_of(section, document), section.title),
    lambda section, document: (trail_of(section, document), section.title),
    lambda section, _: (section.path, section.title),
    lambda section, _: section.title,
)


class SectionLostError(E1briefError):
    """The message says what became of the section."""


def find_again(target: Target, prior: Document, current: Document) -> Section:
    """The section that `target` named in the prior document, moved or renamed as it may be."""
    titled = [
        section for section in prior.sections if (section.path, section.title) == (target.path, target.title)
    ]
    known = (
        section
        for section in titled
        if section.line == target.line or trail_of(section, prior) == target.trail
    )
    was = min(known, key=lambda section: abs(section.line - target.line), default=None)
    if was is None:
        raise SectionLostError(
            f'its section "{target.title}" is not in the document that the brief was made from'
        )
    for trait in TRAITS:
        before, now = (_having(trait(was, prior), trait, document) for document in (prior, current))
        if len(before) == len(now) == 1:
            return now[0]
    if same_text := _by_text(was, current):
        return same_text
    before, now = (_having(TRAITS[0](was, prior), TRAITS[0], document) for document in (prior, current))
    if len(before) == len(now):
        return now[before.index(was)]
    fate = f"now stands {len(now)} times in" if len(now) > 1 else "is gone from"
    raise SectionLostError(f'its section "{target.title}" {fate} {target.path}')


def _having(wanted: Hashable, trait: Trait, document: Document) -> list[Section]:
    return [section for section in document.sections if trait(section, document) == wanted]


def _by_text(was: Section, current: Document) -> Section | None:
    """The one section that is mostly the same text. Text merged into a larger one does not count."""
    texts = {passage.text for passage in was.passages}
    same = []
    for section in current.sections:
        others = {passage.text for passage in section.passages}
        if 2 * len(texts & others) > max(len(texts), len(others)):
            same.append(section)
    return same[0] if len(same) == 1 else None
