"""The sources that `init` offers."""

from importlib.resources import files


def starter_sources() -> str:
    return files("e1brief.workers.outside.sources").joinpath("starter.toml").read_text(encoding="utf-8")
