"""Commands for the sources."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from e1brief.ops.cli.options import WorkspaceArgument
from e1brief.pipeline.plurals import counted

if TYPE_CHECKING:
    from e1brief.workers.outside.sources.poller import PollOutcome

app = typer.Typer()


@app.command()
def collect(folder: WorkspaceArgument) -> None:
    """Poll every source once. What is new goes into the inboxes. Exit 1 if a source failed."""
    from e1brief.workers.ledger.connection import open_ledger
    from e1brief.workers.logs import configure_logging
    from e1brief.workers.outside.sources.collect import collect_all
    from e1brief.workers.workspace.settings import SETTINGS_FILE, open_workspace

    configure_logging()
    workspace = open_workspace(folder)
    if not workspace.settings.sources:
        typer.echo(f"No sources: add [[sources]] to {SETTINGS_FILE}, or use `e1brief import-opml`.")
        return
    typer.echo(f"Polling {counted(len(workspace.settings.sources), 'source')}…", err=True)
    with open_ledger(workspace.root) as ledger:
        outcomes = collect_all(workspace, ledger)
    print_outcomes(outcomes)
    if any(outcome.error for outcome in outcomes):
        raise typer.Exit(1)


@app.command("import-opml")
def import_opml(
    folder: WorkspaceArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The OPML file that a feed reader exported.")],
    inbox: Annotated[str, typer.Option(metavar="AGENT", help="The inbox for their notes.")] = "jay",
) -> None:
    """Add the feeds of an OPML file to the settings. Those already there are left out."""
    from e1brief.workers.outside.sources import opml
    from e1brief.workers.workspace.settings import SETTINGS_FILE, open_workspace

    added, present, refused = opml.import_opml(open_workspace(folder), file, inbox)
    for feed in refused:
        typer.echo(f'Left out "{feed.name}": its address is not http(s).', err=True)
    typer.echo(f"Added {counted(len(added), 'feed')} to {SETTINGS_FILE}; {present} already there.")


def print_outcomes(outcomes: Sequence["PollOutcome"]) -> None:
    for name, entries, notes, error in outcomes:
        status = "failed" if error else "ok" if notes else "quiet"
        written = f"{counted(entries, 'new entry', 'new entries')} in {', '.join(notes)}" if notes else None
        typer.echo(f"{status:<6} {name} - {'; '.join(filter(None, (error, written))) or 'nothing new'}")
