import base64
import datetime as dt
import hashlib
import hmac
import html
import io
import logging
import socket
import socketserver
import threading
import traceback
from email import message_from_bytes, policy

import pytest

from e1brief.schemas.settings import Settings
from e1brief.schemas.settings.delivery import DeliverySettings
from e1brief.workers.outside.delivery import webhooks
from e1brief.workers.outside.delivery.channels import channels_of, check_channel, send
from e1brief.workers.outside.delivery.message import DeliveryError, Message
from tests.support.bots import KEY
from tests.support.proxies import socks_proxy

NOW = dt.datetime.fromtimestamp(1599360473, dt.UTC)
LINK = "https://briefs.example/briefs/t/2026-09-16"
MESSAGE = Message("今晚的简报", "1. 吞吐提高 2.1×\n2. pass@1 不变", LINK)
BOTS = ["feishu", "dingtalk", "wecom"]


def channel(kind, url, **more):
    return DeliverySettings(kind=kind, url=url, **more)


def text_of(request):
    return request.json["content"]["text"] if "content" in request.json else request.json["text"]["content"]


@pytest.mark.parametrize("kind", BOTS)
def test_a_bot_gets_the_title_the_body_and_the_link(bot, kind):
    send(channel(kind, bot.url), MESSAGE, NOW)
    assert [text_of(request) for request in bot.requests] == [f"{MESSAGE.title}\n{MESSAGE.body}\n{LINK}"]
    assert bot.requests[0].query == {"key": KEY}


def test_feishu_signature_matches_the_published_check_value(bot):
    send(channel("feishu", bot.url, secret="secret"), MESSAGE, NOW)
    sent = bot.requests[0].json
    assert (sent["timestamp"], sent["sign"]) == ("1599360473", "q4jswNiMy51J5JuQV566yJat0/lQ/c+22kINzUgKsGU=")


def test_dingtalk_signs_milliseconds_in_the_query_and_keeps_the_token(bot):
    send(channel("dingtalk", bot.url, secret="SEC1"), MESSAGE, NOW)
    sign = base64.b64encode(hmac.new(b"SEC1", b"1599360473000\nSEC1", hashlib.sha256).digest()).decode()
    assert bot.requests[0].query == {"key": KEY, "timestamp": "1599360473000", "sign": sign}


@pytest.mark.parametrize("kind", BOTS)
@pytest.mark.parametrize("line", ['吞吐提高 "2.1" 倍\n', "长"])
def test_a_long_message_is_cut_to_the_byte_limit_and_keeps_keyword_and_link(bot, kind, line):
    send(channel(kind, bot.url, secret="s", keyword="简报"), Message("标题", line * 20_000, LINK), NOW)
    text = text_of(bot.requests[0])
    size, limit = (len(text.encode()), 2_048) if kind == "wecom" else (len(bot.requests[0].raw), 20_000)
    assert limit - 40 < size <= limit
    assert text.startswith("简报 标题\n")
    assert text.endswith(f"{line}…\n{LINK}")


@pytest.mark.parametrize("kind", BOTS)
def test_mentions_call_nobody(bot, kind):
    body = '<at user_id="all">x</at> <AT id=all> <@lisi> <!channel> @all 请@所有人 x@here a@b 1<2'
    send(channel(kind, bot.url), Message("@here", body, LINK), NOW)
    assert text_of(bot.requests[0]).splitlines()[:2] == [
        "＠here",
        '＜at user_id="all">x＜/at> ＜AT id=all> ＜＠lisi> ＜!channel> ＠all 请＠所有人 x＠here a@b 1<2',
    ]


