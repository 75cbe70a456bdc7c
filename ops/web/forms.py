"""What the routes that take a form have in common."""

from typing import Annotated

from fastapi import Depends, Form, Request
from fastapi.responses import RedirectResponse, Response

from e1brief.ops.web.state import CurrentAppState

FormField = Annotated[str, Form()]


def _check_form_key(request: Request, shared: CurrentAppState, key: FormField = "") -> None:
    shared.guard.check_form(request, key)


NEEDS_FORM_KEY = [Depends(_check_form_key)]
"""The dependencies of a route that changes something, and so takes only the page's own forms."""


def redirect_to(address: str) -> Response:
    """Send the browser on with a GET, so that reloading does not submit the form again."""
    return RedirectResponse(address, 303)
