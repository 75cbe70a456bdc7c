"""Describes a mistake in the settings in one line, without quoting the file, which may hold a secret."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from e1brief.schemas.settings import Settings

Location = tuple[int | str, ...]

EXPECTED = {
    "tuple_type": "must be a list in square brackets",
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "string_type": "must be text in quotes",
    "int_type": "must be a whole number, without quotes",
    "int_parsing": "must be a whole number",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "missing": "is missing",
}
SYNTAX_HINTS = {
    r"^[^\"'#]*(?:[“”‘’＝，［］＃\u3000\u00a0]|[\"'][^\"']*[\"']\s*[，\u3000\u00a0])": (
        "use plain quotes, commas and spaces, not curly or full-width ones"
    ),
    r'^[^#]*"[^"]*\\': "write paths with / rather than \\",
    r"^\s*[\w-]+\s*[:：]": "write `name = value`",
    r"^[^=]*=\s*[^\s\"'\[{][^\"']*$": "text and times go in quotes",
    r"^\s*\[[^\]\"]*[^\x00-\x7f]": 'a name that is not ASCII goes in quotes, as in [topics."推理"]',
}


def suggestion(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), sorted(known), 1)
    return f'; did you mean "{close[0]}"?' if close else ""


def describe_syntax(error: tomllib.TOMLDecodeError, text: str) -> str:
    found = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1 if found else -1][:300]
    hint = next((f"; {hint}" for pattern, hint in SYNTAX_HINTS.items() if re.search(pattern, line)), "")
    return f"not valid TOML: {error}{hint}"


def describe_invalid(error: ValidationError) -> str:
    # A mistyped name also makes the right one "missing", so it goes first.
    first = min(error.errors(), key=lambda mistake: mistake["type"] != "extra_forbidden")
    if first["type"] == "extra_forbidden":
        return _unknown(first["loc"])
    return f"{_dotted(first['loc'])}: {_problem(first)}".removeprefix(": ")


def _problem(mistake: ErrorDetails) -> str:
    if mistake["type"] == "tuple_type" and isinstance(mistake["input"], dict):
        return f"must be written [[{_dotted(mistake['loc'])}]], with double brackets"
    plain = mistake["msg"].removeprefix("Value error, ").replace("Input should be", "must be")
    return EXPECTED.get(mistake["type"], plain)


def _unknown(location: Location) -> str:
    name = str(location[-1])
    known = _table_at(location[:-1]).model_fields
    if name in Settings.model_fields:
        hint = "; it belongs at the top of the file, above the first [table]"
    else:
        hint = suggestion(name, known) or f" (settings there: {', '.join(known)})"
    return f'unknown setting "{_dotted(location)}"{hint}'


def _table_at(location: Location) -> type[BaseModel]:
    table: type[BaseModel] = Settings
    steps = iter(location)
    for step in steps:
        if field := table.model_fields.get(str(step)):
            table = next(_tables_in(field.annotation), table)
            if table is not field.annotation:
                next(steps, None)  # The index of a list, or a name that the user chose.
    return table


def _tables_in(annotation: object) -> Iterator[type[BaseModel]]:
    for argument in get_args(annotation):
        yield from _tables_in(argument)
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation


def _dotted(location: Location) -> str:
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in location if step != "[key]")
    return "".join(steps).removeprefix(".")
