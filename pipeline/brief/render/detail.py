"""How much of its long lists a brief shows. The JSON always holds them whole."""

from typing import NamedTuple

BUDGET = 15 * 1024
"""The bytes of Markdown that an editor reads in one sitting."""


class Detail(NamedTuple):
    """Widths are in columns, of which a Chinese character takes two."""

    title_width: int
    """The width of a title that is repeated, or that is not an increment's."""
    quote_width: int
    rows: int
    """How many rows are shown of each list that can grow without bound."""
    examples: int
    """How many stories are named for each reason for passing one over."""
    reasons: int
    """How many reasons are given for an increment's importance."""
    folded: bool
    """Carried stories share a row a day, and older P1 entries are named by id alone."""

    @property
    def short_width(self) -> int:
        """The width of a name that only has to be recognised."""
        return self.title_width // 2 + 8


LEVELS = (
    Detail(title_width=160, quote_width=280, rows=12, examples=3, reasons=9, folded=False),
    Detail(title_width=90, quote_width=160, rows=8, examples=2, reasons=4, folded=False),
    Detail(title_width=72, quote_width=120, rows=6, examples=1, reasons=3, folded=True),
    Detail(title_width=60, quote_width=100, rows=4, examples=0, reasons=3, folded=True),
    Detail(title_width=48, quote_width=84, rows=3, examples=0, reasons=2, folded=True),
)
"""The most detailed comes first. No level drops a point, because it may qualify the point before it."""
