from tests.support.clock import clock
from tests.support.cluster import cluster
from tests.support.model import model
from tests.support.servers import postgres_server, postgres_url, redis_server
from tests.support.tonight import site, tonight

__all__ = ["clock", "cluster", "model", "postgres_server", "postgres_url", "redis_server", "site", "tonight"]
