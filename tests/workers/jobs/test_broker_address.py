"""A real Redis with TLS and a Unix socket. The workers, `status` and `doctor` must agree on each address."""

import subprocess

import pytest

from e1brief.ops.doctor.services import check_broker
from e1brief.ops.status.broker import broker_state
from e1brief.schemas.errors import UsageError
from e1brief.workers.jobs.celery_app import CeleryBroker
from tests.support.servers import RedisServer, free_port, require_program, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def secure(tmp_path_factory):
    """Its certificate is its own authority, and names 127.0.0.1 but not localhost."""
    server = RedisServer(tmp_path_factory.mktemp("tls"))
    server.tls_port = free_port()
    create = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem "
        "-subj /CN=redis.invalid -addext subjectAltName=IP:127.0.0.1"
    )
    command = [require_program("openssl"), *create.split()]
    subprocess.run(command, cwd=server.folder, check=True, capture_output=True)
    options = "--tls-cert-file cert.pem --tls-key-file key.pem --tls-auth-clients no --unixsocket socket"
    server.start("--tls-port", str(server.tls_port), *options.split())
    yield server
    server.kill()


@pytest.mark.parametrize(
    ("address", "authority", "refusal"),
    [
        ("rediss://127.0.0.1:{port}/0", False, "self-signed"),
        ("rediss://127.0.0.1:{port}/0", True, None),
        ("rediss://localhost:{port}/0", True, "Hostname mismatch"),
        ("rediss://localhost:{port}/0?ssl_check_hostname=false", True, None),
        ("rediss://localhost:{port}/0?ssl_cert_reqs=CERT_NONE", False, None),
        ("rediss://localhost:{port}/0?ssl_cert_reqs=none", False, None),
        ("rediss://127.0.0.1:{port}/0?ssl_cert_reqs=CERT_REQUIRED", False, "self-signed"),
        ("rediss://127.0.0.1:{port}/0?ssl_cert_reqs=CERT_REQUIRED", True, None),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={folder}/cert.pem", False, None),
        ("redis+socket://{folder}/socket", False, None),
        ("redis+socket://{folder}/socket?virtual_host=2", False, None),
        ("redis+socket://{folder}/absent", False, "no connection"),
    ],
)
def test_all_connect_alike(secure, monkeypatch, address, authority, refusal):
    url = address.format(port=secure.tls_port, folder=secure.folder)
    monkeypatch.setenv("E1BRIEF_BROKER_URL", url)
    if authority:
        monkeypatch.setenv("E1BRIEF_BROKER_CA_FILE", str(secure.folder / "cert.pem"))
    broker = CeleryBroker(url)
    reached = broker.is_empty("jay")
    broker.close()
    [diagnosis], state = check_broker(), broker_state()

    assert (reached, state.state, diagnosis.level) == (
        (False, "down", "error") if refusal else (True, "up", "ok")
    )
    assert (refusal or "version") in diagnosis.text


def test_a_worker_does_its_jobs_over_tls(secure, tonight, cluster):
    cluster.env["E1BRIEF_BROKER_URL"] = f"rediss://127.0.0.1:{secure.tls_port}/1"
    cluster.env["E1BRIEF_BROKER_CA_FILE"] = str(secure.folder / "cert.pem")
    tonight.drop(0)
    cluster.start("watch", "jay")
    wait_for(lambda: "task done" in cluster.log("jay"), "a job")


def test_a_wrong_tls_setting_is_named(tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="ssl_cert_reqs"):
        CeleryBroker("rediss://127.0.0.1/0?ssl_cert_reqs=perhaps")
    monkeypatch.setenv("E1BRIEF_BROKER_CA_FILE", str(tmp_path / "absent.pem"))
    with pytest.raises(UsageError, match="E1BRIEF_BROKER_CA_FILE"):
        CeleryBroker("rediss://127.0.0.1/0")
