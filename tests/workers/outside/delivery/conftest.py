import pytest

from tests.support.bots import chat_bot


@pytest.fixture
def bot():
    with chat_bot() as running:
        yield running
