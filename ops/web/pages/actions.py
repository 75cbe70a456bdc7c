"""Everything that changes something: pin, drop, undo and retry."""

import datetime as dt
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form
from fastapi.responses import RedirectResponse, Response

from e1brief.ops.web import routes
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.state import CurrentAppState
from e1brief.ops.web.view import CurrentView
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.inputs import Correction
from e1brief.workers.ledger import backlog, deliveries
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside.delivery.channels import channels_of
from e1brief.workers.outside.delivery.page_urls import OPERATIONS_ROUTE
from e1brief.workers.workspace.corrections import add_correction, remove_corrections

Field = Annotated[str, Form()]


def from_our_form(shared: CurrentAppState, key: Field = "") -> None:
    shared.guard.check_form(key)


router = APIRouter(dependencies=[Depends(from_our_form)])


@router.post("/briefs/{topic}/{day}/corrections")
def correct(view: CurrentView, topic: str, day: dt.date, pin: Field = "", drop: Field = "") -> Response:
    """The pressed button carries the story's key and then its title, which makes the file readable."""
    view.require_topic(topic)
    if bool(pin) == bool(drop):
        raise PageError(400, "bad_request", fields="pin, drop")
    key, _, title = one_line(pin or drop).partition(" ")
    correction = Correction(action="pin" if pin else "drop", target=key, topic=topic, date=day, why=title)
    add_correction(view.workspace.root, correction)
    return _see(f"{routes.brief(topic, day)}#corrections")


@router.post("/corrections/undo")
def undo(
    view: CurrentView,
    action: Annotated[Literal["pin", "drop"], Form()],
    target: Field,
    topic: Field = "",
    date: Annotated[dt.date | None, Form()] = None,
    back: Field = "/",
) -> Response:
    remove_corrections(
        view.workspace.root, Correction(action=action, target=target, topic=topic or None, date=date)
    )
    return _see(routes.own_or_home(back))


@router.post(f"{OPERATIONS_ROUTE}/retry")
def retry(view: CurrentView, letter: Field = "", channel: Field = "") -> Response:
    """`letter` is a dead letter's id, or `all`; `channel` is one whose pushes are failing."""
    with open_ledger(view.workspace.root) as ledger, ledger.writing() as db:
        backlog.retry(db, [dead.id for dead in backlog.dead_letters(db) if letter in ("all", str(dead.id))])
        if channel in channels_of(view.workspace.settings):
            deliveries.retry_channel(db, channel, view.now)
    return _see(OPERATIONS_ROUTE)


def _see(address: str) -> Response:
    return RedirectResponse(address, 303)
