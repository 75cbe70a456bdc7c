"""Why a server refused a question, in those of its own words that are safe to print and to record."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

from e1brief.pipeline.text.display import clip, one_line
from e1brief.schemas.settings.llm import LlmSettings
from e1brief.workers.http.addresses import parameters
from e1brief.workers.http.response import Response

WIDTH = 240
ABOUT_THE_KEY = (401, 403, 407)
"""The status says enough, and servers like to repeat a part of the key with it."""
HIDDEN = "…"
_MOST_READ = 2_000
_FIELDS = ("error", "message", "detail")
_SHORTEST_PIECE = 8
_WORD = re.compile(r"[!#-&*-~]+")
_NO_PLAIN_WORD = re.compile(r"://|[@*]|\w\.[a-z]{2,}/|(?=[\w+/=-]*\d)[\w+/=-]{20}")
"""An address, a masked key, or a run of letters and digits that may be anybody's token."""


def secrets_of(key: str, url: str, settings: LlmSettings) -> list[str]:
    """All that a request sends which may be a secret, and which the server could repeat."""
    parts = urlsplit(url)
    login = [unquote(part or "") for part in (parts.username, parts.password)]
    header = b64encode(":".join(login).encode(errors="replace")).decode() if any(login) else ""
    fields = (value for value in settings.extra_body.values() if isinstance(value, str))
    return [key, *login, header, *parameters(url).values(), *fields]


def refusal_of(response: Response, secrets: Iterable[str]) -> str:
    """The status, and the message of an error in JSON. Any other body is left out."""
    status = f"HTTP {response.status}"
    if response.status in ABOUT_THE_KEY:
        return status
    reason = clip(_without_secrets(one_line(_message(response.body)), secrets), WIDTH)
    return f"{status}: {reason}" if reason else status


def _message(body: bytes) -> str:
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return ""
    while isinstance(found, dict):
        found = next(filter(None, map(found.get, _FIELDS)), None)
    return found if isinstance(found, str) else ""


def _without_secrets(text: str, secrets: Iterable[str]) -> str:
    """A word with only a piece of a secret is hidden too, since a server may shorten what it repeats."""
    pieces: set[str] = set()
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        # A stand-in for a key, such as "x", is also a part of ordinary words.
        text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text, flags=re.ASCII)
        pieces.update(secret[at : at + _SHORTEST_PIECE] for at in range(len(secret) - _SHORTEST_PIECE + 1))

    def shown(word: re.Match[str]) -> str:
        is_unsafe = _NO_PLAIN_WORD.search(word[0]) or any(piece in word[0] for piece in pieces)
        return HIDDEN if is_unsafe else word[0]

    return _WORD.sub(shown, text[:_MOST_READ])
