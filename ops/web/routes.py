"""The addresses of the pages."""

import datetime as dt
from urllib.parse import quote

from e1brief.ops.browse.cited import is_citable
from e1brief.schemas.base import Lines
from e1brief.workers.outside.delivery.page_urls import brief_route
from e1brief.workers.workspace.settings import Workspace

brief = brief_route


def topic(name: str) -> str:
    return f"/briefs/{quote(name, safe='')}"


def tonight(name: str) -> str:
    return f"/tonight/{quote(name, safe='')}"


def feed(name: str) -> str:
    return f"/feeds/{quote(name, safe='')}.atom"


def cited(workspace: Workspace, name: str, day: dt.date, path: str | None, lines: Lines) -> str | None:
    """Give the address of the cited lines, or None for a file that the page does not serve."""
    if path is None or name not in workspace.settings.topics or not is_citable(workspace, name, path):
        return None
    return f"{brief(name, day)}/source/{quote(path)}?lines={lines[0]}-{lines[1]}#L{lines[0]}"


def own_or_home(address: str) -> str:
    """Give the address to send a reader back to. Anything but a path on this site becomes the home page."""
    is_path = address.startswith("/") and not address.startswith("//") and "\\" not in address
    return address if is_path and address.isprintable() else "/"
