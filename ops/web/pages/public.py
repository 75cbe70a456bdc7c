"""Serves what needs no token: signing in and out, the stylesheet, the icon and the health check."""

import hashlib
from functools import cache
from importlib.resources import files

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, Response

from e1brief.ops.web import routes
from e1brief.ops.web.forms import FormField, redirect_to
from e1brief.ops.web.guards import SESSION_COOKIE
from e1brief.ops.web.view import CurrentView
from e1brief.pipeline.brief.render import stylesheet

SESSION_SECONDS = 30 * 24 * 3600

router = APIRouter()


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def health() -> Response:
    """Say only that the page answers, because restarting it would mend no other part."""
    return JSONResponse({"status": "ok"})


@router.post("/sign-in")
def sign_in(view: CurrentView, token: FormField = "", back: FormField = "/") -> Response:
    guard = view.shared.guard
    if not guard.is_token(token):
        return view.page("sign_in", 401, back=back, wrong=True)
    response = redirect_to(routes.own_or_home(back))
    secure = view.request.headers.get("origin", "").startswith("https:")
    # Lax, so that a link in a chat message opens the brief without signing in again.
    response.set_cookie(
        SESSION_COOKIE, guard.session, SESSION_SECONDS, secure=secure, httponly=True, samesite="lax"
    )
    return response


@router.post("/sign-out")
def sign_out() -> Response:
    response = redirect_to("/")
    response.delete_cookie(SESSION_COOKIE)
    return response


@router.get("/site.css")
async def style(request: Request) -> Response:
    return _cacheable(request, stylesheet() + _static("site.css") + _static("review.css"), "text/css")


@router.get("/icon.svg")
async def icon(request: Request) -> Response:
    return _cacheable(request, _static("icon.svg"), "image/svg+xml")


def _cacheable(request: Request, text: str, kind: str) -> Response:
    headers = {"ETag": f'"{hashlib.sha256(text.encode()).hexdigest()[:16]}"', "Cache-Control": "no-cache"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    return Response(text, headers=headers, media_type=kind)


@cache
def _static(name: str) -> str:
    return files("e1brief.ops.web").joinpath("static", name).read_text(encoding="utf-8")
