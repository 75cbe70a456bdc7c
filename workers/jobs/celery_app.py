"""Celery on Redis: one queue a role, and messages that hold nothing but the id of a job."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from celery import Celery
from kombu.exceptions import KombuError
from redis import Redis, RedisError

from e1brief.workers.jobs.broker_address import checked_address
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
    url = checked_address(url)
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


@contextmanager
def redis_client(url: str, seconds: float) -> Iterator[Redis]:
    """Connect once, exactly as a worker does, and wait so long for each answer."""
    waits = {"socket_timeout": seconds, "socket_connect_timeout": seconds}
    connection = create_celery_app(url).connection_for_read(transport_options=waits)
    # Kombu's own `connect` would try again, and hide the cause behind an error of its own.
    transport = connection.transport
    channel = transport.create_channel(transport)
    try:
        yield channel.client
    finally:
        channel.close()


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

    def answers(self) -> bool:
        return bool(self._use(lambda connection: connection.default_channel.client.ping()))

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
