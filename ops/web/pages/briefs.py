"""Briefs by topic and day, tonight's draft, and the stories that were passed over."""

import datetime as dt
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import RedirectResponse, Response
from markupsafe import Markup

from e1brief.ops.browse.previews import first_day
from e1brief.ops.web import routes
from e1brief.ops.web.funnel import funnel_of
from e1brief.ops.web.review.changes import changes_of
from e1brief.ops.web.review.day import Review
from e1brief.ops.web.view import CurrentView, View
from e1brief.pipeline.brief.render import brief_body, to_json
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Increment, Reason
from e1brief.workers.days.archive import StoredBrief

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
    text = to_json(Review(view, topic, day).issued)
    return Response(text, headers={"Cache-Control": "no-cache"}, media_type="application/json")


@router.get("/briefs/{topic}/{day}")
def one_day(view: CurrentView, topic: str, day: dt.date) -> Response:
    review = Review(view, topic, day)
    context, address = _around(view, review), routes.brief(topic, day)
    checks = {check.id: check for check in review.brief.to_verify}

    def actions(increment: Increment) -> Markup:
        return Markup(view.render("actions.html", increment=increment, **context))

    def check_actions(name: str) -> Markup:
        return Markup(view.render("resolve.html", check=checks[name], **context) if name in checks else "")

    def link(cite: Cite, part: str) -> str | None:
        return routes.cited(view.workspace, topic, day, cite, f"{address}#{part}")

    body = brief_body(
        review.brief, language=view.language, link=link, actions=actions, check_actions=check_actions
    )
    return view.page("brief", body=body, **context)


@router.get("/briefs/{topic}/{day}/passed-over/{reason}")
def passed_over(view: CurrentView, topic: str, day: dt.date, reason: Reason) -> Response:
    return view.page("passed_over", reason=reason, **_around(view, Review(view, topic, day)))


def _around(view: View, review: Review) -> dict[str, object]:
    """Give what every page about a day shows around its content."""
    days = _days(view, review.topic)
    at = next((index for index, each in enumerate(days) if each.date == review.day), 0)
    first = max(at - LATER_DAYS_IN_STRIP, 0)
    return {
        "topic": review.topic,
        "review": review,
        "brief": review.brief,
        "first_day": first_day(view.store, review.topic, review.day),
        "days": days[first : first + DAYS_IN_STRIP],
        "funnel": funnel_of(review.brief),
        "changes": changes_of(view, review),
    }


def _days(view: View, topic: str) -> list[ListedDay]:
    """List the days with a brief or with notes, the newest first. Tonight is listed once it is published."""
    stored = {one.date: one for one in view.store.archive.briefs(topic)}
    dates = stored.keys() | {date for date in view.store.days_with_notes if date < view.today}
    return [ListedDay(date, stored.get(date)) for date in sorted(dates, reverse=True)]
