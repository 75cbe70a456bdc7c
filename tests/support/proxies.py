"""A loopback SOCKS 5 proxy. Whatever name it is asked for, it connects to one loopback port."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager
from types import SimpleNamespace

DOMAIN_NAME = 3


@contextmanager
def socks_proxy(target_port):
    """`.asked` lists the hosts that clients named."""
    proxy = SimpleNamespace(asked=[])

    class Handler(socketserver.StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            read = self.rfile.read
            read(read(2)[1])
            self.wfile.write(b"\x05\x00")
            named = read(4)[3] == DOMAIN_NAME
            proxy.asked.append(read(read(1)[0]).decode() if named else socket.inet_ntoa(read(4)))
            read(2)
            with socket.create_connection(("127.0.0.1", target_port)) as target:
                self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
                _relay(self.request, target)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        proxy.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield proxy
        finally:
            server.shutdown()


def _relay(one, other):
    while True:
        for ready in select.select([one, other], [], [])[0]:
            if not (data := ready.recv(65536)):
                return
            (other if ready is one else one).sendall(data)
