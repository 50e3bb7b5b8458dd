"""The least LSP client that can time a server: its own work must not show in the figures."""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

COMMAND = str(Path(sys.executable).with_name("concept-search"))


class Server:
    def __init__(self, tree: Path, *options: object) -> None:
        self.peak_mb = self.workers_peak_mb = 0.0
        self._started = time.perf_counter()
        self._process = subprocess.Popen(
            [COMMAND, "lsp", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        threading.Thread(target=self._watch_memory, daemon=True).start()
        self.request("initialize", {"capabilities": {}, "rootUri": tree.resolve().as_uri()})
        self.notify("initialized", {})

    @property
    def age(self) -> float:
        return time.perf_counter() - self._started

    @property
    def cpu_seconds(self) -> float:
        return sum(psutil.Process(self._process.pid).cpu_times()[:2])

    def search(self, query: str) -> tuple[Any, float]:
        return self.timed("conceptSearch/search", {"query": query, "limit": 10})

    def timed(self, method: str, params: object) -> tuple[Any, float]:
        """The answer, and the milliseconds that it took."""
        start = time.perf_counter()
        answer = self.request(method, params)
        return answer, 1000 * (time.perf_counter() - start)

    def notify(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def request(self, method: str, params: object) -> Any:
        self.notify(method, params, id=1)
        while True:
            headers = dict(line.split(b":", 1) for line in iter(self._process.stdout.readline, b"\r\n"))
            message = json.loads(self._process.stdout.read(int(headers[b"Content-Length"])))
            if message.get("id") == 1:
                return message["result"]

    def close(self) -> None:
        self._note_memory(psutil.Process(self._process.pid))
        self.request("shutdown", None)
        self.notify("exit", None)
        self._process.wait()

    def _watch_memory(self) -> None:
        server = psutil.Process(self._process.pid)
        while self._process.poll() is None:
            with suppress(psutil.Error, OSError, IndexError):
                self._note_memory(server)
            time.sleep(0.25)

    def _note_memory(self, server: psutil.Process) -> None:
        self.peak_mb = _peak_mb(server)
        self.workers_peak_mb = max(self.workers_peak_mb, sum(map(_peak_mb, server.children())))


def _peak_mb(process: psutil.Process) -> float:
    """Linux's own high-water mark, which misses no short peak."""
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
