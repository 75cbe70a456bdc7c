"""Holds one request's workspace and language, and renders its answer."""

import datetime as dt
from functools import cache, cached_property, partial
from typing import Annotated, cast, get_args
from urllib.parse import quote

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from e1brief.ops.browse.store import open_store
from e1brief.ops.status.gather import gather_status
from e1brief.ops.status.spans import ago, span
from e1brief.ops.web import routes
from e1brief.ops.web.guards import FORM_COOKIE, PageError
from e1brief.ops.web.state import app_state
from e1brief.pipeline.links.sites import label_of
from e1brief.pipeline.phrases import say, translated
from e1brief.pipeline.text.display import INVISIBLE, is_web_address
from e1brief.pipeline.windows import day_of, local
from e1brief.schemas.base import Language
from e1brief.schemas.status import Status
from e1brief.workers.clock import now
from e1brief.workers.days.folder import FolderStore

LANGUAGE_COOKIE = "e1brief_language"
YEAR_SECONDS = 365 * 24 * 3600
_NOT_IN_XML = dict.fromkeys([0x0B, 0x0C, *range(0x1C, 0x20), 0xFFFE, 0xFFFF], " ")


class View:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.shared = app_state(request)
        self.workspace, self._settings_error = self.shared.settings.read()
        self.now = local(now(), self.workspace.settings)
        self.today = day_of(self.now, self.workspace.settings)
        wishes = (request.query_params.get("lang"), request.cookies.get(LANGUAGE_COOKIE))
        wish = next((wish for wish in wishes if wish in get_args(Language)), self.workspace.settings.language)
        self.language = cast(Language, wish)

    @cached_property
    def store(self) -> FolderStore:
        return open_store(self.workspace)

    @property
    def form_key(self) -> str:
        return self.shared.guard.form_key_for(self.request)

    def require_topic(self, topic: str) -> None:
        if topic not in self.workspace.settings.topics:
            raise PageError(404, "no_topic")

    def status(self, language: Language | None = None) -> Status:
        return gather_status(self.workspace, language or self.language, settings_error=self._settings_error)

    def say(self, phrase: str, /, **values: object) -> str:
        """Give a phrase in the reader's language. A name without a dot is looked up in `web.toml`."""
        return say(self.language, phrase if "." in phrase else f"web.{phrase}", **values)

    def in_language(self, text: str) -> str:
        """Translate a stored phrase. A template needs this only where it cuts or marks the text."""
        return translated(text, self.language)

    def page(self, name: str, status_code: int = 200, /, **context: object) -> HTMLResponse:
        response = HTMLResponse(
            self.render(f"{name}.html", **context), status_code, {"Cache-Control": "no-cache"}
        )
        if self.request.query_params.get("lang") == self.language:
            response.set_cookie(LANGUAGE_COOKIE, self.language, YEAR_SECONDS, samesite="lax", httponly=True)
        if not self.shared.guard.has_token:
            response.set_cookie(FORM_COOKIE, self.form_key, YEAR_SECONDS, samesite="lax", httponly=True)
        return response

    def render(self, template: str, /, **context: object) -> str:
        helpers = {
            "view": self,
            "say": self.say,
            "span": partial(span, language=self.language),
            "ago": partial(ago, now=self.now, language=self.language),
            "cited": partial(routes.cited, self.workspace),
        }
        return templates().get_template(template).render(helpers | context)

    def here(self, **changes: str) -> str:
        """This page's own address, with these parameters set."""
        query = self.request.url.include_query_params(**changes).query
        return "/" + quote(self.request.scope["path"].lstrip("/")) + (f"?{query}" if query else "")

    def clock(self, moment: dt.datetime) -> str:
        return f"{local(moment, self.workspace.settings):%Y-%m-%d %H:%M}"


CurrentView = Annotated[View, Depends()]


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("e1brief.ops.web"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["routes"] = routes
    environment.filters["label"] = label_of
    environment.tests["web_address"] = is_web_address
    return environment


@pass_context
def _visible(context: Context, value: object) -> object:
    """Say phrases in the reader's language. Control characters would hide text, and spoil a feed."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    if view := context.get("view"):
        value = translated(value, view.language)
    return INVISIBLE.sub("", value).translate(_NOT_IN_XML)
