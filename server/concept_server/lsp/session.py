"""What the language server holds between requests."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from json import JSONDecodeError
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcParseError
from pygls.lsp.server import LanguageServer

from concept_model.errors import UserError
from concept_model.source import SourceError, editor_source, read_source
from concept_server.engine import Engine
from concept_server.health import Health
from concept_server.live import LiveIndex
from concept_server.lsp.convert import Converter, local_path
from concept_server.lsp.progress import ProgressDisplay
from concept_server.lsp.protocol import Protocol, plain_params
from concept_server.settings import Settings

STATUS = "conceptSearch/status"
T = TypeVar("T")


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self, settings: Settings, version: str) -> None:
        # pygls misplaces incremental edits after a form feed.
        super().__init__(
            "concept-search",
            version,
            text_document_sync_kind=types.TextDocumentSyncKind.Full,
            protocol_cls=Protocol,
            converter_factory=plain_params,
        )
        self.default_settings = settings
        self.options: object = None
        self.sends_status = False
        self.was_shut_down = False
        self.live: LiveIndex | None = None
        self._health = Health("error", message="the server has not been initialised")
        self._progress: ProgressDisplay | None = None
        self._spellings: dict[Path, Path] = {}
        self._searcher = ThreadPoolExecutor(1, "search")

    @property
    def converter(self) -> Converter:
        encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
        return Converter(types.PositionEncodingKind(encoding).value, self._spellings)

    def start(self) -> None:
        window = self.client_capabilities.window
        if window and window.work_done_progress:
            self._progress = ProgressDisplay(self)
        self.configure(self.options or {})

    def configure(self, options: object) -> None:
        """Starts indexing, or starts again if `options` change a setting."""
        try:
            chosen = msgspec.convert(options, dict[str, object])
            given = {name: value for name, value in chosen.items() if value is not None}
            settings = msgspec.convert(msgspec.to_builtins(self.default_settings) | given, Settings)
            if self.live and self.live.engine.settings == settings:
                return
            self.stop()
            engine = Engine(self.roots(), settings)
        except msgspec.ValidationError as error:
            self._fail(f"bad setting: {error}")
            return
        except UserError as error:
            self._fail(str(error))
            return
        loop = asyncio.get_running_loop()

        def show(health: Health) -> None:
            if self.live is live:
                self._show(health)

        def report(health: Health) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(show, health)

        self.live = live = LiveIndex(engine, report)
        for uri in self.workspace.text_documents:
            self.opened(uri)

    def stop(self) -> None:
        if self.live:
            self.live.close()
            self.live = None

    def roots(self) -> list[Path]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        if not uris and not self._spellings and self.workspace.root_uri:
            self.workspace.add_folder(types.WorkspaceFolder(self.workspace.root_uri, "root"))
            uris = [self.workspace.root_uri]
        roots = [root for uri in uris if (root := local_path(uri))]
        self._spellings |= {root.resolve(): root for root in roots}
        for root in roots:
            if not root.is_dir():
                self.tell(types.MessageType.Warning, f"{root}: no such folder")
        return roots

    def java_file(self, uri: str) -> Path | None:
        path = local_path(uri)
        return path.resolve() if path and path.suffix == ".java" else None

    def opened(self, uri: str) -> None:
        """An editor may restore unsaved text when it opens a file."""
        if self.live and (file := self.java_file(uri)):
            self.live.open(file)
            with suppress(SourceError):
                if read_source(file) == editor_source(self.workspace.get_text_document(uri).source):
                    return
            self.edited(uri)

    def edited(self, uri: str) -> None:
        if self.live and (file := self.java_file(uri)):
            self.live.edit(file, self.workspace.get_text_document(uri).source)

    def text_of(self, uri: str) -> str:
        if (document := self.workspace.get_text_document(uri)).version is not None:
            return editor_source(document.source)
        if file := local_path(uri):
            return read_source(file)
        raise SourceError(f"{uri} is neither open nor a local file")

    async def ask(self, question: Callable[[LiveIndex], T]) -> T:
        """One at a time. A cancelled question that has not begun is dropped from the queue."""
        if self.live is None:
            raise UserError(self._health.message)
        return await asyncio.get_running_loop().run_in_executor(self._searcher, question, self.live)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, JSONDecodeError | UnicodeDecodeError):
            self.protocol.refuse(None, JsonRpcParseError())
        else:
            super().report_server_error(error, source)

    def _fail(self, message: str) -> None:
        self.stop()
        self._show(Health("error", message=message))

    def _show(self, health: Health) -> None:
        if health == self._health:
            return
        self._health = health
        if self._progress:
            self._progress.show(health)
        if self.sends_status:
            self.protocol.notify(STATUS, asdict(health))
        elif health.state == "error":
            self.tell(types.MessageType.Error, health.message)
        elif health == Health("ready", 0, 0) and self.live and not self.live.engine.settings.libraries:
            self.tell(types.MessageType.Warning, "found no Java declarations in the workspace")

    def tell(self, level: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"Concept Search: {message}"))
