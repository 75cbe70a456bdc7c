"""Shows what filing a day would change in the document, reissues and files it, and takes it back out."""

import datetime as dt
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter
from fastapi.responses import Response

from e1brief.ops.web import routes
from e1brief.ops.web.forms import NEEDS_FORM_KEY, FormField, redirect_to
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.review.changes import changes_of
from e1brief.ops.web.review.day import Review
from e1brief.ops.web.review.hunks import hunks_of
from e1brief.ops.web.view import CurrentView, View
from e1brief.schemas.errors import E1briefError
from e1brief.workers.roles.filing.apply import apply_day, undo_day
from e1brief.workers.roles.filing.writer import DocumentWriter, writer_for
from e1brief.workers.roles.publishing.reissue import reissue

router = APIRouter(prefix="/briefs/{topic}/{day}/filing")


@router.get("")
def preview(view: CurrentView, topic: str, day: dt.date) -> Response:
    return _shown(view, Review(view, topic, day))


@router.post("", dependencies=NEEDS_FORM_KEY)
def file(view: CurrentView, topic: str, day: dt.date, version: FormField, only: FormField = "") -> Response:
    """Do exactly what the page showed, or else show it afresh. With `only`, publish without filing."""
    with view.shared.changing:
        review = Review(view, topic, day)
        if review.is_open:
            raise PageError(409, "review.still_open", clock=f"{review.brief.window.end:%H:%M}")
        if review.plan.version != version:
            return _shown(view, review, stale=True)
        if review.needs_issue:
            reissue(view.workspace, review.replayed._replace(brief=review.brief))
        if not only:
            with _writing(view, topic) as writer:
                apply_day(writer, day, brief=review.brief)
    return redirect_to(routes.filing(topic, day))


@router.post("/undo", dependencies=NEEDS_FORM_KEY)
def undo(view: CurrentView, topic: str, day: dt.date) -> Response:
    view.require_topic(topic)
    with view.shared.changing, _writing(view, topic) as writer:
        undo_day(writer, day)
    return redirect_to(routes.filing(topic, day))


def _shown(view: View, review: Review, *, stale: bool = False) -> Response:
    return view.page(
        "filing",
        409 if stale else 200,
        review=review,
        plan=review.plan,
        hunks=hunks_of(review.plan.applied) if review.plan.applied else [],
        changes=changes_of(view, review),
        stale=stale,
    )


@contextmanager
def _writing(view: View, topic: str) -> Iterator[DocumentWriter]:
    try:
        with writer_for(view.workspace, topic, dry_run=False) as writer:
            yield writer
    except E1briefError as error:
        raise PageError(409, "failed", cause=error) from None
