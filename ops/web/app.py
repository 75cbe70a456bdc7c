"""Puts the pages behind their guards, and turns failures into pages that name the cause."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import quote

from fastapi import Depends, FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from starlette.exceptions import HTTPException

from e1brief.ops.browse.settings import SettingsInForce
from e1brief.ops.web.guards import HEADERS, Guard, PageError
from e1brief.ops.web.pages import actions, briefs, editing, feed, filing, operations, public, search, source
from e1brief.ops.web.state import AppState, app_state
from e1brief.ops.web.view import View
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.workspace.files import cause
from e1brief.workers.workspace.settings import Workspace


def create_app(
    root: Path,
    index_file: Path | None = None,
    *,
    at_start: Workspace | None = None,
    secret: str | None = None,
) -> FastAPI:
    """Without an `index_file`, the search index is a temporary one."""
    app = FastAPI(openapi_url=None)
    app.state.shared = AppState(SettingsInForce(root, at_start), index_file, Guard(secret))
    app.include_router(public.router)
    for part in (briefs, editing, filing, source, search, operations, feed, actions):
        app.include_router(part.router, dependencies=[Depends(_admitted)])
    app.middleware("http")(_guarded)
    for failure in (HTTPException, RequestValidationError, E1briefError, OSError):
        app.add_exception_handler(failure, _explain)
    return app


def _admitted(request: Request) -> None:
    app_state(request).guard.check_reader(request)


async def _guarded(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Runs before any of the body is read."""
    guard = app_state(request).guard
    try:
        guard.check_size(request)
        guard.check_site(request)
    except PageError as refusal:
        response = await run_in_threadpool(_explain, request, refusal)
    else:
        response = await answer(request)
    response.headers.update(HEADERS)
    return response


def _explain(request: Request, failure: Exception) -> Response:
    view, refusal = View(request), _as_page_error(failure)
    if refusal.status_code != 401:
        text = view.say(refusal.reason, **refusal.values)
        back = _day_of(request) if refusal.status_code in (409, 422) else None
        return view.page("error", refusal.status_code, code=refusal.status_code, text=text, back=back)
    response = view.page("sign_in", 401, back=view.here() if request.method == "GET" else "/", wrong=False)
    # Feed readers answer this challenge. A browser would put its own dialog over the form.
    if request.url.path.endswith(".atom"):
        response.headers["WWW-Authenticate"] = 'Basic realm="e1brief", charset="UTF-8"'
    return response


def _day_of(request: Request) -> str:
    """The address of the day that a refused change was meant for."""
    return "/".join(quote(request.scope["path"]).split("/")[:4])


def _as_page_error(failure: Exception) -> PageError:
    match failure:
        case PageError():
            return failure
        case HTTPException(status_code=404 | 405):
            return PageError(failure.status_code, "no_page")
        case HTTPException():
            return PageError(failure.status_code, "failed", cause=failure.detail)
        case RequestValidationError():
            places = [error["loc"] for error in failure.errors()]
            if any(place[0] == "path" for place in places):
                return PageError(404, "no_page")
            return PageError(400, "bad_request", fields=", ".join(str(place[-1]) for place in places))
        case OSError():
            return PageError(503, "failed", cause=cause(failure))
        case _:
            return PageError(400 if isinstance(failure, UsageError) else 503, "failed", cause=failure)
