"""A stand-in for an incoming webhook, on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from harness import HOST

SECRET = "T000/B000/s3cret"


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        if status == 200 and self.headers["Content-Type"] == "application/json":
            self.server.posts.append(body)
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook(*statuses):
    """It answers with these statuses first, and then takes every post into `posts`."""
    with HTTPServer((HOST, 0), Hook) as server:
        server.statuses, server.posts = list(statuses), []
        server.url = f"http://{HOST}:{server.server_port}/services/{SECRET}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def lines_of(server):
    return [line for post in server.posts for line in post["text"].splitlines()[1:]]
