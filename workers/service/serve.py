"""The whole pipeline on one machine, each part in a process of its own."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from e1brief.schemas.errors import E1briefError
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.service.process import broker_url, open_runtime
from e1brief.workers.service.supervisor import ChildMain, supervise
from e1brief.workers.workspace.layout import STATE_FOLDER

PRELOAD = (
    "e1brief.workers.roles.stephen",
    "e1brief.workers.service.worker",
    "e1brief.workers.service.watcher",
)


def serve_lock(root: Path) -> FileLock:
    """Take the workspace's lock. The kernel frees it when the process dies, so a restart never waits."""
    (root / STATE_FOLDER).mkdir(exist_ok=True)
    lock = FileLock(root / STATE_FOLDER / "serve.lock")
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        raise E1briefError(f"`e1brief serve` is already running on {root}") from None
    return lock


def serve(root: Path, more: Mapping[str, ChildMain]) -> None:
    # A wrong address or an unusable ledger is said once here, not by each child for ever.
    open_runtime(root).close()
    parts: dict[str, ChildMain] = {"watcher": partial(_watcher, root)}
    parts |= {role: partial(_worker, root, role) for role in ROLES}
    celery = ["e1brief.workers.jobs.consumer"] if broker_url() else []
    supervise({**parts, "scheduler": partial(_scheduler, root), **more}, [*PRELOAD, *celery])


def supervise_workers(root: Path, role: str, count: int) -> None:
    """Run a role's workers without Celery, and restart any that a note kills."""
    open_runtime(root).close()
    supervise({f"{role}-{n + 1}": partial(_worker, root, role) for n in range(count)}, [])


# The imports are left to the children, so that the supervisor starts at once and stays small.
def _watcher(root: Path) -> None:
    from e1brief.workers.service.watcher import run_watcher

    run_watcher(root)


def _worker(root: Path, role: str) -> None:
    from e1brief.workers.service.worker import run_worker

    run_worker(root, role)


def _scheduler(root: Path) -> None:
    from e1brief.workers.service.scheduler import run_scheduler

    run_scheduler(root)
