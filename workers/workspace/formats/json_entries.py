"""Finds the entries in JSON of any shape, and the title, address and text of each.

The names that agents use for these are in `pipeline/data/language/json_fields.toml`.
"""

import json
import re
from functools import cache
from typing import Any

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.links.identity import clean_url, ids_in, urls_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.text.decode import INVISIBLE
from e1brief.pipeline.text.display import clip

SEVERAL_WORDS = re.compile(r"[^\W\d] \S{1,30} \S{1,30} \w|[\u3400-\u9fff]{6}")

Record = dict[str, Any]


def is_entry(record: Record) -> bool:
    """An object around a list of entries often has a title and a summary too, but seldom an address."""
    if lists := lists_of_entries(record):
        return bool(
            _has_own_address(record) and title_of(record) and not {*lists} & {*keys_for(record, "entries")}
        )
    return bool(value_of(record, "title") or address_of(record) or _text(record))


def lists_of_entries(record: Record) -> list[str]:
    """List the keys under which entries stand. Authors, tags and a thing's own links are no entries."""
    parts = keys_for(record, "parts") if value_of(record, "title") else []

    def is_whole(one: Record, key: str) -> bool:
        if key in parts:
            return bool(address_of(one) and value_of(one, "text")) and not _has_own_address(record)
        is_announced = key in keys_for(record, "entries") and not _has_own_address(record)
        return bool(address_of(one) or (value_of(one, "title") and (is_announced or value_of(one, "text"))))

    return [
        key
        for key, value in record.items()
        if key not in keys_for(record, "authors")
        and (
            any(is_whole(one, key) or lists_of_entries(one) for one in _objects_in(value))
            or (isinstance(value, dict) and not _objects_in(value) and lists_of_entries(value))
        )
    ]


def _objects_in(value: Any) -> list[Record]:
    """Give the objects of a list, or those of an object that files them under keys of its own choice."""
    values = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    objects = [flattened(one) for one in values if isinstance(one, dict)]
    return objects if isinstance(value, list) or len(objects) == len(values) else []


def _has_own_address(record: Record) -> bool:
    return bool(address_of({key: value for key, value in record.items() if isinstance(value, str)}))


def flattened(record: Record) -> Record:
    """Lift the fields of an object such as `paper` or `metadata` into the entry that it describes."""
    inner = [name for name in keys_for(record, "wrappers") if isinstance(record[name], dict)]
    lifted = {key: value for name in inner for key, value in flattened(record[name]).items()}
    return lifted | {key: value for key, value in record.items() if key not in inner and value}


def title_of(record: Record) -> str:
    return value_of(record, "title") or clip(re.split(r"(?<=[.!?]) |[。\n]", _text(record))[0], 160)


def _text(record: Record) -> str:
    """Give the entry's text: that under a known name, or else the first that has several words."""
    strings = (value for value in record.values() if isinstance(value, str) and "://" not in value[:8])
    return value_of(record, "text") or next((one for one in strings if SEVERAL_WORDS.search(one)), "")


def address_of(record: Record) -> str | None:
    others = [
        key for key, one in record.items() if isinstance(one, str) and re.fullmatch(r"https?://\S+", one)
    ]
    for name in [*keys_for(record, "address"), *others]:
        value = record[name]
        for one in (
            value if isinstance(value, list) else value.values() if isinstance(value, dict) else [value]
        ):
            text = value_of(one, "address") if isinstance(one, dict) else as_text(one)
            url = None if " " in text else clean_url(text)
            urls = [
                *(Key(found.value).url for found in ids_in(text)),
                *(found.value for found in urls_in(text)),
            ]
            if url := url or next(filter(None, urls), None):
                return url
    return None


def value_of(record: Record, role: str) -> str:
    return next(filter(None, (as_text(record[name]) for name in keys_for(record, role))), "")


def keys_for(record: Record, role: str) -> list[str]:
    """List the record's keys that play this role, the best first."""
    ranks = _ranks(role)
    return sorted((key for key in record if _spelling(key) in ranks), key=lambda key: ranks[_spelling(key)])


@cache
def _ranks(role: str) -> dict[str, int]:
    return {_spelling(name): rank for rank, name in enumerate(catalogue("language")["json_fields"][role])}


@cache
def _spelling(name: str) -> str:
    return re.sub(r"[\W_]|(?<=[_-])(?:en|zh|cn)$", "", name.lower())


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{key} {text}" for key, one in value.items() if (text := as_text(one)))
        return value_of(value, "title") or ", ".join(pairs)
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    if isinstance(value, str):
        # JSON can hold colour codes, and half of a surrogate pair.
        return INVISIBLE.sub("", value).encode(errors="replace").decode().strip()
    return "" if value is None else json.dumps(value)
