"""Celery on Redis: one queue a role, and messages that hold nothing but the id of a job."""

import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from celery import Celery, signals
from kombu.exceptions import KombuError
from redis import RedisError

from e1brief.schemas.errors import UsageError
from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.work import Job
from e1brief.workers.logs import get_logger

T = TypeVar("T")
log = get_logger()

TASK = "e1brief.perform"
REST_SECONDS = 2
"""How long a broker that failed is left alone, so that its outage slows no task."""
TRANSPORT = {"socket_timeout": 5, "socket_connect_timeout": 2, "visibility_timeout": 600}


def create_celery_app(url: str) -> Celery:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("redis", "rediss", "redis+socket") and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("E1BRIEF_BROKER_URL must look like redis://host:6379/0")
    app = Celery("e1brief", set_as_current=False)
    # Messages are acknowledged on receipt. The ledger counts attempts and the sweep redelivers, within
    # seconds, where Redis would wait for its visibility timeout and then repeat a fatal task for ever.
    app.conf.update(
        broker_read_url=url,
        broker_write_url=url,
        broker_transport_options=TRANSPORT,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        accept_content=["json"],
        task_serializer="json",
        task_ignore_result=True,
        worker_prefetch_multiplier=4,
        worker_enable_remote_control=False,
        worker_redirect_stdouts=False,
        worker_proc_alive_timeout=60,
        worker_max_memory_per_child=1_000_000,
        worker_cancel_long_running_tasks_on_connection_loss=True,
    )
    return app


def consume(url: str, role: str, concurrency: int, perform: Callable[[int], None]) -> int:
    """Be a Celery worker on the role's queue until told to stop. Returns the exit code."""
    app = create_celery_app(url)
    app.task(name=TASK, shared=False, lazy=False)(perform)
    # With a receiver connected, Celery leaves logging as we configured it.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    quiet = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True, "quiet": True}
    worker = app.Worker(
        hostname=f"{role}-{os.getpid()}@%h", queues=[role], concurrency=concurrency, pool="prefork", **quiet
    )
    worker.start()
    return int(worker.exitcode or 0)


class CeleryBroker:
    """Sends jobs to the roles' queues. Close it before a fork."""

    def __init__(self, url: str) -> None:
        self._app = create_celery_app(url)
        self._lock = threading.Lock()
        self._connection: Any = None
        self._failed_at: float | None = None

    def send(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            if job.role in ROLES:
                self._use(lambda connection, job=job: self._publish(connection, job))  # type: ignore[misc]

    def is_empty(self, role: str) -> bool:
        """Tell whether the role's queue is empty. While Redis is down it says no, and nothing is resent."""
        return self._use(lambda connection: connection.default_channel.queue_declare(role).message_count) == 0

    def close(self) -> None:
        if self._connection is not None:
            self._connection.collect()
            self._connection = None

    def _publish(self, connection: Any, job: Job) -> None:
        producer = self._app.amqp.Producer(connection, auto_declare=False)
        self._app.send_task(
            TASK, (job.id,), queue=job.role, producer=producer, retry=False, ignore_result=True
        )

    def _use(self, action: Callable[[Any], T]) -> T | None:
        with self._lock:
            if self._failed_at is not None and time.monotonic() < self._failed_at + REST_SECONDS:
                return None
            try:
                if self._connection is None:
                    self._connection = self._app.connection_for_write(transport_options={"max_retries": 0})
                result = action(self._connection)
            except (KombuError, RedisError, OSError) as error:
                if self._failed_at is None:
                    log.warning("Redis is out of reach; work waits in the ledger", error=str(error))
                self._failed_at = time.monotonic()
                self.close()
                return None
            self._failed_at = None
            return result
