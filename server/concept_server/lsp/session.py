"""What the language server holds between requests."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from json import JSONDecodeError
from pathlib import Path, PurePosixPath
from typing import Any, TypeVar

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcParseError
from pygls.lsp.server import LanguageServer

from concept_model.bundle import BundleError
from concept_model.errors import UserError
from concept_model.languages import ANY_LANGUAGE
from concept_model.source import SourceError
from concept_server.lsp.convert import Converter, local_path
from concept_server.lsp.progress import ProgressDisplay
from concept_server.lsp.protocol import Protocol, plain_params
from concept_server.lsp.untitled import stand_in_for
from concept_server.service import Answer, Code, Report, Request, Service, may_be_indexed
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
        self.service: Service | None = None
        self._status: dict[str, Any] = {"message": "the server has not been initialised"}
        self._progress: ProgressDisplay | None = None
        self._spellings: dict[Path, Path] = {}
        self._untitled: dict[str, Path] = {}
        self._searcher = ThreadPoolExecutor(1, "search")

    @property
    def converter(self) -> Converter:
        encoding = self.workspace.position_encoding or types.PositionEncodingKind.Utf16
        untitled = {file: uri for uri, file in self._untitled.items()}
        return Converter(types.PositionEncodingKind(encoding).value, self._spellings, untitled)

    def start(self) -> None:
        window = self.client_capabilities.window
        if window and window.work_done_progress:
            self._progress = ProgressDisplay(self)
        self.configure(self.options or {})

    def configure(self, options: object) -> None:
        """Starts indexing, or starts again if `options` change a setting."""
        loop = asyncio.get_running_loop()

        def show(report: Report) -> None:
            if self.service is service:
                self._show(report)

        def on_report(report: Report) -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(show, report)

        try:
            chosen = msgspec.convert(options, dict[str, object])
            given = {name: value for name, value in chosen.items() if value is not None}
            settings = msgspec.convert(msgspec.to_builtins(self.default_settings) | given, Settings)
            if self.service and self.service.settings == settings:
                return
            self.stop()
            self.service = service = Service(self.roots(), settings, on_report)
            if settings.model:
                service.bundle.verify()
        except msgspec.ValidationError as error:
            self._fail(f"bad setting: {error}")
        except BundleError as error:
            source = "the setting conceptSearch.model" if given.get("model") else "the option --model"
            self._fail(f"{error}" + f"; correct or remove {source}" * bool(settings.model))
        except UserError as error:
            self._fail(str(error))
        else:
            service.start()
            for uri in self.workspace.text_documents:
                self.opened(uri)

    def stop(self) -> None:
        if self.service:
            self.service.close()
            self.service = None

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

    def indexable_file(self, uri: str) -> Path | None:
        path = local_path(uri)
        return path.resolve() if path and may_be_indexed(path) else self._untitled.get(uri)

    def opened(self, uri: str) -> None:
        root = next(iter(self.service.scopes.workspace.folders), None) if self.service else None
        if root and (stand_in := stand_in_for(self.workspace.get_text_document(uri), root)):
            self._untitled[uri] = stand_in
        if self.service and (file := self.indexable_file(uri)):
            self.service.open(file, self.workspace.get_text_document(uri).source)

    def edited(self, uri: str) -> None:
        if self.service and (file := self.indexable_file(uri)):
            self.service.edit(file, self.workspace.get_text_document(uri).source)

    def closed(self, uri: str) -> None:
        if self.service and (file := self.indexable_file(uri)):
            self.service.discard(file)
        self._untitled.pop(uri, None)

    def move_untitled(self) -> None:
        """After the workspace's folders have changed, since the first of them holds these documents."""
        for uri in [each for each in self.workspace.text_documents if each.startswith("untitled:")]:
            self.closed(uri)
            self.opened(uri)

    def code_of(self, uri: str) -> Code:
        file = local_path(uri) or self._untitled.get(uri)
        # By its file too: on Windows, two spellings of a URI may differ in letter case.
        same = (d for d in self.workspace.text_documents.values() if file and local_path(d.uri) == file)
        if (document := next(same, None) or self.workspace.get_text_document(uri)).version is not None:
            return Code.in_editor(
                file or Path(PurePosixPath(uri).name), document.source, document.language_id or ""
            )
        if file:
            return Code.read(file)
        raise SourceError(f"{uri} is neither open nor a local file")

    async def search(self, request: Request) -> Answer:
        return await self.ask(lambda service: service.search(request))

    async def ask(self, question: Callable[[Service], T]) -> T:
        """One at a time. A cancelled question that has not begun is dropped from the queue."""
        if self.service is None:
            raise UserError(self._status["message"])
        return await asyncio.get_running_loop().run_in_executor(self._searcher, question, self.service)

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, JSONDecodeError | UnicodeDecodeError):
            self.protocol.refuse(None, JsonRpcParseError())
        else:
            super().report_server_error(error, source)

    def _fail(self, message: str) -> None:
        self.stop()
        self._show(Report("error", message=message))

    def _show(self, report: Report) -> None:
        status = {name: getattr(report, name) for name in ("state", "done", "total", "message", "libraries")}
        if status == self._status:
            return
        self._status = status
        if self._progress:
            self._progress.show(report)
        if self.sends_status:
            self.protocol.notify(STATUS, status)
        elif report.state == "error":
            self.tell(types.MessageType.Error, report.message)
        elif (
            (report.state, report.total) == ("ready", 0)
            and self.service
            and not self.service.settings.libraries
        ):
            self.tell(types.MessageType.Warning, f"found no {ANY_LANGUAGE} declarations in the workspace")

    def tell(self, level: types.MessageType, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"Concept Search: {message}"))
