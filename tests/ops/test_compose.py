"""docker-compose.yml, as the Compose client reads it. No engine is needed, and no image is built."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa

from e1brief.workers.ledger.backlog import ROLES
from e1brief.workers.ledger.connection import Ledger
from tests.support.cluster import PROJECT, cluster
from tests.support.servers import RedisServer, free_port, require_program, wait_for
from tests.support.tonight import statuses, tonight

__all__ = ["cluster", "tonight"]


@pytest.fixture(scope="module")
def services():
    command = [require_program("docker-compose"), "--profile", "prometheus", "config", "--format", "json"]
    env = {"PATH": os.environ["PATH"], "E1BRIEF_TOKEN": "a-token-for-this-test"}
    result = subprocess.run(command, cwd=PROJECT, env=env, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


def test_every_service_restarts_is_checked_and_is_not_root(services):
    assert set(services) == {*ROLES, "watcher", "scheduler", "web", "redis", "prometheus"}
    for service in services.values():
        assert service["restart"] == "unless-stopped"
        assert service["healthcheck"]["test"][0] == "CMD"
        assert service["user"].partition(":")[0] not in ("0", "root")
        assert {port["host_ip"] for port in service.get("ports", ())} <= {"127.0.0.1"}
    assert "ports" not in services["redis"]


def test_one_service_builds_the_image_and_none_pulls_it(services):
    ours = [service for service in services.values() if service["image"] == "e1brief"]
    ways = sorted((service["pull_policy"], "build" in service) for service in ours)
    assert ways == [("build", True), *[("never", False)] * 7]


def test_the_ledger_is_on_a_named_volume(services):
    for name in (*ROLES, "watcher", "scheduler", "web"):
        assert services[name]["environment"]["E1BRIEF_DATABASE_URL"] == "sqlite:////ledger/ledger.db"
        assert {volume["target"]: volume["type"] for volume in services[name]["volumes"]}[
            "/ledger"
        ] == "volume"


def test_the_dockerfile_copies_what_exists_and_is_let_through():
    text = (PROJECT / "ops" / "Dockerfile").read_text()
    copied = {
        name for line in re.findall(r"^COPY (?!--)(.*) \S+$", text, re.MULTILINE) for name in line.split()
    }
    assert copied == set(re.findall(r"!(.*)", (PROJECT / "ops" / "Dockerfile.dockerignore").read_text()))
    assert all((PROJECT / name).exists() for name in copied)
    assert re.search(r"^USER 1000$", text, re.MULTILINE)


@pytest.mark.slow
def test_its_very_commands_publish_a_brief_and_pass_their_health_checks(services, tonight, cluster, tmp_path):
    redis = RedisServer(tmp_path)
    here = {
        "/workspace": str(tonight.root),
        "////ledger/": f"///{tmp_path}/",
        "redis:6379": f"127.0.0.1:{redis.port}",
        "0.0.0.0": "127.0.0.1",
        "8731": str(free_port()),
    }

    def local(text):
        return re.sub("|".join(map(re.escape, here)), lambda found: here[found[0]], text)

    def command(words):
        return [Path(sys.executable).with_name(words[0]), *map(local, words[1:])]

    def healthy(service):
        check = command(service["healthcheck"]["test"][1:])
        return (
            subprocess.run(check, env=os.environ | cluster.env, capture_output=True, check=False).returncode
            == 0
        )

    ours = {name: service for name, service in services.items() if service["image"] == "e1brief"}
    cluster.env |= {name: local(value) for name, value in ours["watcher"]["environment"].items()}
    cluster.ledger = Ledger(sa.make_url(cluster.env["E1BRIEF_DATABASE_URL"]))
    assert not healthy(ours["jay"])
    redis.start(*services["redis"]["command"][1:])
    try:
        assert redis.client.config_get("appendonly", "maxmemory-policy") == {
            "appendonly": "yes",
            "maxmemory-policy": "noeviction",
        }
        for name, service in ours.items():
            cluster.launch(name, command(service["command"]))
        cluster.await_roles(*ROLES, "watcher", "scheduler")
        paths = tonight.drop()
        tonight.close(3)
        for name, service in ours.items():
            wait_for(lambda service=service: healthy(service), f"{name} to be healthy")
        assert statuses(wait_for(tonight.brief, "the brief")) == dict.fromkeys(paths, "read")
    finally:
        redis.kill()
