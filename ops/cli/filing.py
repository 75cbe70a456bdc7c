"""The `apply` command, which files a brief in the living document (E2)."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from e1brief.ops.choices import one_topic
from e1brief.ops.cli.options import DateOption, OneTopic, WorkspaceArgument
from e1brief.schemas.errors import UsageError

if TYPE_CHECKING:
    from e1brief.schemas.brief import Brief

app = typer.Typer()


@app.command()
def apply(
    workspace: WorkspaceArgument,
    date: DateOption,
    topic: OneTopic = None,
    brief: Annotated[
        Path | None, typer.Option(metavar="FILE", help="File exactly this brief, given as its JSON file.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="1,KEY", help="File only the increments with these numbers, keys or links."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff and write nothing.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take that day's entries out again.")] = False,
) -> None:
    """File a brief's increments in the living document (E2)."""
    from e1brief.pipeline.filing.diff import to_diff
    from e1brief.workers.logs import configure_logging
    from e1brief.workers.roles.filing.apply import apply_day, undo_day
    from e1brief.workers.roles.filing.report import report
    from e1brief.workers.roles.filing.writer import writer_for
    from e1brief.workers.workspace.settings import open_workspace

    if undo and (dry_run or only or brief):
        raise UsageError(
            "--undo takes back the whole day, and goes with none of --dry-run, --only and --brief"
        )
    names, given = _names(only or []), _read_brief(brief) if brief else None
    configure_logging()
    opened = open_workspace(workspace)
    topic = one_topic(opened, topic or (given.topic if given else None))
    with writer_for(opened, topic, dry_run=dry_run) as writer:
        if undo:
            paths = ", ".join(change.path for change in undo_day(writer, date))
            typer.echo(
                f"Took the brief of {date} out of {paths}." if paths else f"Nothing of {date} is filed."
            )
            return
        applied = apply_day(writer, date, names, write=not dry_run, brief=given)
    if dry_run:
        typer.echo(to_diff(applied.changes), nl=False)
    for line in report(applied, done=not dry_run):
        typer.echo(line, err=dry_run)


def _names(values: list[str]) -> list[int | str]:
    """A comma inside a link is part of it, unless a number or another link follows."""
    parts = (
        re.split(r"[，\s]+|,(?=\d{1,4}(?:[,，\s]|$)|\w+:|\d{4}\.\d|\s|$)|(?<=\d),", one) for one in values
    )
    names = [name for part in parts for name in part if name]
    if values and not names:
        raise UsageError("--only takes the numbers, keys or links of increments, such as 1,3")
    return [int(name) if re.fullmatch(r"\d{1,4}", name) else name for name in names]


def _read_brief(file: Path) -> "Brief":
    from pydantic import ValidationError

    from e1brief.pipeline.text.decode import Unreadable, decode
    from e1brief.schemas.brief import Brief
    from e1brief.workers.days.archive import MOST_BRIEF_BYTES
    from e1brief.workers.workspace.files import read_regular

    try:
        return Brief.model_validate_json(decode(read_regular(file, MOST_BRIEF_BYTES)).text)
    except Unreadable as error:
        raise UsageError(f"{file} cannot be read: {error}") from None
    except ValidationError:
        raise UsageError(
            f"{file} is not a brief's JSON: --brief takes the .json that replay writes"
        ) from None
