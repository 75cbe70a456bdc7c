"""Says what became of a story and why, as the answer to `e1brief why`."""

from collections.abc import Callable, Iterator

from e1brief.pipeline.stories.queries import answers_to
from e1brief.schemas.base import Cite
from e1brief.schemas.brief import Brief, Carried, Increment, PassedOver

_MOST_STORIES = 8


def explain(
    brief: Brief, query: str, missing_keyword: Callable[[str], str | None] = lambda _: None
) -> str | None:
    """Describe the stories that the link, id or name means, or give None where that day has none.

    `missing_keyword` finds, by a story's key, a keyword that would have put it on topic.
    """
    accounts = [
        _lines_for_increment(number, one, bundled=one is not brief.increments[number - 1])
        for number, one in brief.told
        if answers_to(query, one.title, one.keys)
    ]
    accounts += [
        _lines_for_passed(one, missing_keyword)
        for one in brief.passed_over
        if answers_to(query, one.title, (one.key, *one.keys))
    ]
    passed = {one.key for one in brief.passed_over}
    accounts += [
        _lines_for_carried(one)
        for one in brief.carried
        if one.key not in passed and answers_to(query, one.title, (one.key,))
    ]
    texts = ["\n".join(lines) for lines in accounts[:_MOST_STORIES]]
    if len(accounts) > _MOST_STORIES:
        texts.append(
            f"{len(accounts) - _MOST_STORIES} more stories match; give a link or an id for one of them."
        )
    return "\n\n".join(texts) or None


def _lines_for_increment(number: int, one: Increment, *, bundled: bool) -> Iterator[str]:
    yield one.title
    yield from _field("link", one.url)
    yield from _field("fate", f"{'told with ' * bundled}increment {number} ({one.verdict})")
    yield from _field("displaces", one.displaces)
    yield from _field("changed", one.change)
    yield from _field("known at", _place(one.known_at) if one.known_at else None)
    yield from _field("importance", f"{one.importance}/5: " + "; ".join(one.importance_reasons))
    yield from _field("credibility", f"{one.credibility.stars}/5: " + "; ".join(one.credibility.reasons))
    yield from _field("scores", _scores(one.scores))
    section = one.section
    yield from _field(
        "section", f"{section.title} ({section.path}:{section.line})" if section else "needs a new one"
    )
    yield from _field("learnt", one.placed_like)
    yield from _field("sources", ", ".join(map(_place, one.sources)))
    for point in one.points:
        yield from _field("point", f"{point.text} ({_place(point)})")


def _lines_for_passed(one: PassedOver, missing_keyword: Callable[[str], str | None]) -> Iterator[str]:
    yield one.title
    yield from _field("link", one.url)
    yield from _field("fate", f"passed over ({one.reason}): {one.detail}")
    yield from _field("learnt", one.learnt)
    if one.reason in ("off_topic", "adjacent") and (keyword := missing_keyword(one.key)):
        yield from _field("would be", f"on topic with the keyword “{keyword}”")
    yield from _field("known at", _place(one.known_at) if one.known_at else None)
    yield from _field("scores", _scores(one.scores))
    yield from _field("sources", ", ".join(map(_place, one.sources)))


def _lines_for_carried(one: Carried) -> Iterator[str]:
    yield one.title
    yield from _field("fate", f"reported on {one.first_told}, and carried until the document has it")


def _field(name: str, value: str | None) -> Iterator[str]:
    if value:
        yield f"  {name + ':':<13}{value}"


def _scores(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in scores.items())


def _place(cite: Cite) -> str:
    first, last = cite.lines
    return f"{cite.path}:{first}" + (f"-{last}" if last > first else "")
