"""One chat completion, in whichever dialect of the protocol the server speaks."""

import asyncio
import json
from typing import Any, NamedTuple

import httpx

from e1brief.schemas.llm import Failure, Question
from e1brief.schemas.settings.llm import LlmSettings

FORMATS = ("json_schema", "json_object", "none")
MOST_BYTES = 1024 * 1024
RETRIES = 2
FIRST_WAIT = 0.5
LONGEST_WAIT = 10


class Completion(NamedTuple):
    text: str
    finished: bool
    prompt_tokens: int | None
    completion_tokens: int | None


class ChatError(Exception):
    """The detail never holds the server's own words, which may repeat the key or a note."""

    def __init__(self, failure: Failure, detail: str = "", wait: float | None = None) -> None:
        super().__init__(failure)
        self.failure, self.detail = failure, detail
        self.wait = wait
        """Seconds until another try makes sense; None if none does."""


class Chat:
    """Remembers what the server has refused, so that only the first question pays for finding out."""

    def __init__(self, client: httpx.AsyncClient, model: str, settings: LlmSettings) -> None:
        self.client = client
        self.model = model
        self.formats = list(FORMATS[FORMATS.index(settings.response_format) :])
        self.limit_field: str = settings.max_tokens_field

    async def complete(self, question: Question, most_tokens: int) -> Completion:
        """Raises `ChatError`. The caller bounds the time: a busy server may trickle blank lines for ever."""
        for attempt in range(RETRIES):
            try:
                return await self._negotiate(question, most_tokens)
            except ChatError as error:
                if error.wait is None or error.wait > LONGEST_WAIT:
                    raise
                await asyncio.sleep(max(error.wait, FIRST_WAIT * 2**attempt))
        return await self._negotiate(question, most_tokens)

    async def _negotiate(self, question: Question, most_tokens: int) -> Completion:
        while True:
            form, field = self.formats[0], self.limit_field
            response, body = await self._post(_request(question, self.model, form) | {field: most_tokens})
            if response.is_success:
                return _completion(body)
            if response.status_code not in (400, 422):
                raise _error(response, body)
            if field == "max_tokens" and b"max_completion_tokens" in body:
                self.limit_field = "max_completion_tokens"
            elif form == "none":
                raise _error(response, body)
            elif form in self.formats:
                self.formats.remove(form)

    async def _post(self, request: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        body = bytearray()
        try:
            async with self.client.stream(
                "POST", "chat/completions", content=json.dumps(request)
            ) as response:
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > MOST_BYTES:
                        raise ChatError("broken_json", f"> {MOST_BYTES >> 20} MB")
        except httpx.HTTPError as error:
            raise ChatError("unreachable", type(error).__name__, wait=0) from None
        return response, bytes(body)


def _request(question: Question, model: str, form: str) -> dict[str, Any]:
    messages = [
        {"role": "system", "content": question.instructions},
        {"role": "user", "content": question.material},
    ]
    # No temperature: reasoning models refuse any but their own, and replies are recorded anyway.
    request: dict[str, Any] = {"model": model, "messages": messages, "stream": False}
    if form == "json_schema":
        request["response_format"] = {"type": form, form: {"name": question.role, "schema": question.shape}}
    elif form == "json_object":
        request["response_format"] = {"type": form}
    return request


def _completion(body: bytes) -> Completion:
    try:
        reply = json.loads(body)
        choice = reply["choices"][0]
        content = choice["message"].get("content") or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        usage = reply.get("usage") or {}
        counts = [usage.get(name) for name in ("prompt_tokens", "completion_tokens")]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ChatError("broken_json") from None
    prompt, completion = (count if isinstance(count, int) and count > 0 else None for count in counts)
    # A lone surrogate is valid JSON, but could not be stored.
    return Completion(
        text.encode(errors="replace").decode(), choice.get("finish_reason") == "stop", prompt, completion
    )


def _error(response: httpx.Response, body: bytes) -> ChatError:
    status = response.status_code
    passing = status in (408, 409, 429) or status >= 500
    wait = _retry_after(response.headers) if passing and b"insufficient_quota" not in body else None
    return ChatError("rate_limit" if status == 429 else "refused", f"HTTP {status}", wait)


def _retry_after(headers: httpx.Headers) -> float:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (value := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(value) / per_second
    return 0
