"""The outcome of one check."""

from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    check: str
    level: Literal["ok", "warning", "error"]
    text: str
    remedy: str | None = None

    @property
    def exit_code(self) -> int:
        """As for every command, wrong settings give 2."""
        return 0 if self.level != "error" else 2 if self.check == "settings" else 1
