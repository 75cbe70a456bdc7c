import socket
from unittest.mock import Mock

import pytest

from e1brief.ops.web.address import page_url


@pytest.mark.parametrize(
    ("host", "bound", "url"),
    [
        ("localhost", "127.0.0.1", "http://localhost:8731/"),
        ("::1", "::1", "http://[::1]:8731/"),
        ("192.0.2.7", "192.0.2.7", "http://192.0.2.7:8731/"),
        ("", "0.0.0.0", "http://127.0.0.1:8731/"),
        ("::", "::", "http://[::1]:8731/"),
    ],
)
def test_links_lead_to_an_address_that_the_page_listens_on(host, bound, url):
    family = socket.AF_INET6 if ":" in bound else socket.AF_INET
    assert page_url(host, Mock(family=family, getsockname=lambda: (bound, 8731))) == url
