"""How long a service asks to be left alone, in the headers of arXiv, Hugging Face, GitHub or HTTP itself."""

import datetime as dt
import re

from e1brief.workers.http.addresses import is_under
from e1brief.workers.http.response import Response
from e1brief.workers.outside.sources.dates import parse_date

LONGEST = 24 * 3600.0
UNSTATED = {"arxiv.org": 1800.0, "github.com": 60.0, "huggingface.co": 300.0}
"""The wait after a refusal that names none, for the services whose rules are known."""

RATE_LIMIT_PART = re.compile(r"\b([rt])=(\d{1,12})")


def seconds_to_wait(response: Response, now: dt.datetime) -> float:
    stated = _retry_after(response, now) or _spent_allowance(response, now)
    if not stated and _is_throttled(response):
        stated = next((wait for domain, wait in UNSTATED.items() if is_under(response.url, domain)), 0)
    return min(max(stated, 0), LONGEST)


def _is_throttled(response: Response) -> bool:
    # GitHub answers 403 both when it throttles and when a permission is missing.
    return response.status in (429, 503) or (response.status == 403 and b"rate limit" in response.body)


def _retry_after(response: Response, now: dt.datetime) -> float:
    value = response.headers.get("retry-after", "") if response.status >= 400 else ""
    if value.isdecimal():
        return float(value)
    until = parse_date(value, dt.UTC)
    return (until - now).total_seconds() if until else 0


def _spent_allowance(response: Response, now: dt.datetime) -> float:
    """Also read on a success: the last allowed request says that the next would be refused."""
    reset = response.headers.get("x-ratelimit-reset", "")
    if response.headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return float(reset) - now.timestamp()
    parts = dict(RATE_LIMIT_PART.findall(response.headers.get("ratelimit", "")))
    return float(parts.get("t", 0)) if response.status == 429 or parts.get("r") == "0" else 0
