"""The key of a link: one identity for all the addresses of a thing, which also says what kind it is."""

import re
from collections.abc import Iterable
from functools import lru_cache

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.links.id_types import ID_TYPES, IdType, Kind, PlainKind
from e1brief.pipeline.links.site_table import SiteTable, split_site
from e1brief.pipeline.memo import A_DAY, WordCache
from e1brief.pipeline.text.cues import Cues, built_in_cues

_PAGE, _UNLINKED = "url", "text"
_INDEX = re.compile("|".join(catalogue("links")["addresses"]["indexes"]))
_ENTRY_PAGE = re.compile(
    r"(?:[^?]*/(?:{})(?:\.\w+)?(?:/[\d/-]+)?)".format(
        "|".join(catalogue("links")["addresses"]["entry_pages"])
    )
)
_FRAGMENT = re.compile(r"#(?![/!])")


class Key(str):
    """A key such as `arxiv:2401.00001`, `github:acme/store#12` or `url:acme.example/post`.

    Keys are stored and published as plain strings, so `Key(story.key)` is how to ask about one. Every stage
    does so, and gets the same object, whose parts are read only once.
    """

    __slots__ = ("_id_type", "_parts", "host", "kind", "name", "scheme", "series")

    scheme: str
    name: str
    """All that follows the scheme."""
    kind: PlainKind
    """The kind as far as the key alone tells it. Only `kind_with` can tell a paper or a thread."""
    host: str
    """The host of a plain page. It is empty for an identifier, which many hosts may serve."""
    series: IdType | None
    """The series in which it has a number or a tag, such as arXiv's papers or the CVE list."""
    _id_type: IdType | None
    _parts: dict[str, str]

    def __new__(cls, text: str) -> "Key":
        return _KEYS[text]

    def __reduce__(self) -> tuple[type["Key"], tuple[str]]:
        return Key, (str(self),)

    @classmethod
    def of(cls, id_type: str, /, **parts: str) -> "Key":
        """The key of an identifier, by the name of its table in `data/links/ids.toml`."""
        table = ID_TYPES[id_type]
        spelt = {
            name: part.upper() if table.capitals.fullmatch(part) else part for name, part in parts.items()
        }
        return cls(table.key.format_map(spelt))

    @classmethod
    def of_arxiv(cls, number: str) -> "Key":
        return cls.of("arxiv", number=number)

    @classmethod
    def of_page(cls, address: str) -> "Key":
        return cls(f"{_PAGE}:{address}")

    @classmethod
    def of_text(cls, digest: str) -> "Key":
        """The key of a story that has neither a link nor an identifier."""
        return cls(f"{_UNLINKED}:{digest}")

    def kind_with(self, cues: Cues) -> Kind:
        """The kind, where the user's cues may make a plain page a paper or a thread."""
        if self._id_type:
            return self._id_type.kind
        return "unlinked" if self.scheme == _UNLINKED else _kind_of_page(self.page.name, cues)

    @property
    def is_numbered(self) -> bool:
        """Whether it has a number in a series, so that another number there is surely another thing."""
        return self.series is not None

    @property
    def arxiv(self) -> str:
        """The arXiv id. It is empty for any other key."""
        return self.name if self.scheme == "arxiv" else ""

    @property
    def number(self) -> str:
        """The number of a ticket, a paper or a vulnerability. It is empty for any other key."""
        return self._parts.get("number", "")

    @property
    def tag(self) -> str:
        """The tag of a release. It is empty for any other key."""
        return self._parts.get("tag", "")

    @property
    def project(self) -> "Key | None":
        """The key of the repository that this is, or that this release or ticket belongs to."""
        spelling = self._id_type and self._id_type.project
        return Key(spelling.format_map(self._parts)) if spelling else None

    @property
    def project_name(self) -> str:
        """The repository's name without its owner. It is empty where there is no project."""
        return self._parts.get("name", "")

    def ticket(self, number: str) -> "Key":
        """The key of the ticket that has this number in the same project."""
        return Key(f"{self.project}#{number}")

    @property
    def page(self) -> "Key":
        """The key without the fragment that tells it from other things on its page."""
        return Key(_FRAGMENT.split(self)[0]) if "#" in self and self.scheme == _PAGE else self

    @property
    def fragment(self) -> str:
        return self[len(self.page) + 1 :]

    @property
    def holds_entries(self) -> bool:
        """Whether its page is a changelog or the like."""
        return _ENTRY_PAGE.fullmatch(self.page) is not None

    @property
    def is_home(self) -> bool:
        return self.scheme == _PAGE and "/" not in self

    @property
    def url(self) -> str | None:
        """The usual address of an identifier. A plain page has none: its key has lost the spelling."""
        return self._id_type.address.format_map(self._parts) if self._id_type else None

    @property
    def label(self) -> str:
        """A short name such as `arXiv:2401.00001` or `store#12`. It is empty where the type gives none."""
        return self._id_type.label.format_map(self._parts) if self._id_type else ""


def _read(text: str) -> Key:
    key = str.__new__(Key, text)
    key.scheme, _, key.name = text.partition(":")
    key.host = split_site(key.name)[0] if key.scheme == _PAGE else ""
    key._id_type, key._parts = id_type, parts = _identifier_in(text)
    key.series = id_type if "number" in parts or "tag" in parts else None
    match id_type and id_type.kind:
        case "release" | "ticket" | "repository" as kind:
            key.kind = kind
        case _:
            key.kind = "unlinked" if key.scheme == _UNLINKED else "other"
    return key


_KEYS = WordCache(_read, most=8 * A_DAY)


def _identifier_in(key: str) -> tuple[IdType | None, dict[str, str]]:
    for id_type in ID_TYPES.values():
        if found := id_type.stored.fullmatch(key):
            return id_type, found.groupdict()
    return None, {}


@lru_cache(maxsize=1 << 14)
def _kind_of_page(address: str, cues: Cues) -> Kind:
    return _sites(cues).get(address) or ("index" if _INDEX.fullmatch(address) else "page")


@lru_cache(maxsize=8)
def _sites(cues: Cues) -> SiteTable[Kind]:
    names: dict[Kind, str] = {"paper": "site_paper", "thread": "site_thread"}
    return SiteTable((kind, cues.get(name, ()) + built_in_cues()[name]) for kind, name in names.items())


def arxiv_ids_of(keys: Iterable[str]) -> list[str]:
    """The arXiv ids among these keys, in order and each once."""
    return list(dict.fromkeys(number for key in keys if (number := Key(key).arxiv)))


def numbered_apart(ones: Iterable[str], others: Iterable[str]) -> bool:
    """Whether both sides have a number in one series, such as arXiv or CVE, and share none in it."""
    mine, theirs = _by_series(ones), _by_series(others)
    return any(mine[series].isdisjoint(theirs[series]) for series in mine.keys() & theirs.keys())


def _by_series(keys: Iterable[str]) -> dict[IdType, set[str]]:
    series: dict[IdType, set[str]] = {}
    for key in keys:
        if one := Key(key).series:
            series.setdefault(one, set()).add(key)
    return series


def identifying(keys: tuple[str, ...]) -> tuple[str, ...]:
    """The keys that make a story known. Its code may live in a repository that holds much else."""
    return keys[:1] + tuple(key for key in keys[1:] if Key(key).kind != "repository")
