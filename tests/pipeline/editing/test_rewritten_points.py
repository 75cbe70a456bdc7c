from e1brief.pipeline.decide import decide
from e1brief.schemas.edits import Edit
from tests.support.days import Days

LINK = "https://a.example/p/quill"
NOTE = f"""## Quill: compaction for a storage engine

{LINK}

Quill is a storage engine that runs compaction on demand.

### Limitations

Quill stalls writes when the disk is nearly full.

## Quill again

{LINK}

Quill keeps its write-ahead log in one file.

| Disk | Model-7B |
|---|---|
| Fast | 40 ms |
| Slow | 90 ms |
"""


def edited(text, lines, **said):
    days = Days()
    inputs = days.inputs(NOTE)
    points = [{"text": text, "path": inputs.notes[0].path, "lines": lines}]
    edit = Edit(by="model", select=[LINK], increments={LINK: {"points": points} | said})
    return decide(days.state, inputs.model_copy(update={"edits": (edit,)}))[0]


def test_a_point_keeps_a_heading_that_its_words_do_not_say():
    for lead, under in (("Quill", ("Limitations",)), ("One limitation: Quill", ())):
        [point] = edited(f"{lead} stalls writes on a nearly full disk.", (11, 11)).increments[0].points
        assert (point.by, point.under) == ("model", under)


def test_a_point_cannot_cite_two_accounts_at_once():
    brief = edited("Quill stalls writes on a full disk, and keeps its log in one file.", (11, 17))
    assert not any(point.by == "model" for point in brief.increments[0].points)
    assert any("too far apart" in notice.text for notice in brief.notices)


def test_a_title_may_name_what_only_a_tables_header_has():
    brief = edited("Quill runs compaction on demand.", (7, 7), title="Quill takes 40 ms with Model-7B")
    assert brief.increments[0].title == "Quill takes 40 ms with Model-7B"
