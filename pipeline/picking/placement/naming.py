"""Names a new section for what its story is about, so that later stories can join it."""

import re
from collections.abc import Sequence

from e1brief.pipeline.document.language import language_of
from e1brief.pipeline.document.read import read_document
from e1brief.pipeline.phrases import say
from e1brief.pipeline.picking.placement.index import section_index_of
from e1brief.pipeline.text.display import NAME, width_of
from e1brief.pipeline.text.glosses import in_english
from e1brief.pipeline.text.terms import is_chinese, terms_of
from e1brief.schemas.base import Language
from e1brief.schemas.brief import Point
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.settings import TopicSettings

_INTRODUCTION = 400
_MANY_SECTIONS = 8
_WIDEST = 32
"""A heading that is wider describes one story rather than a subject."""


def heading_for(title: str, chapter: int, inputs: Inputs) -> str:
    """A subject of the settings that has no heading in the chapter yet, or else the place for recent work."""
    document = read_document(inputs.document, inputs.settings.cues)
    index, language = section_index_of(document), language_of(document) or inputs.settings.language
    headed = [
        part.heading
        for number, part in enumerate(index.parts)
        if number == chapter or (chapter in part.trail and index.sections[number].written)
    ]

    def sets_apart(subject: str) -> bool:
        terms = terms_of(in_english(subject))
        sections = min((index.section_texts.spread[term] for term in terms), default=0)
        is_everywhere = sections > max(_MANY_SECTIONS, len(index.sections) / 4)
        return not is_everywhere and not any(terms <= heading for heading in headed)

    subjects = list(
        filter(sets_apart, subjects_of(inputs.topic, inputs.settings.topics[inputs.topic], language))
    )
    return subject_of(title, (), subjects) or _short_subtitle(title) or str(say(language, "filing.recent"))


def outgrows(title: str, section: int, inputs: Inputs) -> bool:
    """In an outline that filing has grown, a story on another subject gets a heading of its own."""
    document = read_document(inputs.document, inputs.settings.cues)
    if not (document.sections[section].passages and has_no_outline(document)):
        return False
    subjects = subjects_of(inputs.topic, inputs.settings.topics[inputs.topic], inputs.settings.language)
    return bool(subject_of(title, (), subjects)) and not subject_of(
        title, (), [document.sections[section].title]
    )


def has_no_outline(document: Document) -> bool:
    """Whether its author has written nothing but headings and a short introduction without links."""
    if not document.sections:
        return True
    first, *others = document.sections
    introduction = sum(len(passage.text) for passage in first.written)
    return (
        introduction <= (_INTRODUCTION if first.level < 2 else 0)
        and not any(section.written for section in others)
        and not any(entry.keys and not entry.filed for entry in document.entries)
    )


def subjects_of(name: str, topic: TopicSettings, language: Language) -> list[str]:
    """The keywords and what the description lists, those in this language first."""
    listed = re.split(r"[,，、;；]| and ", re.split("[:：]", topic.description)[-1])
    stated = [one.strip(" .。") for one in (*topic.keywords, *listed) if width_of(one) <= _WIDEST]
    # One that holds the topic's own name would head every story.
    subjects = [one for one in stated if terms_of(one) and not terms_of(name) <= terms_of(one)]
    return sorted(subjects, key=lambda one: is_chinese(one) != (language == "zh"))


def subject_of(title: str, points: Sequence[Point], subjects: Sequence[str]) -> str | None:
    """The fullest subject that the title names, or else the points."""
    for text in (title, " ".join(point.text for point in points)):
        terms = terms_of(text)
        if found := [one for one in subjects if terms_of(one) <= terms]:
            return as_heading(max(found, key=lambda one: len(terms_of(one))))
    return None


def _short_subtitle(title: str) -> str | None:
    """Give "Tree drafting" for "PRESTO: Tree drafting"."""
    named = NAME.match(title)
    subtitle = title[named.end() :].strip() if named else ""
    return as_heading(subtitle) if 0 < width_of(subtitle) <= _WIDEST else None


def as_heading(words: str) -> str:
    first = words.split()[0]
    return words[0].upper() + words[1:] if first.islower() and first.replace("-", "").isalpha() else words
