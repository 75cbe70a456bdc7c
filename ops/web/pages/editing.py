"""The editor's actions on a day: pin, drop, resolve, arrange, reword, and undo any of them."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Form
from fastapi.responses import Response

from e1brief.ops.web import routes
from e1brief.ops.web.forms import NEEDS_FORM_KEY, FormField, redirect_to
from e1brief.ops.web.guards import PageError
from e1brief.ops.web.review.arranging import Act, arranged, store_edit
from e1brief.ops.web.review.changes import changes_of, id_of
from e1brief.ops.web.review.day import Review
from e1brief.ops.web.review.story import Answers, StoryForm
from e1brief.ops.web.view import CurrentView, View
from e1brief.pipeline.editing.pool import Refused
from e1brief.pipeline.text.display import one_line
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.editing import without_edit
from e1brief.workers.workspace.corrections import add_correction, remove_corrections
from e1brief.workers.workspace.edits import edits_path, replace_edits

router = APIRouter(prefix="/briefs/{topic}/{day}")


@router.post("/corrections", dependencies=NEEDS_FORM_KEY)
def correct(
    view: CurrentView,
    topic: str,
    day: dt.date,
    pin: FormField = "",
    drop: FormField = "",
    resolve: FormField = "",
    version: FormField = "",
    back: str = "",
) -> Response:
    """The pressed button carries a key or an id, a tab, and a title, which makes the file readable."""
    view.require_topic(topic)
    if len(pressed := list(filter(None, (pin, drop, resolve)))) != 1:
        raise PageError(400, "bad_request", fields="pin, drop, resolve")
    key, _, title = map(one_line, pressed[0].partition("\t" if "\t" in pressed[0] else " "))
    correction = Correction(
        action="pin" if pin else "drop" if drop else "resolve", target=key, topic=topic, date=day, why=title
    )
    if not version:  # A script's request, which may be for a day that has no notes yet.
        add_correction(view.workspace.root, correction)
        return redirect_to(f"{routes.brief(topic, day)}#corrections")
    with _changing(view, topic, day, version) as review:
        if pin and key not in review.keys and review.is_full and not review.last_unpinned:
            raise Refused("all_pinned")
        add_correction(view.workspace.root, correction)
    return _lead_back(view, review, [key], correction, back)


@router.post("/arrange/{act}", dependencies=NEEDS_FORM_KEY)
def arrange(
    view: CurrentView,
    topic: str,
    day: dt.date,
    act: Act,
    story: FormField,
    version: FormField,
    other: str = "",
) -> Response:
    with _changing(view, topic, day, version) as review:
        number = store_edit(review, arranged(review, act, story, other))
    return _lead_back(view, review, [story, other], number)


@router.post("/undo", dependencies=NEEDS_FORM_KEY)
def undo(
    view: CurrentView, topic: str, day: dt.date, change: FormField, version: FormField, back: str = ""
) -> Response:
    root = view.workspace.root
    with _changing(view, topic, day, version) as review:
        listed = [one for one in changes_of(view, review) if one.id == change and one.standing != "undone"]
        if not listed:
            raise PageError(409, "review.changed_meanwhile")
        if isinstance(made := listed[0].made, int):
            edits = review.file.edits
            replace_edits(root, edits_path(topic, day), edits, without_edit(edits, made))
        else:
            remove_corrections(root, made)
    return _lead_back(view, review, listed[0].stories, None, back)


@router.get("/story")
def story_form(view: CurrentView, topic: str, day: dt.date, story: str) -> Response:
    with _explained(view):
        review = Review(view, topic, day)
        form = StoryForm(review, story)
    return view.page("story", review=review, form=form, answers=form.unchanged, problem=None, lost=())


@router.post("/story", dependencies=NEEDS_FORM_KEY)
def reword(view: CurrentView, topic: str, day: dt.date, answers: Annotated[Answers, Form()]) -> Response:
    """Only a change to this very story is a conflict. What was typed is shown again, whatever goes wrong."""
    with _changing(view, topic, day, None) as review:
        form = StoryForm(review, answers.story)
        shown = {"review": review, "form": form}
        if answers.version != form.unchanged.version or not form.number:
            present = {*form.unchanged.point, form.unchanged.title, form.unchanged.new, ""}
            lost = [text for text in (answers.title, *answers.point, answers.new) if text not in present]
            problem = view.say("review.story_changed")
            return view.page("story", 409, **shown, answers=form.unchanged, problem=problem, lost=lost)
        try:
            number = store_edit(review, form.edit(answers))
        except Refused as refused:
            problem = view.say("review.refused", why=view.say(f"edits.{refused}"))
            return view.page("story", 422, **shown, answers=answers, problem=problem, lost=())
    return _lead_back(view, review, [answers.story], number)


@contextmanager
def _changing(view: View, topic: str, day: dt.date, version: str | None) -> Iterator[Review]:
    """Let one change at a time through, and only if the day is as its page showed it."""
    with view.shared.changing, _explained(view):
        review = Review(view, topic, day)
        if version not in (None, review.version):
            raise PageError(409, "review.changed_meanwhile")
        yield review


@contextmanager
def _explained(view: View) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise PageError(422, "review.refused", why=view.say(f"edits.{refused}")) from None


def _lead_back(
    view: View, before: Review, stories: Sequence[str], made: Correction | int | None, back: str = ""
) -> Response:
    """Lead to `back`, or else to the story's increment, or to the one that has taken its place."""
    if not back:
        keys = Review(View(view.request), before.topic, before.day).keys
        places = (told.index(key) for told in (keys, before.keys) for key in stories if key in told)
        place = next(places, None) if keys else None
        anchor = "corrections" if place is None else f"increment-{min(place + 1, len(keys))}"
        back = f"{routes.brief(before.topic, before.day)}#{anchor}"
    path, _, anchor = routes.own_or_home(back).partition("#")
    did = f"{'&' if '?' in path else '?'}did={id_of(made)}" if made else ""
    return redirect_to(f"{path}{did}#{anchor}")
