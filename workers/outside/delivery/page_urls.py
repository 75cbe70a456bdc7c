"""The addresses of the web page, for the links in pushed messages."""

import datetime as dt
from urllib.parse import quote

from e1brief.schemas.settings.environment import Environment

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8731
OPERATIONS_ROUTE = "/operations"


def public_url() -> str:
    return (Environment().public_url or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}").rstrip("/")


def brief_route(topic: str, day: dt.date) -> str:
    return f"/briefs/{quote(topic, safe='')}/{day}"
