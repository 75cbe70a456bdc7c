"""The `[[deliveries]]` tables: where briefs and alerts are pushed."""

from typing import Literal

from pydantic import Field, SecretStr

from e1brief.schemas.settings.base import SettingsTable

ChannelKind = Literal["feishu", "dingtalk", "wecom", "apprise"]


class DeliverySettings(SettingsTable):
    kind: ChannelKind
    url: SecretStr
    """The webhook or Apprise address, or `${NAME}` for the environment variable that holds it."""
    secret: SecretStr | None = None
    """Feishu's or DingTalk's signing secret, or `${NAME}`."""
    name: str | None = Field(default=None, pattern=r"^[\w-]{1,40}$")
    """What logs and the status call this channel. The default is its kind."""
    topics: tuple[str, ...] = ()
    """The topics that it receives. The default is all of them."""
    keyword: str = Field(default="", max_length=100)
    """A word to put in every message, for a bot that refuses messages without its keyword."""
    briefs: bool = True
    alerts: bool = True
