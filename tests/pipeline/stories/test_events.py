"""Reports of one event are one story, and events that only share a name stay apart."""

import datetime as dt

import pytest

from e1brief.pipeline.evidence.origins import outlets_of
from e1brief.pipeline.stories.gather import tellings_of
from e1brief.pipeline.stories.join import join_stories
from tests.support.days import Days, entry, fate

DOCUMENT = "# Security\n\n## Incidents\nMalicious packages and hijacked accounts on npm and PyPI.\n"
TOPIC = {
    "document": "knowledge/security.md",
    "description": "Attacks on package registries and build pipelines",
    "keywords": ["supply chain", "malicious package", "npm", "PyPI", "供应链"],
}
WORM = entry(
    "Mossback worm spreads through 212 npm packages",
    "https://wire.example.org/mossback-worm",
    "A worm named Mossback hijacked the Quillset maintainers' tokens and published malicious package "
    "versions to npm, in a supply chain attack that steals cloud keys.",
)
BACKDOOR = entry(
    "Quillset libraries backdoored in npm supply chain attack",
    "https://herald.example.net/2026/quillset",
    "Attackers pushed malicious package releases of Quillset to npm on Monday. Researchers call the "
    "self-spreading code Mossback.",
)
CHINESE = entry(
    "Mossback 蠕虫感染 212 个 npm 包",
    "https://anquan.example.com/p/771",
    "供应链攻击 Mossback 窃取了 Quillset 维护者的令牌，并向 npm 发布恶意版本。",
)
TYPOSQUAT = entry(
    "Typosquat of Larkhttp on PyPI steals wallets",
    "https://wire.example.org/larkhttp",
    "A malicious package named larkhtpp, unrelated to any worm, sat on PyPI for nine days in a supply chain "
    "attack on wallet owners.",
)
EXPLAINER = entry(
    "What we know about the Quillset npm compromise",
    "https://post.example.com/quillset-explained",
    "The Mossback supply chain attack put a malicious package release into each of 212 npm libraries and "
    "stole cloud keys.",
)


def security():
    return Days(DOCUMENT, topics={"storage": TOPIC}, picking={"worthy_score": 0.05})


def stories(*reports):
    days = Days()
    texts = [
        entry(title, f"https://outlet{n}.example/p/{n}", text) for n, (title, text) in enumerate(reports)
    ]
    return join_stories(tellings_of(days.inputs(*texts).notes, days.settings), days.settings.cues)


def test_an_event_is_told_once_with_all_its_outlets():
    days = Days(DOCUMENT, topics={"storage": TOPIC})
    brief = days(WORM + BACKDOOR + CHINESE + TYPOSQUAT)
    assert sorted((len(one.sources), one.credibility.origins) for one in brief.increments) == [(1, 1), (3, 3)]
    later = days(EXPLAINER)
    assert (later.increments, fate(later, "What we know")) == ((), "reported")


@pytest.mark.parametrize("first", [WORM, BACKDOOR, CHINESE, EXPLAINER], ids=range(4))
@pytest.mark.parametrize("second", [WORM, BACKDOOR, CHINESE, EXPLAINER], ids=range(4))
def test_any_report_is_recognised_from_any_other_days_later(first, second):
    days = security()
    assert len(days(first).increments) == 1
    days.day += dt.timedelta(days=4)
    assert [one.reason for one in days(second).passed_over] == ["reported"]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (
            "Police arrest suspected author of the Mossback worm",
            "Dutch police arrested a man over the Mossback supply chain attack, which hit 212 npm packages.",
        ),
        (
            "Mossback 蠕虫作者被捕",
            "警方逮捕了 Mossback 供应链攻击的嫌疑人，该蠕虫曾感染 Quillset 等 212 个 npm 包。",
        ),
    ],
)
def test_a_later_turn_is_an_update_told_once(title, text):
    days = security()
    days(WORM + BACKDOOR)
    [update] = days(entry(title, "https://post.example.com/p/9", text)).increments
    assert (update.verdict, title in update.change) == ("update", True)
    assert days(entry(title, "https://late.example.com/p/1", text) + EXPLAINER).increments == ()


@pytest.mark.parametrize(
    ("title", "text"),
    [
        (
            "Quillset raises $20 million in funding",
            "Quillset, whose libraries are popular on npm, will hire.",
        ),
        (
            "Quillset patches a flaw in its npm editor",
            "Quillset fixed a scripting bug in the editor package.",
        ),
        (
            "Ferncreep worm spreads through 40 npm packages",
            WORM.split("\n\n")[2].replace("Mossback", "Ferncreep").replace("Quillset", "Tarnlib"),
        ),
    ],
)
def test_another_event_with_the_same_company_or_words_is_new(title, text):
    other = entry(title, "https://post.example.com/p/9", text)
    together = security()(WORM + BACKDOOR + other)
    assert len(together.increments) + len(together.passed_over) == 2
    days = security()
    days(WORM + BACKDOOR)
    assert fate(days(other), title) not in ("reported", "update")


