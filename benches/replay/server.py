"""As much of Ollama's protocol as a run needs, with a stand-in for a model behind it."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

MODEL = "oracle"
WINDOW = 131_072
Request = dict[str, Any]
# What was read, and what was written in reply.
Exchange = tuple[str, str]


@contextmanager
def serving(answer: Callable[[Request], str], exchanges: list[Exchange]) -> Iterator[str]:
    """Gives the address, on the loopback interface."""

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *_: object) -> None:
            pass

        def send(self, value: object) -> None:
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(value).encode() + b"\n")

        def do_GET(self) -> None:
            self.send({"version": "0.24.0", "models": [{"name": MODEL}] if self.path == "/api/tags" else []})

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = ""
            if request.get("messages"):
                reply = answer(request)
                exchanges.append(("".join(f"<{m['role']}>\n{m['content']}\n" for m in request["messages"]), reply))
            facts = {"general.architecture": MODEL, f"{MODEL}.context_length": WINDOW}
            self.send({"model": MODEL, "model_info": facts, "message": {"content": reply}, "done": True})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
