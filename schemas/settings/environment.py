"""Secrets and deployment, from `E1BRIEF_*` variables."""

from typing import Annotated

from pydantic import BeforeValidator, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Environment(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="E1BRIEF_", env_ignore_empty=True, frozen=True)

    broker_url: SecretStr | None = None
    broker_ca_file: str | None = None
    """The certificate of a private authority that signed the one of a `rediss://` broker."""
    database_url: SecretStr | None = None
    llm_base_url: str | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    token: SecretStr | None = None
    github_token: SecretStr | None = None
    fake_ip: Annotated[bool, BeforeValidator(lambda value: str(value).lower() in ("true", "1"))] = False
    """A proxy with fake-IP DNS takes this machine's traffic, though no variable names it."""
    public_url: str | None = None
    """Where readers reach the web page, for links in pushes and feeds."""
