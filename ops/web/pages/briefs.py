"""Briefs by topic and day, tonight's draft, and the stories that were passed over."""

import datetime as dt
from functools import partial
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import RedirectResponse, Response
from markupsafe import Markup

from e1brief.ops.browse.previews import first_day, past_ranges
from e1brief.ops.web import routes
from e1brief.ops.web.funnel import funnel_of
from e1brief.ops.web.guards import Refusal
from e1brief.ops.web.visit import Visit, VisitOf
from e1brief.pipeline.brief.render import brief_body, to_json
from e1brief.pipeline.stories.names import answers_to
from e1brief.schemas.brief import Brief, Increment, PassedOver, Reason
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.archive import StoredBrief
from e1brief.workers.workspace.corrections import read_corrections

DAYS_IN_STRIP = 7
LATER_DAYS_IN_STRIP = 2
"""Few enough that a phone shows the open day without scrolling."""
DAYS_A_PAGE = 30

router = APIRouter()


class ListedDay(NamedTuple):
    date: dt.date
    stored: StoredBrief | None
    """None where the day has notes but no brief, so that the page can only preview it."""


@router.get("/")
def home(visit: VisitOf) -> Response:
    cards = []
    for topic in visit.workspace.topics():
        days = _days(visit, topic)
        newest = visit.store.archive.readable([day.stored for day in days if day.stored])
        cards.append((topic, days[:DAYS_IN_STRIP], next((brief for _, brief in newest), None)))
    return visit.page("home", cards=cards, status=visit.status())


@router.get("/briefs/{topic}")
def archive(visit: VisitOf, topic: str, before: dt.date = dt.date.max) -> Response:
    visit.require_topic(topic)
    days = [day for day in _days(visit, topic) if day.date < before]
    listed = days[:DAYS_A_PAGE]
    briefs = dict(visit.store.archive.readable([day.stored for day in listed if day.stored]))
    return visit.page("archive", topic=topic, days=listed, briefs=briefs, more=len(days) > len(listed))


@router.get("/tonight")
def tonight_of_first_topic(visit: VisitOf) -> Response:
    return RedirectResponse(routes.tonight(visit.workspace.topics()[0]))


@router.get("/tonight/{topic}")
def tonight(visit: VisitOf, topic: str) -> Response:
    return one_day(visit, topic, visit.today)


@router.get("/briefs/{topic}/{day}.json")
def one_day_as_json(visit: VisitOf, topic: str, day: dt.date) -> Response:
    text = to_json(_brief_of(visit, topic, day))
    return Response(text, headers={"Cache-Control": "no-cache"}, media_type="application/json")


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


def _brief_of(visit: Visit, topic: str, day: dt.date) -> Brief:
    """Give the stored brief, or else the preview or tonight's draft."""
    visit.require_topic(topic)
    if stored := visit.store.archive.find(topic, day):
        return visit.store.archive.load(stored)
    if day != visit.today and not any(day in days for days in past_ranges(visit.store)):
        raise Refusal(404, "no_brief", topic=topic, date=day)
    return visit.site.previews.brief(visit.store, topic, day)


def _open_day(visit: Visit, topic: str, day: dt.date) -> tuple[Brief, dict[str, object]]:
    """Give the day's brief, and what every page about it shows around it."""
    brief, days = _brief_of(visit, topic, day), _days(visit, topic)
    at = next((index for index, each in enumerate(days) if each.date == day), 0)
    first = max(at - LATER_DAYS_IN_STRIP, 0)
    return brief, {
        "topic": topic,
        "brief": brief,
        "stored": visit.store.archive.find(topic, day),
        "first_day": first_day(visit.store, topic, day),
        "days": days[first : first + DAYS_IN_STRIP],
        "funnel": funnel_of(brief),
        "corrections": _corrections(visit, brief),
    }


def _days(visit: Visit, topic: str) -> list[ListedDay]:
    """List the days with a brief or with notes, the newest first. Tonight is listed once it is published."""
    stored = {one.date: one for one in visit.store.archive.briefs(topic)}
    dates = stored.keys() | {date for date in visit.store.days_with_notes if date < visit.today}
    return [ListedDay(date, stored.get(date)) for date in sorted(dates, reverse=True)]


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