ONE_EVENT = {
    "a breach by its size": [
        (
            "Hackers breach Torvane, steal data of 4.2 million customers",
            "Telecom carrier Torvane disclosed that attackers accessed a billing database.",
        ),
        (
            "Torvane confirms cyberattack",
            "The company said on Tuesday that intruders had copied records of about 4.2 million subscribers.",
        ),
    ],
    "names and a happening in two languages": [
        ("Glasswren 僵尸网络感染亚洲路由器", "Sablesec 研究人员发现 Glasswren 恶意软件。"),
        ("Glasswren botnet hits routers", "Sablesec found malware that infects home routers."),
    ],
    "a newly named botnet": [
        (
            "Glasswren Malware Targets Routers in Asia",
            "Researchers at Sablesec found a botnet, dubbed Glasswren, that infects home routers.",
        ),
        (
            "New botnet enslaves thousands of home routers",
            "Sablesec says the Glasswren malware has spread to 30,000 devices, mostly in Taiwan.",
        ),
    ],
    "a ruling": [
        (
            "Court orders Veltrix to open its app store",
            "A Munich court told Veltrix to admit rival app stores.",
        ),
        (
            "Veltrix loses app store case in Munich",
            "Judges said that Veltrix must let rival stores on phones.",
        ),
    ],
    "a launch in two languages": [
        (
            "Norvane unveils Tern, a 96-core server chip",
            "Norvane says that Tern draws 280 W and ships in May.",
        ),
        ("Norvane 发布 96 核服务器芯片 Tern", "Norvane 推出 Tern 处理器，功耗 280 W，五月出货。"),
    ],
    "a fine without a coined name": [
        (
            "Ireland fines Harbor Bank €45 million over data leak",
            "Harbor Bank exposed its customers' records.",
        ),
        (
            "Harbor Bank hit with €45m privacy penalty",
            "The Irish regulator fined Harbor Bank for leaked records.",
        ),
    ],
    "a vulnerability": [
        ("Attackers exploit PipitGate login bypass", "The flaw, CVE-2026-99002, gives away admin sessions."),
        ("Agency orders urgent firewall updates", "Offices have a week to mend CVE-2026-99002 in PipitGate."),
    ],
}
TWO_EVENTS = {
    "two campaigns of one kind": [
        (
            "Malicious npm packages steal wallet keys",
            "Sablesec found 12 malicious npm packages that steal crypto wallet keys from developers.",
        ),
        (
            "Malicious npm packages install a backdoor on Linux servers",
            "Sablesec found three malicious npm packages posing as chat bot libraries.",
        ),
    ],
    "two products of one maker": [
        ("Veltrix patches critical Gateway flaw", "Veltrix fixed a remote code execution bug in Gateway."),
        ("Veltrix patches critical Mail flaw", "Veltrix fixed a remote code execution bug in Mail."),
    ],
    "two flaws without ids": [
        (
            "Veltrix Gateway flaw lets attackers bypass login",
            "A bug in Veltrix Gateway's single sign-on allows an authentication bypass.",
        ),
        (
            "Veltrix Gateway flaw leaks memory",
            "A bug in Veltrix Gateway's image parser discloses heap contents.",
        ),
    ],
    "two lawsuits against one company": [
        (
            "Norvane sued by authors over training data",
            "Novelists filed a lawsuit against Norvane in California over pirated books.",
        ),
        (
            "Norvane sued by former employee over dismissal",
            "An engineer filed a lawsuit against Norvane in California, alleging retaliation.",
        ),
    ],
    "two victims of one gang": [
        ("Grimlock ransomware hits Alder Hospital", "The Grimlock gang encrypted patient records at Alder."),
        ("Grimlock ransomware hits Birch Hospital", "The Grimlock gang encrypted patient records at Birch."),
    ],
    "two flaws of one product": [
        ("PipitGate firewall flaw is exploited", "Attackers use CVE-2026-99002 to run code on PipitGate."),
        ("New PipitGate firewall flaw exploited", "Attackers use CVE-2026-99417 to run code on PipitGate."),
    ],
    "an outage and a flaw": [
        ("Veltrix Mail outage hits Europe", "Veltrix Mail customers could not sign in for hours."),
        ("Veltrix Mail flaw exposes drafts", "Veltrix Mail customers should change their passwords."),
    ],
    "two launches": [
        ("Norvane launches a smart speaker", "Norvane announced a speaker for kitchens."),
        ("Norvane launches a cloud database", "Norvane announced a managed database for banks."),
    ],
    "only names, in two languages": [
        ("Veltrix Mail gets a dark theme", "Veltrix redrew Mail for night owls."),
        ("Veltrix Mail 明年涨价", "Veltrix 将提高 Mail 的订阅价格。"),
    ],
}


@pytest.mark.parametrize("name", ONE_EVENT)
def test_reports_of_one_event_join_and_count_their_outlets(name):
    [story] = stories(*ONE_EVENT[name])
    assert outlets_of(story, Days().settings) == 2


@pytest.mark.parametrize("name", TWO_EVENTS)
def test_different_events_stay_apart(name):
    assert len(stories(*TWO_EVENTS[name])) == 2


def test_a_report_on_two_events_does_not_make_them_one():
    both = (
        "Grimlock ransomware hits hospitals",
        "The Grimlock gang encrypted patient records at Alder and Birch.",
    )
    assert len(stories(*TWO_EVENTS["two victims of one gang"], both)) == 2


def test_a_post_on_social_media_does_not_take_away_the_outlets_origins():
    notes = [
        WORM.replace("wire.example.org", "reuters.com"),
        BACKDOOR.replace("herald.example.net", "bbc.com"),
        EXPLAINER.replace("post.example.com", "t.me"),
    ]
    [told] = security()(*notes).increments
    assert (len(told.sources), told.credibility.origins) == (3, 2)
