"""The `apply` command, which files a brief in the living document (E2)."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated

import typer

from e1brief.ops.choices import one_topic
from e1brief.ops.cli.options import DateOption, OneTopic, WorkspaceArgument
from e1brief.schemas.errors import UsageError

if TYPE_CHECKING:
    from e1brief.workers.roles.filing.apply import Applied

app = typer.Typer()


@app.command()
def apply(
    workspace: WorkspaceArgument,
    date: DateOption,
    topic: OneTopic = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="1,3", help="File only the increments with these numbers.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff and write nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take that day's entries out again.")] = False,
) -> None:
    """File a brief's increments in the living document (E2)."""
    from e1brief.pipeline.filing.diff import to_diff
    from e1brief.workers.ledger.connection import find_ledger, open_ledger
    from e1brief.workers.logs import configure_logging
    from e1brief.workers.roles.filing.apply import apply_day, undo_day
    from e1brief.workers.roles.filing.writer import DocumentWriter, open_writer
    from e1brief.workers.workspace.settings import open_workspace

    if undo and (dry_run or only):
        raise UsageError("--undo takes back the whole day, and goes with neither --dry-run nor --only")
    numbers = _numbers(only or [])
    configure_logging()
    opened = open_workspace(workspace)
    topic = one_topic(opened, topic)
    with ExitStack() as stack:
        if dry_run:
            ledger = find_ledger(opened.root)
            writer = DocumentWriter(opened, ledger and stack.enter_context(ledger), topic)
        else:
            writer = stack.enter_context(
                open_writer(opened, stack.enter_context(open_ledger(opened.root)), topic)
            )
        if undo:
            paths = ", ".join(change.path for change in undo_day(writer, date))
            typer.echo(
                f"Took the brief of {date} out of {paths}." if paths else f"Nothing of {date} is filed."
            )
            return
        applied = apply_day(writer, date, numbers, write=not dry_run)
    if dry_run:
        typer.echo(to_diff(applied.changes), nl=False)
    for line in _report(applied, "would go to" if dry_run else "filed at"):
        typer.echo(line, err=dry_run)


def _numbers(values: list[str]) -> list[int]:
    if wrong := [value for value in values if not re.fullmatch(r"\d{1,4}(?:[,， ]+\d{1,4})*", value.strip())]:
        raise UsageError(f'--only takes the numbers of increments, such as 1,3; "{wrong[0]}" is none')
    return [int(number) for value in values for number in re.findall(r"\d+", value)]


def _report(applied: "Applied", filed: str) -> Iterator[str]:
    from e1brief.pipeline.text.display import clip

    _, outcomes, before, after = applied.revision
    for number, increment, result, entry in outcomes:
        fate = filed if result == "filed" else "already at"
        remark = ", needs a new section" if result == "filed" and not increment.section else ""
        place = f"{entry.path}:{entry.lines[0]}"
        yield f"{number}. {clip(increment.title, 60)}: {fate} {place} ({entry.standing}{remark})"
    yield from (f"{number}. left out: it was dropped" for number in applied.dropped)
    if before.version != after.version:
        yield f"Version: {before.version} -> {after.version}"
    if after.cutoff and before.cutoff != after.cutoff:
        yield f"Cutoff: {after.cutoff:%Y-%m-%d %H:%M}"
    if not applied.changes:
        yield "Nothing is left to file." if applied.total else "The brief has no increments."
