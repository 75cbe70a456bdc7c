"""Reads the web page as its user does."""

import re
import sys
from collections import defaultdict
from pathlib import Path

from lxml import html

from tests.support.servers import wait_for


def dom(response, status=200):
    assert response.status_code == status, response.text[-600:]
    return html.fromstring(response.text)


def texts(page, path):
    return [" ".join(element.text_content().split()) for element in page.xpath(path)]


def press(client, page, button, typed=(), **headers):
    """Submit the form of the first button at this XPath, with what was typed in its fields."""
    pressed = page.xpath(button)[0]
    form = (
        page.get_element_by_id(pressed.get("form"))
        if pressed.get("form")
        else next(pressed.iterancestors("form"))
    )
    fields = defaultdict(list)
    for name, value in (*form.form_values(), (pressed.get("name", "pressed"), pressed.get("value", ""))):
        fields[name].append(value)
    fields.update(typed)
    return client.post(pressed.get("formaction") or form.action, data=fields, headers=headers)


def start_web(cluster):
    """Run `e1brief web` on the cluster's workspace, and give its address."""
    cluster.launch("web", [Path(sys.executable).with_name("e1brief"), "web", cluster.root, "--port", "0"])
    return wait_for(lambda: re.search(r'"url": "([^"]+)/"', cluster.log("web")), "the page")[1]
