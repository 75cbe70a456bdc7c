import os
from pathlib import Path

import pytest

from tests.support.command import run_command

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(autouse=True)
def _no_deployment_variables(monkeypatch):
    """A developer's own broker, database or model must never be reached from a test."""
    for name in [name for name in os.environ if name.startswith("E1BRIEF_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpus and recordings in ../shared")
    return folder


@pytest.fixture(scope="session")
def corpus(shared):
    return shared / "corpus" / "august"


@pytest.fixture(scope="session")
def e1brief():
    """Run the command in a process of its own."""
    return run_command
