"""What a story's key says about the kind of thing that it identifies."""

from collections.abc import Iterable
from typing import Literal

Form = Literal["paper", "release", "ticket", "repository", "page", "unlinked"]

UNLINKED = "text:"
"""Opens the key of a story that has no link or id."""


def form_of(key: str) -> Form:
    """A `ticket` is a pull request or an issue."""
    if key.startswith(("arxiv:", "doi:")):
        return "paper"
    if key.startswith("github:"):
        return "release" if "@" in key else "ticket" if "#" in key else "repository"
    return "unlinked" if key.startswith(UNLINKED) else "page"


def project_of(key: str) -> str | None:
    """The key of the repository that a release or a ticket belongs to."""
    return key.partition("@")[0].partition("#")[0] if key.startswith("github:") else None


def is_numbered(key: str) -> bool:
    return form_of(key) in ("paper", "release", "ticket")


def numbered_apart(ones: Iterable[str], others: Iterable[str]) -> bool:
    """Both sides have a number in one series (papers, releases or tickets), and the numbers differ."""
    mine, theirs = _by_series(ones), _by_series(others)
    return any(mine[series].isdisjoint(theirs[series]) for series in mine.keys() & theirs.keys())


def identifying(keys: tuple[str, ...]) -> tuple[str, ...]:
    """The keys that make a story known. Its code may live in a repository that holds much else."""
    if len(keys) < 2:
        return keys
    return keys[:1] + tuple(key for key in keys[1:] if form_of(key) != "repository")


def _by_series(keys: Iterable[str]) -> dict[str, set[str]]:
    series: dict[str, set[str]] = {}
    for key in filter(is_numbered, keys):
        series.setdefault(form_of(key) + key.partition(":")[0], set()).add(key)
    return series
