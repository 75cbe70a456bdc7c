"""Checks each request's size, the site that it comes from, and its token."""

import base64
import hmac
import re
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import HTTPException, Request

from e1brief.ops.web.address import is_loopback
from e1brief.schemas.settings.environment import Environment

MOST_ADDRESS_BYTES = 8_192
MOST_BODY_BYTES = 16_384
MOST_STORY_BYTES = 131_072
"""The form that rewords a story sends its points, at nine bytes a Chinese character."""
SESSION_COOKIE = "e1brief_session"
FORM_COOKIE = "e1brief_form"
HEADERS = {
    # No script runs on any page, so markup that slipped through from a note could do nothing.
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class PageError(HTTPException):
    """A request that cannot be served. `reason` names a phrase of `web.toml`."""

    def __init__(self, status: int, reason: str, **values: object) -> None:
        super().__init__(status)
        self.reason, self.values = reason, values


class Guard:
    def __init__(self, secret: str | None = None) -> None:
        """Without a token, forms are signed with `secret`, or else with a new one."""
        environment = Environment()
        self._token = environment.token.get_secret_value().strip() if environment.token else None
        self._public_host = _host_of(environment.public_url or "")
        self.has_token = self._token is not None
        # Derived from the token, so that a restart signs nobody out and a new token everybody.
        key = (self._token or secret or secrets.token_hex()).encode(errors="surrogateescape")
        self.session = hmac.new(key, b"session", "sha256").hexdigest()
        self.form_key = hmac.new(key, b"form", "sha256").hexdigest()

    def check_size(self, request: Request) -> None:
        if len(request.scope.get("raw_path", b"")) + len(request.scope["query_string"]) > MOST_ADDRESS_BYTES:
            raise PageError(414, "long_address", limit=MOST_ADDRESS_BYTES)
        if "transfer-encoding" in request.headers:
            raise PageError(411, "long_body", limit=MOST_BODY_BYTES)
        limit = MOST_STORY_BYTES if request.url.path.endswith("/story") else MOST_BODY_BYTES
        if int(request.headers.get("content-length", 0)) > limit:
            raise PageError(413, "long_body", limit=limit)

    def check_site(self, request: Request) -> None:
        host = request.headers.get("host", "")
        name = _host_of(f"//{host}")
        # Without a token, another site could point its own name at 127.0.0.1 and read the page.
        if not self.has_token and not (name and (is_loopback(name) or name == self._public_host)):
            raise PageError(403, "foreign_host")
        if request.method not in ("GET", "HEAD") and not self._is_own(request, host):
            raise PageError(403, "foreign_site")

    def check_reader(self, request: Request) -> None:
        if not self.admits(request):
            raise PageError(401, "token_needed")

    def check_form(self, request: Request, key: str) -> None:
        if not (_same(key, self.form_key) or _same(key, self.form_key_for(request))):
            raise PageError(403, "stale_form")

    def form_key_for(self, request: Request) -> str:
        """Without a token each start has a new key, so a browser keeps its first one in a cookie."""
        kept = request.cookies.get(FORM_COOKIE, "")
        return kept if not self.has_token and re.fullmatch("[0-9a-f]{64}", kept) else self.form_key

    def is_signed_in(self, request: Request) -> bool:
        return self.has_token and _same(request.cookies.get(SESSION_COOKIE, ""), self.session)

    def admits(self, request: Request) -> bool:
        """Accept the cookie from signing in, a bearer token, or the token as a feed reader's password."""
        if not self.has_token or self.is_signed_in(request):
            return True
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                return self.is_token(base64.b64decode(given).decode().partition(":")[2])
        return scheme.lower() == "bearer" and self.is_token(given)

    def is_token(self, given: str) -> bool:
        return bool(self._token) and _same(given.strip(), self._token or "")

    def _is_own(self, request: Request, host: str) -> bool:
        """A request with neither header does not come from a browser, and still needs the form's key."""
        site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
        if site not in (None, "same-origin", "none"):
            return False
        if origin is None or site == "same-origin" or origin.partition("://")[2] == host:
            return True
        return (
            self._public_host is not None
            and not is_loopback(self._public_host)
            and _host_of(origin) == self._public_host
        )


def _host_of(url: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(url).hostname
    return None


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))
