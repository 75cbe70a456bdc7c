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
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.view import CurrentView, View
from e1brief.pipeline.brief.render import brief_body, to_json
from e1brief.pipeline.stories.queries import answers_to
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
    """It is None where the day has notes but no brief, so that the page can only preview it."""


@router.get("/")
def home(view: CurrentView) -> Response:
    cards = []
    for topic in view.workspace.topics():
        days = _days(view, topic)
        newest = view.store.archive.readable([day.stored for day in days if day.stored])
        cards.append((topic, days[:DAYS_IN_STRIP], next((brief for _, brief in newest), None)))
    return view.page("home", cards=cards, status=view.status())


@router.get("/briefs/{topic}")
def archive(view: CurrentView, topic: str, before: dt.date = dt.date.max) -> Response:
    view.require_topic(topic)
    days = [day for day in _days(view, topic) if day.date < before]
    listed = days[:DAYS_A_PAGE]
    briefs = dict(view.store.archive.readable([day.stored for day in listed if day.stored]))
    return view.page("archive", topic=topic, days=listed, briefs=briefs, more=len(days) > len(listed))


@router.get("/tonight")
def tonight_of_first_topic(view: CurrentView) -> Response:
    return RedirectResponse(routes.tonight(view.workspace.topics()[0]))


@router.get("/tonight/{topic}")
def tonight(view: CurrentView, topic: str) -> Response:
    return one_day(view, topic, view.today)


@router.get("/briefs/{topic}/{day}.json")
def one_day_as_json(view: CurrentView, topic: str, day: dt.date) -> Response:
    text = to_json(_brief_of(view, topic, day))
    return Response(text, headers={"Cache-Control": "no-cache"}, media_type="application/json")


@router.get("/briefs/{topic}/{day}")
def one_day(view: CurrentView, topic: str, day: dt.date) -> Response:
    brief, context = _open_day(view, topic, day)

    def actions(increment: Increment) -> Markup:
        return Markup(view.render("actions.html", increment=increment))

    link = partial(routes.cited, view.workspace, topic, day)
    body = brief_body(brief, language=view.language, link=link, actions=actions)
    return view.page("brief", body=body, **context)


@router.get("/briefs/{topic}/{day}/passed-over/{reason}")
def passed_over(view: CurrentView, topic: str, day: dt.date, reason: Reason) -> Response:
    return view.page("passed_over", reason=reason, **_open_day(view, topic, day)[1])


def _brief_of(view: View, topic: str, day: dt.date) -> Brief:
    """Give the stored brief, or else the preview or tonight's draft."""
    view.require_topic(topic)
    if stored := view.store.archive.find(topic, day):
        return view.store.archive.load(stored)
    if day != view.today and not any(day in days for days in past_ranges(view.store)):
        raise PageError(404, "no_brief", topic=topic, date=day)
    return view.shared.previews.brief(view.store, topic, day)


def _open_day(view: View, topic: str, day: dt.date) -> tuple[Brief, dict[str, object]]:
    """Give the day's brief, and what every page about it shows around it."""
    brief, days = _brief_of(view, topic, day), _days(view, topic)
    at = next((index for index, each in enumerate(days) if each.date == day), 0)
    first = max(at - LATER_DAYS_IN_STRIP, 0)
    return brief, {
        "topic": topic,
        "brief": brief,
        "stored": view.store.archive.find(topic, day),
        "first_day": first_day(view.store, topic, day),
        "days": days[first : first + DAYS_IN_STRIP],
        "funnel": funnel_of(brief),
        "corrections": _corrections(view, brief),
    }


def _days(view: View, topic: str) -> list[ListedDay]:
    """List the days with a brief or with notes, the newest first. Tonight is listed once it is published."""
    stored = {one.date: one for one in view.store.archive.briefs(topic)}
    dates = stored.keys() | {date for date in view.store.days_with_notes if date < view.today}
    return [ListedDay(date, stored.get(date)) for date in sorted(dates, reverse=True)]


def _corrections(view: View, brief: Brief) -> list[tuple[Correction, str]]:
    """The pins and drops that were made for this day or that took a story out of it, each with its title."""
    stories: tuple[Increment | PassedOver, ...] = (*brief.increments, *brief.passed_over)
    dropped = [story for story in brief.passed_over if story.reason == "dropped"]
    listed: list[tuple[Correction, str]] = []
    for one in read_corrections(view.workspace.root)[0]:
        if one.action != "resolve" and one.topic in (None, brief.topic):
            among = stories if one.date in (None, brief.date) else dropped if one.action == "drop" else ()
            title = next((s.title for s in among if answers_to(one.target, s.title, (s.key, *s.keys))), None)
            if title or one.date == brief.date:
                listed.append((one, title or one.why or one.target))
    return listed
