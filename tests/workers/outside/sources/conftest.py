from tests.support.services import server  # noqa: F401
