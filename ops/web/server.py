"""Runs the page until it is told to stop."""

import signal
import threading
from functools import partial
from pathlib import Path

import uvicorn

from e1brief.ops.garbage import collect_garbage_rarely
from e1brief.ops.web.address import listen
from e1brief.ops.web.app import create_app
from e1brief.workers.logs import get_logger

MOST_CONNECTIONS = 200
MOST_HEAD_BYTES = 65_536
STOP_SECONDS = 3


def run_web(root: Path, host: str, port: int) -> None:
    collect_garbage_rarely()
    app = create_app(root)
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        server_header=False,
        limit_concurrency=MOST_CONNECTIONS,
        h11_max_incomplete_event_size=MOST_HEAD_BYTES,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    # Uvicorn raises the signal again once it has stopped, which by default would be an unclean exit.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    with listen(host, port) as listener:
        shared = app.state.shared
        index = partial(shared.stories.refresh, shared.settings.read().workspace)
        threading.Thread(target=index, daemon=True).start()
        name = f"[{host}]" if ":" in host else host
        get_logger().info("serving the page", url=f"http://{name}:{listener.getsockname()[1]}/")
        server.run([listener])
