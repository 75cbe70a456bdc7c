"""One chat completion, in whichever dialect of the protocol the server speaks."""

import asyncio
import json
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from e1brief.schemas.llm import Failure, Question
from e1brief.schemas.settings.environment import Environment
from e1brief.schemas.settings.llm import LlmSettings
from e1brief.workers.backoff import Backoff
from e1brief.workers.clock import now
from e1brief.workers.http.addresses import is_requestable
from e1brief.workers.http.client import request
from e1brief.workers.http.rate_limits import retry_after
from e1brief.workers.http.response import FetchError, Response
from e1brief.workers.outside.model.reasons import refusal_of, secrets_of

FORMATS = ("json_schema", "json_object", "none")
PATH = "/chat/completions"
MOST_BYTES = 1024 * 1024
RETRIES = 2
BACKOFF = Backoff(first=0.5, longest=10)
FAILURES: dict[str, Failure] = {
    "answer": "broken_json",
    "connection": "unreachable",
    "settings": "settings",
    "timeout": "timeout",
}
"""By the kind of a FetchError."""


class Completion(NamedTuple):
    text: str
    finished: bool
    prompt_tokens: int | None
    completion_tokens: int | None


class ChatError(Exception):
    """A question got no answer. The detail is printed and recorded, so it must hold no secret."""

    def __init__(self, failure: Failure, detail: str = "", wait: float | None = None) -> None:
        super().__init__(failure)
        self.failure, self.detail = failure, detail
        self.wait = wait
        """Seconds until another try makes sense; None if none does."""


class QuestionRefusedError(ChatError):
    """The server refused one question in every format, as moderation does. It may still take the next."""


class Chat:
    """A connection to the model. It remembers which request formats the server has refused."""

    def __init__(self, environment: Environment, settings: LlmSettings) -> None:
        """Raises a `ChatError` that names the variable that is missing or malformed."""
        base = (environment.llm_base_url or "").strip()
        key = environment.llm_api_key.get_secret_value().strip() if environment.llm_api_key else ""
        if not is_requestable(base):
            raise ChatError("settings", "E1BRIEF_LLM_BASE_URL")
        if not (key.isascii() and key.isprintable()):
            raise ChatError("settings", "E1BRIEF_LLM_API_KEY")
        if not environment.llm_model:
            raise ChatError("settings", "E1BRIEF_LLM_MODEL")
        parts = urlsplit(base)
        self.url = parts._replace(path=(parts.path.rstrip("/").removesuffix(PATH) or "/v1") + PATH).geturl()
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.secrets = secrets_of(key, base, settings)
        self.model = environment.llm_model
        self.settings = settings
        self.formats = list(FORMATS[FORMATS.index(settings.response_format) :])
        self.limit_field: str = settings.max_tokens_field

    async def complete(self, question: Question) -> Completion:
        """Ask one question, or raise `ChatError`. The caller bounds the time of all attempts together."""
        for failures in range(1, RETRIES + 1):
            try:
                return await self._negotiate(question)
            except ChatError as error:
                if error.wait is None or error.wait > BACKOFF.longest:
                    raise
                await asyncio.sleep(BACKOFF.after(failures, error.wait))
        return await self._negotiate(question)

    async def _negotiate(self, question: Question) -> Completion:
        """Try ever simpler formats. One is given up only once a simpler one works for the same question."""
        forms = list(self.formats)
        while True:
            field = self.limit_field
            body = _body(question, self.model, forms[0]) | {field: self.settings.reply_tokens}
            response = await self._post(body | self.settings.extra_body)
            if response.is_success:
                self.formats = forms
                return _completion(response.body)
            if response.status not in (400, 422):
                raise _error(response, refusal_of(response, self.secrets))
            if field == "max_tokens" and b"max_completion_tokens" in response.body:
                self.limit_field = "max_completion_tokens"
            elif not (forms := forms[1:]):
                raise QuestionRefusedError("refused", refusal_of(response, self.secrets))

    async def _post(self, body: dict[str, Any]) -> Response:
        seconds, sent = self.settings.total_seconds, json.dumps(body).encode()
        try:
            return await request(self.url, self.headers, seconds=seconds, max_bytes=MOST_BYTES, json=sent)
        except FetchError as error:
            raise ChatError(
                FAILURES[error.kind], str(error), 0 if error.kind == "connection" else None
            ) from None


def _body(question: Question, model: str, form: str) -> dict[str, Any]:
    messages = [
        {"role": "system", "content": question.instructions},
        {"role": "user", "content": question.material},
    ]
    # No temperature: reasoning models refuse any but their own, and replies are recorded anyway.
    body: dict[str, Any] = {"model": model, "messages": messages, "stream": False}
    if form == "json_schema":
        body["response_format"] = {"type": form, form: {"name": question.role, "schema": question.shape}}
    elif form == "json_object":
        body["response_format"] = {"type": form}
    return body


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


def _error(response: Response, detail: str) -> ChatError:
    status = response.status
    is_temporary = (status in (408, 409, 429) or status >= 500) and b"insufficient_quota" not in response.body
    wait = retry_after(response, now()) if is_temporary else None
    return ChatError("rate_limit" if status == 429 else "refused", detail, wait)
