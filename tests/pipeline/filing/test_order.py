"""New entries keep the order that the author gave a list or a table."""

import re

import pytest

from e1brief.pipeline.filing.history import changes_between
from e1brief.pipeline.filing.revise import revise
from e1brief.schemas.filing import Filing
from tests.support.briefs import DAY, DOCUMENT, an_increment
from tests.support.filing import SETTINGS, order_for

SORTED = "Alder, birch, Cedar 9, Maple, Willow"
FRAMES = {
    "tight": ("", "- [{}]({})\n"),
    "loose": ("", "* **[{}]({})**\n  - Slow.\n\n"),
    "tagged": ("", "- (FAST 2025) **{}** [[Paper]]({})\n"),
    "table": ("|Date|Title|\n|-|-|\n", "|2025.01|[{}]({})|\n"),
}


def listing(titles, frame=FRAMES["tight"]):
    header, member = frame
    links = ((title, f"https://old.example/{title.replace(' ', '')}") for title in titles.split(", "))
    return header + "".join(member.format(*link) for link in links)


def request(files, titles):
    order = order_for(files)
    section = order.brief.increments[0].section
    stories = [an_increment(n, title=title, section=section) for n, title in enumerate(titles.split(", "), 1)]
    brief = order.brief.model_copy(update={"increments": stories})
    return order._replace(brief=brief, numbers=range(1, len(stories) + 1))


def titles_after(body, new):
    files = {DOCUMENT: f"## Compaction\n\n{body}".encode()}
    after = revise(files, request(files, new), SETTINGS).after
    return ", ".join(one.title for one in after.entries if one.keys and one.lines[0] <= after.sections[0].end)


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_an_alphabetical_listing_stays_so(frame):
    assert titles_after(listing(SORTED, frame), "Yew, oak, Acacia, Cedar 10, Nutmeg") == (
        "Acacia, Alder, birch, Cedar 9, Cedar 10, Maple, Nutmeg, oak, Willow, Yew"
    )


@pytest.mark.parametrize("frame", FRAMES.values(), ids=FRAMES)
def test_entries_within_a_listing_are_taken_out_without_a_trace(frame):
    files = {DOCUMENT: f"## Compaction\n\n{listing(SORTED, frame)}\n## Caches\n".encode()}
    order = request(files, "Oak, Acacia, Nutmeg")
    filed = revise(files, order, SETTINGS).files
    history = [Filing(DAY, 0, (1, 2, 3), changes_between(files, filed))]
    assert revise(filed, order._replace(revision=1), SETTINGS, history).files == filed
    dropped = order._replace(dropped={one.key for one in order.brief.increments})
    assert revise(filed, dropped, SETTINGS, history).files == files


def test_a_title_that_is_out_of_place_attracts_no_entry():
    old = "Alder, Yew, Birch, Cedar, Elm, Fir, Maple, Willow"
    assert titles_after(listing(old), "Larch") == old.replace("Maple", "Larch, Maple")


@pytest.mark.parametrize(
    ("body", "old"),
    [
        (listing, "Alder, Maple, Willow"),
        (listing, "Maple, Alder, Willow, Cedar, Yew, Birch"),
        (listing, "Tern 1, Tern 2, Tern 3, Tern 4, Tern 5, Tern 6"),
        (lambda titles: re.sub("(?m)^-", "1.", listing(titles)), SORTED),
    ],
    ids=["sorted by chance", "unsorted", "releases", "numbered"],
)
def test_any_other_listing_is_continued_at_its_end(body, old):
    assert titles_after(body(old), "Elm, Beech") == f"{old}, Elm, Beech"


@pytest.mark.parametrize(("others", "order"), [(SORTED, "Ash, Elm, Oak"), ("Yew, Fir, Box", "Ash, Oak, Elm")])
def test_a_short_listing_goes_by_the_others_in_its_file(others, order):
    assert titles_after(f"{listing('Ash, Oak')}\n## Caches\n\n{listing(others)}", "Elm") == order


def test_the_alphabet_outweighs_dates_that_mostly_fall_by_chance():
    years = {"Alder": 2023, "Birch": 2022, "Cedar": 2025, "Maple": 2024, "Willow": 2021}
    rows = (f"|{year}.01|[{title}](https://old.example/{title})|\n" for title, year in years.items())
    table = "|Date|Title|\n|-|-|\n" + "".join(rows)
    assert titles_after(table, "Oak") == "Alder, Birch, Cedar, Maple, Oak, Willow"
