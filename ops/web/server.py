"""Runs the page until it is told to stop or, under `serve`, until nobody uses it."""

import signal
import socket
import threading
import time
from collections.abc import Awaitable, Callable

import uvicorn
from fastapi import FastAPI, Request, Response

from e1brief.ops.web.app import create_app
from e1brief.workers.garbage import collect_garbage_rarely
from e1brief.workers.ledger.story_index import INDEX_FILE
from e1brief.workers.outside.delivery.page_urls import OPERATIONS_ROUTE
from e1brief.workers.workspace.settings import Workspace

MOST_CONNECTIONS = 200
MOST_HEAD_BYTES = 65_536
STOP_SECONDS = 3
POLLED_ROUTES = ("/healthz", "/metrics", "/status.json", OPERATIONS_ROUTE, "/site.css", "/icon.svg")
"""Monitors and open tabs ask for these all day. They fill no cache."""


class Visits:
    """Knows how long the page has gone unused."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._has_caches = False

    def record(self, route: str) -> None:
        """A poll counts only until somebody has read, so that a monitor keeps no reader's caches alive."""
        is_poll = route in POLLED_ROUTES
        if not (is_poll and self._has_caches):
            self._last, self._has_caches = time.monotonic(), not is_poll

    def quiet_seconds(self) -> float:
        return time.monotonic() - self._last


def run_page(app: FastAPI, listener: socket.socket) -> None:
    """Answer until a signal comes. The search index is built meanwhile."""
    collect_garbage_rarely()
    shared = app.state.shared
    workspace = shared.settings.read().workspace
    threading.Thread(target=shared.stories.index_stored_briefs, args=(workspace,), daemon=True).start()
    _server(app).run([listener])


def run_page_while_used(
    at_start: Workspace, secret: str, listener: socket.socket, quiet_seconds: float
) -> None:
    """Answer until the page has gone unused for that long. Ending frees all that its caches hold.

    The caller keeps the socket open, and calls this in a new process when the next visitor comes. The search
    index is therefore kept in the workspace, and the caller keeps the `secret` of the forms. It also gives
    the workspace as it first found it, so that the page can start and name the cause when that is away.
    """
    app = create_app(at_start.root, at_start.root / INDEX_FILE, at_start=at_start, secret=secret)
    visits = Visits()

    @app.middleware("http")
    async def record(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
        if request.url.path not in POLLED_ROUTES:
            collect_garbage_rarely()  # Not before, since the garbage of a monitor's polls would pile up.
        try:
            return await answer(request)
        finally:
            visits.record(request.url.path)

    async def end_if_unused() -> None:
        # Uvicorn closes a connection five seconds after its last answer.
        is_answering = server.server_state.connections or server.server_state.tasks
        if not is_answering and visits.quiet_seconds() > quiet_seconds:
            server.should_exit = True

    server = _server(app, each_second=end_if_unused)
    server.run([listener])


def _server(app: FastAPI, each_second: Callable[[], Awaitable[None]] | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=MOST_HEAD_BYTES,
        timeout_graceful_shutdown=STOP_SECONDS,
        callback_notify=each_second,
        timeout_notify=0,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again once it has stopped, which by default would be an unclean exit.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    return server
