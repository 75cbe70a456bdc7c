"""The addresses of the pages."""

import datetime as dt
import zlib
from urllib.parse import quote, urlencode

from e1brief.ops.browse.cited import is_citable
from e1brief.schemas.base import Cite, Quote
from e1brief.workers.outside.delivery.page_urls import brief_route
from e1brief.workers.workspace.settings import Workspace

QUOTED_ENDS = 40
"""An address holds this many characters of each end of a quotation."""

brief = brief_route


def topic(name: str) -> str:
    return f"/briefs/{quote(name, safe='')}"


def tonight(name: str) -> str:
    return f"/tonight/{quote(name, safe='')}"


def feed(name: str) -> str:
    return f"/feeds/{quote(name, safe='')}.atom"


def filing(name: str, day: dt.date) -> str:
    return f"{brief(name, day)}/filing"


def story_form(name: str, day: dt.date, key: str) -> str:
    return f"{brief(name, day)}/story?{urlencode({'story': key}, errors='replace')}"


def anchor(key: str) -> str:
    """The id of a story on a day's pages. Unlike its number, it holds when the brief is rearranged."""
    return f"story-{zlib.crc32(key.encode(errors='replace')):08x}"


def cited(workspace: Workspace, name: str, day: dt.date, cite: Cite, back: str = "") -> str | None:
    """Give the address of the cited lines, or None for a file that the page does not serve.

    `back` is the address to return to.
    """
    if (
        cite.path is None
        or name not in workspace.settings.topics
        or not is_citable(workspace, name, cite.path)
    ):
        return None
    words = cite.text if isinstance(cite, Quote) else ""
    given = {"starts": words[:QUOTED_ENDS], "ends": words[QUOTED_ENDS:][-QUOTED_ENDS:], "back": back}
    query = urlencode(
        {"lines": "{}-{}".format(*cite.lines)} | {k: v for k, v in given.items() if v}, errors="replace"
    )
    return f"{brief(name, day)}/source/{quote(cite.path)}?{query}#cited"


def own_or_home(address: str) -> str:
    """Give the address to send a reader back to. Anything but a path on this site becomes the home page."""
    is_path = address.startswith("/") and not address.startswith("//") and "\\" not in address
    return address if is_path and address.isprintable() else "/"
