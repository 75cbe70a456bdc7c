"""The actions that belong to no day: taking back a correction, and trying failed work again."""

import datetime as dt
from typing import Annotated, Literal

from fastapi import APIRouter, Form
from fastapi.responses import Response

from e1brief.ops.web import routes
from e1brief.ops.web.forms import NEEDS_FORM_KEY, FormField, redirect_to
from e1brief.ops.web.view import CurrentView
from e1brief.schemas.inputs import Correction
from e1brief.workers.ledger import backlog, deliveries
from e1brief.workers.ledger.connection import open_ledger
from e1brief.workers.outside.delivery.channels import channels_of
from e1brief.workers.outside.delivery.page_urls import OPERATIONS_ROUTE
from e1brief.workers.workspace.corrections import remove_corrections

router = APIRouter(dependencies=NEEDS_FORM_KEY)


@router.post("/corrections/undo")
def undo(
    view: CurrentView,
    action: Annotated[Literal["pin", "drop", "resolve"], Form()],
    target: FormField,
    topic: FormField = "",
    date: Annotated[dt.date | None, Form()] = None,
    back: FormField = "/",
) -> Response:
    remove_corrections(
        view.workspace.root, Correction(action=action, target=target, topic=topic or None, date=date)
    )
    return redirect_to(routes.own_or_home(back))


@router.post(f"{OPERATIONS_ROUTE}/retry")
def retry(view: CurrentView, letter: FormField = "", channel: FormField = "") -> Response:
    """`letter` is a dead letter's id, or `all`; `channel` is one whose pushes are failing."""
    with open_ledger(view.workspace.root) as ledger, ledger.writing() as db:
        backlog.retry(db, [dead.id for dead in backlog.dead_letters(db) if letter in ("all", str(dead.id))])
        if channel in channels_of(view.workspace.settings):
            deliveries.retry_channel(db, channel, view.now)
    return redirect_to(OPERATIONS_ROUTE)
