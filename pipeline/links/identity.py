"""Finds addresses and identifiers in text, and gives each its key, however it is spelt."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit, urlunsplit

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.links.id_types import ID_TYPES, Kind
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.cues import NO_CUES, Cues

LONGEST_URL = 2000
_RULES = catalogue("links")["addresses"]
_TRACKING = re.compile("|".join(_RULES["tracking"]), re.IGNORECASE)
_FORWARDING = re.compile("|".join(_RULES["forwarding_parameters"]), re.IGNORECASE)
_NOT_FORWARDING = re.compile(rf"/(?:{'|'.join(_RULES['not_forwarding'])})\b", re.IGNORECASE)
_ARTICLE_PART = re.compile("|".join(_RULES["article_parts"]))
_REWRITES = [(re.compile(f"^{pattern}"), replacement) for pattern, replacement in _RULES["rewrites"].items()]
_HINTS = [(hint.search, id_type) for id_type in ID_TYPES.values() for hint in id_type.hints]
_HOST = re.compile(r"\w[\w.:-]*|\[[\da-f:]+\](?::\d+)?")
_HOST_VARIANT = re.compile(r"^(?:www|old|m|mobile)\.(?=.+\.)|:(?:80|443)$")
# An address stops at Chinese text or punctuation, which follows it without a space.
_BARE_URL = re.compile(
    r"(?:[hH][tT][tT][pP][sS]?[:：]//|(?<![\w./@-])(?=(?:www\.[a-z0-9-]+\.|(?:"
    + "|".join({re.escape(urlsplit(id_type.address).netloc): None for id_type in ID_TYPES.values()})
    + r")/)\w))[A-Za-z0-9](?:[A-Za-z0-9._~:/?#@!$&'+,;=%-]|\([A-Za-z0-9._,%-]{1,80}\))*",
    re.ASCII,
)
_URL_HINT = re.compile(r"/(?:/|(?<=\.[a-z]{3}/)|(?<=\.[a-z]{2}/))")


class Occurrence(NamedTuple):
    """An address or a key, and where it stands in a text."""

    value: str
    start: int
    end: int


@lru_cache(maxsize=16_384)
def clean_url(url: str) -> str | None:
    """The address without tracking, credentials or a redirect around it. It is None unless it is http(s)."""
    url = url.strip().replace(" ", "%20")
    if len(url) > LONGEST_URL or not url.isprintable():
        return None
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = parts.netloc.rpartition("@")[2].lower()
    if parts.scheme not in ("http", "https") or not _HOST.fullmatch(host):
        return None
    if target := _forwarded_to(parts):
        return target
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.fullmatch(pair))
    if query and _is_a_papers_address(f"https://{host}{parts.path}"):
        query = ""
    return urlunsplit((parts.scheme, host, parts.path, query, parts.fragment))


def _is_a_papers_address(url: str) -> bool:
    """Whether it is the usual address of a paper's identifier, to which no query adds anything."""
    key = key_of(url)
    return key is not None and key.url == url.rstrip("/") and key.kind_with(NO_CUES) == "paper"


def _forwarded_to(parts: SplitResult) -> str | None:
    if "http" not in parts.path + parts.query or _NOT_FORWARDING.search(parts.path):
        return None
    held = [value for name, value in parse_qsl(parts.query) if _FORWARDING.fullmatch(name)]
    held += map(unquote, (*parts.path.split("/"), parts.query.partition("&")[0]))
    return next(filter(None, map(clean_url, held)), None)


@lru_cache(maxsize=16_384)
def key_of(url: str) -> Key | None:
    """The one key for all the addresses of a thing. It is None unless the address is http(s)."""
    if (cleaned := clean_url(url)) is None:
        return None
    parts = urlsplit(cleaned)
    address = f"{_HOST_VARIANT.sub('', parts.netloc)}{parts.path}?{parts.query}"
    for pattern, replacement in _REWRITES:
        if pattern.match(address):
            address = pattern.sub(replacement, address)
    page, _, query = address.partition("?")
    page = unquote(page).rstrip("/").lower()
    for name, id_type in ID_TYPES.items():
        for pattern in id_type.pages:
            if found := pattern.fullmatch(page):
                return Key.of(name, **found.groupdict())
        for pattern in id_type.queries if query else ():
            if found := pattern.match(f"{page}?{query}"):
                return Key.of(name, **found.groupdict())
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return Key.of_page(page + (f"?{'&'.join(sorted(query.split('&')))}" if query else "") + route)


def key_with_fragment(url: str) -> Key | None:
    """The key, with the link's fragment if that may name one of several things on a plain page."""
    key, fragment = key_of(url), unquote((clean_url(url) or "").partition("#")[2]).lower()
    if fragment[:1] not in "/!" and key and key.host and not _ARTICLE_PART.fullmatch(fragment):
        return Key(f"{key}#{fragment}")
    return key


@lru_cache(maxsize=1 << 16)
def current_key(stored: str) -> Key:
    """The key that a stored one has today, now that more identifiers and redirects may be known."""
    key = Key(stored)
    if key.scheme == "doi":
        return key_of(key.url or "") or key
    now = key_of(f"https://{key.name}") if key.host else None
    # A page's key has lost its spelling, so it is kept unless it leads somewhere else.
    return now if now and now.host != key.host else key


def kind_of(url: str | None, cues: Cues) -> Kind:
    """What kind of thing an address leads to."""
    key = key_of(url) if url else None
    return key.kind_with(cues) if key else "unlinked"


def urls_in(text: str) -> Iterator[Occurrence]:
    """The addresses that are written out in plain text, not yet cleaned."""
    if "/" not in text or not ("www." in text or _URL_HINT.search(text)):
        return
    for found in _BARE_URL.finditer(text):
        written = found[0].rstrip(".,;:!?'")
        url = written.replace("：", ":") if "//" in written[:8] else f"https://{written}"
        yield Occurrence(url, found.start(), found.start() + len(written))


def ids_in(text: str) -> list[Occurrence]:
    """The keys of the identifiers that are written without a link, such as `arXiv:2401.00001`, in order."""
    hinted = {id_type: None for occurs_in, id_type in _HINTS if occurs_in(text)}
    if not hinted:
        return []
    matches = [(found, one) for one in hinted for pattern in one.written for found in pattern.finditer(text)]
    ids: list[Occurrence] = []
    for found, id_type in sorted(matches, key=lambda match: match[0].start()):
        # The key comes through the address, because the DOI of an arXiv paper has that paper's key.
        key = key_of(id_type.address.format_map(found.groupdict()))
        if key and key.url and (not ids or found.start() >= ids[-1].end):
            ids.append(Occurrence(key, *found.span()))
    return ids


def keys_in(text: str) -> list[str]:
    """The keys of the addresses and the bare identifiers in a text, in order and each once."""
    linked = [(found.start, key) for found in urls_in(text) if (key := key_of(found.value))]
    bare = [(found.start, found.value) for found in ids_in(text)]
    return list(dict.fromkeys(key for _, key in sorted(linked + bare)))
