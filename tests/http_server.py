"""A loopback HTTP server that records its requests."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Response(NamedTuple):
    status: int = 200
    headers: dict | None = None  # by default, only Content-Length
    body: bytes = b""


class _RequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        status, headers, body = self.server.responses.pop(0) if self.server.responses else self.server.default_response
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} if headers is None else headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def run_http_server(body):
    """Yield a server that sends its queued `responses` first, and then `body` for every request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _RequestHandler) as server:
        server.requests, server.responses, server.default_response = [], [], Response(body=body)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
