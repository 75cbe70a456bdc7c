"""The commented `e1brief.toml` of a new workspace."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any
from zoneinfo import available_timezones

import tomlkit

from e1brief.workers.workspace.layout import KNOWLEDGE

STARTER_TOPIC = "inference"


def new_topic(
    name: str, document: str | None, description: str | None, keywords: Sequence[str]
) -> dict[str, object]:
    starter = tomllib.loads(_read("starter_topic")) if name == STARTER_TOPIC else {}
    return {
        "document": document or f"{KNOWLEDGE}/{name}.md",
        "description": description or starter.get("description", ""),
        "keywords": list(keywords or starter.get("keywords", [re.sub(r"[-_]", " ", name)])),
    }


def settings_text(
    topics: dict[str, dict[str, object]], *, timezone: str, language: str, feeds: Sequence[str], starter: bool
) -> str:
    """The templates give the comments and the order, and tomlkit writes what the user gave."""
    tables = [_fill("topic", topic, key=tomlkit.key(name).as_string()) for name, topic in topics.items()]
    sources = [tomlkit.dumps({"sources": [{"kind": "feed", "url": url}]}) for url in feeds]
    sources += [_read("starter_sources")] if starter else []
    text = _fill(
        "e1brief",
        {"timezone": timezone, "language": language},
        topics="".join(tables),
        sources="".join(f"\n{table.strip()}\n" for table in sources),
    )
    return text.rstrip() + "\n"


def machine_zone() -> str:
    """The name of this machine's time zone, or UTC where it has none."""
    names = (
        os.environ.get("TZ", "").lstrip(":"),
        os.path.realpath("/etc/localtime").rpartition("zoneinfo/")[2],
    )
    known = available_timezones()
    return next((name for name in names if name in known), "UTC")


def _fill(template: str, values: Mapping[str, Any], **toml: str) -> str:
    written = {name: tomlkit.item(value).as_string() for name, value in values.items()}
    return Template(_read(template, ".toml.txt")).substitute(written | toml)


def _read(name: str, ending: str = ".toml") -> str:
    return Path(__file__).with_name(name + ending).read_text(encoding="utf-8")
