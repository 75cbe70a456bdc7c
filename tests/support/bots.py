"""A loopback server that plays a chat service: it records requests and gives scripted answers."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

ACCEPTED = (200, {"code": 0, "errcode": 0})
KEY = "k3y-0f-the-b0t"


@contextmanager
def chat_bot():
    """Append `(status, body)` to `.answers` to script the next answers; after them it accepts."""
    bot = SimpleNamespace(requests=[], answers=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            raw = self.rfile.read(int(self.headers["Content-Length"]))
            target, is_form = urlsplit(self.path), "form" in self.headers["Content-Type"]
            fields = {"form": dict(parse_qsl(raw.decode()))} if is_form else {"json": json.loads(raw)}
            query = dict(parse_qsl(target.query))
            bot.requests.append(SimpleNamespace(raw=raw, path=target.path, query=query, **fields))
            status, body = bot.answers.pop(0) if bot.answers else ACCEPTED
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        bot.address = f"127.0.0.1:{server.server_port}"
        bot.url = f"http://{bot.address}/hook/{KEY}?key={KEY}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield bot
        server.shutdown()
