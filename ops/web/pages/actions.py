"""The actions that belong to no day, and the guard of all forms."""

import datetime as dt
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from e1brief.ops.web import routes
from e1brief.ops.web.state import CurrentAppState
from e1brief.ops.web.view import CurrentView
from e1brief.schemas.inputs import Correction
from e1brief.workers.ledger import backlog, deliveries
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside.delivery.channels import channels_of
from e1brief.workers.outside.delivery.page_urls import OPERATIONS_ROUTE
from e1brief.workers.workspace.corrections import remove_corrections

Field = Annotated[str, Form()]


def from_our_form(request: Request, shared: CurrentAppState, key: Field = "") -> None:
    shared.guard.check_form(request, key)


OURS = [Depends(from_our_form)]
router = APIRouter(dependencies=OURS)


@router.post("/corrections/undo")
def undo(
    view: CurrentView,
    action: Annotated[Literal["pin", "drop", "resolve"], Form()],
    target: Field,
    topic: Field = "",
    date: Annotated[dt.date | None, Form()] = None,
    back: Field = "/",
) -> Response:
    remove_corrections(
        view.workspace.root, Correction(action=action, target=target, topic=topic or None, date=date)
    )
    return see(routes.own_or_home(back))


@router.post(f"{OPERATIONS_ROUTE}/retry")
def retry(view: CurrentView, letter: Field = "", channel: Field = "") -> Response:
    """`letter` is a dead letter's id, or `all`; `channel` is one whose pushes are failing."""
    with open_ledger(view.workspace.root) as ledger, ledger.writing() as db:
        backlog.retry(db, [dead.id for dead in backlog.dead_letters(db) if letter in ("all", str(dead.id))])
        if channel in channels_of(view.workspace.settings):
            deliveries.retry_channel(db, channel, view.now)
    return see(OPERATIONS_ROUTE)


def see(address: str) -> Response:
    return RedirectResponse(address, 303)
