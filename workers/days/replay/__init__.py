"""Decides past days again with the workers' own code, without a broker, and writes nothing."""

from e1brief.workers.days.replay.days import Replayed, replay

__all__ = ["Replayed", "replay"]
