"""The whole pipeline on one machine."""

from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from filelock import FileLock, Timeout

from e1brief.schemas.errors import E1briefError
from e1brief.workers.code_version import code_version
from e1brief.workers.jobs.runtime import Runtime
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.service.dispatcher import Page, run_dispatcher
from e1brief.workers.service.process import open_runtime
from e1brief.workers.service.supervisor import child_context, supervise
from e1brief.workers.service.worker import run_worker
from e1brief.workers.workspace.layout import STATE_FOLDER


def serve_lock(root: Path) -> FileLock:
    """Take the workspace's lock. The kernel frees it when the process dies, so a restart never waits."""
    (root / STATE_FOLDER).mkdir(exist_ok=True)
    lock = FileLock(root / STATE_FOLDER / "serve.lock")
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        raise E1briefError(f"`e1brief serve` is already running on {root}") from None
    return lock


def migrate_in_child(root: Path) -> None:
    """Create or upgrade the ledger in a process that ends, and takes Alembic's memory with it."""
    child = child_context().Process(target=_migrate, args=(root,))
    child.start()
    child.join()


def serve(root: Path, page: Page) -> None:
    run_dispatcher(_prepared(root, *ROLES, "watcher"), page)


def supervise_workers(root: Path, role: str, count: int) -> None:
    """Run a role's workers without Celery, and restart any that a note kills."""
    _prepared(root, role)
    supervise({f"{role}-{n + 1}": partial(run_worker, root, role) for n in range(count)})


def _migrate(root: Path) -> None:
    with suppress(E1briefError, OSError):  # The parent meets the same error, and reports it.
        open_runtime(root).close()


def _prepared(root: Path, *roles: str) -> Runtime:
    """Load what the children will share. A wrong address or ledger fails here, not in each child for ever."""
    runtime = open_runtime(root)
    runtime.close()
    for role in roles:
        runtime.handlers_of(role)
    if runtime.broker:
        import_module("e1brief.workers.jobs.consumer")
    code_version()
    return runtime
