"""An OpenAI-compatible endpoint on loopback, whose answers a test scripts."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROMPT_TOKENS, COMPLETION_TOKENS = 11, 3


@dataclass
class Answer:
    """A whole HTTP answer. With `hang`, none comes until the mock stops."""

    status: int = 200
    body: object = ""
    hang: bool = False


def completion(content, finish_reason="stop", **more):
    message = {"role": "assistant", "content": content, **more}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    labels = {"id": "mock", "object": "chat.completion", "created": 0, "model": "mock-model"}
    return Answer(body={**labels, "choices": [choice], "usage": usage})


def api_error(message, code=None, param=None, status=400):
    return Answer(status, {"error": {"message": message, "code": code, "param": param}})


@dataclass
class MockLlm:
    """`requests` holds each chat request's body, and `keys` the key that came with it."""

    url: str = ""
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)

    @property
    def variables(self):
        return {"API_BASE_URL": self.url, "MODEL_NAME": "mock-model"}


@contextmanager
def mock_llm(respond, first=(), models=("mock-model",), refuses=None, whole=False):
    """Give the answers in `first`, then `respond`'s to each prompt. A string is a completion.

    `respond` is an answer, or a function from the last message's text to one. With `whole`, the
    function is given all the messages.
    `refuses` maps a field to the answer that any request with that field gets.
    """
    mock, scripted, stopping = MockLlm(), iter(first), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            self.send(Answer(body={"data": [{"id": name} for name in models]}))

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            mock.requests.append(request)
            mock.keys.append(self.headers["Authorization"].removeprefix("Bearer "))
            refusals = [answer for name, answer in (refuses or {}).items() if name in request]
            answer = refusals[0] if refusals else next(scripted, respond)
            if callable(answer):
                answer = answer(
                    request["messages"] if whole else request["messages"][-1]["content"]
                )
            self.send(answer if isinstance(answer, Answer) else completion(answer))

        def send(self, answer):
            if answer.hang:
                stopping.wait(30)
            text = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
            with suppress(OSError):  # the client may have given up
                self.send_response(answer.status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(text.encode())))
                self.send_header("retry-after-ms", "1")
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        mock.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield mock
        finally:
            stopping.set()
            server.shutdown()
