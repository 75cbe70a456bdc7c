"""Shows what filing a day would change in the document, reissues and files it, and takes it back out."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from fastapi import APIRouter
from fastapi.responses import Response

from e1brief.ops.browse.fingerprint import fingerprint
from e1brief.ops.web import routes
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.pages.actions import OURS, Field, see
from e1brief.ops.web.review.changes import changes_of
from e1brief.ops.web.review.day import Review
from e1brief.ops.web.review.hunks import hunks_of
from e1brief.ops.web.view import CurrentView, View
from e1brief.schemas.errors import E1briefError
from e1brief.workers.roles.filing.apply import Applied, apply_day, undo_day
from e1brief.workers.roles.filing.writer import DocumentWriter, writer_for
from e1brief.workers.roles.publishing.reissue import reissue

router = APIRouter(prefix="/briefs/{topic}/{day}/filing")


class Plan(NamedTuple):
    applied: Applied | None
    problem: str | None
    """Why the day cannot be filed."""
    version: str


@router.get("")
def preview(view: CurrentView, topic: str, day: dt.date) -> Response:
    review = Review(view, topic, day)
    return _shown(view, review, _plan(review))


@router.post("", dependencies=OURS)
def file(view: CurrentView, topic: str, day: dt.date, version: Field, only: Field = "") -> Response:
    """Do exactly what the page showed, or else show it afresh. With `only`, publish without filing."""
    with view.shared.changing:
        review = Review(view, topic, day)
        if review.is_open:
            raise PageError(409, "review.still_open", clock=f"{review.brief.window.end:%H:%M}")
        if (plan := _plan(review)).version != version:
            return _shown(view, review, plan, 409)
        if review.needs_issue:
            reissue(view.workspace, review.replayed._replace(brief=review.brief))
        if not only:
            with _writing(view, topic) as writer:
                apply_day(writer, day, brief=review.brief)
    return see(routes.filing(topic, day))


@router.post("/undo", dependencies=OURS)
def undo(view: CurrentView, topic: str, day: dt.date) -> Response:
    view.require_topic(topic)
    with view.shared.changing, _writing(view, topic) as writer:
        undo_day(writer, day)
    return see(routes.filing(topic, day))


def _shown(view: View, review: Review, plan: Plan, code: int = 200) -> Response:
    hunks = hunks_of(plan.applied) if plan.applied else []
    return view.page(
        "filing",
        code,
        review=review,
        plan=plan,
        hunks=hunks,
        changes=changes_of(view, review),
        stale=code != 200,
    )


def _plan(review: Review) -> Plan:
    shown = review.version, review.brief.increments
    try:
        with writer_for(review.store.workspace, review.topic, dry_run=True) as writer:
            applied = apply_day(writer, review.day, write=False, brief=review.brief)
    except E1briefError as error:
        return Plan(None, str(error), fingerprint(shown))
    return Plan(applied, None, fingerprint(shown, applied.changes))


@contextmanager
def _writing(view: View, topic: str) -> Iterator[DocumentWriter]:
    try:
        with writer_for(view.workspace, topic, dry_run=False) as writer:
            yield writer
    except E1briefError as error:
        raise PageError(409, "failed", cause=error) from None
