"""Asks the broker whether it is there."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from e1brief.schemas.errors import E1briefError
from e1brief.schemas.settings.environment import Environment
from e1brief.schemas.status import Server

if TYPE_CHECKING:
    from redis import Redis

TIMEOUT_SECONDS = 2


def broker_state() -> Server:
    if (url := Environment().broker_url) is None:
        return Server(state="absent")
    try:
        with redis_at(url.get_secret_value()) as client:
            client.ping()
    except E1briefError as error:
        return Server(state="down", error=str(error))
    return Server(state="up")


@contextmanager
def redis_at(url: str) -> Iterator["Redis"]:
    """A client that tries once. Its failures name neither the address nor the password."""
    import redis

    from e1brief.workers.jobs.celery_app import redis_client

    try:
        with redis_client(url, TIMEOUT_SECONDS) as client:
            yield client
    except (ValueError, TypeError):
        raise E1briefError("E1BRIEF_BROKER_URL is not a redis:// address") from None
    except redis.AuthenticationError:
        raise E1briefError("the password was refused") from None
    except redis.TimeoutError:
        raise E1briefError(f"no answer within {TIMEOUT_SECONDS} s") from None
    except redis.ConnectionError as error:
        if isinstance(cause := error.__context__, ssl.SSLCertVerificationError):
            advice = "for a private authority, set E1BRIEF_BROKER_CA_FILE"
            raise E1briefError(f"its certificate was refused: {cause.verify_message}; {advice}") from None
        raise E1briefError("no connection") from None
    except redis.RedisError:
        raise E1briefError("the command was refused") from None
