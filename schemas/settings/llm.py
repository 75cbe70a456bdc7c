"""The `[llm]` table. The address, model and key come from the environment."""

from typing import Any, Literal

from pydantic import Field, JsonValue, field_validator, model_validator

from e1brief.schemas.settings.base import SettingsTable

_REPLY_TOKENS, _FEWEST_REPLY_TOKENS = 8_000, 1_000
_FULL_BUDGET = 200_000
_REPLIES_IN_A_BUDGET = 15
_OWN_FIELDS = ("messages", "model", "stream")


class LlmSettings(SettingsTable):
    token_budget: int = Field(default=_FULL_BUDGET, ge=0)
    """The most prompt and completion tokens that one brief may use."""
    reply_tokens: int = Field(default=_REPLY_TOKENS, ge=1)
    """The most that one reply may take, reasoning included."""
    timeout_seconds: float = Field(default=120, gt=0, le=3_600)
    """How long the server may go without finishing any reply."""
    total_seconds: float = Field(default=300, gt=0, le=86_400)
    """The time limit for all the questions of one brief."""
    concurrency: int = Field(default=4, ge=1, le=32)
    response_format: Literal["json_schema", "json_object", "none"] = "json_schema"
    """The format to try first. A server that refuses one is asked with the next."""
    max_tokens_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    extra_body: dict[str, JsonValue] = {}
    """Further fields for every request, such as one that turns thinking off."""

    @property
    def may_ask_ahead(self) -> bool:
        """A smaller budget is kept whole for the cutoff, when all the notes are in."""
        return self.token_budget >= _FULL_BUDGET

    @model_validator(mode="before")
    @classmethod
    def _default_reply_follows_a_small_budget(cls, table: Any) -> Any:
        """Each question reserves a whole reply, so a small budget could otherwise pay for none."""
        budget = table.get("token_budget") if isinstance(table, dict) else None
        if not isinstance(budget, int):
            return table
        share = max(_FEWEST_REPLY_TOKENS, budget // _REPLIES_IN_A_BUDGET)
        return {"reply_tokens": min(_REPLY_TOKENS, share)} | table

    @field_validator("extra_body")
    @classmethod
    def _leaves_our_fields(cls, fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if taken := [name for name in _OWN_FIELDS if name in fields]:
            raise ValueError(f"cannot set {taken[0]}, which e1brief fills in itself")
        return fields
