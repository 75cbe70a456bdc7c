"""E-mail, Slack, Telegram and the rest, through Apprise."""

import datetime as dt
import logging
import re

import apprise
from apprise.plugins.pushdeer import NotifyPushDeer

from e1brief.workers.outside.delivery.message import DeliveryError, Message
from e1brief.workers.outside.delivery.webhooks import send_pushdeer

TIMEOUT_SECONDS = 20
# Apprise would take these services' refusals for success.
WRITTEN_HERE = {
    "NotifyFeishu": "feishu",
    "NotifyLark": "feishu",
    "NotifyDingTalk": "dingtalk",
    "NotifyWeComBot": "wecom",
}
HTTP_STATUS = re.compile(r"error=(\d{3})\b")
MARKUP_ALLOWANCE = 0.9
"""The share of a service's limit that the text may take, since Apprise adds escapes."""


def service_at(url: str) -> apprise.NotifyBase:
    """The service that an Apprise address names. Nothing is sent."""
    # Both libraries log addresses, keys and the answers that repeat them.
    for library in ("apprise", "urllib3"):
        logging.getLogger(library).propagate = False
    service = apprise.Apprise.instantiate(url, asset=apprise.AppriseAsset(async_mode=False))
    if service is None:
        raise DeliveryError("`url` is not an address that Apprise knows")
    if kind := WRITTEN_HERE.get(type(service).__name__):
        raise DeliveryError(f'use kind = "{kind}" with the webhook address: Apprise misses its refusals')
    return service


def send_apprise(message: Message, url: str, now: dt.datetime) -> None:
    service = service_at(url)
    if isinstance(service, NotifyPushDeer):
        # Apprise misses its refusals too, but its Apprise address is the only way to name it.
        send_pushdeer(message, _pushdeer_address(service), now)
        return
    # A service without titles gets the title in its body.
    room = service.body_maxlen * MARKUP_ALLOWANCE - (0 if service.title_maxlen else len(message.title) + 2)
    body = Message("", message.body, message.link).text(lambda text: _length(text) <= room)
    with apprise.Apprise(service).notify(
        body, message.title, body_format=apprise.NotifyFormat.TEXT, timeout=TIMEOUT_SECONDS
    ) as result:
        if not result:
            status = HTTP_STATUS.search(" ".join(entry.message for entry in result.logs()))
            cause = f"HTTP {status[1]}" if status else "no connection, or the login was refused"
            raise DeliveryError(f"{service.service_name} did not take the message ({cause})")


def _pushdeer_address(service: NotifyPushDeer) -> str:
    scheme, port = "https" if service.secure else "http", f":{service.port}" if service.port else ""
    host = service.host or service.default_hostname
    return f"{scheme}://{host}{port}/message/push?pushkey={service.push_key}"


def _length(text: str) -> int:
    """Count as the strictest service does: in UTF-16 units, with the CR LF that Apprise sends."""
    return len(text.encode("utf-16-le")) // 2 + text.count("\n")
