"""The language server's handlers. docs/lsp.md describes the protocol."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from concept_model.errors import UserError
from concept_model.java.source import SourceError
from concept_server.lsp.convert import Json
from concept_server.lsp.session import Session
from concept_server.method_graph import graph_at
from concept_server.ranking.query import EmptyQueryError, QueryError
from concept_server.settings import Settings

DEFAULT_LIMIT = 20


class _SearchParams(msgspec.Struct):
    query: str
    limit: int | None = None


class _GraphParams(msgspec.Struct):
    uri: str
    line: int


def serve(settings: Settings) -> bool:
    """Runs until the client leaves. Returns whether it asked for a shutdown first."""
    # A refused request or a late cancellation is the client's business, not the log's.
    logging.getLogger("pygls.protocol.json_rpc").addFilter(
        lambda record: (
            record.levelno > logging.WARNING
            and not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
        )
    )
    session = Session(settings, version("concept-search"))
    _add_lifecycle(session)
    _add_documents(session)
    _add_requests(session)
    session.start_io()
    return session.was_shut_down


def _add_lifecycle(session: Session) -> None:
    @session.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        session.options = options = params.initialization_options
        session.sends_status = isinstance(options, dict) and options.get("status") is True

    @session.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        session.start()

    @session.feature(types.SHUTDOWN)
    def shutdown(_: None) -> None:
        session.was_shut_down = True
        session.stop()

    @session.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
        if isinstance(params.settings, dict) and params.settings.get("conceptSearch") is not None:
            session.configure(params.settings["conceptSearch"])

    @session.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(_: types.DidChangeWorkspaceFoldersParams) -> None:
        if session.live:
            session.live.set_roots(session.roots())

    @session.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(_: types.DidChangeWatchedFilesParams) -> None:
        if session.live:
            session.live.notice_change()


def _add_documents(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        session.opened(params.text_document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        session.edited(params.text_document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if session.live and (file := session.java_file(params.text_document.uri)):
            session.live.save(file)

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if session.live and (file := session.java_file(params.text_document.uri)):
            session.live.discard(file)


def _add_requests(session: Session) -> None:
    @session.feature("conceptSearch/search")
    async def search(params: Any) -> Json:
        with _user_errors():
            request = msgspec.convert(params, _SearchParams)
            limit = DEFAULT_LIMIT if request.limit is None else request.limit
            return session.converter.answer(await session.search(request.query, limit))

    @session.command("conceptSearch.search")
    async def search_command(*arguments: Any) -> Json:
        """Takes the query and optionally a limit, or one object like the request's."""
        if arguments and isinstance(arguments[0], dict):
            return await search(arguments[0])
        return await search(dict(zip(("query", "limit"), arguments, strict=False)))

    @session.feature(types.WORKSPACE_SYMBOL)
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        with _user_errors():
            try:
                answer = await session.search(params.query, DEFAULT_LIMIT)
            except EmptyQueryError:  # editors ask as soon as their picker opens
                return []
        return [session.converter.symbol(result) for result in answer.results]

    @session.feature("conceptSearch/graph")
    async def graph(params: Any) -> Json | None:
        with _user_errors():
            request = msgspec.convert(params, _GraphParams)
            found = await asyncio.to_thread(graph_at, session.text_of(request.uri), request.line)
        return session.converter.graph(found) if found else None

    @session.feature("conceptSearch/rebuild")
    def rebuild(_: Any) -> None:
        if session.live:
            session.live.rebuild()


@contextmanager
def _user_errors() -> Iterator[None]:
    try:
        yield
    except (QueryError, SourceError, msgspec.ValidationError) as error:
        raise JsonRpcInvalidParams(str(error)) from error
    except UserError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from error
