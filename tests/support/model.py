"""A scripted OpenAI-compatible server on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest


class Raw(NamedTuple):
    """A response as it goes over the wire. Without a body, the server sends blank lines for ever."""

    status: int = 200
    body: str | None = ""
    headers: tuple = ()


def completion(content, finish_reason="stop", usage=(100, 20)):
    counts = usage and dict(zip(("prompt_tokens", "completion_tokens"), usage, strict=True))
    choice = {"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return Raw(body=json.dumps({"choices": [choice], "usage": counts}))


def material_of(request):
    return json.loads(request["messages"][1]["content"])


def role_of(request):
    roles = {"candidates": "spark", "sentences": "flyp", "refused": "repair"}
    return next((role for field, role in roles.items() if field in material_of(request)), "tom")


def faithful(request):
    """Chooses the best three in reverse, cuts the last word off a story's first line, and doubts it."""
    material, role = material_of(request), role_of(request)
    if role == "spark":
        return {"picks": [{"story": one["id"]} for one in reversed(material["candidates"][:3])]}
    if role != "tom":
        return {"vetoes": [], "repairs": []}
    line = next(one for one in material["lines"] if "whole" not in one)
    passages = [int(number) for one in material.get("sections", ()) for number in one.get("passages", ())]
    return {
        "points": [{"text": line["text"][:200].rsplit(" ", 1)[0], "lines": [line["line"]]}],
        "relation": {"kind": "adds", "text": "It extends this.", "passages": passages[:1]}
        if passages
        else None,
        "action": "Add it.",
        "doubts": [
            {"text": "The baseline is unclear.", "action": "Read the set-up.", "lines": [line["line"]]}
        ],
    }


def but(**scripts):
    """A faithful model, but for the fields that each role's script gives for the question's material."""
    return lambda request: (
        faithful(request) | scripts.get(role_of(request), lambda _: {})(material_of(request))
    )


class ScriptedModel(ThreadingHTTPServer):
    """`script` takes a request, and gives a `Raw` response or the JSON that the model says."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = faithful
        self.requests = []
        self.closing = threading.Event()
        self.environment = {
            "E1BRIEF_LLM_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "E1BRIEF_LLM_MODEL": "scripted",
            "E1BRIEF_LLM_API_KEY": "sk-invented",
        }

    def set_in_environment(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
        answer = self.server.script(request)
        status, body, headers = answer if isinstance(answer, Raw) else completion(json.dumps(answer))
        with suppress(OSError):
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            while body is None and not self.server.closing.wait(0.05):
                self.wfile.write(b"\n")
            self.wfile.write((body or "").encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
