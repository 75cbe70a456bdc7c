"""Lists a day's pins, drops, resolutions and edits in the reader's words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from e1brief.ops.browse.fingerprint import fingerprint
from e1brief.ops.web.review.day import Review
from e1brief.ops.web.view import View
from e1brief.pipeline.text.display import nickname
from e1brief.schemas.brief import Increment
from e1brief.schemas.edits import Edit
from e1brief.schemas.inputs import Correction

Standing = Literal["in_force", "pending", "overridden", "undone"]
NAME_WIDTH = 36


class ListedChange(NamedTuple):
    id: str
    what: str
    title: str
    stories: tuple[str, ...]
    """The keys of the stories that it is about, the main one first."""
    standing: Standing
    """It is `undone` while a reissue has yet to take it out of the published brief."""
    made: Correction | int
    """The correction, or the edit's number in the day's file."""


def changes_of(view: View, review: Review) -> list[ListedChange]:
    corrections, edits = review.in_force
    current = review.file.edits
    listed = [
        _correction(view, review, one, "in_force" if one in corrections else "pending")
        for one in review.corrections
    ]
    for number, edit in enumerate(current, 1):
        standing: Standing = "in_force" if any(_is_same(edit, one) for one in edits) else "pending"
        if _is_overridden(edit, current[number:]):
            standing = "overridden"
        listed.append(_edit(view, review, edit, number, standing))
    listed += [
        _correction(view, review, one, "undone") for one in corrections if one not in review.corrections
    ]
    gone = (edit for edit in edits if not any(_is_same(edit, one) for one in current))
    return listed + [_edit(view, review, edit, 0, "undone") for edit in gone]


def id_of(made: Correction | int) -> str:
    return (
        str(made) if isinstance(made, int) else fingerprint(made.action, made.target, made.topic, made.date)
    )


def _correction(view: View, review: Review, one: Correction, standing: Standing) -> ListedChange:
    story = None if one.action == "resolve" else review.story(one.target)
    title, keys = (story.title, (story.key,)) if story else (one.why or one.target, ())
    what = view.say(f"review.did_{one.action}")
    if one.action == "pin" and isinstance(story, Increment) and story.displaces:
        what = view.say("review.did_pin_over", other=nickname(story.displaces, NAME_WIDTH))
    return ListedChange(id_of(one), what, title, keys, standing, one)


def _edit(view: View, review: Review, edit: Edit, number: int, standing: Standing) -> ListedChange:
    def title(name: str) -> str:
        return story.title if (story := review.story(name)) else name

    fields = dict.fromkeys(field for _, field in _fields(edit) if field != "select")
    words, stories = [view.say(f"review.did_{field}") for field in fields], tuple(edit.increments)
    if edit.select is not None and edit.was is None:
        words, stories = [view.say("review.did_select"), *words], edit.select or stories
    elif edit.select is not None and not fields:
        act, stories = _difference(edit.was or (), edit.select)
        words = [
            view.say(f"review.did_{act}", other=nickname(title(stories[-1]), NAME_WIDTH) if stories else "")
        ]
    if edit.by == "model":
        words = [view.say("review.did_model")]
    shown = stories[:1] if edit.was is not None else stories
    names = [title(name) if len(shown) == 1 else nickname(title(name), NAME_WIDTH) for name in shown]
    return ListedChange(id_of(number), " · ".join(words), " · ".join(names), stories, standing, number)


def _difference(before: tuple[str, ...], after: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """Name what turned one selection into the other, and the stories concerned."""
    came = tuple(key for key in after if key not in before)
    went = tuple(key for key in before if key not in after)
    if came or went:
        return "swap" if came and went else "add" if came else "leave_out", came + went
    return "order", tuple(key for key, former in zip(after, before, strict=False) if key != former)


def _is_same(edit: Edit, other: Edit) -> bool:
    """Undoing an edit rewrites the selections after it, which stay the same decisions."""
    if edit.was is None or other.was is None or edit.select is None or other.select is None:
        return (edit.by, edit.select, edit.increments) == (other.by, other.select, other.increments)
    return _difference(edit.was, edit.select) == _difference(other.was, other.select)


def _is_overridden(edit: Edit, later: tuple[Edit, ...]) -> bool:
    """The page's selections build on each other, so one of them overrides nothing."""
    stronger = (one for one in later if one.by in ("editor", edit.by))
    taken = {field for one in stronger for field in _fields(one) if one.was is None or field[1] != "select"}
    return taken.issuperset(_fields(edit))


def _fields(edit: Edit) -> Iterator[tuple[str, str]]:
    if edit.select is not None:
        yield "", "select"
    for name, said in edit.increments.items():
        yield from ((name, field) for field, value in said if value is not None)
