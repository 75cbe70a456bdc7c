"""The section on the notes and stories that gave no increment, and why."""

from collections import Counter
from typing import get_args

from e1brief.pipeline.brief.render.elements import Field, Line, Paragraph, WordedSection
from e1brief.pipeline.brief.render.writer import BriefWriter, filled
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


def near_misses(writer: BriefWriter) -> list[PassedOver]:
    """The stories that only lacked a place, as many as the brief has room to name."""
    return [story for story in writer.brief.passed_over if story.reason == "overflow"][: writer.detail.rows]


def leftovers(writer: BriefWriter) -> WordedSection:
    brief = writer.brief
    counts = Counter(story.reason for story in brief.passed_over)
    reasons = writer.join(
        (_tally(writer, reason, counts[reason]) for reason in get_args(Reason) if counts[reason]), "list"
    )
    near = [
        writer.aside(writer.story(story.title, story.url), writer.cites(story.sources[:1]))
        for story in near_misses(writer)
    ]
    unlisted = writer.more(counts["overflow"] - len(near))
    return writer.section(
        "leftovers",
        Paragraph(
            writer.line(
                "passed_over" if counts else "none_passed_over", count=counts.total(), reasons=reasons
            )
        ),
        filled(
            writer.field("overflow", nested=[*near, unlisted]),
            *(_examples(writer, reason) for reason in EXEMPLIFIED),
            writer.field("discarded", nested=_discarded(writer)),
            writer.field(
                "empty", writer.some([note.path for note in brief.notes if note.status == "empty"], "list")
            ),
            writer.field("idle", nested=_idle_notes(writer)),
        ),
    )


def _tally(writer: BriefWriter, reason: Reason, count: int) -> Line:
    return writer.line("tally", reason=writer.say(reason), count=count)


def _examples(writer: BriefWriter, reason: Reason) -> Field:
    stories = [story for story in writer.brief.passed_over if story.reason == reason]
    named = [
        writer.aside(
            writer.story(story.title, story.url), writer.known_at(story.known_at) if story.known_at else ""
        )
        for story in stories[: writer.detail.examples]
    ]
    return writer.field(reason, writer.join(named))


def _discarded(writer: BriefWriter) -> list[Line]:
    stories = [story for story in writer.brief.passed_over if story.discarded]
    lines = [
        writer.aside(writer.story(story.title, story.url), story.discarded or "")
        for story in stories[: writer.detail.examples]
    ]
    return [*lines, writer.more(len(stories) - len(lines))]


def _idle_notes(writer: BriefWriter) -> list[Line]:
    """The notes that were read and are cited nowhere. Those that came closest to a place go first."""
    used = {source.path for _, story in writer.brief.told for source in story.sources}
    used |= writer.citations.names.keys()
    idle = [note for note in writer.brief.notes if note.status == "read" and note.path not in used]
    idle.sort(key=lambda note: ([-note.passed_over.get(reason, 0) for reason in CLOSEST_FIRST], note.path))
    shown = idle[: 2 * writer.detail.rows + 2]
    lines = [
        writer.line("cause", what=note.path, cause=why_passed_over(writer, note, most=2)) for note in shown
    ]
    return [*lines, writer.more(len(idle) - len(shown))]


def why_passed_over(writer: BriefWriter, note: NoteReport, most: int) -> Line:
    """The ways in which a note's stories were passed over, the closest to a place first."""
    reasons = [
        _tally(writer, reason, note.passed_over[reason])
        for reason in CLOSEST_FIRST
        if note.passed_over.get(reason)
    ]
    return writer.join(reasons[:most], "list") or writer.line("no_story")
