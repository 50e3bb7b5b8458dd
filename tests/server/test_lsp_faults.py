"""Clients that misbehave, which takes writing to the server's pipe directly."""

import json
import subprocess
import sys
import threading
from collections.abc import Iterator
from pathlib import Path
from queue import Queue
from typing import Any

import psutil
import pytest
from workspaces import (
    FETCHER,
    MAIN,
    REDIRECTS,
    SHOP,
    TIMEOUT,
    has_ended,
    many_fields,
    wait_until,
    workers_of,
    write,
)

PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS, CANCELLED = (
    -32700,
    -32600,
    -32601,
    -32602,
    -32800,
)
SEARCH, EXECUTE = "conceptSearch/search", "workspace/executeCommand"

# Counts the searches that really run, and holds up the query "wait" until a file appears.
OBSERVED = """
import os, sys, time
from concept_server.service import Service
search = Service.search
def observed(self, request):
    query = request.query.text
    print("searched", query, file=sys.stderr, flush=True)
    while query == "wait" and not os.path.exists("go"):
        time.sleep(0.01)
    return search(self, request)
Service.search = observed
"""


class Client:
    def __init__(self, root: Path) -> None:
        self.root, self.log = root, root.with_name("log")
        with self.log.open("wb") as log:
            command = [sys.executable, "-c", OBSERVED + MAIN, "lsp", "--workers", "1"]
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, cwd=root
            )
        self._responses: Queue[Any] = Queue()
        threading.Thread(target=self._read, daemon=True).start()
        self.ask("initialize", {"processId": None, "rootUri": root.as_uri(), "capabilities": {}})
        self.send("initialized", {})

    def _read(self) -> None:
        pipe = self.process.stdout
        while header := pipe.readline():
            while pipe.readline().strip():
                pass
            if "method" not in (message := json.loads(pipe.read(int(header.split()[1])))):
                self._responses.put(message)

    def write(self, body: bytes) -> None:
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, method: str, params: object, **more: object) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())

    def response(self) -> Any:
        return self._responses.get(timeout=TIMEOUT)

    def ask(self, method: str, params: object) -> Any:
        self.send(method, params, id="asked")
        response = self.response()
        assert response["id"] == "asked"
        return response

    def best(self, query: str) -> str:
        wait_until(lambda: self.ask(SEARCH, {"query": query})["result"]["complete"])
        return self.ask(SEARCH, {"query": query})["result"]["results"][0]["name"]


@pytest.fixture
def client(shop: Path) -> Iterator[Client]:
    client = Client(shop)
    yield client
    client.process.kill()
    client.process.wait()


def test_malformed_requests_get_errors_and_the_server_goes_on(client: Client) -> None:
    for body, code in [
        (b"{not json", PARSE_ERROR),
        (b'"\xff"', PARSE_ERROR),
        (b"[1]", INVALID_REQUEST),
        (b'{"id": 1, "method": "shutdown"}', INVALID_REQUEST),
    ]:
        client.write(body)
        assert client.response()["error"]["code"] == code, body
    assert client.ask("conceptSearch/unknown", {})["error"]["code"] == UNKNOWN_METHOD
    for method, params in [
        *((SEARCH, params) for params in (None, [], {}, {"query": 1}, {"query": ""}, {"query": "a" * 10**6})),
        *((SEARCH, {"query": "zip", "limit": limit}) for limit in (0, 1001, "ten", 1.5)),
        (SEARCH, {"query": "zip kind:metod"}),
        ("workspace/symbol", None),
        ("workspace/symbol", {}),
        (EXECUTE, {"command": "conceptSearch.search"}),
        (EXECUTE, {"command": "conceptSearch.search", "arguments": [None]}),
        (EXECUTE, {"command": "unknown"}),
        ("conceptSearch/graph", {"uri": "untitled:1", "line": 0}),
        ("conceptSearch/graph", {"uri": (client.root / "Missing.java").as_uri(), "line": 0}),
        ("conceptSearch/graph", {"line": "first"}),
    ]:
        assert client.ask(method, params)["error"]["code"] == INVALID_PARAMS, (method, params)
    client.send("textDocument/didOpen", {})
    client.send(
        "textDocument/didChange",
        {"textDocument": {"uri": "file:///Unopened.java", "version": 1}, "contentChanges": []},
    )
    client.send("$/cancelRequest", {"id": "unknown"})
    assert client.best(REDIRECTS) == "follow"


@pytest.mark.parametrize(
    ("method", "params"),
    [(SEARCH, {"query": "burst"}), (EXECUTE, {"command": "conceptSearch.search", "arguments": ["burst"]})],
    ids=["requests", "commands"],
)
def test_1000_cancelled_searches_leave_no_backlog(client: Client, method: str, params: object) -> None:
    client.send(SEARCH, {"query": "wait"}, id="waiting")
    for number in range(1000):
        client.send(method, params, id=number)
        client.send("$/cancelRequest", {"id": number})
    assert {client.response()["error"]["code"] for _ in range(1000)} == {CANCELLED}
    (client.root / "go").touch()
    assert client.response()["id"] == "waiting"
    assert client.best(REDIRECTS) == "follow"
    assert "searched burst" not in client.log.read_text()


def test_memory_stays_flat_over_10000_edits_and_searches(client: Client) -> None:
    document = {"uri": (client.root / FETCHER).as_uri(), "languageId": "java", "version": 0}
    client.send("textDocument/didOpen", {"textDocument": document | {"text": SHOP[FETCHER]}})

    def memory_after(numbers: range) -> int:
        for number in numbers:
            text = SHOP[FETCHER].replace("< 20", f"< {number}")
            client.send(
                "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
            )
            if number % 20 == 0:
                assert client.ask(SEARCH, {"query": f"too many redirects {number}"})["result"]["results"]
        return psutil.Process(client.process.pid).memory_info().rss

    client.best(REDIRECTS)
    warm = memory_after(range(1000))
    assert memory_after(range(1000, 11_000)) - warm < 6_000_000


@pytest.mark.parametrize("ending", ["shutdown", "exit", "closed pipe", "kill"])
def test_no_process_outlives_the_editor(client: Client, ending: str) -> None:
    write(client.root, many_fields(100, 100))
    wait_until(lambda: workers_of(client.process.pid))
    family = psutil.Process(client.process.pid).children(recursive=True)
    if ending == "kill":
        client.process.kill()
    elif ending == "closed pipe":
        client.process.stdin.close()
    else:
        if ending == "shutdown":
            client.ask("shutdown", None)
        client.send("exit", None)
    code = client.process.wait(TIMEOUT)
    wait_until(lambda: all(map(has_ended, family)))
    if ending != "kill":
        assert code == (0 if ending == "shutdown" else 1)
        assert "Traceback" not in client.log.read_text()
