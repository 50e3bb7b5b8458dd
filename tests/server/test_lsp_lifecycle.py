import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil
import pytest
from workspaces import COMMAND, FETCHER, TIMEOUT, wait_until

SEARCH = "conceptSearch/search"


class Client:
    """Writes raw JSON, since a typed client could not send these messages."""

    def __init__(self) -> None:
        self.server = psutil.Popen([*COMMAND, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, method: str, params: object = None, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def ask(self, method: str, params: object = None) -> Any:
        self.send(method, params, id=1)
        while True:
            length = int(self.server.stdout.readline().split()[1])
            while self.server.stdout.readline().strip():
                pass
            message = json.loads(self.server.stdout.read(length))
            if message.get("id") == 1 and "method" not in message:
                return message

    def initialize(self, root: str | None = None, **params: object) -> Any:
        answer = self.ask("initialize", {"processId": None, "rootUri": root, "capabilities": {}} | params)
        self.send("initialized", {})
        return answer

    def uris(self, name: str) -> list[str]:
        results = self.ask(SEARCH, {"query": name})["result"]["results"]
        return [result["uri"] for result in results if result["name"] == name]


@pytest.fixture
def client() -> Iterator[Client]:
    client = Client()
    with client.server:
        yield client
        if client.server.poll() is None:
            client.server.kill()


def test_each_stage_refuses_what_does_not_belong_in_it(client: Client, shop: Path) -> None:
    assert client.ask(SEARCH, {"query": "zip"})["error"]["code"] == -32002
    assert client.ask("shutdown")["error"]["code"] == -32002
    assert client.ask("workspace/symbol", {})["error"]["code"] == -32002
    client.send("workspace/didChangeConfiguration", {"settings": {"conceptSearch": {"workers": 1}}})
    assert client.ask("initialize", {"capabilities": 7})["error"]["code"] == -32602
    assert "result" in client.initialize(shop.as_uri())
    assert client.ask("initialize", {"processId": None, "capabilities": {}})["error"]["code"] == -32600
    wait_until(lambda: client.uris("Fetcher"))
    assert client.ask("shutdown")["result"] is None
    assert client.ask(SEARCH, {"query": "zip"})["error"]["code"] == -32600
    assert client.ask("shutdown")["error"]["code"] == -32600
    client.send("exit")
    assert client.server.wait(TIMEOUT) == 0


def test_exit_works_before_initialize(client: Client) -> None:
    client.send("exit")
    assert client.server.wait(TIMEOUT) == 1


@pytest.mark.parametrize(("offered", "chosen"), [(["utf-7"], "utf-16"), (["utf-7", "utf-8"], "utf-8")])
def test_unknown_enum_values_are_tolerated(
    client: Client, shop: Path, offered: list[str], chosen: str
) -> None:
    capabilities = {
        "general": {"positionEncodings": offered},
        "workspace": {
            "symbol": {"symbolKind": {"valueSet": [1, 99]}, "tagSupport": {"valueSet": [9]}},
            "workspaceEdit": {"resourceOperations": ["clone"], "failureHandling": "retry"},
        },
        "textDocument": {
            "hover": {"contentFormat": ["html"]},
            "completion": {"completionItemKind": {"valueSet": [99]}, "insertTextMode": 9},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["new"]}}},
        },
    }
    answer = client.initialize(shop.as_uri(), capabilities=capabilities, trace="compact")
    assert answer["result"]["capabilities"]["positionEncoding"] == chosen
    place = {"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 0}}
    context = {"triggerKind": 9, "diagnostics": [{"range": place, "message": "", "severity": 9, "tags": [9]}]}
    document = {"uri": (shop / FETCHER).as_uri()}
    assert "result" in client.ask(
        "textDocument/codeAction", {"textDocument": document, "range": place, "context": context}
    )


def test_localhost_is_this_machine(client: Client, shop: Path) -> None:
    client.initialize(shop.as_uri().replace("file://", "file://localhost"))
    uri = (shop / FETCHER).as_uri()
    wait_until(lambda: client.uris("Fetcher") == [uri])
    item = {"uri": uri.replace("file://", "file://LOCALHOST"), "languageId": "java", "version": 1}
    client.send("textDocument/didOpen", {"textDocument": item | {"text": "class Unsaved {}"}})
    assert client.uris("Unsaved") == [uri]
