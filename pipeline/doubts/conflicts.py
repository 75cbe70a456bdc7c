"""Conflicting figures: between notes, and against the living document."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from e1brief.pipeline.doubts.accounts import Account, account_of, told_accounts
from e1brief.pipeline.doubts.comparing import MOST_SIDES, Side, by_holder, comparable, contradict, sides_of
from e1brief.pipeline.doubts.entry import phrased_check
from e1brief.pipeline.doubts.sides import label_of
from e1brief.pipeline.doubts.vocabulary import vocabulary_with
from e1brief.pipeline.doubts.written import Written, written_in
from e1brief.pipeline.text.figures import agree
from e1brief.schemas.brief import Check
from e1brief.schemas.document import Document
from e1brief.schemas.inputs import Inputs
from e1brief.schemas.stories import Story, Told


def figure_conflicts(
    stories: Sequence[Story], inputs: Inputs, document: Document, told: Sequence[Told]
) -> Iterator[Check]:
    """At most one entry for a story between notes, and one against the document."""
    vocabulary = vocabulary_with(inputs.settings.cues)
    accounts = [
        account_of(telling, story, vocabulary)
        for story in stories
        for telling in story.tellings
        if telling.evidence.figures and not telling.item.roundup
    ]
    if not accounts:
        return
    accounts += told_accounts(stories, told, vocabulary)
    written = written_in(document, vocabulary)
    accounts = _worth_reading(accounts, written)
    raised: set[tuple[str, bool]] = set()
    for a, b in (*_between_notes(accounts), *_against_document(accounts, written)):
        about = {(side.account.story.key, b.account.story is None) for side in (a, b) if side.account.story}
        if a.account.story and raised.isdisjoint(about):
            raised |= about
            yield _check(a.account.story, a, b, inputs)


def _worth_reading(accounts: Sequence[Account], written: Written) -> list[Account]:
    """Most figures are in papers that one note tells and nothing else names, and cannot conflict."""
    tellers = Counter(id(account.story) for account in accounts)
    alone = {account for account in accounts if account.is_paper and tellers[id(account.story)] == 1}
    others = sides_of(account for account in accounts if account not in alone)
    names = {side.holder[0] for side in others if side.holder and not side.account.is_paper} | written.names
    return [
        account
        for account in accounts
        if account not in alone or account.mentions(names) or (account.story and written.about(account.story))
    ]


def _between_notes(accounts: Sequence[Account]) -> Iterator[tuple[Side, Side]]:
    by_story: dict[int, list[Account]] = {}
    for account in accounts:
        by_story.setdefault(id(account.story), []).append(account)
    groups = [*(sides_of(group)[:MOST_SIDES] for group in by_story.values()), *by_holder(accounts).values()]
    for group in groups:
        for a, b in combinations(group, 2):
            same_story = a.account.story is b.account.story
            if (
                a.account.path != b.account.path
                and comparable(a, b, same_story=same_story)
                and contradict(a, b)
            ):
                yield a, b


def _against_document(accounts: Sequence[Account], written: Written) -> Iterator[tuple[Side, Side]]:
    entries: dict[int, list[Side]] = {}
    for account in accounts:
        if account.told or not account.story:
            continue
        if (entry := entries.get(id(account.story))) is None:
            entry = entries[id(account.story)] = written.about(account.story)
        for side in sides_of([account]):
            rivals = [other for other in entry if comparable(side, other, same_story=True)]
            rivals += [other for other in written.named(side) if comparable(side, other, same_story=False)]
            if not any(agree(side.claim.figure, other.claim.figure) for other in rivals):
                yield from ((side, other) for other in rivals if contradict(side, other))


def _check(story: Story, a: Side, b: Side, inputs: Inputs) -> Check:
    figures = a.claim.figure, b.claim.figure
    written = b.account.story is None
    return phrased_check(
        *("conflict", "P0" if written else "P1", "document_conflict" if written else "conflict", inputs),
        story=story.key,
        sides=(a.quote, b.quote),
        about=" ".join(sorted(f"{figure.high:g}{figure.unit}" for figure in figures)),
        subject=label_of(story),
        first=figures[0].text,
        second=figures[1].text,
    )
