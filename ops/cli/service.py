"""Commands that run the pipeline."""

import os
import secrets
import socket
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from e1brief.ops.cli.options import WorkspaceArgument
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.workers.garbage import collect_garbage_rarely

if TYPE_CHECKING:
    from e1brief.workers.workspace.settings import Workspace

app = typer.Typer()

PAGE_QUIET_SECONDS = 300
"""Under `serve`, the page's process ends when nobody has used it for this long."""

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs E1BRIEF_TOKEN.")]
Port = Annotated[
    int | None, typer.Option(metavar="N", help="The web page's port; 0 takes any free one.  [default: 8731]")
]


class Role(StrEnum):
    jay = "jay"
    spark = "spark"
    flyp = "flyp"
    tom = "tom"
    stephen = "stephen"


@app.command()
def serve(folder: WorkspaceArgument, port: Port = None, host: Host = "127.0.0.1") -> None:
    """Run the whole pipeline and the web page, until stopped."""
    from e1brief.ops.status.cron import forget_runs
    from e1brief.ops.web.address import page_url
    from e1brief.workers.service import serve as service
    from e1brief.workers.service.dispatcher import Page
    from e1brief.workers.workspace.settings import workspace_in_force

    _log_to_stderr()
    workspace = workspace_in_force(folder)
    root = workspace.root
    with service.serve_lock(root), _listen_anywhere(host, port) as listener:
        _wait_for_database(root)
        service.migrate_in_child(root)
        forget_runs(root)
        if not os.environ.get("E1BRIEF_PUBLIC_URL"):
            os.environ["E1BRIEF_PUBLIC_URL"] = page_url(host, listener)
        _announce_page(host, listener)
        page = partial(_run_page_while_used, workspace, secrets.token_hex(), listener)
        service.serve(root, Page(listener, page))


@app.command()
def watch(folder: WorkspaceArgument) -> None:
    """Run the watcher alone. It takes in notes, polls the sources, and writes and delivers the briefs."""
    from e1brief.ops.status.cron import forget_runs
    from e1brief.workers.service.watcher import run_watcher
    from e1brief.workers.workspace.settings import workspace_in_force

    _log_to_stderr()
    root = workspace_in_force(folder).root
    _wait_for_database(root)
    forget_runs(root)
    run_watcher(root)


@app.command()
def worker(
    folder: WorkspaceArgument,
    role: Annotated[Role, typer.Option(help="Whose queue to work on.")],
    concurrency: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Tasks at once.")] = 1,
) -> None:
    """Work on one role's queue. With E1BRIEF_DATABASE_URL, WS need not exist on this host."""
    from e1brief.workers.service.process import broker_url

    _log_to_stderr()
    _check_unless_remote(folder)
    _wait_for_database(folder)
    if broker_url():
        from e1brief.workers.service.worker import run_worker

        run_worker(folder, role.value, concurrency)
    else:
        from e1brief.workers.service.serve import supervise_workers

        supervise_workers(folder, role.value, concurrency)


@app.command()
def scheduler(folder: WorkspaceArgument) -> None:
    """Keep time, and send again whatever work was lost."""
    from e1brief.workers.service.scheduler import run_scheduler

    _log_to_stderr()
    _check_unless_remote(folder)
    _wait_for_database(folder)
    run_scheduler(folder)


@app.command()
def web(folder: WorkspaceArgument, port: Port = None, host: Host = "127.0.0.1") -> None:
    """Serve the web page, the Atom feeds and /metrics."""
    from e1brief.ops.web.address import listen
    from e1brief.ops.web.app import create_app
    from e1brief.ops.web.server import run_page

    _log_to_stderr()
    page = create_app(folder)
    with listen(host, port) as listener:
        _announce_page(host, listener)
        run_page(page, listener)


@app.command()
def run(folder: WorkspaceArgument) -> None:
    """Collect, then publish whatever is due, and exit. For cron."""
    collect_garbage_rarely()
    import logging

    from e1brief.ops.cli.sources import print_outcomes
    from e1brief.ops.status.cron import note_run
    from e1brief.workers.logs import configure_logging
    from e1brief.workers.service.once import run_once
    from e1brief.workers.workspace.settings import SETTINGS_FILE, workspace_in_force

    configure_logging(logging.WARNING)
    workspace = workspace_in_force(folder)
    note_run(workspace.root)
    report = run_once(workspace)
    print_outcomes(report.polls)
    for record in report.published:
        typer.echo(f"published {record.path} ({record.status}, increments: {record.increments})")
    if workspace.problem:
        warning, file = f"{workspace.problem}; this run used the last good settings", folder / SETTINGS_FILE
        if file.exists() and file.stat().st_size:
            raise UsageError(warning)
        typer.echo(f"e1brief: {warning}", err=True)
    if report.failures:
        failures = (f"{job.task} {job.topic or ''} failed: {job.error}" for job in report.failures)
        raise E1briefError("; ".join(failures))
    if not report.published:
        typer.echo(f"Nothing is due. The next cutoff is {report.next_cutoff:%F %T %z}.")


def _log_to_stderr() -> None:
    from e1brief.workers.logs import configure_logging

    configure_logging()


def _wait_for_database(folder: Path) -> None:
    from e1brief.workers.ledger.waiting import wait_for_database

    wait_for_database(folder)


def _check_unless_remote(folder: Path) -> None:
    """Refuse a mistyped folder, which would get a ledger of its own. The watcher checks the settings."""
    from e1brief.workers.ledger.connection import ledger_url
    from e1brief.workers.workspace.layout import LEDGER
    from e1brief.workers.workspace.settings import open_workspace

    file = folder.absolute() / LEDGER
    if ledger_url(folder).database == str(file) and not file.exists():
        open_workspace(folder)


def _listen_anywhere(host: str, port: int | None) -> socket.socket:
    """Unless a port is named, take any free one while the default is in use."""
    from e1brief.ops.web.address import listen

    try:
        return listen(host, port)
    except E1briefError:
        if port is not None:
            raise
    return listen(host, 0)


def _announce_page(host: str, listener: socket.socket) -> None:
    from e1brief.ops.web.address import page_url
    from e1brief.workers.logs import get_logger

    get_logger().info("serving the page", url=page_url(host, listener))


def _run_page_while_used(workspace: "Workspace", secret: str, listener: socket.socket) -> None:
    """The web framework is imported here, in the page's own process, so that it leaves with that process."""
    from e1brief.ops.web.server import run_page_while_used

    run_page_while_used(workspace, secret, listener, PAGE_QUIET_SECONDS)
