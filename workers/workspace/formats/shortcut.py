"""Converts an Internet shortcut to a note that is only its address."""

import configparser
import plistlib

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.decode import Unreadable, decode


def convert_windows_shortcut(data: bytes) -> str:
    parser = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
    parser.read_string(f"[InternetShortcut]\n{decode(data).text}")
    sections = [parser[name] for name in parser.sections() if name.lower() == "internetshortcut"]
    return _address(next((section["url"] for section in sections if "url" in section), ""))


def convert_mac_shortcut(data: bytes) -> str:
    return _address(plistlib.loads(data).get("URL"))


def _address(value: object) -> str:
    if url := clean_url(str(value).strip().strip('"')):
        return url
    raise Unreadable("the shortcut holds no http(s) address")
