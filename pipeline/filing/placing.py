"""Decides where each story goes in the document as it is now, and in which language, and inserts it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from e1brief.pipeline.document.language import language_of
from e1brief.pipeline.filing.editable import EditableFile
from e1brief.pipeline.filing.entry_text import EntryText
from e1brief.pipeline.filing.insertion import Placed, insert_entries, unplaced_file
from e1brief.pipeline.filing.outline import headings_for
from e1brief.pipeline.filing.own_entries import document_of
from e1brief.pipeline.filing.sections import SectionLostError, find_again
from e1brief.pipeline.filing.updates import existing_entry
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.pipeline.picking.placement.naming import has_no_outline
from e1brief.schemas.brief import Brief, Increment
from e1brief.schemas.document import Document, Section
from e1brief.schemas.settings import Settings


class NumberedStory(NamedTuple):
    """An increment, or a story bundled with it, and the increment's number."""

    number: int
    increment: Increment


def stories_of(brief: Brief) -> Iterator[NumberedStory]:
    """Every story that the brief tells. A bundled one goes to its increment's section."""
    for number, increment in enumerate(brief.increments, 1):
        yield NumberedStory(number, increment)
        for other in increment.bundled:
            yield NumberedStory(number, other.model_copy(update={"section": increment.section}))


def insert_stories(
    files: dict[str, bytes],
    stories: Sequence[NumberedStory],
    brief: Brief,
    prior: Document,
    settings: Settings,
) -> None:
    """Put the stories into `files`, in place. `prior` is the document that the brief was made from."""
    topic = settings.topics[brief.topic]
    current = document_of(files, settings.cues, topic.document)
    language = language_of(current) or brief.language
    grows = has_no_outline(current)
    headings = (
        headings_for([story.increment for story in stories], brief.topic, topic, language) if grows else []
    )
    by_file = defaultdict(list)
    for place, story in enumerate(stories):
        old = existing_entry(story.increment, prior, current)
        section = None if old else _section(story, prior, current)
        new = story.increment.section.new if story.increment.section else None
        if (
            grows
            and not story.increment.edited.get("section")
            and (not section or _is_title(section, current))
        ):
            section, new = None, headings[place]
        path = old.path if old else section.path if section else unplaced_file(current)
        by_file[path].append((story.increment, section, new if section or grows else None, old))
    index = section_index_of(current)
    for path, going in by_file.items():
        file = EditableFile(path, files.get(path, b""), settings.cues)
        spoken = file.language_for(language)
        placed = [
            Placed(
                EntryText(increment, brief.date, brief.to_verify, spoken, topic.filed_points, settings.cues),
                section,
                new if section or new else say(spoken, "filing.unplaced"),
                old,
            )
            for increment, section, new, old in going
        ]
        parts = zip(index.sections, index.parts, strict=True)
        files[path] = insert_entries(
            file, placed, {one.line for one, part in parts if part.closed and one.path == path}
        )


def _is_title(section: Section, document: Document) -> bool:
    return section.level < 2 and sum(one.level == section.level for one in document.sections) == 1


def _section(story: NumberedStory, prior: Document, current: Document) -> Section | None:
    target = story.increment.section
    try:
        return find_again(target, prior, current) if target else None
    except SectionLostError as error:
        raise SectionLostError(
            f"increment {story.number} cannot be filed: {error}. Nothing was changed. "
            "Restore the heading, or choose the other increments with --only"
        ) from None
