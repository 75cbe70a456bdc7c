"""The reference pages stay in step with the code."""

import json
import os
import re
import subprocess
import tomllib
from pathlib import Path

import pytest
import typer
from pydantic import BaseModel

from e1brief.ops.cli.main import app
from e1brief.schemas.settings import DeliverySettings, Settings, SourceSettings, TopicSettings
from e1brief.schemas.settings.environment import Environment
from e1brief.workers.workspace.settings import open_workspace
from tests.support.command import INSTALLED

DOCS = Path(__file__).parent.parent / "docs"
SETTINGS = (DOCS / "settings.md").read_text(encoding="utf-8")
COMMANDS = (DOCS / "commands.md").read_text(encoding="utf-8")
TABLES = {
    "Top level": Settings,
    "`[topics.NAME]`": TopicSettings,
    "`[[sources]]`": SourceSettings,
    "`[[deliveries]]`": DeliverySettings,
} | {f"`[{name}]`": type(value) for name, value in Settings() if isinstance(value, BaseModel)}


def rows_under(heading):
    """Each row's name, and its second cell."""
    section = SETTINGS.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", section, re.MULTILINE))


@pytest.mark.parametrize(("heading", "table"), TABLES.items())
def test_every_setting_is_documented_with_its_default(heading, table):
    rows = rows_under(heading)
    own_sections = re.findall(r"^## `\[+(\w+)", SETTINGS, re.MULTILINE) if table is Settings else []
    assert set(rows) == set(table.model_fields) - set(own_sections)
    defaults = table.model_construct().model_dump(mode="json") | {"cutoff": f"{Settings().cutoff:%H:%M}"}
    written = {name: json.loads(cell.strip("`")) for name, cell in rows.items() if cell.startswith("`")}
    assert written == {name: defaults[name] for name in rows if defaults.get(name) is not None}


def test_every_variable_is_documented():
    assert set(rows_under("Environment")) == {f"E1BRIEF_{name.upper()}" for name in Environment.model_fields}


def test_the_examples_of_settings_are_valid(tmp_path):
    text = "\n".join(re.findall(r"```toml\n(.*?)```", SETTINGS, re.DOTALL))
    (tmp_path / "e1brief.toml").write_text(text, encoding="utf-8")
    assert open_workspace(tmp_path).settings.model_fields_set == set(tomllib.loads(text))


def test_every_command_and_option_is_documented():
    commands = typer.main.get_command(app).commands
    options = {
        option
        for command in commands.values()
        for each in command.params
        for option in each.opts
        if option.startswith("--")
    }
    assert {name for name in commands if f"`{name} " not in COMMANDS} == set()
    assert options - set(re.findall(r"--[\w-]+", COMMANDS)) == set()


def anchors_of(page):
    text = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*DOCS.glob("*.md"), *DOCS.parent.glob("README*.md")], ids=lambda page: page.name
)
def test_every_link_of_the_manual_leads_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


@pytest.mark.slow
def test_the_first_week_runs_as_it_is_written(tmp_path):
    walk = (DOCS / "getting-started.md").read_text(encoding="utf-8")
    script = "".join(re.findall(r"```sh\n(.*?)```", walk, re.DOTALL))
    env = os.environ | {"PATH": f"{INSTALLED.parent}:{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-e", "-c", script], cwd=tmp_path, env=env, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    document = (tmp_path / "ws/knowledge/inference.md").read_text(encoding="utf-8")
    assert "FairSlot" not in document
    assert re.search(r"TideCache.*\n  - 2026-09-17 更新", document)
    assert "e1brief 2026-09-16" in document
