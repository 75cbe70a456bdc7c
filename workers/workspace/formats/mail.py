"""Converts an e-mail, and a web archive, which browsers save in the same form."""

import email
import email.policy
import re
from contextlib import suppress
from email.message import EmailMessage, Message
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime

from bs4 import BeautifulSoup

from e1brief.pipeline.catalogue import catalogue
from e1brief.pipeline.links.identity import clean_url, urls_in
from e1brief.pipeline.text.limits import Unreadable
from e1brief.workers.workspace.formats.html import demote_headings, markdown_of, visible_html
from e1brief.workers.workspace.formats.page import convert_page, decode_declared
from e1brief.workers.workspace.formats.writing import fields, heading, note

HEADER_BYTES = 100_000
LONGEST_NOTICE = 300


def convert_mail(data: bytes) -> str:
    message = _parse(data)
    if not any(name in message for name in ("From", "Subject", "Date", "Content-Type")):
        raise Unreadable("it is not an e-mail: it has no headers")
    forwarded = [
        part.get_payload(0) for part in message.walk() if part.get_content_type() == "message/rfc822"
    ]
    texts = [_text(one) for one in (message, *forwarded) if isinstance(one, EmailMessage)]
    attached = [name for part in message.walk() if part.is_attachment() and (name := part.get_filename())]
    if not any(text for text, _ in texts):
        advice = f"; save {attached[0]} as a file of its own" if attached else ""
        raise Unreadable(f"the e-mail has no text that can be read{advice}")
    sent = time_of_mail(data)
    return note(
        str(message.get("Subject", "")),
        [*(text for text, _ in texts), fields({"Attachments, not read": ", ".join(attached)})],
        url=texts[0][1],
        time=sent,
        author=_sender(message),
        published=sent and sent[:10],
    )


def time_of_mail(data: bytes) -> str | None:
    with suppress(ValueError, OverflowError):
        header = BytesHeaderParser().parsebytes(_without_mark(data[:HEADER_BYTES]))["Date"]
        sent = parsedate_to_datetime(str(header))
        # A mail writes UTC as -0000 where it does not know the sender's zone.
        return sent.isoformat() + ("" if sent.tzinfo else "+00:00")
    return None


def convert_archive(data: bytes) -> str:
    for part in _parse(data).walk():
        if part.get_content_type() == "text/html":
            url = "".join(part.get("Content-Location", "").split())
            return convert_page(_content(part), clean_url(url), part.get_content_charset())
    raise Unreadable("the archive holds no web page")


def _parse(data: bytes) -> EmailMessage:
    return email.message_from_bytes(_without_mark(data), policy=email.policy.default)


def _without_mark(data: bytes) -> bytes:
    """A mail saved from a text editor may have a byte order mark or blank lines before its headers."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        data = data.decode("utf-16", "replace").encode()
    return data.removeprefix(b"\xef\xbb\xbf").lstrip()


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _sender(message: EmailMessage) -> str:
    """Give the sender's name. The address stays out of briefs."""
    raw = next((value for name, value in message.raw_items() if name.lower() == "from"), "")
    # The parser of addresses fails on malformed ones, so the header is decoded as free text.
    return str(email.policy.default.header_fetch_parse("Comments", raw)).rpartition("<")[0].strip(' "')


def _text(message: EmailMessage) -> tuple[str, str | None]:
    """Give the text as Markdown, and its address on the web. HTML is preferred for its structure."""
    for kind in ("html", "plain"):
        if part := message.get_body((kind,)):
            source = decode_declared(_content(part), part.get_content_charset()).replace("\r\n", "\n")
            text, url = (
                _from_html(visible_html(source)) if kind == "html" else (_from_plain(source, part), None)
            )
            if text:
                return text, url
    return "", None


def _from_html(page: BeautifulSoup) -> tuple[str, str | None]:
    online = [
        a for a in page("a", href=True) if _says(a.get_text(), "online") and len(a.get_text().split()) < 8
    ]
    url = clean_url(str(online[0]["href"])) if online else None
    for anchor in online:
        anchor.extract()
    demote_headings(page)
    return "\n\n".join(_without_notices(markdown_of(page).split("\n\n"))), url


def _from_plain(text: str, part: Message) -> str:
    """Plain text is read as a `.txt` note is, but a line with only its address below it becomes a heading."""
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(
            r"(?<=\S)(?<!\n--) \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ", text
        )
    blocks = []
    for block in _without_notices(re.split(r"\n\s*\n", text.partition("\n-- \n")[0].strip())):
        title, address, *rest = [*block.split("\n"), ""]
        url = address.strip(" <>()[]")
        is_entry = " " not in url and clean_url(url) and not any(urls_in(title))
        if is_entry and not title.rstrip().endswith((":", "：", ".", "。")):
            blocks += [heading(2, title.strip(" *-#"), url), "\n".join(line.strip() for line in rest).strip()]
        else:
            blocks.append(block)
    return "\n\n".join(filter(None, blocks))


def _without_notices(blocks: list[str]) -> list[str]:
    """Leave out the lines about the subscription, whose links act in the subscriber's name."""

    def is_notice(block: str) -> bool:
        words = re.sub(r"https?://\S+", "", block)
        return words != block and len(words) < LONGEST_NOTICE and _says(words, "notice")

    return [block for block in blocks if not is_notice(block)]


def _says(text: str, kind: str) -> bool:
    return any(phrase in text.lower() for phrase in catalogue("language")["mail"][kind])
