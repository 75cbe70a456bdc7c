"""Serves the operator's page, and the same facts as JSON and as metrics."""

import datetime as dt
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from e1brief.ops.browse.ledger import ask_ledger
from e1brief.ops.metrics import exposition
from e1brief.ops.web.plot import plot, scale_for
from e1brief.ops.web.view import CurrentView
from e1brief.workers.ledger.lag import SAMPLE_SECONDS, lag_history
from e1brief.workers.outside.delivery.page_urls import OPERATIONS_ROUTE

PERIODS = {"15m": 900, "2h": 7_200, "24h": 86_400}
MOST_POINTS = 240
MOST_DEAD_LETTERS = 100

router = APIRouter()


@router.get(OPERATIONS_ROUTE)
def operations(view: CurrentView, period: Literal["15m", "2h", "24h"] | None = None) -> Response:
    status = view.status()
    worst = max(role.lag_seconds for role in status.roles.values())
    # Unless asked otherwise, reach back to before the present lag began.
    shown: str = period or next((name for name, seconds in PERIODS.items() if worst < seconds / 2), "24h")
    seconds, end = PERIODS[shown], int(status.time.timestamp())
    step = max(seconds // MOST_POINTS, SAMPLE_SECONDS)
    since = status.time - dt.timedelta(seconds=seconds)
    history = ask_ledger(view.workspace.root, lambda db: lag_history(db, since, step)) or {}
    samples = {name: history.get(name, {}) | {end: role.lag_seconds} for name, role in status.roles.items()}
    top = scale_for(max(lag for series in samples.values() for lag in series.values()))
    return view.page(
        "operations",
        status=status,
        plots={name: plot(series, end - seconds, end, 4 * step, top) for name, series in samples.items()},
        top=top,
        period=shown,
        periods=PERIODS,
        letters=status.dead_letters[:MOST_DEAD_LETTERS],
    )


@router.get("/status.json")
def status_as_json(view: CurrentView) -> Response:
    return Response(view.status("en").model_dump_json(), media_type="application/json")


@router.get("/metrics")
def metrics(view: CurrentView) -> Response:
    return Response(exposition(view.status("en")), media_type=CONTENT_TYPE_PLAIN_0_0_4)
