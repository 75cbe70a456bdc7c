"""Turns E1BRIEF_BROKER_URL into the address that Celery connects to."""

from pathlib import Path
from urllib.parse import urlsplit

from kombu.utils.url import parse_url

from e1brief.schemas.errors import UsageError
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.http.addresses import with_defaults

SCHEMES = ("redis", "rediss", "redis+socket")


def checked_address(url: str) -> str:
    """Refuse a malformed address. With `rediss://`, verify the server unless the address says otherwise."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in SCHEMES and parts.port != 0
        if parts.scheme != "redis+socket":
            parse_url(url)
    except (ValueError, TypeError):
        valid = False
    except KeyError:
        raise UsageError("`ssl_cert_reqs` in E1BRIEF_BROKER_URL must be `required` or `none`") from None
    if not valid:
        raise UsageError("E1BRIEF_BROKER_URL must look like redis://host:6379/0")
    if parts.scheme != "rediss":
        return url
    # Left to itself, Celery checks no certificate.
    url = with_defaults(url, ssl_cert_reqs="required", ssl_check_hostname="true")
    authority = Environment().broker_ca_file
    if authority and not Path(authority).is_file():
        raise UsageError(f"E1BRIEF_BROKER_CA_FILE names {authority}, which is not a file")
    return with_defaults(url, ssl_ca_certs=authority) if authority else url
