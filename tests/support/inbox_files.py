"""Small files of the formats that are converted."""

import io
import os
import time
from email.message import EmailMessage

import pypdf
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

FINDING = "Alder stores the KV cache in three bits, and raises LLM serving throughput by 37% on H100 GPUs."


def page(body=f"<h1>Alder: a three-bit KV cache</h1><p>{FINDING}</p>", head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def pdf(*pages, password=None):
    """Each page is a list of lines: `(text, x, y, size)`."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(name): NameObject(value) for name, value in font.items()})
    for lines in pages:
        sheet, content = writer.add_blank_page(612, 792), DecodedStreamObject()
        fonts = DictionaryObject({NameObject("/F"): font})
        sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        drawn = (f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for text, x, y, size in lines)
        content.set_data("\n".join(drawn).encode())
        sheet.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def mail(plain=None, html=None, charset="utf-8", date="Sun, 20 Dec 2026 08:00:00 -0500"):
    message = EmailMessage()
    message["From"], message["Subject"], message["Date"] = "The Weekly <a@example.org>", "Weekly 8", date
    message.set_content(plain or "", charset=charset, cte="base64")
    if html:
        message.add_alternative(html, subtype="html", charset=charset, cte="quoted-printable")
    return message


def spin(data):
    while True:
        pass


def crash(data):
    os._exit(1)


def wait_for_file(data):
    """A converter that takes until the file that `data` names exists."""
    while not os.path.lexists(data):
        time.sleep(0.01)
    return f"# Slow\n\n{FINDING}"
