import pytest

from tests.support.bots import chat_bot
from tests.support.services import server

__all__ = ["server"]


@pytest.fixture
def bot():
    with chat_bot() as running:
        yield running
