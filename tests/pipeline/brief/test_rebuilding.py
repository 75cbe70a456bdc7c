"""The published Markdown alone gives back what was told, and what is still to verify."""

import datetime as dt

import pytest

from e1brief.pipeline.brief.render import to_markdown
from e1brief.pipeline.brief.render.recovery import recover_checks
from e1brief.pipeline.notes.note import read_note
from e1brief.pipeline.text.cues import NO_CUES
from tests.support.briefs import DAY, a_brief, a_carried, a_check, a_passed_over, a_point, an_increment

languages = pytest.mark.parametrize("language", ["zh", "en"])
INCREMENTS = [
    an_increment(
        1,
        urls=["https://github.com/acme/tier", "https://news.ycombinator.com/item?id=1"],
        keys=[
            "arxiv:2603.00001",
            "github:acme/tier",
            "url:news.ycombinator.com/item?id=1",
            "doi:10.1000/a(1)",
        ],
        points=[a_point("It beats arXiv:2501.00009 by 2×.")],
    ),
    an_increment(
        2,
        title="修复 *args 与 <eos>（二）",
        url="https://github.com/acme/db/pull/12",
        key="github:acme/db#12",
        keys=(),
    ),
    an_increment(
        3, title="3 ways to [tune] a cache (part 2)", url="https://a.example/", key="url:a.example", keys=()
    ),
    an_increment(4, title="Hearsay: no link at all", url=None, key="name:hearsay", keys=()),
]


@languages
def test_the_reader_gets_back_exactly_the_increments(language):
    brief = a_brief(
        increments=INCREMENTS,
        language=language,
        topic="存储 systems",
        carried=[a_carried(1)],
        passed_over=[a_passed_over(1, "overflow")],
        to_verify=[a_check()],
    )
    reading = read_note(to_markdown(brief).encode(), NO_CUES)
    assert (reading.brief.ours, reading.brief.topic, reading.brief.date) == (True, brief.topic, DAY)
    assert [(item.title, item.url) for item in reading.items] == [(one.title, one.url) for one in INCREMENTS]
    assert [item.keys for item in reading.items] == [
        INCREMENTS[0].keys,
        ("github:acme/db#12",),
        ("url:a.example",),
        (),
    ]


@languages
def test_an_empty_brief_tells_nothing(language):
    brief = a_brief(0, language=language, carried=[a_carried(1)], passed_over=[a_passed_over(1, "known")])
    reading = read_note(to_markdown(brief).encode(), NO_CUES)
    assert (reading.items, reading.brief.ours) == ((), True)


def without_quotations(check):
    return check.model_copy(
        update={"sides": tuple(side.model_copy(update={"text": ""}) for side in check.sides)}
    )


@languages
def test_open_checks_are_recovered(language):
    checks = [
        a_check("a", "P0", text="a | b <c> *d* (e)", action="Use `x` & y (https://a.example/b)"),
        a_check("b", story="url:a.example/--> x", raised=DAY - dt.timedelta(2), by="model"),
        a_check("e", by="editor"),
        a_check("c", story=None, sides=(), text="① (kept)"),
    ]
    markdown = to_markdown(a_brief(language=language, to_verify=[*checks, a_check("d", "P2")]))
    assert recover_checks(markdown) == tuple(map(without_quotations, checks))
    assert recover_checks(markdown.replace("\n", "\r\n")) == recover_checks(markdown)


def test_checks_named_by_id_alone_come_from_the_earlier_brief():
    earlier = [a_check(f"v{n}", raised=DAY - dt.timedelta(1)) for n in range(100)]
    markdown = to_markdown(a_brief(to_verify=earlier[1:]))
    assert recover_checks(markdown) == ()
    assert recover_checks(markdown, earlier) == tuple(earlier[1:])


def test_another_authors_brief_gives_no_checks():
    assert recover_checks("# E1\n\n| P0 | problem | action | `v1` |\n", [a_check("v1")]) == ()
