"""What every table of the settings shares."""

import re
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict

SAFE_NAME = re.compile(r'(?![. ])[^\x00-\x1f\x7f/\\:*?"<>|]{1,60}(?<![. ])')


class SettingsTable(BaseModel):
    """A table of `e1brief.toml`. A mistyped name is an error, never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def _file_name(name: str) -> str:
    if not SAFE_NAME.fullmatch(name):
        raise ValueError(
            "becomes part of a file name, so it must have 1 to 60 characters, "
            'none of / \\ : * ? " < > |, and no dot or space at either end'
        )
    return name


def _inner_path(text: str) -> str:
    path = PurePosixPath(text.replace("\\", "/"))
    if (
        path.is_absolute()
        or not path.parts
        or ".." in path.parts
        or re.match(r"[A-Za-z]:/|.*\x00", str(path))
    ):
        raise ValueError('must be a path inside the workspace, such as "knowledge/topic.md"')
    return str(path)


FileName = Annotated[str, AfterValidator(_file_name)]
InnerPath = Annotated[str, AfterValidator(_inner_path)]
