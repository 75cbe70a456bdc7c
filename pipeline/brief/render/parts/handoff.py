"""What E2 should do with the living document, in order."""

from itertools import groupby

from e1brief.pipeline.brief.render.outline import Line, Paragraph, Part, Span, line_of
from e1brief.pipeline.brief.render.page import Page, Piece
from e1brief.pipeline.text.display import clip, nickname
from e1brief.schemas.brief import Carried, Check


def handoff(page: Page) -> Part:
    numbers = range(1, len(page.brief.increments) + 1)
    rows = [
        *(_urgent_row(page, check) for check in open_p0(page)),
        *(_increment_row(page, number) for number in sorted(numbers, key=lambda number: _tier(page, number))),
        *_carried_rows(page),
    ]
    return page.part(
        "handoff", page.table("handoff", rows) if rows else Paragraph(page.line("nothing_tonight"))
    )


def open_p0(page: Page) -> list[Check]:
    return [check for check in page.brief.to_verify if check.priority == "P0"]


def action_for(page: Page, number: int) -> Line:
    """How to file an increment, and what to verify before that."""
    increment = page.brief.increments[number - 1]
    place = page.line("a_new_section")
    if target := increment.section:
        # The increment cites its section anyway, so a crowded brief repeats that for the first alone.
        cite = page.heading_cite(target) if number == 1 or not page.detail.folded else ""
        place = page.aside(page.line("quoted", text=clip(target.title, page.detail.title_width)), cite)
    how = increment.standing if increment.verdict == "new" else increment.verdict
    action = page.line(f"file_{how}", place=place)
    blocking: list[Piece] = [
        Span(check.id, "code") if check.id else check.priority
        for check in page.brief.to_verify
        if check.priority != "P2" and page.number_of(check) == number
    ]
    if blocking:
        return page.line("verify_first", checks=page.some(blocking, "list"), action=action)
    return action


def _tier(page: Page, number: int) -> int:
    importance = page.brief.increments[number - 1].importance
    return 0 if number == 1 or importance >= 5 else 1 if importance >= 4 else 2


def _urgent_row(page: Page, check: Check) -> list[Piece]:
    what = line_of(Span(check.id, "code"), " " if check.id else "", clip(check.text, page.detail.title_width))
    return [Span("P0", "P0"), what, check.action]


def _increment_row(page: Page, number: int) -> list[Piece]:
    return [page.say(f"tier_{_tier(page, number)}"), page.named(number), action_for(page, number)]


def _carried_rows(page: Page) -> list[list[Piece]]:
    carried = sorted(page.brief.carried, key=lambda story: story.first_told, reverse=True)
    if not page.detail.folded:
        return [
            [page.say("carried"), page.story(story.title, story.url), _carried_action(page, story)]
            for story in carried
        ]
    width = page.detail.short_width
    return [
        [
            page.say("carried"),
            page.join(nickname(story.title, width) for story in stories),
            page.line("file_carried", date=str(day)),
        ]
        for day, stories in groupby(carried, key=lambda story: story.first_told)
    ]


def _carried_action(page: Page, story: Carried) -> Line:
    action = page.line("file_carried", date=str(story.first_told))
    return line_of(action, " → ", clip(story.section, page.detail.title_width)) if story.section else action
