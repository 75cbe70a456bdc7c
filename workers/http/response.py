"""What a request gives: a response, or a failure that is safe to print."""

from collections.abc import Mapping
from dataclasses import dataclass
from http.client import responses
from typing import Literal

from e1brief.schemas.errors import E1briefError


class FetchError(E1briefError):
    """Nothing usable came back. The message holds no address, since that may hold a secret."""

    def __init__(
        self, message: str, kind: Literal["answer", "connection", "settings", "timeout"] = "answer"
    ) -> None:
        super().__init__(message)
        self.kind = kind
        """What was at fault. `settings` stands for the address and the environment's variables."""


@dataclass(frozen=True)
class Response:
    url: str
    """Where it came from, after redirects."""
    status: int
    headers: Mapping[str, str]
    """By lower-case name."""
    body: bytes = b""
    next_url: str | None = None
    """From the `Link` header."""

    @property
    def status_line(self) -> str:
        return f"HTTP {self.status} {responses.get(self.status, '')}".strip()

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    def require_success(self) -> None:
        if self.status != 200:
            raise FetchError(self.status_line)

    def unexpected(self, wanted: str) -> FetchError:
        """The failure for a body that is not `wanted`, such as a block page served as 200."""
        opening = self.body[:2000].lower()
        if not opening.strip():
            return FetchError(f"an empty answer instead of {wanted}")
        if b"<html" in opening or b"<!doctype html" in opening:
            return FetchError(f"a web page instead of {wanted}: a block page, or a wrong address")
        return FetchError(f"the answer is cut off, or is not {wanted}")
