"""The commands with which the editor corrects a brief: `pin`, `drop` and `resolve`."""

import datetime as dt
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from e1brief.ops.cli.options import AnyTopic, QueryArgument, WorkspaceArgument, date_option
from e1brief.ops.output import printable
from e1brief.schemas.errors import E1briefError, UsageError

if TYPE_CHECKING:
    from e1brief.schemas.inputs import Correction

app = typer.Typer()

MOST_NAMED = 5

OnDay = Annotated[dt.date | None, date_option("--date", meaning="On this day instead of any.")]
FromDay = Annotated[dt.date | None, date_option("--date", meaning="From this day on instead of always.")]
Why = Annotated[str, typer.Option("--why", metavar="TEXT", help="The reason, kept beside the correction.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take the correction back.")]


@app.command()
def pin(
    workspace: WorkspaceArgument,
    query: QueryArgument,
    date: OnDay = None,
    topic: AnyTopic = None,
    why: Why = "",
    undo: Undo = False,
) -> None:
    """Put a story into the brief, whatever its score."""
    _correct(workspace, "pin", query, date, topic, why, undo=undo)


@app.command()
def drop(
    workspace: WorkspaceArgument,
    query: QueryArgument,
    date: FromDay = None,
    topic: AnyTopic = None,
    why: Why = "",
    undo: Undo = False,
) -> None:
    """Keep a story out of the briefs."""
    _correct(workspace, "drop", query, date, topic, why, undo=undo)


@app.command()
def resolve(
    workspace: WorkspaceArgument,
    check: Annotated[str, typer.Argument(metavar="ID", help="The id that the brief gives the entry.")],
    date: FromDay = None,
    topic: AnyTopic = None,
    why: Why = "",
    undo: Undo = False,
) -> None:
    """Close a thing to verify. Later briefs no longer carry it."""
    check = check.strip("` ").lower()
    if not undo and not re.fullmatch("v[0-9a-f]{6}", check):
        raise UsageError(f'"{check}" is not the id of a thing to verify; a brief shows ids such as v0b2446')
    _correct(workspace, "resolve", check, date, topic, why, undo=undo)


def _correct(
    path: Path,
    action: Literal["pin", "drop", "resolve"],
    target: str,
    date: dt.date | None,
    topic: str | None,
    why: str,
    *,
    undo: bool,
) -> None:
    from e1brief.schemas.inputs import Correction
    from e1brief.workers.workspace.correction_lines import format_line
    from e1brief.workers.workspace.corrections import add_correction, remove_corrections
    from e1brief.workers.workspace.layout import CORRECTIONS
    from e1brief.workers.workspace.settings import open_workspace

    workspace = open_workspace(path)
    workspace.topics(topic)
    correction = Correction(action=action, target=target, topic=topic, date=date, why=why)
    line = format_line(correction)
    if undo:
        if not remove_corrections(workspace.root, correction):
            raise E1briefError(f"nothing to undo: {CORRECTIONS} has no line `{line}`")
        typer.echo(f"Removed from {CORRECTIONS}: {line}")
        return
    from e1brief.ops.browse.targets import Targets

    # A day that cannot be decided just now must not keep the correction out of the file.
    targets = Targets(workspace, correction)
    with suppress(E1briefError):
        _name_targets(targets.titles(), correction)
    added = add_correction(workspace.root, correction)
    typer.echo(f"{'Added to' if added else 'Already in'} {CORRECTIONS}: {line}")
    with suppress(E1briefError):
        for effect in targets.effects_of_pin() if action == "pin" else ():
            typer.echo(printable(effect), err=True)


def _name_targets(titles: list[str], correction: "Correction") -> None:
    """Print what the correction matches. No match is only a warning, since the story may be yet to come."""
    for title in titles[:MOST_NAMED]:
        typer.echo(f"matches: {printable(title)}", err=True)
    if len(titles) > MOST_NAMED:
        typer.echo(f"warning: it matches {len(titles)} stories; a link or an id names one", err=True)
    if not titles:
        where = f"the brief of {correction.date}" if correction.date else "recent briefs or tonight's draft"
        typer.echo(
            f'warning: nothing in {where} matches "{correction.target}"; --undo takes it back', err=True
        )
