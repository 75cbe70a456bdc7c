"""What gave no increment, and why."""

from collections import Counter
from typing import get_args

from e1brief.pipeline.brief.render.outline import Field, Line, Paragraph, Part
from e1brief.pipeline.brief.render.page import Page, filled
from e1brief.schemas.brief import NoteReport, PassedOver, Reason

EXEMPLIFIED: tuple[Reason, ...] = ("known", "reported", "adjacent", "dropped")
CLOSEST_FIRST: tuple[Reason, ...] = (
    "overflow",
    "known",
    "reported",
    "dropped",
    "adjacent",
    "minor",
    "off_topic",
)


def near_misses(page: Page) -> list[PassedOver]:
    """Those that the brief has room to name."""
    return [story for story in page.brief.passed_over if story.reason == "overflow"][: page.detail.rows]


def leftovers(page: Page) -> Part:
    brief = page.brief
    counts = Counter(story.reason for story in brief.passed_over)
    reasons = page.join(
        (_tally(page, reason, counts[reason]) for reason in get_args(Reason) if counts[reason]), "list"
    )
    near = [
        page.aside(page.story(story.title, story.url), page.cites(story.sources[:1]))
        for story in near_misses(page)
    ]
    unlisted = page.more(counts["overflow"] - len(near))
    return page.part(
        "leftovers",
        Paragraph(
            page.line("passed_over" if counts else "none_passed_over", count=counts.total(), reasons=reasons)
        ),
        filled(
            page.field("overflow", nested=[*near, unlisted]),
            *(_examples(page, reason) for reason in EXEMPLIFIED),
            page.field(
                "empty", page.some([note.path for note in brief.notes if note.status == "empty"], "list")
            ),
            page.field("idle", nested=_idle_notes(page)),
        ),
    )


def _tally(page: Page, reason: Reason, count: int) -> Line:
    return page.line("tally", reason=page.say(reason), count=count)


def _examples(page: Page, reason: Reason) -> Field:
    stories = [story for story in page.brief.passed_over if story.reason == reason][: page.detail.examples]
    named = [
        page.aside(
            page.story(story.title, story.url), page.known_at(story.known_at) if story.known_at else ""
        )
        for story in stories
    ]
    return page.field(reason, page.join(named))


def _idle_notes(page: Page) -> list[Line]:
    """Notes that were read and are cited nowhere, those that came closest first."""
    used = {source.path for increment in page.brief.increments for source in increment.sources}
    used |= page.citations.names.keys()
    idle = [note for note in page.brief.notes if note.status == "read" and note.path not in used]
    idle.sort(key=lambda note: ([-note.passed_over.get(reason, 0) for reason in CLOSEST_FIRST], note.path))
    shown = idle[: 2 * page.detail.rows + 2]
    lines = [page.line("cause", what=note.path, cause=fates_of(page, note, most=2)) for note in shown]
    return [*lines, page.more(len(idle) - len(shown))]


def fates_of(page: Page, note: NoteReport, most: int) -> Line:
    """The ways in which a note's stories were passed over, the closest to a place first."""
    fates = [
        _tally(page, reason, note.passed_over[reason])
        for reason in CLOSEST_FIRST
        if note.passed_over.get(reason)
    ]
    return page.join(fates[:most], "list") or page.line("no_story")
