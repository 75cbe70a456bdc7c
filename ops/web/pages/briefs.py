"""Briefs by topic and day, tonight's draft, and the stories that were passed over."""

import datetime as dt
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import RedirectResponse, Response
from markupsafe import Markup

from e1brief.ops.archive.draft import notes_by_day
from e1brief.ops.archive.shelf import Entry
from e1brief.ops.web import routes
from e1brief.ops.web.funnel import funnel_of
from e1brief.ops.web.guards import Refusal
from e1brief.ops.web.visit import Visit, VisitOf
from e1brief.pipeline.brief.render import brief_body
from e1brief.pipeline.stories.names import answers_to
from e1brief.schemas.brief import Brief, Increment, PassedOver, Reason
from e1brief.schemas.inputs import Correction
from e1brief.workers.workspace.corrections import read_corrections

DAYS_IN_STRIP = 7
LATER_DAYS_IN_STRIP = 2
"""Few enough that a phone shows the open day without scrolling."""
DAYS_A_PAGE = 30

router = APIRouter()


class Day(NamedTuple):
    date: dt.date
    entry: Entry | None
    """None where the day has notes but no brief, so that the page can only preview it."""


@router.get("/")
def home(visit: VisitOf) -> Response:
    cards, noted = [], notes_by_day(visit.workspace)
    for topic in visit.workspace.topics():
        days = _days(visit, topic, noted)
        newest = visit.site.shelf.readable([day.entry for day in days if day.entry])
        cards.append((topic, days[:DAYS_IN_STRIP], next((brief for _, brief in newest), None)))
    return visit.page("home", cards=cards, status=visit.status())


@router.get("/briefs/{topic}")
def archive(visit: VisitOf, topic: str, before: dt.date = dt.date.max) -> Response:
    visit.require_topic(topic)
    days = [day for day in _days(visit, topic, notes_by_day(visit.workspace)) if day.date < before]
    listed = days[:DAYS_A_PAGE]
    briefs = dict(visit.site.shelf.readable([day.entry for day in listed if day.entry]))
    return visit.page("archive", topic=topic, days=listed, briefs=briefs, more=len(days) > len(listed))


@router.get("/tonight")
def tonight_of_first_topic(visit: VisitOf) -> Response:
    return RedirectResponse(routes.tonight(visit.workspace.topics()[0]))


@router.get("/tonight/{topic}")
def tonight(visit: VisitOf, topic: str) -> Response:
    return one_day(visit, topic, visit.today)


@router.get("/briefs/{topic}/{day}")
def one_day(visit: VisitOf, topic: str, day: dt.date) -> Response:
    brief, context = _open_day(visit, topic, day)

    def actions(increment: Increment) -> Markup:
        return Markup(visit.render("actions.html", increment=increment))

    link = partial(routes.cited, visit.workspace, topic, day)
    body = brief_body(brief, language=visit.language, link=link, actions=actions)
    return visit.page("brief", body=body, **context)


@router.get("/briefs/{topic}/{day}/passed-over/{reason}")
def passed_over(visit: VisitOf, topic: str, day: dt.date, reason: Reason) -> Response:
    return visit.page("passed_over", reason=reason, **_open_day(visit, topic, day)[1])


def _open_day(visit: Visit, topic: str, day: dt.date) -> tuple[Brief, dict[str, object]]:
    """The day's brief, and what every page about it shows around it."""
    visit.require_topic(topic)
    days = _days(visit, topic, notes_by_day(visit.workspace))
    at = next((index for index, each in enumerate(days) if each.date == day), None)
    if at is None and day != visit.today:
        raise Refusal(404, "no_brief", topic=topic, date=day)
    entry = None if at is None else days[at].entry
    brief = visit.site.shelf.load(entry) if entry else visit.site.drafts.of(visit.workspace, topic, day)
    first = max((at or 0) - LATER_DAYS_IN_STRIP, 0)
    return brief, {
        "topic": topic,
        "brief": brief,
        "entry": entry,
        "days": days[first : first + DAYS_IN_STRIP],
        "funnel": funnel_of(brief),
        "corrections": _corrections(visit, brief),
    }


def _days(visit: Visit, topic: str, noted: Iterable[dt.date]) -> list[Day]:
    """The newest first, without tonight unless it is published."""
    entries = {entry.date: entry for entry in visit.site.shelf.entries(topic)}
    dates = entries.keys() | {date for date in noted if date < visit.today}
    return [Day(date, entries.get(date)) for date in sorted(dates, reverse=True)]


def _corrections(visit: Visit, brief: Brief) -> list[tuple[Correction, str]]:
    """The pins and drops that were made for this day or that took a story out of it, each with its title."""
    stories: tuple[Increment | PassedOver, ...] = (*brief.increments, *brief.passed_over)
    dropped = [story for story in brief.passed_over if story.reason == "dropped"]
    listed: list[tuple[Correction, str]] = []
    for one in read_corrections(visit.workspace.root)[0]:
        if one.action != "resolve" and one.topic in (None, brief.topic):
            among = stories if one.date in (None, brief.date) else dropped if one.action == "drop" else ()
            title = next((s.title for s in among if answers_to(one.target, s.title, (s.key, *s.keys))), None)
            if title or one.date == brief.date:
                listed.append((one, title or one.why or one.target))
    return listed
