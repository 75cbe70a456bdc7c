"""What a pin, a drop and a resolution say of their effect."""

from typer.testing import CliRunner

from e1brief.ops.cli.main import app
from e1brief.ops.example import FIRST_DAY, LAST_DAY
from e1brief.pipeline.brief.render import to_markdown
from e1brief.schemas.inputs import Correction
from e1brief.workers.days.replay import replay
from e1brief.workers.workspace.settings import open_workspace
from tests.support.days import FIRST_DAY as DAY
from tests.support.days import Days, entry, paper
from tests.support.example import copy_example

BREAD = entry("Sourdough", "https://bread.example/high%20up", "Dough rises 40% faster at altitude.")


def said(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stderr


def test_a_pin_too_many_is_named_with_the_true_reason():
    pins = [Correction(action="pin", target=f"2603.0000{n}", date=DAY) for n in (1, 2)]
    notes = paper("Fold", 1) + paper("Sift", 2, "Bloom Filters in a Storage Engine")
    [notice] = Days(max_increments=1)(notes, corrections=pins).notices
    assert (notice.code, "all 1 are pinned already" in notice.text) == ("pin_no_room", True)


def test_a_link_is_pinned_as_it_was_typed_and_the_brief_says_what_it_displaces():
    pin = Correction(action="pin", target="bread.example/high up")
    brief = Days(max_increments=1)(paper("Fold", 1) + BREAD, corrections=[pin])
    assert [(one.title[:9], one.displaces[:5]) for one in brief.increments] == [("Sourdough", "Fold:")]
    assert to_markdown(brief).count("pinned by the editor") == 1


def test_the_commands_find_what_a_replay_has_shown(tmp_path):
    root = copy_example(tmp_path)
    settings = root / "e1brief.toml"
    settings.write_bytes(b"max_increments = 2\n" + settings.read_bytes())
    first, _, last = (one.brief for one in replay(open_workspace(root), ["inference"], FIRST_DAY, LAST_DAY))
    pinned = next(one for one in first.passed_over if one.reason == "off_topic")
    effect = said("pin", root, pinned.key, "--date", FIRST_DAY, "--topic", "inference")
    assert f"displaces: {first.increments[-1].title}" in effect
    assert said("resolve", root, last.to_verify[0].id).startswith("matches: ")
    assert said("drop", root, last.increments[0].url) == f"matches: {last.increments[0].title}\n"
