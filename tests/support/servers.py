"""Real Redis, PostgreSQL and PgBouncer on free loopback ports. Import the fixtures that a module needs."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
import redis


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=90):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.05)
    return value


def require_program(name, *folders):
    """Its path. Without it the test is skipped, and says why."""
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    if not found:
        pytest.skip(f"needs {name}, which is not installed")
    return found


class RedisServer:
    def __init__(self, folder):
        self.folder = folder
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis(port=self.port, host="127.0.0.1", retry=None)
        self.process = None

    def start(self, *options):
        command = [
            require_program("redis-server"),
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]
        self.process = subprocess.Popen([*command, *options], cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self._answers, "Redis to start")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, "redis-server exited"
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False


@pytest.fixture
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    server.start()
    yield server
    server.kill()


class PostgresServer:
    """It runs for the length of a `with` block, and may be stopped and started within it."""

    def __init__(self):
        folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._initdb = Path(require_program("initdb", *folders))
        self._port = free_port()
        self.address = f"postgresql://e1brief@127.0.0.1:{self._port}"

    def __enter__(self):
        self._options = _in_a_new_folder()
        create = "-D data -U e1brief -A trust -E UTF8 --no-locale --no-sync"
        subprocess.run([self._initdb, *create.split()], check=True, **self._options)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._options["cwd"])

    def start(self):
        serve = ["-D", "data", "-F", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        self._process = subprocess.Popen([self._initdb.with_name("postgres"), *serve], **self._options)
        wait_for(lambda: _accepts(f"{self.address}/postgres"), "PostgreSQL to start")

    def stop(self):
        self._process.send_signal(signal.SIGINT)
        self._process.wait()


@contextmanager
def pgbouncer(database_url, mode, sessions=20):
    """Give the address of that database through a PgBouncer in this pool mode."""
    program, database, port = require_program("pgbouncer", "/usr/sbin"), urlsplit(database_url), free_port()
    options = _in_a_new_folder()
    Path(options["cwd"], "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={database.port} user=e1brief\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        f"pool_mode = {mode}\ndefault_pool_size = {sessions}\n"
    )
    url = f"postgresql://e1brief@127.0.0.1:{port}{database.path}"
    with subprocess.Popen([program, "pgbouncer.ini"], **options) as process:
        try:
            wait_for(lambda: _accepts(url), "PgBouncer to start")
            yield url
        finally:
            process.kill()
            shutil.rmtree(options["cwd"])


@pytest.fixture(scope="module")
def postgres_server():
    """The address of a server, without a database name."""
    with PostgresServer() as server:
        yield server.address


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database. Import `postgres_server` too."""
    return empty_database(postgres_server)


def empty_database(postgres_server):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{postgres_server}/{name}"


def _in_a_new_folder():
    """Options for `Popen`. Both servers refuse to run as root, and pytest's folders are closed to others."""
    folder = tempfile.mkdtemp(prefix="e1brief-postgres-")
    options = {"cwd": folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)
        options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return options


def _accepts(url):
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True
