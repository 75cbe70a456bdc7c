"""Checks of the ledger, Redis, the running processes and the environment."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from e1brief.ops.doctor.diagnosis import Diagnosis
from e1brief.ops.status.broker import redis_at
from e1brief.ops.status.gather import gather_status
from e1brief.ops.status.spans import ago
from e1brief.pipeline.phrases import say
from e1brief.pipeline.text.display import is_web_address
from e1brief.schemas.errors import E1briefError, UsageError
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.clock import now
from e1brief.workers.ledger.connection import AFTER_DAMAGE, Ledger, find_ledger, ledger_url
from e1brief.workers.ledger.engines import file_of, has_wal_reset_bug
from e1brief.workers.outside.delivery.channels import channels_of, check_channel, send
from e1brief.workers.outside.delivery.message import DeliveryError, Message
from e1brief.workers.outside.delivery.page_urls import public_url
from e1brief.workers.workspace.settings import Workspace

MOUNTS = Path("/proc/mounts")
UNSAFE_FOR_SQLITE = (
    "nfs",
    "cifs",
    "smb",
    "9p",
    "virtiofs",
    "fakeowner",
    "fuse.sshfs",
    "fuse.grpcfuse",
    "vboxsf",
)
"""File systems on which processes cannot share a write-ahead log."""
SHORTEST_TOKEN = 16
CHECKED_APART = ("broker_down", "ledger_down", "at_risk")


def check_ledger(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        ledger = find_ledger(workspace.root)
        yield from _check_existing(ledger) if ledger else _check_new(workspace.root)
    except E1briefError as error:
        remedy = "Start the database or correct E1BRIEF_DATABASE_URL, if you use one."
        cause, after_damage, _ = str(error).partition(AFTER_DAMAGE)
        yield Diagnosis("ledger", "error", cause.strip(), after_damage or remedy)


def _check_new(root: Path) -> Iterator[Diagnosis]:
    with Ledger(ledger_url(root), read_only=True) as ledger:
        if ledger.may_create_tables():
            yield Diagnosis("ledger", "ok", "none yet: `serve` or `run` makes it")
        else:
            remedy = "Make the role the database's owner, or grant it USAGE and CREATE on the schema."
            yield Diagnosis("ledger", "error", f"the role may not create tables in {ledger}", remedy)


def _check_existing(ledger: Ledger) -> Iterator[Diagnosis]:
    with ledger:
        if ledger.file is None:
            yield Diagnosis("ledger", "ok", str(ledger))
            return
        damage = ledger.damage()
    if damage:
        yield Diagnosis("ledger", "error", f"{ledger} is damaged: {damage}", AFTER_DAMAGE)
    elif (kind := file_system_of(ledger.file)).startswith(UNSAFE_FOR_SQLITE):
        remedy = "Point E1BRIEF_DATABASE_URL at a file on a local disk, or at PostgreSQL."
        yield Diagnosis("ledger", "error", f"{ledger} is on {kind}, where SQLite can be corrupted", remedy)
    else:
        yield Diagnosis("ledger", "ok", f"{ledger} (SQLite {sqlite3.sqlite_version})")


def check_sqlite(workspace: Workspace) -> Iterator[Diagnosis]:
    with suppress(UsageError):  # `check_ledger` reports a wrong address.
        if file_of(ledger_url(workspace.root)) and has_wal_reset_bug(sqlite3.sqlite_version_info):
            yield Diagnosis(
                "sqlite",
                "warning",
                f"{sqlite3.sqlite_version} has the WAL-reset bug, which can rarely corrupt the ledger",
                "Use a Python with SQLite 3.51.3 or later, or PostgreSQL. Until then, run `e1brief backup`.",
            )


def file_system_of(file: Path, mounts: Path = MOUNTS) -> str:
    """Name the file system that holds the file. The name is empty where the system does not tell."""
    with suppress(OSError):
        rows = [line.split() for line in mounts.read_text(errors="replace").splitlines()]
        kinds = {Path(row[1].replace(r"\040", " ")): row[2] for row in rows}
        return next((kinds[folder] for folder in file.resolve().parents if folder in kinds), "")
    return ""


def check_broker() -> Iterator[Diagnosis]:
    if (url := Environment().broker_url) is None:
        yield Diagnosis("redis", "ok", "not used: work is queued in the ledger")
        return
    try:
        with redis_at(url.get_secret_value()) as client:
            info = client.info()
    except E1briefError as error:
        yield Diagnosis("redis", "error", str(error), "Start Redis, or correct or unset E1BRIEF_BROKER_URL.")
        return
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        remedy = "Set `maxmemory-policy noeviction`."
        yield Diagnosis("redis", "warning", f"its policy {policy} can drop queued messages", remedy)
    else:
        yield Diagnosis("redis", "ok", f"version {info.get('redis_version')}")


def check_pipeline(workspace: Workspace) -> Iterator[Diagnosis]:
    """It gives no errors, because a set-up that is not running yet can still be right."""
    status = gather_status(workspace)
    if status.last_run:
        yield Diagnosis("pipeline", "ok", f"run from cron, last {ago(status.last_run, status.time)}")
    elif status.healthy:
        yield Diagnosis("pipeline", "ok", "the watcher and all five roles are running")
    for problem in status.problems:
        if problem.code not in CHECKED_APART:
            yield Diagnosis("pipeline", "warning", problem.message)


def check_page(workspace: Workspace) -> Iterator[Diagnosis]:
    environment = Environment()
    remedy = "Set E1BRIEF_PUBLIC_URL to the http(s) address at which readers reach the page."
    if not is_web_address(public_url()):
        yield Diagnosis("page", "error", "E1BRIEF_PUBLIC_URL is not an http(s) address", remedy)
    elif workspace.settings.deliveries and not environment.public_url:
        yield Diagnosis("page", "warning", "links in pushes open on this machine only", remedy)
    if environment.token and len(environment.token.get_secret_value()) < SHORTEST_TOKEN:
        yield Diagnosis(
            "page",
            "warning",
            "E1BRIEF_TOKEN is short enough to guess",
            "Use the output of `openssl rand -hex 24`.",
        )


def check_deliveries(workspace: Workspace, *, send_test: bool) -> Iterator[Diagnosis]:
    settings = workspace.settings
    for name, channel in channels_of(settings).items():
        if unknown := [topic for topic in channel.topics if topic not in settings.topics]:
            remedy = f"Correct its `topics`: there are {', '.join(settings.topics)}."
            yield Diagnosis("delivery", "error", f"{name} follows the unknown topic {unknown[0]}", remedy)
        try:
            check_channel(channel)
            if send_test:
                send(channel, Message(say(settings.language, "delivery.test"), "", public_url()), now())
        except DeliveryError as error:
            yield Diagnosis(
                "delivery",
                "error",
                f"{name}: {error}",
                "Mend its [[deliveries]] table, or the variable that it names.",
            )
        else:
            yield Diagnosis(
                "delivery",
                "ok",
                f"{name}: {'took a test message' if send_test else 'not contacted; try --send-test'}",
            )
