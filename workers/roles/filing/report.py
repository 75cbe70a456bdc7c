"""Says in words what a filing did to each story."""

from collections.abc import Iterator

from e1brief.pipeline.text.display import clip
from e1brief.schemas.document import Entry
from e1brief.workers.roles.filing.apply import Applied

WIDTH = 80
FATES = {
    "filed": ("would go to", "filed at"),
    "rewritten": ("would be rewritten at", "rewritten at"),
    "moved": ("would move to", "moved to"),
    "present": ("already at", "already at"),
    "kept": (
        "changed since it was filed, so it would stay as it is at",
        "changed since it was filed, so kept at",
    ),
}
"""The words for each result in a dry run, and once it is done."""


def report(applied: Applied, *, done: bool) -> Iterator[str]:
    revision, before, after = applied.revision, applied.revision.before, applied.revision.after
    for number, increment, result, entry in revision.outcomes:
        remark = ", needs a new section" if result == "filed" and not increment.section else ""
        fate = f"{FATES[result][done]} {_place(entry)} ({entry.standing}{remark})"
        yield f"{number}. {clip(increment.title, WIDTH)}: {fate} [{increment.key}]"
    for number in applied.dropped:
        title = applied.brief.increments[number - 1].title
        yield f"{number}. left out: it was dropped ({clip(title, WIDTH)})"
    for number, increment in revision.deleted:
        yield f"{number}. left out: you deleted its entry ({clip(increment.title, WIDTH)})"
    for entry in revision.removed:
        yield f"{_name(entry)}: has left the brief, and {'was' if done else 'would be'} taken out"
    for entry in revision.kept:
        # With the ledger lost, even an entry that nobody touched cannot be shown to be as it was.
        yield f"{_name(entry)}: has left the brief, but may have been changed, so it stays at {_place(entry)}"
    if before.version != after.version:
        yield f"Version: {before.version} -> {after.version}"
    if after.cutoff and before.cutoff != after.cutoff:
        yield f"Cutoff: {after.cutoff:%Y-%m-%d %H:%M}"
    if not applied.changes:
        yield "Nothing is left to file." if applied.brief.increments else "The brief has no increments."


def _name(entry: Entry) -> str:
    return clip(entry.title or entry.text, WIDTH)


def _place(entry: Entry) -> str:
    return f"{entry.path}:{entry.lines[0]}"
