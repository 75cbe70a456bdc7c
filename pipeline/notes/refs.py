"""Finds all that a text points at: links, bare ids, and `#123` resolved to its project."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from e1brief.pipeline.links.id_types import Kind
from e1brief.pipeline.links.identity import ids_in, key_of
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.markdown.inline import Text
from e1brief.pipeline.text.cues import Cues
from e1brief.pipeline.text.limits import MOST_LINKS, Unreadable
from e1brief.pipeline.text.sentences import sentence_around

NUMBER = re.compile(r"[#＃](?<![&/].)(\d{1,7})(?![\dA-Za-z]|\.\d)")
NUMBER_WORD = re.compile(r"(?:PR|[Pp]ull [Rr]equest|[Ii]ssue|RFC|[Bb]ug)s? ?$")
NAME = re.compile(r"[a-z0-9][a-z0-9._-]*[a-z0-9]")
WORD = re.compile(r"[^\W\d]")
FEWEST_DIGITS = 3
LONGEST_SENTENCE = 300


class Ref(NamedTuple):
    key: Key
    url: str
    kind: Kind
    start: int
    end: int
    written: Literal["link", "id", "number"] = "link"

    @property
    def is_pull(self) -> bool:
        return "/pull/" in self.url


def ref_to(url: str, cues: Cues, start: int = 0, end: int = 0) -> Ref | None:
    key = key_of(url)
    return Ref(key, url, key.kind_with(cues), start, end) if key else None


class Projects:
    """The repositories and the issues that a note links, by which its bare numbers are resolved."""

    def __init__(self, texts: Iterable[Text], cues: Cues) -> None:
        self._cues = cues
        self._by_name: dict[str, set[Key]] = {}
        self._by_number: dict[str, dict[Key, str]] = {}
        urls = dict.fromkeys(link.url for text in texts for link in text.links)
        if len(urls) > MOST_LINKS:
            raise Unreadable(f"it has more than {MOST_LINKS:,} different links; split it into several notes")
        for url in urls:
            if (key := key_of(url)) and (repo := key.project):
                self._by_name.setdefault(key.project_name, set()).add(repo)
                if key.number:
                    self._by_number.setdefault(key.number, {}).setdefault(repo, url)
        repos = set().union(*self._by_name.values())
        self.only = repos.pop() if len(repos) == 1 and self._by_number else None

    def named_in(self, words: str) -> Key | None:
        """The one project that a heading or a label names."""
        if not self._by_name:
            return None
        named = [
            repos for name in set(NAME.findall(words[:200].lower())) if (repos := self._by_name.get(name))
        ]
        return next(iter(named[0])) if len(named) == 1 and len(named[0]) == 1 else None

    def refs_in(self, text: Text, project: Key | None) -> list[Ref]:
        """List a text's references in order. An id or number within a link's words counts as that link."""
        refs = [ref for url, start, end in text.links if (ref := ref_to(url, self._cues, start, end))]
        bare = []
        for written, start, end in ids_in(text.text):
            key = Key(written)
            kind = key.kind_with(self._cues)
            # Reports name a vulnerability's id in passing. It stands for the item only where it comes first.
            if (url := key.url) and (kind != "page" or not (refs or WORD.search(text.text, 0, start))):
                bare.append(Ref(key, url, kind, start, end, "id"))
        if _has_bare_number(text):
            repos = {ref.key.project for ref in refs if ref.kind in ("ticket", "release")}
            bare += self._numbers(text.text, repos.pop() if len(repos) == 1 and not project else project)
        if not bare:
            return refs
        apart: list[Ref] = []
        for ref in sorted(refs + bare, key=lambda ref: ref.start):
            if ref.written == "link" or not apart or apart[-1].end <= ref.start:
                apart.append(ref)
        return apart

    def _numbers(self, text: str, project: Key | None) -> Iterator[Ref]:
        for found in NUMBER.finditer(text):
            number, at = found[1], found.start()
            word = NUMBER_WORD.search(text, max(0, at - 14), at)
            if len(number) < FEWEST_DIGITS and not word:
                continue  # "#1 on the leaderboard"
            start = word.start() if word else at
            named = self._named_before(text, start)
            linked, repo = self._by_number.get(number, {}), named or project
            # A long number is seldom the same in two projects, so the note's own link to it wins.
            if len(linked) == 1 and not named and (repo is None or len(number) > FEWEST_DIGITS):
                repo = next(iter(linked))
            if repo := repo or self._named_in_sentence(text, start):
                page = "pull" if word and word[0][0] in "Pp" else "issues"
                url = linked.get(repo) or f"{repo.url}/{page}/{number}"
                yield Ref(repo.ticket(number), url, "ticket", start, found.end(), "number")

    def _named_before(self, text: str, offset: int) -> Key | None:
        """The project in "store #12"."""
        names = NAME.findall(before := text[max(0, offset - 30) : offset].rstrip(" (（").lower())
        return self.named_in(names[-1]) if names and before.endswith(names[-1]) else None

    def _named_in_sentence(self, text: str, offset: int) -> Key | None:
        """The project in "Store now flushes early (#123)", which the sentence opens with."""
        sentence = text[sentence_around(text, offset, offset, LONGEST_SENTENCE)[0] : offset].lstrip()
        return self.named_in(opening[0]) if (opening := NAME.match(sentence.lower())) else None


def _has_bare_number(text: Text) -> bool:
    words = text.text
    if "#" not in words:
        return "＃" in words
    return words.count("#") > sum(words.count("#", start, end) for _, start, end in text.links)
