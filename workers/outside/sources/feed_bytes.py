"""Takes out of a feed what makes feedparser crash, or take quadratic time."""

import codecs
import re
import sys

from e1brief.workers.http.response import FetchError

MOST_CATEGORIES = 500

ENCODING = re.compile(r"""encoding=["'][\w-]{1,20}["']""")
LONG_ENTITY = re.compile(rb"""<!ENTITY\s[^"'>]{1,100}["'][^"']{40}""")
ENTRY_START = re.compile(rb"<(?:item|entry)\b")
CATEGORY = re.compile(rb"<(?:\w{1,20}:)?(?:category|subject)\b", re.IGNORECASE)
LONG_SPACE = re.compile(rb"\s{100,}")
LONG_WORD = re.compile(rb"(?<![\w.+-])([\w.+-]{1000})[\w.+-]+")
LARGE_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]{4,})|([0-9]{5,}));")


def safe_to_parse(body: bytes) -> bytes:
    """Return the feed with those parts removed. What no real feed holds raises FetchError."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        body = ENCODING.sub('encoding="utf-8"', body.decode("utf-16", "replace"), count=1).encode()
    body = body.replace(b"\0", b"")
    if LONG_ENTITY.search(body):
        raise FetchError("the feed declares XML entities that could expand without bound")
    if any(len(CATEGORY.findall(entry)) > MOST_CATEGORIES for entry in ENTRY_START.split(body)):
        raise FetchError(f"an entry of the feed has more than {MOST_CATEGORIES} categories")
    body = LONG_WORD.sub(rb"\1", LONG_SPACE.sub(b"\n\n", body))
    return LARGE_REFERENCE.sub(_if_a_character, body)


def _if_a_character(reference: re.Match[bytes]) -> bytes:
    """Drop a reference that names no character, as when a generator writes an emoji as two surrogates."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if code > sys.maxunicode or 0xD800 <= code <= 0xDFFF else reference[0]
