"""Reads from a response how long its server wants no further request."""

import datetime as dt
import re
from email.utils import parsedate_to_datetime

from e1brief.workers.http.response import Response

LONGEST = 24 * 3600.0
RATE_LIMIT_PART = re.compile(r"\b([rt])=(\d{1,12})")


def seconds_to_wait(response: Response, now: dt.datetime, unstated: float = 0) -> float:
    """Return the wait that any header states, or `unstated` if the server throttles us and states none."""
    stated = retry_after(response, now) or _spent_allowance(response, now)
    return min(max(stated or (unstated if _is_throttled(response) else 0), 0), LONGEST)


def retry_after(response: Response, now: dt.datetime) -> float:
    """The seconds that a refusal's `Retry-After` names, as a number or a date. It is 0 without one."""
    headers = response.headers if response.status >= 400 else {}
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (value := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(value) / per_second
    try:
        until = parsedate_to_datetime(headers.get("retry-after", ""))
        return max((until.replace(tzinfo=until.tzinfo or dt.UTC) - now).total_seconds(), 0)
    except (ValueError, OverflowError):
        return 0


def _is_throttled(response: Response) -> bool:
    # Some services answer 403 both when they throttle and when a permission is missing.
    return response.status in (429, 503) or (response.status == 403 and b"rate limit" in response.body)


def _spent_allowance(response: Response, now: dt.datetime) -> float:
    """A success is read too, since the last allowed request says that the next would be refused."""
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return float(reset) - now.timestamp()
    parts = dict(RATE_LIMIT_PART.findall(response.headers.get("ratelimit", "")))
    return float(parts.get("t", 0)) if response.status == 429 or parts.get("r") == "0" else 0
