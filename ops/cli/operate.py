"""The commands that say whether all is well: `status` and `doctor`."""

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from e1brief.ops.cli.options import AsJson, WorkspaceArgument
from e1brief.ops.output import json_text
from e1brief.workers.garbage import collect_garbage_rarely

if TYPE_CHECKING:
    from collections.abc import Callable

    from e1brief.schemas.status import Status

app = typer.Typer()

WATCH_SECONDS = 2


@app.command()
def status(
    workspace: WorkspaceArgument,
    as_json: AsJson = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Keep it current until Ctrl-C; with --json, a line each time.")
    ] = False,
) -> None:
    """Show queue lag, workers, sources and the next cutoff. Exit 1 when unhealthy."""
    collect_garbage_rarely()
    read = _status_reader(workspace)
    current = read()
    if watch:
        current = _watch(current, read, as_json=as_json)
    elif as_json:
        typer.echo(current.model_dump_json(indent=2))
    else:
        from e1brief.ops.status.table import status_tables, terminal

        terminal().print(status_tables(current))
    raise typer.Exit(0 if current.healthy else 1)


@app.command()
def doctor(
    workspace: WorkspaceArgument,
    as_json: AsJson = False,
    send_test: Annotated[
        bool, typer.Option("--send-test", help="Push a test message to every delivery channel.")
    ] = False,
) -> None:
    """Check the set-up, and say how to mend what is wrong. Exit 1 if anything is."""
    from e1brief.ops.doctor import as_text, examine

    diagnoses = examine(workspace, send_test=send_test)
    typer.echo(json_text([diagnosis._asdict() for diagnosis in diagnoses]) if as_json else as_text(diagnoses))
    raise typer.Exit(max((diagnosis.exit_code for diagnosis in diagnoses), default=0))


def _status_reader(path: Path) -> "Callable[[], Status]":
    from e1brief.ops.browse.settings import SettingsInForce
    from e1brief.ops.status.gather import gather_status

    settings = SettingsInForce(path)

    def read() -> "Status":
        workspace, error = settings.read()
        return gather_status(workspace, settings_error=error)

    return read


def _watch(current: "Status", read: "Callable[[], Status]", *, as_json: bool) -> "Status":
    """Show the status until Ctrl-C, and return the last one shown."""
    from e1brief.ops.status.table import status_tables, terminal

    console = terminal()
    with suppress(KeyboardInterrupt):
        while True:
            if as_json:
                typer.echo(current.model_dump_json())
            else:
                with console:  # Buffered, so that the screen does not flicker.
                    console.clear()
                    console.print(status_tables(current))
            time.sleep(WATCH_SECONDS)
            current = read()
    return current
