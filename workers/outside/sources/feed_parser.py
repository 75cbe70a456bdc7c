"""Runs feedparser within a time limit. A thread cannot be stopped, so a large feed gets a process."""

import io
import pickle
import signal
import subprocess
import sys
from typing import Any

from e1brief.workers.http.response import FetchError

PARSE_SECONDS = 60
SMALL_FEED = 50_000
"""Even in quadratic time, so many bytes take only seconds."""


def run_feedparser(body: bytes, headers: dict[str, str]) -> Any:
    if len(body) <= SMALL_FEED:
        return _parse(body, headers)
    child = subprocess.run(
        [sys.executable, "-P", "-m", __name__],
        input=pickle.dumps((body, headers, PARSE_SECONDS)),
        capture_output=True,
        check=False,
    )
    if child.returncode == -signal.SIGALRM:
        raise FetchError(f"the feed could not be read within {PARSE_SECONDS:g} s")
    if child.returncode:
        raise FetchError("the feed could not be read: its parser failed")
    return pickle.loads(child.stdout)


def _parse(body: bytes, headers: dict[str, str]) -> Any:
    import feedparser  # Slow to load, and `status` imports the kinds of source for their addresses.

    # Given bytes, feedparser would try them as a file name. Its HTML cleaning is not needed, since
    # only text is kept.
    parsed = feedparser.parse(
        io.BytesIO(body), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    parsed.pop("bozo_exception", None)  # It cannot be pickled.
    return parsed


def _serve_parent() -> None:
    body, headers, seconds = pickle.load(sys.stdin.buffer)
    # The alarm ends this process even if the parent is killed first.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    pickle.dump(_parse(body, headers), sys.stdout.buffer)


if __name__ == "__main__":
    _serve_parent()
