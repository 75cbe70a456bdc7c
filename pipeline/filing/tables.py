"""Writes entries as rows of a table that somebody else laid out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from e1brief.pipeline.filing.editable import EditableFile, Insertion
from e1brief.pipeline.filing.entry_text import EntryText, link_to
from e1brief.pipeline.filing.imitation import in_shape, room_like, tag_like, venue_of
from e1brief.pipeline.filing.listings import examples_of, members_of, named_columns
from e1brief.pipeline.filing.ordering import Run, in_order
from e1brief.pipeline.filing.shapes import LINK, Shape, shape_of, words_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.escaping import escape
from e1brief.pipeline.markdown.tables import BORDER
from e1brief.pipeline.text.display import NAME, width_of
from e1brief.pipeline.text.names import versions_in

EMPTY = "–"
_WIDEST_PLACEHOLDER = 6
_NARROWEST_PROSE = 24


def continue_table(file: EditableFile, table: Block, entries: Sequence[EntryText]) -> Iterator[Insertion]:
    """Add the entries as rows. A numbered table gets them at its end, since its numbers must stay."""
    layout = TableLayout(file, table)
    # A table without rows ends with the line of dashes, which is no block.
    end = max(table.last, table.first + 1)
    for run, before in [Run(entries, None)] if layout.is_numbered else in_order(entries, table, file):
        yield Insertion(before.first - 1 if before else end, layout.rows(run))


class TableLayout:
    """Writes rows for one table. It learns what a column holds from its cells, or else from its heading."""

    def __init__(self, file: EditableFile, table: Block) -> None:
        self._cues, self._named = file.cues, named_columns(table, file.cues)
        self._width = len(table.children[0].children)
        lines = [file.line(row.first).strip() for row in examples_of(table, file)]
        rows = [BORDER.split(line.removeprefix("|")) for line in lines]
        self._cells = [[row[at].strip() for row in rows if at < len(row)] for at in range(self._width)]
        self._shapes = [shape_of(cells, file.cues) for cells in self._cells]
        self._padding = " " * (" |" in (lines or [file.line(table.first)])[0])
        count = members_of(table)[-1].children[0].text if lines else ""
        self.is_numbered = self._width > 1 and count.isdecimal() and len(count) < 4 and 0 not in self._named
        self._count = int(count) if self.is_numbered else 0
        self._columns = self._assigned()

    def rows(self, entries: Sequence[EntryText], *, counted_on: bool = True) -> list[str]:
        return [self._row(entry, place) for place, entry in enumerate(entries, self._count * counted_on + 1)]

    def _assigned(self) -> dict[str, int]:
        """The first column of each kind."""
        columns: dict[str, int] = {"number": 0} if self.is_numbered else {}
        for at in range(int(self.is_numbered), self._width):
            named, shown = self._named.get(at, ""), self._shapes[at].widths.keys()
            if shown and shown <= {"link", "code", "address", "id"} and named != "code":
                named = "code" if shown == {"code"} else "link"
            elif shown == {"tag"} and named not in ("date", "year"):
                named = "tag"
            if named == "title" and named in columns:  # The narrower of the two holds a short name.
                columns["name"], columns[named] = sorted(
                    (columns[named], at), key=lambda one: sum(self._widths(one))
                )
            columns.setdefault(named, at)
        columns.pop("", None)
        free = [at for at in range(self._width) if at not in columns.values()]
        if "title" not in columns:
            title = free.pop(0) if free else 0
            columns = {kind: at for kind, at in columns.items() if at != title} | {"title": title}
        wordy = (at for at in free if self._cells[at] and median(self._widths(at)) >= _NARROWEST_PROSE)
        if "points" not in columns and (at_last := max(wordy, default=None)) is not None:
            columns["points"] = at_last
        return columns

    def _row(self, entry: EntryText, place: int) -> str:
        columns = self._columns
        room = room_like(max(self._widths(columns["points"]), default=0)) if "points" in columns else 0
        summary = entry.summary(room)
        known = {
            "number": str(place),
            "points": summary,
            "name": escape(named[1]) if (named := NAME.match(entry.increment.title)) else "",
            "standing": entry.standing,
            "authors": escape(entry.increment.authors or ""),
            "venue": venue_of(entry),
            "version": escape(
                Key(entry.increment.key).tag or max(versions_in(entry.increment.title), default="")
            ),
            "title": self._title(entry, summary) + entry.warning,
        }
        cells = {
            at: known[kind] if kind in known else self._cell(kind, entry) for kind, at in columns.items()
        }
        texts = [cells.get(at) or self._placeholder(at) for at in range(self._width)]
        shows_standing = "standing" in columns or "standing" in self._shapes[columns["title"]].widths
        comment = entry.comment(" ".join(texts), shows_standing=shows_standing)
        texts[columns.get("standing", columns["title"])] += f" {comment}"
        return "|" + "|".join(text.join((self._padding, self._padding)) for text in texts) + "|"

    def _title(self, entry: EntryText, summary: str) -> str:
        shape = self._shapes[self._columns["title"]]
        if "title" not in shape.widths:
            shape = shape_of(["Title"], self._cues)
        shape = Shape(tuple(one for one in shape.groups if one.parts[0].kind != "summary"), shape.widths)
        title = in_shape(entry, shape, self._cues, "" if "name" in self._columns else summary)
        return (
            title
            if shape.has_link or "link" in self._columns or not entry.url
            else f"{title} {link_to(entry.url)}"
        )

    def _cell(self, kind: str, entry: EntryText) -> str:
        at = self._columns[kind]
        if kind in ("date", "year", "tag"):
            example = next((words_of(one) for one in self._cells[at] if any(map(str.isdigit, one))), "")
            return tag_like(example, entry, entry.published[: 1 if kind == "year" else 3])
        url = entry.code_url if kind == "code" else entry.url
        linked = [cell for cell in self._cells[at] if LINK.search(cell)]
        shape = shape_of(linked, self._cues) if kind == "code" else self._shapes[at]
        fits = shape.widths.keys() <= ({"code"} if kind == "code" else {"link", "code", "address", "id"})
        return (fits and in_shape(entry, shape, self._cues)) or (link_to(url) if url else "")

    def _placeholder(self, at: int) -> str:
        """What the neighbours write where they have no link or no value."""
        of_links = at in (self._columns.get("code"), self._columns.get("link"))
        short = (one for one in self._cells[at] if len(one) <= _WIDEST_PLACEHOLDER)
        blanks = Counter(one for one in short if of_links or not one.strip("-–—/ ") or one.lower() == "n/a")
        return blanks.most_common(1)[0][0] if blanks else EMPTY

    def _widths(self, at: int) -> list[int]:
        return [width_of(words_of(cell)) for cell in self._cells[at]]