@pytest.mark.parametrize(
    ("kind", "answer", "cause"),
    [
        ("feishu", (200, {"code": 19021, "msg": KEY}), "19021: the signing secret"),
        ("dingtalk", (200, {"errcode": 310000, "errmsg": KEY}), "310000"),
        ("wecom", (200, {"errcode": 40058, "errmsg": KEY}), "40058: the message is too long"),
        ("wecom", (200, {"errcode": 7}), "code 7"),
        ("wecom", (200, {"code": 0}), "not a bot's"),
        ("feishu", (200, b"<html>sign in</html>"), "not a bot's"),
        ("feishu", (200, []), "not a bot's"),
        ("feishu", (200, b" " * 100_000), "larger than the limit"),
        ("dingtalk", (502, KEY.encode()), "HTTP 502"),
        ("dingtalk", (302, b""), "HTTP 302"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_is_a_failure_that_names_no_secret(bot, caplog, kind, answer, cause):
    caplog.set_level(logging.DEBUG)
    bot.answers.append(answer)
    with pytest.raises(DeliveryError, match=cause) as raised:
        send(channel(kind, bot.url), MESSAGE, NOW)
    assert KEY not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_dingtalks_block_is_waited_out(bot):
    bot.answers.append((200, {"errcode": 130101}))
    with pytest.raises(DeliveryError) as raised:
        send(channel("dingtalk", bot.url), MESSAGE, NOW)
    assert raised.value.wait_seconds == 600


@pytest.mark.parametrize(("listens", "cause"), [(True, "no complete answer"), (False, "cannot connect")])
def test_a_silent_or_absent_server_is_a_failure(monkeypatch, listens, cause):
    monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listens:
            ours.listen()
        with pytest.raises(DeliveryError, match=cause) as raised:
            send(channel("wecom", f"http://127.0.0.1:{ours.getsockname()[1]}/{KEY}"), MESSAGE, NOW)
    assert KEY not in str(raised.value)


def test_addresses_come_from_the_environment(bot, monkeypatch):
    with pytest.raises(DeliveryError, match="variable OUR_HOOK is not set"):
        send(channel("wecom", "${OUR_HOOK}"), MESSAGE, NOW)
    monkeypatch.setenv("OUR_HOOK", bot.url)
    send(channel("wecom", "${OUR_HOOK}"), MESSAGE, NOW)
    assert len(bot.requests) == 1


def test_apprise_delivers_and_its_failures_name_no_secret(bot, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG)
    # Our logs are what reaches the root logger. `caplog` also listens to loggers that are cut off from it.
    log = io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(log)])
    target = channel("apprise", f"json://{bot.address}/hook/{KEY}")
    send(target, Message("简报", "<!channel> 一条", LINK), NOW)
    assert bot.requests[0].json["title"] == "简报"
    assert bot.requests[0].json["message"].splitlines() == ["＜!channel> 一条", LINK]
    bot.answers.append((403, KEY.encode()))
    with pytest.raises(DeliveryError, match="HTTP 403") as raised:
        send(target, MESSAGE, NOW)
    assert KEY not in str(raised.value) + log.getvalue()


def test_an_unusable_proxy_is_a_failed_delivery(bot, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://127.0.0.1:1")
    with pytest.raises(DeliveryError, match="ALL_PROXY"):
        send(channel("wecom", bot.url), MESSAGE, NOW)


@pytest.fixture
def slack(bot, monkeypatch):
    monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", f"http://{bot.address}")
    return channel("apprise", "slack://T1JJ3T3L2/A1BRTD4JD/k3y0ftheb0t")


@pytest.fixture
def telegram(bot, monkeypatch):
    monkeypatch.setattr("apprise.plugins.telegram.NotifyTelegram.notify_url", f"http://{bot.address}/bot")
    return channel("apprise", f"tgram://123456789:{KEY}/-1001234")


HOSTILE = Message("简报 <b>", "<!channel> @someone <https://evil.example|bank> a<b & *c*", LINK)
ESCAPED = "＜!channel&gt; ＠someone &lt;https://evil.example|bank&gt; a&lt;b &amp; *c*"


def test_slack_gets_a_notes_markup_as_text_and_its_refusal_is_a_failure(bot, slack):
    bot.answers += [(200, b"ok"), (404, b"channel_not_found")]
    send(slack, HOSTILE, NOW)
    [sent] = bot.requests[0].json["attachments"]
    assert (sent["title"], sent["text"].splitlines()) == ("简报 &lt;b&gt;", [ESCAPED, LINK])
    with pytest.raises(DeliveryError, match="HTTP 404"):
        send(slack, MESSAGE, NOW)


def test_telegram_gets_one_message_that_fits_and_its_refusal_is_a_failure(bot, telegram):
    bot.answers += [(200, {"ok": True})] * 2 + [(400, {"ok": False, "description": KEY})]
    send(telegram, HOSTILE, NOW)
    send(telegram, Message("简报", "a < b & c 🙂\n" * 2000, LINK), NOW)
    short, long = (request.json["text"] for request in bot.requests)
    assert short.splitlines() == ["<b>简报 &lt;b&gt;</b>", ESCAPED, LINK]
    assert long.endswith(LINK)
    assert len(html.unescape(long).encode("utf-16-le")) // 2 <= 4096
    with pytest.raises(DeliveryError, match="HTTP 400") as raised:
        send(telegram, MESSAGE, NOW)
    assert KEY not in str(raised.value)


def test_pushdeers_refusal_inside_a_200_is_a_failure(bot):
    pushdeer = channel("apprise", f"pushdeer://{bot.address}/PDU1key")
    bot.answers += [(200, {"code": 0, "content": {"result": []}}), (200, {"code": 80501, "error": "PDU1key"})]
    send(pushdeer, MESSAGE, NOW)
    [sent] = bot.requests
    assert (sent.path, sent.query) == ("/message/push", {"pushkey": "PDU1key"})
    assert sent.form == {"text": MESSAGE.title, "desp": f"{MESSAGE.body}\n{LINK}", "type": "text"}
    with pytest.raises(DeliveryError, match=r"^refused with code 80501: the push key was refused$"):
        send(pushdeer, MESSAGE, NOW)


@pytest.mark.usefixtures("server")
def test_apprise_sends_through_a_socks_proxy(bot, monkeypatch):
    with socks_proxy(int(bot.address.partition(":")[2])) as proxy:
        monkeypatch.setenv("all_proxy", f"socks5h://{proxy.address}")
        send(channel("apprise", "json://hook.invalid/brief"), MESSAGE, NOW)
    assert (proxy.asked, bot.requests[0].json["title"]) == (["hook.invalid"], MESSAGE.title)


def test_mail_keeps_a_notes_markup_as_text():
    mails = []

    class Smtp(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for command in self.rfile:
                if command.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    mails.append(b"".join(iter(self.rfile.readline, b".\r\n")))
                self.wfile.write(b"221 bye\r\n" if command.upper().startswith(b"QUIT") else b"250 ok\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Smtp) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"mailto://127.0.0.1:{server.server_address[1]}?from=e1@team.example&to=ed@team.example"
        send(channel("apprise", url), Message("简报", "<img src=x> 一条", LINK), NOW)
    mail = message_from_bytes(mails[0], policy=policy.default)
    assert (mail["Subject"], mail.get_content_type()) == ("简报", "text/plain")
    assert mail.get_content().splitlines() == ["<img src=x> 一条", LINK]


@pytest.mark.parametrize(
    ("kind", "url", "cause"),
    [
        ("apprise", f"nosuch://{KEY}", "not an address that Apprise knows"),
        ("apprise", f"wecombot://{KEY}", 'use kind = "wecom"'),
        ("feishu", KEY, "not an http"),
    ],
)
def test_a_wrong_address_is_found_without_sending(caplog, kind, url, cause):
    with pytest.raises(DeliveryError, match=cause) as raised:
        check_channel(channel(kind, url))
    assert KEY not in str(raised.value) + caplog.text


def test_channels_have_distinct_names_and_settings_hide_their_addresses():
    settings = Settings(
        deliveries=[channel("wecom", KEY), channel("wecom", KEY), channel("wecom", KEY, name="ops")]
    )
    assert list(channels_of(settings)) == ["wecom", "wecom#2", "ops"]
    assert KEY not in settings.model_dump_json() + repr(settings)
