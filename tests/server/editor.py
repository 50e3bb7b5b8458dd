"""An editor, as far as the language server can tell."""

import asyncio
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import psutil
from lsprotocol import types
from pytest_lsp import ClientServerConfig, LanguageClient
from workspaces import MAIN, TIMEOUT


class Editor:
    def __init__(self, client: LanguageClient) -> None:
        self.client = client
        self.server = psutil.Process(client._server.pid)
        self.statuses: list[Any] = []
        self._version = 0
        client.feature("conceptSearch/status")(lambda status: self.statuses.append(status))

    async def request(self, method: str, params: object) -> Any:
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), TIMEOUT)

    async def search(self, query: str, limit: int = 50) -> Any:
        return await self.request("conceptSearch/search", {"query": query, "limit": limit})

    async def places(self, name: str) -> list[tuple[str, int]]:
        """The URI and line of each declaration with this name."""
        results = (await self.search(name)).results
        return sorted((r.uri, r.selectionRange.start.line) for r in results if r.name == name)

    async def complete_search(self, query: str) -> Any:
        async def complete() -> Any:
            return answer if (answer := await self.search(query)).complete else None

        return await eventually(complete)

    async def sees(self, name: str, *places: tuple[Path, int]) -> None:
        """Waits until the declarations with this name are at these places and no others."""
        expected = sorted((file.as_uri(), line) for file, line in places)

        async def found() -> bool:
            return await self.places(name) == expected

        await eventually(found)

    async def until(self, condition: Callable[[], object]) -> None:
        await eventually(lambda: asyncio.sleep(0, condition()))

    def open(self, file: Path, text: str) -> None:
        item = types.TextDocumentItem(file.as_uri(), "java", self._version, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, file: Path, text: str) -> None:
        self._version += 1
        document = types.VersionedTextDocumentIdentifier(version=self._version, uri=file.as_uri())
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save(self, file: Path, text: str) -> None:
        file.write_bytes(text.encode())
        self.client.text_document_did_save(
            types.DidSaveTextDocumentParams(types.TextDocumentIdentifier(file.as_uri()))
        )

    def close(self, file: Path) -> None:
        self.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(file.as_uri()))
        )

    def configure(self, **settings: object) -> None:
        self.client.workspace_did_change_configuration(
            types.DidChangeConfigurationParams({"conceptSearch": settings})
        )


async def eventually(attempt: Callable[[], Awaitable[Any]]) -> Any:
    deadline = time.monotonic() + TIMEOUT
    while not (result := await attempt()):
        assert time.monotonic() < deadline, "timed out"
        await asyncio.sleep(0.05)
    return result


def folders(*roots: Path) -> list[types.WorkspaceFolder]:
    return [types.WorkspaceFolder(root.as_uri(), root.name) for root in roots]


@asynccontextmanager
async def editing(*roots: Path, before: str = "", **params: Any) -> AsyncIterator[Editor]:
    """A server in its own process, for a client without capabilities unless `params` give some.

    It first runs the Python statements in `before`.
    """
    client = await ClientServerConfig([sys.executable, "-c", f"{before}\n{MAIN}", "lsp"]).start()
    editor = Editor(client)
    defaults = {"capabilities": types.ClientCapabilities(), "workspace_folders": folders(*roots) or None}
    try:
        await asyncio.wait_for(
            client.initialize_session(types.InitializeParams(**defaults | params)), TIMEOUT
        )
        yield editor
        await asyncio.wait_for(client.shutdown_session(), TIMEOUT)
        assert client._server.returncode == 0
    finally:
        if client._server.returncode is None:
            client._server.kill()
        await client.stop()
