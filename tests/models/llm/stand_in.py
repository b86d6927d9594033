"""A scripted model on loopback that speaks each provider's wire protocol."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fieldwright import LLM
from tests.models.llm.protocols import PROTOCOLS, Answer, Request

__all__ = ["MODELS", "Answer", "Failure", "Request", "StandIn", "in_turn"]

KEY = "sk-stand-in-secret"
MODELS = {"openai": "openai:stand-in", "anthropic": "anthropic:claude-haiku-4-5", "gemini": "gemini:gemini-3.8-flash"}


@dataclass
class Failure:
    status: int
    message: str = "It went wrong."
    retry_after: float | None = 0
    kind: str = "error"
    location: str | None = None


def in_turn(*answers):
    """A script that gives these answers in order, and the last one from then on."""
    waiting = list(answers)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class StandIn:
    """Serves `script(request) -> Answer | Failure | bytes` within a `with` block, and keeps the requests."""

    def __init__(self, script):
        self.script = script
        self.requests = []
        self.headers = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.address}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def llm(self, model="openai", **options):
        """A client of this server. `model` is a full name or a key of `MODELS`."""
        name = MODELS.get(model, model)
        base_url = self.url if name.startswith(("openai", "ollama")) else self.address
        return LLM(name, **{"base_url": base_url, "api_key": KEY, **options})


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        stand_in = self.server.stand_in
        if self.path == "/token":  # Where a Google service account signs in.
            self.rfile.read(int(self.headers["Content-Length"]))
            self._send(200, {"access_token": "signed-in", "expires_in": 3600}, {})
            return
        protocol = next(protocol for protocol in PROTOCOLS if protocol.path in self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = protocol.read(body)
        request.path = self.path
        stand_in.requests.append(request)
        stand_in.headers.append(str(self.headers))
        objection = protocol.objection(request)
        answer = Failure(400, objection) if objection else stand_in.script(request)
        if isinstance(answer, bytes):
            self._send(200, answer, {})
        elif isinstance(answer, Answer):
            self._send(200, protocol.write(request, answer), {})
        else:
            headers = {} if answer.retry_after is None else {"Retry-After": str(answer.retry_after)}
            headers |= {"Location": answer.location + self.path} if answer.location else {}
            error = {"code": answer.status, "type": answer.kind, "message": answer.message}
            self._send(answer.status, {"type": "error", "error": error, "message": answer.message}, headers)

    def _send(self, status, body, headers):
        payload = body if isinstance(body, bytes) else json.dumps(body).encode()
        try:
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(payload), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            pass  # The client timed out.

    def log_message(self, *arguments):
        pass
