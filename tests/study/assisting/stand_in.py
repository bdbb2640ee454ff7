"""A stand-in for a model's server, on the loopback address."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def says(content, finish_reason="stop"):
    return Reply({"choices": [{"message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}]})


def answers(label, *quotes, reason="So it reads."):
    return says(json.dumps({"label": label, "quotes": quotes, "reason": reason}))


def fails(status, message="It failed."):
    return Reply({"error": {"message": message}}, status, {"retry-after-ms": "1"})


def sensibly(chart):
    return answers("definite", "Has gout") if "Has gout" in chart else answers("no")


class StandIn(ThreadingHTTPServer):
    """`reply` is given the user's message. If it returns None, the connection is dropped."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.requests, self.released = sensibly, [], threading.Event()

    @property
    def charts(self):
        return [body["messages"][1]["content"] for _, _, body in self.requests]

    def hang(self):
        self.released.wait(60)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers, body))
        if reply := self.server.reply(body["messages"][1]["content"]):
            data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            with suppress(ConnectionError):
                self.send_response(reply.status)
                for header in (reply.headers | {"Content-Length": str(len(data))}).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with StandIn() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.released.set()
            server.shutdown()
