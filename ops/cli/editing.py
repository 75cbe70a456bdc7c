"""The commands with which a script or an agent edits a day: `dossier` and `edit`."""

from pathlib import Path
from typing import Annotated

import typer

from e1brief.ops.choices import one_topic
from e1brief.ops.cli.options import DateOption, OneTopic, WorkspaceArgument
from e1brief.ops.output import printable
from e1brief.schemas.errors import UsageError

app = typer.Typer()


@app.command()
def dossier(workspace: WorkspaceArgument, date: DateOption, topic: OneTopic = None) -> None:
    """Print what an editor needs to decide a day, as JSON."""
    from e1brief.workers.days.editing import day_dossier
    from e1brief.workers.workspace.settings import open_workspace

    opened = open_workspace(workspace)
    typer.echo(day_dossier(opened, one_topic(opened, topic), date).model_dump_json(indent=2))


@app.command()
def edit(
    workspace: WorkspaceArgument,
    date: DateOption,
    file: Annotated[Path, typer.Option("--file", metavar="FILE", help="One edit, as JSON.")],
    topic: OneTopic = None,
) -> None:
    """Check an edit and add it to the day's edits."""
    from pydantic import ValidationError

    from e1brief.pipeline.text.decode import Unreadable, decode
    from e1brief.schemas.edits import Edit
    from e1brief.workers.days.editing import submit_edit
    from e1brief.workers.workspace.edits import edits_path, first_fault
    from e1brief.workers.workspace.files import SMALL_FILE, read_regular
    from e1brief.workers.workspace.settings import open_workspace

    opened = open_workspace(workspace)
    topic = one_topic(opened, topic)
    try:
        given = Edit.model_validate_json(decode(read_regular(file, SMALL_FILE)).text)
    except Unreadable as error:
        raise UsageError(f"{file}: {error}") from None
    except ValidationError as error:
        raise UsageError(f"{file} is not an edit: {first_fault(error)}") from None
    refusals = submit_edit(opened, topic, date, given)
    typer.echo(f"Added to {edits_path(topic, date)}", err=True)
    for refusal in refusals:
        typer.echo(printable(refusal.text))
    if refusals:
        raise typer.Exit(1)
