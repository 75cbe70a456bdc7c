"""How long to wait before trying again. Sources, the model, deliveries and jobs all wait by this rule."""

from typing import NamedTuple

MOST_DOUBLINGS = 32


class Backoff(NamedTuple):
    """A wait in seconds that doubles with each failure in a row."""

    first: float
    longest: float

    def after(self, failures: int, asked: float = 0) -> float:
        """The wait after so many failures. A longer one that a service `asked` for holds, up to `longest`."""
        doubled = self.first * 2.0 ** min(failures - 1, MOST_DOUBLINGS)
        return min(max(doubled, asked), self.longest)
