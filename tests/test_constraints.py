"""`make constraints` pins what one Python has installed, and the pins must suit every other one too."""

import tomllib
from importlib.metadata import distributions
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

ROOT = Path(__file__).parent.parent
LATER_RELEASES = 3


def test_every_pin_installs_from_the_first_release_of_each_promised_python():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    oldest = Version(project["requires-python"].removeprefix(">="))
    pythons = [oldest, *(Version(f"3.{oldest.minor + n + 1}") for n in range(LATER_RELEASES))]
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8").split()
    needs = {
        pin: SpecifierSet(one.metadata.get("Requires-Python", ""))
        for one in distributions()
        if (pin := f"{one.name}=={one.version}") in pins
    }
    assert needs
    assert {pin: str(need) for pin, need in needs.items() if not all(map(need.contains, pythons))} == {}
