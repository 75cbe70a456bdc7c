"""Converts the JSON and JSON Lines that agents write: each object that names a thing becomes a section."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from e1brief.pipeline.links.identity import clean_url
from e1brief.pipeline.text.decode import Unreadable, decode
from e1brief.pipeline.text.limits import MOST_ITEMS
from e1brief.workers.workspace.formats.html import HEADINGS, markdown_of, visible_html
from e1brief.workers.workspace.formats.json_entries import (
    SEVERAL_WORDS,
    Record,
    address_of,
    as_text,
    flattened,
    is_entry,
    keys_for,
    lists_of_entries,
    title_of,
    value_of,
)
from e1brief.workers.workspace.formats.writing import fields, heading, joined, note, paragraph, web_link

SPACE = re.compile(r"(?:[\s,\x1e]|```\w*)*")
MARKUP = re.compile(r"[<*`\n]|\]\(|&#?\w+;")
UNKNOWN_TAG = re.compile(
    r"<(?!!--|/?(?:[abipsu]|[ou]l|li|br|hr|h[1-6]|em|div|span|strong|code|pre|su[bp]|img|blockquote|script|style"
    r"|table|thead|tbody|t[rdh]|figure|figcaption|article|section)[\s/>]|https?:)"
)
SHORTEST_PROSE = 60


def convert_records(data: bytes) -> str:
    values, invalid = _values_or_lines(decode(data).text)
    blocks = list(_blocks(values))
    count = sum(block.startswith("## ") for block in blocks)
    if count > MOST_ITEMS:
        raise Unreadable(f"it has more than {MOST_ITEMS:,} entries")
    if not count and any(map(_has_content, values)):
        raise Unreadable("no object in it has a title, an address or a text, under any name that is known")
    unread = f"invalid JSON in line {', '.join(map(str, invalid))} of the file" if invalid else None
    return note("", blocks, time=_time(values), unread=unread)


def time_of_records(data: bytes) -> str | None:
    with suppress(Unreadable, RecursionError):
        return _time(_values(decode(data).text))
    return None


def _values_or_lines(text: str) -> tuple[list[Any], list[int]]:
    """Give the values, and the numbers of the invalid lines. Only JSON Lines can be read past a fault."""
    try:
        return _values(text), []
    except Unreadable:
        lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
        valid: dict[int, list[Any]] = {}
        for number, line in lines.items():
            with suppress(Unreadable):
                if line.startswith("{"):
                    valid[number] = _values(line)
        if 2 * len(valid) < len(lines):
            raise
        return [value for values in valid.values() for value in values], sorted(lines.keys() - valid.keys())


def _values(text: str) -> list[Any]:
    """Read one value after another, which covers both formats."""
    # Numbers stay as written: version 1.10 is not 1.1.
    decoder = json.JSONDecoder(strict=False, parse_float=str, parse_int=str)
    values, at = [], 0
    while (space := SPACE.match(text, at)) and space.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as error:
            raise Unreadable(f"it is not valid JSON at line {error.lineno}, column {error.colno}") from None
        values.append(value)
    return values


def _time(values: list[Any]) -> str | None:
    """The time of the whole file is that of the object around its entries. An entry's own date is not."""
    if len(values) != 1 or not isinstance(values[0], dict) or not lists_of_entries(values[0]):
        return None
    stamps = (values[0][name] for name in keys_for(values[0], "written"))
    return next((one for one in stamps if isinstance(one, str) and re.match(r"\d{4}\D", one)), None)


def _blocks(value: Any, name: str = "") -> Iterator[str]:
    """`name` is the key that the value stands under, which may be its title or its address."""
    if isinstance(value, list):
        for each in value:
            yield from _blocks({"": each} if isinstance(each, str) else each)
    elif isinstance(value, dict):
        record = flattened(value)
        if is_entry(record):
            yield from _entry(record, name)
            return
        for key in lists_of_entries(value) or value:
            yield from _blocks(value[key], key)


def _entry(record: Record, name: str) -> Iterator[str]:
    url = address_of(record) or clean_url(name)
    title = value_of(record, "title") or (name if " " in name else "") or title_of(record)
    yield heading(2, _without_tags(title), url)
    used = {*keys_for(record, "title"), *keys_for(record, "authors"), *keys_for(record, "date")}
    values = {"Authors": value_of(record, "authors"), "Published": value_of(record, "date")}
    texts = keys_for(record, "text")
    prose = [text for key in texts for text in _texts(record[key])]
    for key, value in record.items():
        plain = as_text(value)
        if key in used or key in texts or (url and clean_url(plain) == url):
            continue
        if len(plain) >= SHORTEST_PROSE and SEVERAL_WORDS.search(plain):
            prose += [f"{_label(key)}: {text}" for text in _texts(value)]
        else:
            values[_label(key)] = plain
    yield fields({label: _without_tags(value) for label, value in values.items()})
    yield joined(map(_prose, prose))


def _label(key: str) -> str:
    return key.replace("_", " ").strip().capitalize() or "Note"


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        if (title := value_of(value, "title")) and (url := address_of(value)):
            return [web_link(title, url), *_texts(value_of(value, "text"))]
        return [f"{_label(key)}: {text}" for key, one in value.items() for text in _texts(one)]
    if isinstance(value, list):
        return [text for one in value for text in _texts(one)]
    return [text] if (text := as_text(value)) else []


def _without_tags(text: str) -> str:
    """Search services mark the words that matched, even in a title."""
    if not re.search(r"<|&#?\w+;", text):
        return text
    return visible_html(UNKNOWN_TAG.sub("&lt;", text)).get_text().strip()


def _prose(text: str) -> str:
    """A text may be Markdown or HTML. Writing it afresh keeps its headings and open tags within its entry."""
    if not MARKUP.search(text):
        return paragraph(text)
    import pyromark  # Listing the inboxes imports this module, and converts nothing.

    page = visible_html(pyromark.html(UNKNOWN_TAG.sub("&lt;", text), options=pyromark.Options.ENABLE_TABLES))
    for tag in page.find_all(HEADINGS):
        tag.name = "h6"
    return markdown_of(page)


def _has_content(value: Any) -> bool:
    """An agent that found nothing writes an empty list, perhaps inside an object. That is no fault."""
    return [] not in value.values() if isinstance(value, dict) and value else bool(value)
