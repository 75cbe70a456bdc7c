"""Writes `[[sources]]` tables for `e1brief.toml`."""

import json


def source_table(**values: str) -> str:
    # A JSON string is a TOML string, but for DEL, which TOML wants escaped.
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items())
    return "\n".join(["[[sources]]", *lines, ""]).replace("\x7f", "\\u007f")
