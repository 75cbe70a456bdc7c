"""Checks that the brief counts no origin twice, and calls no preprint peer-reviewed."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from e1brief.pipeline.brief.audit.claims import QUOTED, asserted, clauses_in, finding
from e1brief.pipeline.brief.audit.files import ADDRESS, paths_in, source_list
from e1brief.pipeline.brief_names import is_named_like_a_brief
from e1brief.pipeline.brief_parser.lines import BriefLine
from e1brief.pipeline.brief_parser.parse import ParsedBrief, ParsedIncrement
from e1brief.pipeline.links.identity import key_of, kind_of, urls_in
from e1brief.pipeline.links.key import Key
from e1brief.pipeline.links.sites import publisher_of, tier_of
from e1brief.pipeline.links.venues import DATED_VENUE
from e1brief.pipeline.text.cues import cue
from e1brief.schemas.audit import Finding
from e1brief.schemas.settings.rating import RatingSettings

WORD = re.compile(r"[a-z][a-z0-9]*(?:[-.@][a-z0-9]+)*")
SITE = re.compile(r"[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?!md$|txt$|cpp$|py$|js$)[a-z]{2,8}")
BRACKET = re.compile(r"[()]")
SITES = RatingSettings()
"""The built-in tiers and publishers. A brief by another author was not written under our settings."""
MOST_RELAYS = 100


class Relays:
    """Which agents and notes the brief itself says repeat one another."""

    def __init__(self, brief: ParsedBrief) -> None:
        listed = source_list(brief)
        cited = [
            path.removeprefix("inbox/")
            for increment in brief.increments
            for path in paths_in(increment.text_in("source"))
        ]
        self.agent_of = {one.agent.lower(): one.agent.lower() for one in listed if one.agent}
        self.agent_of |= {
            agent: agent for path in cited if "/" in path and (agent := path.partition("/")[0].lower())
        }
        self.agent_of |= {one.alias.lower(): one.agent.lower() for one in listed if one.alias and one.agent}
        self.groups: list[tuple[BriefLine, set[str]]] = []
        for one in listed:
            if one.line.says("evidence_relay") or one.line.says("audit_relay"):
                remark = one.line.text.replace(PurePosixPath(one.path).name or " ", " ")
                names = self.named_in(remark) | {one.agent.lower()}
                self.groups.append((one.line, names | {self.agent_of.get(name, name) for name in names}))

    def named_in(self, text: str) -> set[str]:
        return {word for word in WORD.findall(ADDRESS.sub(" ", text).lower()) if word in self.agent_of}

    def between(self, parties: set[str]) -> BriefLine | None:
        return next((line for line, group in self.groups[:MOST_RELAYS] if len(parties & group) > 1), None)


def check_independence(brief: ParsedBrief) -> Iterator[Finding]:
    relays = Relays(brief)
    for increment in brief.increments:
        for line in increment.lines_in("credibility", "source", "relation"):
            for statement in clauses_in(QUOTED.sub("", line.value), BRACKET):
                if any(asserted("audit_independent", statement, line)):
                    yield from _judge(increment, line, _parties_and_claim(statement, line), relays)
                    break


def _parties_and_claim(statement: str, line: BriefLine) -> str:
    """In "good code + a + b independent", the parties are the single words just before the claim."""
    pieces = statement.split(" + ")
    last = next((index for index, piece in enumerate(pieces) if line.says("audit_independent", piece)), 0)
    first = last
    while first and len(pieces[first - 1].split()) == 1 and pieces[first - 1].isascii():
        first -= 1
    return " + ".join(pieces[first : last + 1])


def _judge(increment: ParsedIncrement, line: BriefLine, claim: str, relays: Relays) -> Iterator[Finding]:
    """Give a finding if the parties to this claim of independence can be shown to be one origin."""
    words = WORD.findall(claim.lower())
    named = relays.named_in(claim)
    domains = {publisher_of(word, SITES) for word in words if SITE.fullmatch(word)}
    sites = Counter(name for word in set(words) - named if (name := publisher_of(word, SITES)) in domains)
    calls = f"line {line.number} claims independent confirmation"
    if twice := sorted(name for name, count in sites.items() if count > 1):
        code = "duplicate_source" if len(claim.split(" + ")) > 2 else "false_independence"
        yield finding(code, f"{calls}, but counts the site {twice[0]} under two names", line)
    elif (
        sum(bool(cue("audit_paper_sites", line.cues).fullmatch(word)) for word in set(words)) > 1
        and not sites
    ):
        yield finding(
            "false_independence", f"{calls}, but a paper, its code and its thread are one origin", line
        )
    elif len(named) > 1 or (not sites and line.field != "relation" and _publishers(increment) < 2):
        parties = named if len(named) > 1 else relays.named_in(increment.text_in("source"))
        if why := _one_origin(increment, parties, relays):
            yield finding("false_independence", f"{calls}, but {why}", line)


def _one_origin(increment: ParsedIncrement, parties: set[str], relays: Relays) -> str | None:
    if len(parties) == 2 and (relay := relays.between(parties)):
        return f"line {relay.number} says that {' and '.join(sorted(parties))} repeat one another"
    paths = paths_in(increment.text_in("source"))
    briefs = [path for path in paths if is_named_like_a_brief(path)]
    if briefs and len(paths) - len(briefs) < 2:
        return f"{briefs[0]} is another E1 brief, which only relays"
    return None


def _links(increment: ParsedIncrement) -> list[str]:
    return [mention.value for mention in urls_in(increment.text_in("source", "arxiv"))]


def _publishers(increment: ParsedIncrement) -> int:
    text = ADDRESS.sub(" ", increment.text_in("source")).lower()
    sites = [*_links(increment), *(word for word in WORD.findall(text) if SITE.fullmatch(word))]
    return len(
        {publisher_of(site, SITES) for site in sites if kind_of(site, increment.heading.cues) != "thread"}
    )


def check_review(brief: ParsedBrief) -> Iterator[Finding]:
    for increment in brief.increments:
        about = f"{increment.heading.text}; {increment.text_in('source', 'arxiv', 'credibility')}"
        if not increment.heading.says("audit_preprint", about) or _names_a_venue(increment, about):
            continue
        for line in increment.lines_in("credibility", "source", "arxiv"):
            if any(asserted("audit_reviewed", line.value, line)):
                message = f"line {line.number} calls a preprint peer-reviewed, and names no venue"
                yield finding("unreviewed_as_reviewed", message, line)


def _names_a_venue(increment: ParsedIncrement, about: str) -> bool:
    published = any(
        tier_of(url, SITES) == "reviewed" or Key(key_of(url) or "").scheme == "doi"
        for url in _links(increment)
    )
    accepted = any(asserted("evidence_accepted", about, increment.heading))
    return (
        published
        or accepted
        or bool(DATED_VENUE.search(about) or increment.heading.says("audit_journal", about))
    )
