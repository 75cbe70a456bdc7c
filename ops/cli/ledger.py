"""Commands that look after the ledger."""

import datetime as dt
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from e1brief.ops.cli.options import AsJson, WorkspaceArgument
from e1brief.ops.output import json_text, printable
from e1brief.schemas.errors import E1briefError, UsageError

if TYPE_CHECKING:
    from e1brief.workers.ledger.backlog import DeadLetter
    from e1brief.workers.ledger.connection import Ledger

app = typer.Typer()


@app.command()
def backup(
    folder: WorkspaceArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file, or a folder. [default: WS/.e1brief/backups/]"),
    ] = None,
) -> None:
    """Copy the ledger into one SQLite file. The pipeline may keep running."""
    from e1brief.workers.ledger.backup import back_up
    from e1brief.workers.workspace.layout import STATE_FOLDER

    ledger = _find(folder)
    if ledger is None:
        raise E1briefError(f"{folder} has no ledger yet, so there is nothing to back up")
    name = f"ledger-{dt.datetime.now(dt.UTC):%Y%m%dT%H%M%SZ}.db"
    if out is None:
        out = folder / STATE_FOLDER / "backups" / name
    elif out.is_dir():
        out /= name
    back_up(ledger, out)
    typer.echo(out)


@app.command()
def restore(
    folder: WorkspaceArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `backup` wrote.")],
) -> None:
    """Make the ledger from a backup, in SQLite or PostgreSQL. It never overwrites a ledger."""
    from e1brief.workers.ledger.backup import restore_backup
    from e1brief.workers.ledger.connection import Ledger, ledger_url
    from e1brief.workers.workspace.settings import open_workspace

    open_workspace(folder)  # A mistyped folder must not get a ledger.
    with Ledger(ledger_url(folder), folder) as ledger:
        restore_backup(file, ledger)
    typer.echo(f"Restored into {ledger}.")


@app.command()
def failed(folder: WorkspaceArgument, as_json: AsJson = False) -> None:
    """List the dead letters. They are notes and other work that kept failing. Exit 1 if there are any."""
    letters = _dead_letters(folder)
    if as_json:
        rows = [
            letter._asdict() | {"since": letter.since.isoformat(timespec="seconds")} for letter in letters
        ]
        typer.echo(json_text(rows))
    else:
        typer.echo("\n".join(map(_describe, letters)) or "No dead letters.")
    if letters:
        raise typer.Exit(1)


@app.command()
def retry(
    folder: WorkspaceArgument,
    which: Annotated[
        list[str] | None,
        typer.Argument(metavar="ID|PATH", help="As `failed` lists them. [default: all]"),
    ] = None,
) -> None:
    """Put dead letters back on their queues. A note whose brief is out goes into the next one."""
    from e1brief.workers.ledger import backlog
    from e1brief.workers.ledger.connection import open_ledger

    letters = _dead_letters(folder)
    by_name = {name: letter.id for letter in letters for name in (str(letter.id), letter.path)}
    if unknown := [name for name in which or () if name not in by_name]:
        raise UsageError(f'no dead letter is "{unknown[0]}": `e1brief failed` lists them')
    if not letters:
        typer.echo("No dead letters.")
        return
    with open_ledger(folder) as ledger, ledger.writing() as db:
        count = backlog.retry(db, {by_name[name] for name in which or by_name})
    typer.echo(f"Queued again: {count}.")


@app.command()
def alive(
    folder: WorkspaceArgument,
    role: Annotated[str, typer.Option("--role", metavar="ROLE", help="A role, `watcher` or `scheduler`.")],
) -> None:
    """Check one role's heartbeat. Exit 1 unless it runs on this host and can work; for health checks."""
    from e1brief.workers.ledger.backlog import ROLES
    from e1brief.workers.ledger.heartbeats import all_heartbeats

    if role not in (known := (*ROLES, "watcher", "scheduler")):
        raise UsageError(f"--role must be one of {', '.join(known)}")
    beats = []
    if ledger := _find(folder):
        with ledger.reading() as db:
            beats = [beat for beat in all_heartbeats(db) if beat.role == role and beat.alive and beat.here]
    if not beats:
        raise E1briefError(f"no {role} is running on this host")
    # The watcher's problems are those of the user's files, which a restart would not mend.
    if role in ROLES and all(beat.problem for beat in beats):
        raise E1briefError(f"{role} is running but can perform no task: {beats[0].problem}")


def _find(folder: Path) -> "Ledger | None":
    from e1brief.workers.ledger.connection import find_ledger
    from e1brief.workers.workspace.settings import open_workspace

    ledger = find_ledger(folder)
    if ledger is None:
        open_workspace(folder)  # A mistyped folder must not pass for one that has nothing to report.
    return ledger


def _dead_letters(folder: Path) -> list["DeadLetter"]:
    from e1brief.workers.ledger.backlog import dead_letters

    if ledger := _find(folder):
        with ledger.reading() as db:
            return dead_letters(db)
    return []


def _describe(letter: "DeadLetter") -> str:
    subject = letter.path or " ".join(str(part) for part in (letter.topic, letter.date) if part)
    return printable(
        f"{letter.id}  {letter.role} {letter.task}  {subject}  (attempts: {letter.attempts}): {letter.error}"
    )
