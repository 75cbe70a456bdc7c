"""Converts an Internet shortcut to a note that is only its address."""

import plistlib
import re

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.decode import Unreadable, decode


def convert_windows_shortcut(data: bytes) -> str:
    """Only the first `URL` line counts. Programs fill the other lines as they like."""
    found = re.search(r"(?im)^[ \t]*URL[ \t]*=(.*)", decode(data).text)
    return _address(found and found[1])


def convert_mac_shortcut(data: bytes) -> str:
    return _address(plistlib.loads(data).get("URL"))


def _address(value: object) -> str:
    if url := clean_url(str(value).strip().strip('"')):
        return url
    raise Unreadable("the shortcut holds no http(s) address")
