"""The language server's life and its documents. docs/lsp.md describes the protocol."""

import logging
import os
from importlib.metadata import version
from typing import BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from concept_server.lsp.requests import add_requests
from concept_server.lsp.session import Session
from concept_server.settings import Settings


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
    add_requests(session)
    session.start_io(_take_standard_input())
    return session.was_shut_down


def _take_standard_input() -> BinaryIO:
    """On Windows, a worker would hang as it starts if it inherited a pipe that we are waiting on."""
    taken = os.fdopen(os.dup(0), "rb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)  # on Windows, this also replaces the standard handle
    return taken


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
        if session.service:
            session.service.set_roots(session.roots())
            session.move_untitled()

    @session.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(_: types.DidChangeWatchedFilesParams) -> None:
        if session.service:
            session.service.notice_change()


def _add_documents(session: Session) -> None:
    @session.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        session.opened(params.text_document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        session.edited(params.text_document.uri)

    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if session.service and (file := session.indexable_file(params.text_document.uri)):
            session.service.save(file)

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.closed(params.text_document.uri)
