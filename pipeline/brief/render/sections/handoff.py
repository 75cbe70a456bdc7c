"""What E2 should do with the living document, in order."""

from itertools import groupby

from e1brief.pipeline.brief.render.elements import Fragment, Line, Paragraph, WordedSection, line_of
from e1brief.pipeline.brief.render.writer import BriefWriter, Piece
from e1brief.pipeline.text.display import clip, nickname
from e1brief.schemas.brief import Carried, Check

_MOST_WAITING = 3


def handoff(writer: BriefWriter) -> WordedSection:
    rows = [
        *(_urgent_row(writer, check) for check in open_p0(writer)),
        *(_increment_row(writer, number) for number in _by_section(writer)),
        *_carried_rows(writer),
        *_waiting_rows(writer),
    ]
    return writer.section(
        "handoff", writer.table("handoff", rows) if rows else Paragraph(writer.line("nothing_tonight"))
    )


def open_p0(writer: BriefWriter) -> list[Check]:
    return [check for check in writer.brief.to_verify if check.priority == "P0"]


def action_for(writer: BriefWriter, number: int) -> Line:
    """How to file an increment, and what to verify before that."""
    increment = writer.brief.increments[number - 1]
    place = writer.line("a_new_section")
    if target := increment.section:
        # The increment cites its section anyway, so a crowded brief repeats that for the first alone.
        cite = writer.heading_cite(target) if number == 1 or not writer.detail.folded else ""
        place = writer.aside(writer.line("quoted", text=clip(target.title, writer.detail.title_width)), cite)
        place = writer.line("a_new_section_under", place=place) if target.new else place
    held_back = increment.verdict == "promotion" and increment.standing == "preparatory"
    how = increment.standing if increment.verdict == "new" or held_back else increment.verdict
    action = writer.line(f"file_{how}", place=place)
    blocking: list[Piece] = [
        Fragment(check.id, "code") if check.id else check.priority
        for check in writer.brief.to_verify
        if check.priority != "P2" and writer.number_of(check) == number
    ]
    if blocking:
        return writer.line("verify_first", checks=writer.some(blocking, "list"), action=action)
    return action


def _by_section(writer: BriefWriter) -> list[int]:
    """The increments' numbers. Those of one section stand together, at the place of the most urgent."""
    sections: dict[object, list[int]] = {}
    for number in sorted(range(1, len(writer.brief.increments) + 1), key=lambda one: _tier(writer, one)):
        target = writer.brief.increments[number - 1].section
        sections.setdefault((target.path, target.line) if target else number, []).append(number)
    return [number for numbers in sections.values() for number in numbers]


def _tier(writer: BriefWriter, number: int) -> int:
    """How soon to file the increment, from 0 for first to 2 for last."""
    importance = writer.brief.increments[number - 1].importance
    return 0 if importance >= (4 if number == 1 else 5) else 1 if importance >= 3 else 2


def _urgent_row(writer: BriefWriter, check: Check) -> list[Piece]:
    what = line_of(
        Fragment(check.id, "code"), " " if check.id else "", clip(check.text, writer.detail.title_width)
    )
    return [Fragment("P0", "P0"), what, check.action]


def _increment_row(writer: BriefWriter, number: int) -> list[Piece]:
    return [writer.say(f"tier_{_tier(writer, number)}"), writer.named(number), action_for(writer, number)]


def _carried_rows(writer: BriefWriter) -> list[list[Piece]]:
    carried = sorted(writer.brief.carried, key=lambda story: story.first_told, reverse=True)
    if not writer.detail.folded:
        return [
            [writer.say("carried"), writer.story(story.title, story.url), _carried_action(writer, story)]
            for story in carried
        ]
    width = writer.detail.short_width
    return [
        [
            writer.say("carried"),
            writer.join(nickname(story.title, width) for story in stories),
            writer.line("file_carried", date=str(day)),
        ]
        for day, stories in groupby(carried, key=lambda story: story.first_told)
    ]


def _carried_action(writer: BriefWriter, story: Carried) -> Line:
    action = writer.line("file_carried", date=str(story.first_told))
    return line_of(action, " → ", clip(story.section, writer.detail.title_width)) if story.section else action


def _waiting_rows(writer: BriefWriter) -> list[list[Piece]]:
    if not (waiting := writer.brief.waiting):
        return []
    width = writer.detail.short_width
    entries = [
        writer.aside(nickname(one.title, width), writer.cites([one])) for one in waiting[:_MOST_WAITING]
    ]
    named = writer.join([*entries, writer.more(len(waiting) - len(entries))])
    return [[writer.say("waiting"), named, writer.line("weed_waiting", date=str(waiting[0].since))]]
