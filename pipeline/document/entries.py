"""Finds what a document already holds: in paragraphs, list items, table rows and headings."""

import re
from collections.abc import Iterable, Iterator, Sequence

from e1brief.pipeline.document.clauses import MarkedClause, clauses_of
from e1brief.pipeline.document.marks import FILED, Filed, filed_on, standing_in, standing_marks
from e1brief.pipeline.document.titles import filed_title, marked_title, plain_title
from e1brief.pipeline.links.identity import current_key, key_of, key_with_fragment, keys_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.blocks import Block
from e1brief.pipeline.markdown.inline import Link, Text, is_wide
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.names import is_coined, names_in
from e1brief.schemas.base import Lines
from e1brief.schemas.document import Entry, Standing

SHORT = 60
"""A bullet or clause up to this long that opens with a name is an entry by bare name."""
MOST_TEXT = 2_000


def keys_of(bodies: Iterable[Text]) -> tuple[str, ...]:
    """The identities of the links and bare ids."""
    keys = (key for body in bodies for key in (*_keys_of_links(body.links), *keys_in(body.text)))
    return tuple(dict.fromkeys(key for key in keys if key))


def own_keys(block: Block) -> tuple[str, ...]:
    """The keys of a filed entry: of the links with words on its first line, or else its first bare one."""
    bodies = [leaf.body for leaf in block.walk() if leaf.body.line == block.first]
    links = (
        link for body in bodies for link in body.links if link.start < link.end <= (*body.breaks, link.end)[0]
    )
    return tuple(dict.fromkeys(key for key in _keys_of_links(links) if key)) or keys_of(bodies)[:1]


def _keys_of_links(links: Iterable[Link]) -> Iterator[Key | None]:
    for link in links:
        yield key_of(link.url)
        if "#" in link.url:
            yield key_with_fragment(link.url)


def is_navigation(body: Text) -> bool:
    """Whether the text is a line of a table of contents, or a link back to one."""
    linked = sum(link.end - link.start for link in body.links)
    return 2 * linked > len(body.text) and all(link.url == "#" for link in body.links)


