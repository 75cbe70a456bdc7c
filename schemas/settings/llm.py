"""The `[llm]` table. The address, model and key come from the environment."""

from typing import Literal

from pydantic import Field

from e1brief.schemas.settings.base import SettingsTable


class LlmSettings(SettingsTable):
    token_budget: int = Field(default=40_000, ge=0)
    """The most prompt and completion tokens that one brief may use."""
    reply_tokens: int = Field(default=1_000, ge=1)
    """The most that one reply may take, reasoning included."""
    timeout_seconds: float = Field(default=30, gt=0, le=3_600)
    """The time limit for one whole reply."""
    total_seconds: float = Field(default=120, gt=0, le=86_400)
    """The time limit for all the questions of one brief."""
    concurrency: int = Field(default=4, ge=1, le=32)
    response_format: Literal["json_schema", "json_object", "none"] = "json_schema"
    """The format to try first. A server that refuses one is asked with the next."""
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
