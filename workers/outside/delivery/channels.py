"""The channels that the settings name, and sending one message to one of them."""

import datetime as dt
import os
import re
from collections import Counter
from dataclasses import replace

from pydantic import SecretStr

from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.delivery import DeliverySettings
from e1brief.workers.http.addresses import is_requestable
from e1brief.workers.outside.delivery.message import DeliveryError, Message

VARIABLE = re.compile(r"\$\{(\w+)\}")


def channels_of(settings: Settings) -> dict[str, DeliverySettings]:
    """Return the channels by name. A second one called `feishu` gets the name `feishu#2`."""
    seen: Counter[str] = Counter()
    channels = {}
    for channel in settings.deliveries:
        name = channel.name or channel.kind
        seen[name] += 1
        channels[name if seen[name] == 1 else f"{name}#{seen[name]}"] = channel
    return channels


def follows(channel: DeliverySettings, topic: str) -> bool:
    return not channel.topics or topic in channel.topics


def check_channel(channel: DeliverySettings) -> None:
    """Raise what `send` would raise before it opens a connection."""
    url, _ = _credentials(channel)
    if channel.kind == "apprise":
        from e1brief.workers.outside.delivery.via_apprise import service_at

        service_at(url)


def send(channel: DeliverySettings, message: Message, now: dt.datetime) -> None:
    """Send the message, and raise DeliveryError unless the service confirms it."""
    # Apprise and httpx are imported only where something is sent.
    from e1brief.workers.outside.delivery import webhooks

    url, secret = _credentials(channel)
    message = message.without_mentions()
    if channel.keyword:
        message = replace(message, title=f"{channel.keyword} {message.title}")
    match channel.kind:
        case "feishu":
            webhooks.send_feishu(message, url, secret, now)
        case "dingtalk":
            webhooks.send_dingtalk(message, url, secret, now)
        case "wecom":
            webhooks.send_wecom(message, url, now)
        case "apprise":
            from e1brief.workers.outside.delivery.via_apprise import send_apprise

            send_apprise(message, url, now)


def _credentials(channel: DeliverySettings) -> tuple[str, str | None]:
    url = _reveal(channel.url)
    if channel.kind != "apprise" and not is_requestable(url):
        raise DeliveryError("`url` is not an http(s) address")
    return url, _reveal(channel.secret) if channel.secret else None


def _reveal(value: SecretStr) -> str:
    written = value.get_secret_value().strip()
    if not (variable := VARIABLE.fullmatch(written)):
        return written
    if not (found := os.environ.get(variable[1], "").strip()):
        raise DeliveryError(f"the environment variable {variable[1]} is not set")
    return found
