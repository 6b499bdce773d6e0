"""A chat endpoint on loopback, which plays from the prompt's words and fails on demand."""

import contextlib
import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import mobzoo_agents
from tests.text.players import scripted_reply

KEY = "sk-test-0123456789abcdef"
USAGE = {"prompt_tokens": 100, "completion_tokens": 7}


def completion(content, finish="stop", beside=None, **more):
    message = {"role": "assistant", "content": content, **(beside or {})}
    body = {"choices": [{"message": message, "finish_reason": finish}], "usage": USAGE}
    return 200, json.dumps(body | more), {}


MOVE = completion('{"move": 12}')


def failure(status, message="trouble", code=None, **headers):
    return status, json.dumps({"error": {"message": message, "code": code}}), headers


def hang_up(handler):
    handler.close_connection = True


def stall(handler):
    handler.close_connection = True
    handler.server.closing.wait()


def trickle(handler):
    handler.close_connection = True
    handler.send_response(200)
    handler.end_headers()
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


class Server(ThreadingHTTPServer):
    """`script` holds the next responses: (status, body, headers), or a function of the handler."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.closing = [], [], threading.Event()
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()

    def prompts(self):
        return [request["messages"][1]["content"] for request in self.requests]


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        seen = {"path": self.path, "key": self.headers["Authorization"], "headers": self.headers}
        with self.server.lock:
            self.server.requests.append(self.body | seen)
            response = self.server.script.pop(0) if self.server.script else Handler.play
        with contextlib.suppress(ConnectionError):
            if response := response(self) if callable(response) else response:
                self.answer(*response)

    def play(self):
        prompt = self.body["messages"][1]["content"]
        return completion(scripted_reply(prompt, random.Random(prompt)))

    def answer(self, status, body, headers):
        self.send_response(status)
        given = {"Content-Type": "application/json", "Content-Length": len(body.encode())}
        for name, value in (given | headers).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def name(server, options=""):
    return f"llm:url={server.url},model=tiny:1b,{options}"


def load(server, options="", game="explosiv"):
    return mobzoo_agents.load(name(server, options), game, seed=0)


def lines_in(folder):
    (path,) = folder.iterdir()
    return [json.loads(line) for line in path.read_bytes().splitlines()]
