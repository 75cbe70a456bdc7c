"""Web addresses: how they are shown, compared and extended."""

import hashlib
from urllib.parse import parse_qsl, urlencode, urlsplit

DEFAULT_PORTS = {"http": 80, "https": 443}
HASHED = "e1brief-hash="


def fingerprint(text: str) -> str:
    """A short name for an address or id, so that the ledger holds neither secrets nor long keys."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def without_secrets(url: str) -> str:
    """Return the address without credentials, query or fragment, any of which may hold a secret."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def redacted(url: str) -> str:
    """Like `without_secrets`, but a hash stands for the query. Redacting twice changes nothing."""
    query = urlsplit(url).query
    if not query:
        return without_secrets(url)
    return f"{without_secrets(url)}?{query if query.startswith(HASHED) else HASHED + fingerprint(query)}"


def origin(url: str) -> tuple[str, str, int | None]:
    """Return the scheme, host and port. A malformed address raises ValueError."""
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or DEFAULT_PORTS.get(parts.scheme)


def is_requestable(url: str) -> bool:
    """Tell whether this is a well-formed http(s) address with a host."""
    try:
        scheme, host, _ = origin(url)
    except ValueError:
        return False
    return scheme in DEFAULT_PORTS and bool(host)


def is_under(url: str, domain: str) -> bool:
    return f".{urlsplit(url).hostname}".endswith(f".{domain}")


def is_bare(url: str) -> bool:
    return not urlsplit(url).path.strip("/")


def parameters(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))


def with_parameters(url: str, /, **values: object) -> str:
    """Set these query parameters, in place of any of the same name."""
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in values]
    return parts._replace(query=urlencode([*kept, *values.items()], safe=":")).geturl()


def with_defaults(url: str, /, **values: object) -> str:
    """Add those of these query parameters that the address lacks."""
    missing = {name: value for name, value in values.items() if name not in parameters(url)}
    return with_parameters(url, **missing) if missing else url


def below(base: str, path: str) -> str:
    parts = urlsplit(base)
    return parts._replace(path=parts.path.rstrip("/") + path).geturl()


def endpoints(url: str, *paths: str) -> list[str]:
    """List where to look, likeliest first, when `url` may be an endpoint or the base of `paths`."""
    if any(urlsplit(url).path.rstrip("/").endswith(path) for path in paths):
        return [url]
    extended = [below(url, path) for path in paths]
    return [*extended, url] if is_bare(url) else [url, *extended]