class EntryReader:
    """Reads the entries of one file."""

    def __init__(self, path: str, text: str, cues: Cues) -> None:
        self.path, self.cues = path, cues
        self.lines = text.split("\n")

    def read(self, blocks: Sequence[Block], standing: Standing) -> Iterator[Entry]:
        """The entries of sibling blocks. `standing` holds where they have no mark of their own."""
        announced: Standing | None = None
        for block in blocks:
            yield from self._block(block, announced or standing)
            leads_in = block.kind in ("paragraph", "summary") and not keys_of([block.body])
            leads_in = leads_in and (
                block.text.endswith((":", "：")) or _is_only_a_mark(block.text, self.cues)
            )
            announced = standing_in(block.text, self.cues) if leads_in else None

    def _block(self, block: Block, standing: Standing) -> Iterator[Entry]:
        if block.kind in ("paragraph", "item", "row") and (
            filed := filed_on(self.lines[block.first - 1], self.cues)
        ):
            yield from self._filed(block, filed)
        elif block.kind == "item":
            yield from self._item(block, standing)
        elif block.kind == "row":
            yield from self._row(block, standing) if not block.level else ()
        elif block.kind == "heading" and not (
            keys_of([block.body]) or any(map(is_coined, names_in(block.text)))
        ):
            return
        elif block.kind in ("paragraph", "heading", "summary"):
            yield from self._passage(block.body, standing, listed=block.kind != "paragraph")
        elif block.kind == "code":
            # Such as BibTeX. The names in code are identifiers, not products.
            if keys := keys_of([block.body]):
                yield Entry(
                    path=self.path, lines=(block.first, block.last), text=block.text[:MOST_TEXT], keys=keys
                )
        else:
            yield from self.read(block.children, standing)

    def _filed(self, block: Block, filed: Filed) -> Iterator[Entry]:
        """Read what E2 filed as one entry, and then the updates that it has nested under it since."""
        nested = (one for one in block.walk() if one.kind == "item" and one.first > block.first)
        updates = [one for one in nested if FILED.search(self.lines[one.first - 1])]
        last = updates[0].first - 1 if updates else block.last
        bodies = [leaf.body for leaf in block.walk() if (leaf.text or leaf.body.links) and leaf.first <= last]
        own = () if filed.is_update and not filed.key else own_keys(block)
        title = None if filed.is_update else filed_title(bodies, self.cues)
        yield Entry(
            path=self.path,
            lines=(block.first, last),
            text=" ".join(body.text.strip() for body in bodies),
            keys=tuple(dict.fromkeys((current_key(filed.key), *own) if filed.key else own)),
            title=title,
            names=names_in(title or ""),
            standing=filed.standing,
            filed=filed.date,
            is_update=filed.is_update,
        )
        yield from self.read(updates, filed.standing)

    def _item(self, item: Block, standing: Standing) -> Iterator[Entry]:
        if not item.children or item.children[0].kind != "paragraph":
            yield from self.read(item.children, standing)
            return
        lead, *rest = item.children
        fields = [leaf for block in rest for leaf in block.walk() if _is_only_a_mark(leaf.text, self.cues)]
        if fields and not _is_only_a_mark(lead.text, self.cues):
            standing = standing_in(fields[0].text, self.cues) or standing
        yield from self._passage(lead.body, standing, listed=True, last=item.last)
        yield from self.read(rest, standing_in(lead.text, self.cues) or standing)

    def _row(self, row: Block, standing: Standing) -> Iterator[Entry]:
        bodies = [cell.body for cell in row.children]
        text = " | ".join(cell.text for cell in row.children)
        titles = (
            marked_title(body, self.cues) or plain_title(body.text, self.cues)
            for body in bodies
            if not keys_in(body.text)
        )
        keys, title = keys_of(bodies), next(filter(None, titles), None)
        named = title if keys or names_in(title or "") else None
        yield from self._entry(
            (row.first, row.last), text, keys, named, standing_in(text, self.cues) or standing
        )

    def _passage(self, body: Text, standing: Standing, listed: bool, last: int = 0) -> Iterator[Entry]:
        if is_navigation(body):
            return
        keys, title, marks = (
            keys_of([body]),
            marked_title(body, self.cues),
            standing_marks(body.text, self.cues),
        )
        papers = sum(Key(key).kind_with(self.cues) == "paper" for key in keys)
        several = papers > 1 or len(marks) > 1 or body.text.count(" + ") > 1
        clauses = clauses_of(body, self.cues, commas=len(marks) > 1) if several or not title else []
        if len(clauses) > 1 and (several or (marks and not listed) or _enumerates(clauses)):
            yield from self._clauses(clauses, standing)
            return
        if title is None and (keys or not body.bold) and (listed or len(body.text) <= SHORT):
            title = _bare_title(body.text, bool(keys or marks), self.cues)
        lines = (body.line, max(last, body.line + len(body.breaks)))
        yield from self._entry(lines, body.text, keys, title, standing_in(body.text, self.cues) or standing)

    def _clauses(self, clauses: list[MarkedClause], standing: Standing) -> Iterator[Entry]:
        for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
            body, keys = clause.body, keys_of([clause.body])
            # "Foo does this. It is preparatory for now."
            about_this = following and not names_in(following.body.text) and not keys_of([following.body])
            own = clause.standing or (following.standing if following and about_this else None)
            title = marked_title(body, self.cues) or (
                _bare_title(body.text, bool(keys), self.cues) if clause.listed or keys else None
            )
            lines = (body.line, body.line + len(body.breaks))
            yield from self._entry(lines, body.text.strip(" +＋、，,；;"), keys, title, own or standing)

    def _entry(
        self, lines: Lines, text: str, keys: tuple[str, ...], title: str | None, standing: Standing
    ) -> Iterator[Entry]:
        names = names_in(text)
        if keys or names or title:
            text = text.strip()[:MOST_TEXT]
            yield Entry(
                path=self.path, lines=lines, text=text, keys=keys, title=title, names=names, standing=standing
            )


def _bare_title(text: str, vouched: bool, cues: Cues) -> str | None:
    """Take unmarked words as a title if they come with a link or a mark, or are little but a name."""
    title = plain_title(text, cues)
    if title is None or vouched:
        return title
    name = re.split("[:：]", title, maxsplit=1)[0].strip()
    words = name.split()
    if not words or len(words) > 8 or len(name) > SHORT or sum(map(is_wide, name)) > 4 or name[-1] in "?？":
        return None
    capitalised = name.isascii() and name[0].isupper() and not any(word[0].islower() for word in words)
    return name if capitalised or is_coined(words[0].partition("/")[0]) else None


def _enumerates(clauses: Sequence[MarkedClause]) -> bool:
    """Whether most of the passage is a list of names."""
    named = sum(len(clause.body.text) for clause in clauses if clause.listed and names_in(clause.body.text))
    return 2 * named > sum(len(clause.body.text) for clause in clauses)


def _is_only_a_mark(text: str, cues: Cues) -> bool:
    """Whether the text only gives a standing, as `Status: preparatory` does."""
    return len(text) <= 24 and bool(standing_marks(text, cues)) and not any(map(is_coined, names_in(text)))
