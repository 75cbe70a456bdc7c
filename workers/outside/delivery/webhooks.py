"""Feishu, DingTalk and WeCom bots, and PushDeer. Each of them reports failure in the body of an HTTP 200."""

import base64
import datetime as dt
import hmac
import json
from typing import Any

from e1brief.workers.http.addresses import with_parameters
from e1brief.workers.http.client import request, run_requests
from e1brief.workers.http.rate_limits import retry_after
from e1brief.workers.http.response import FetchError
from e1brief.workers.outside.delivery.message import DeliveryError, Message

TIMEOUT_SECONDS = 10
MAX_ANSWER_BYTES = 64_000
MAX_REQUEST_BYTES = 20_000
"""Feishu and DingTalk limit the whole request."""
WECOM_TEXT_BYTES = 2_048
# Exceeding DingTalk's rate blocks the bot for ten minutes.
BLOCK_SECONDS = {130101: 600, 410100: 600}
# A service's own explanation may repeat the key that it was given, so only its code is passed on.
EXPLANATIONS = {
    9499: "the request was malformed or too frequent",
    11232: "the service is busy",
    19001: "the address is not a bot's",
    19021: "the signing secret is wrong, or this machine's clock is an hour off",
    19022: "this machine's IP address is not on the bot's list",
    19024: "the bot wants a keyword: set `keyword`",
    40058: "the message is too long",
    45009: "too many messages",
    80501: "the push key was refused",
    93000: "the address is not a bot's",
    130101: "too many messages",
    300001: "the address is not a bot's",
    310000: "the bot's signing secret, keyword or IP list refused the message",
    410100: "too many messages",
    460101: "the message is too long",
}


def send_feishu(message: Message, url: str, secret: str | None, now: dt.datetime) -> None:
    stamp = str(int(now.timestamp()))
    signature = {"timestamp": stamp, "sign": _sign(f"{stamp}\n{secret}", "")} if secret else {}

    def body(text: str) -> bytes:
        return _encode({**signature, "msg_type": "text", "content": {"text": text}})

    text = message.text(lambda text: len(body(text)) <= MAX_REQUEST_BYTES)
    _check(_post(url, body(text), now), "code")


def send_dingtalk(message: Message, url: str, secret: str | None, now: dt.datetime) -> None:
    stamp = str(int(now.timestamp() * 1000))
    if secret:
        url = with_parameters(url, timestamp=stamp, sign=_sign(secret, f"{stamp}\n{secret}"))
    text = message.text(lambda text: len(_text_body(text)) <= MAX_REQUEST_BYTES)
    _check(_post(url, _text_body(text), now), "errcode")


def send_wecom(message: Message, url: str, now: dt.datetime) -> None:
    text = message.text(lambda text: len(text.encode()) <= WECOM_TEXT_BYTES)
    _check(_post(url, _text_body(text), now), "errcode")


def send_pushdeer(message: Message, url: str, now: dt.datetime) -> None:
    body = Message("", message.body, message.link).text(lambda text: len(text.encode()) <= MAX_REQUEST_BYTES)
    _check(_post(url, {"text": message.title, "desp": body, "type": "text"}, now), "code")


def _text_body(text: str) -> bytes:
    return _encode({"msgtype": "text", "text": {"content": text}})


def _encode(payload: dict[str, Any]) -> bytes:
    # A Chinese character is three bytes as it is, and six as an escape.
    return json.dumps(payload, ensure_ascii=False).encode()


def _sign(key: str, text: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), text.encode(), "sha256")).decode()


def _post(url: str, body: bytes | dict[str, str], now: dt.datetime) -> bytes:
    """Send encoded JSON, or the fields of a form."""
    encoded, form = (body, None) if isinstance(body, bytes) else (None, body)
    try:
        response = run_requests(
            request(url, {}, seconds=TIMEOUT_SECONDS, max_bytes=MAX_ANSWER_BYTES, json=encoded, form=form)
        )
    except FetchError as error:
        raise DeliveryError(str(error)) from None
    if not response.is_success:
        raise DeliveryError(f"HTTP {response.status}", wait_seconds=retry_after(response, now))
    return response.body


def _check(answer: bytes, field: str) -> None:
    try:
        code = int(json.loads(answer)[field])
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise DeliveryError("the answer was not a bot's: check `kind` and `url`") from None
    if code != 0:
        meaning = EXPLANATIONS.get(code, "look the code up in the service's manual")
        raise DeliveryError(f"refused with code {code}: {meaning}", wait_seconds=BLOCK_SECONDS.get(code, 0))
