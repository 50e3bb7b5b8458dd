"""What a client can ask. docs/lsp.md describes the protocol."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, get_args

import msgspec
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from concept_model.errors import UserError
from concept_model.source import SourceError
from concept_server.lsp import similar
from concept_server.lsp.convert import Json
from concept_server.lsp.session import Session
from concept_server.service import (
    Detail,
    Direction,
    EmptyQueryError,
    NoSubjectError,
    Place,
    QueryError,
    Reason,
    ReasonKind,
    Scope,
    SimilarRequest,
    TextRequest,
    callers_query,
    library_list,
    workspace_graph,
)

DEFAULT_LIMIT = 20


class _Position(msgspec.Struct):
    line: Annotated[int, msgspec.Meta(ge=0)]
    character: Annotated[int, msgspec.Meta(ge=0)]


class _Range(msgspec.Struct):
    start: _Position
    end: _Position


class _Options(msgspec.Struct, kw_only=True):
    limit: int | None = None
    explain: bool = False

    @property
    def count(self) -> int:
        return DEFAULT_LIMIT if self.limit is None else self.limit

    @property
    def detail(self) -> Detail:
        return "full" if self.explain else "quick"


class _SearchParams(_Options):
    query: str
    scope: Scope | None = None


class _SimilarParams(_Options):
    uri: str
    range: _Range
    scope: Scope | None = None
    show: bool = False


class _Reason(msgspec.Struct):
    kind: ReasonKind
    text: str = ""


class _GraphParams(msgspec.Struct):
    uri: str
    line: int
    reasons: list[_Reason] = []
    query: str | None = None


class _PlaceParams(msgspec.Struct):
    uri: str
    position: _Position


class _WorkspaceGraphParams(_PlaceParams):
    direction: Direction | None = None
    depth: Annotated[int, msgspec.Meta(ge=1, le=10)] = 1


def add_requests(session: Session) -> None:
    _add_search(session)
    _add_similar(session)
    _add_workspace_graph(session)
    _add_others(session)


def _add_search(session: Session) -> None:
    @session.feature("conceptSearch/search")
    async def search(params: Any) -> Json:
        with _user_errors():
            request = msgspec.convert(params, _SearchParams)
            answer = await session.search(
                TextRequest.of(request.query, request.count, request.scope, request.detail)
            )
        return session.converter.answer(answer)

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
                answer = await session.search(TextRequest.of(params.query, DEFAULT_LIMIT))
            except EmptyQueryError:  # editors ask as soon as their picker opens
                return []
        return [session.converter.symbol(result) for result in answer.results]


def _add_similar(session: Session) -> None:
    offers: set[asyncio.Task[None]] = set()  # the loop itself would not keep them alive

    async def request_for(params: _SimilarParams) -> SimilarRequest:
        code = session.code_of(params.uri)
        lines, ends = code.text.split("\n"), (params.range.start, params.range.end)
        start, end = sorted(session.converter.place(lines, at.line, at.character) for at in ends)
        subject = await asyncio.to_thread(code.subject_at, start, end)
        return SimilarRequest(
            subject, code.file, scope=params.scope, limit=params.count, detail=params.detail
        )

    @session.feature("conceptSearch/similar")
    async def find(params: Any) -> Json:
        with _user_errors():
            request = msgspec.convert(params, _SimilarParams)
            wanted = await request_for(request)
            answer, subject = await session.search(wanted), wanted.subject
        if request.show:
            offers.add(task := asyncio.create_task(similar.offer(session, subject.title, answer)))
            task.add_done_callback(offers.discard)
        return session.converter.answer(answer) | {"subject": subject.title}

    @session.command(similar.COMMAND)
    async def find_command(*arguments: Any) -> Json:
        return await find(arguments[0] if arguments else None)

    @session.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([similar.ACTION_KIND]))
    async def actions(params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
        if not similar.wants_action(params.context):
            return []
        start, end = (_Position(at.line, at.character) for at in (params.range.start, params.range.end))
        request = _SimilarParams(params.text_document.uri, _Range(start, end))
        try:
            await request_for(request)
        except UserError:
            return []
        return [similar.action(session, request.uri, msgspec.to_builtins(request.range))]


def _add_workspace_graph(session: Session) -> None:
    def place_of(params: _PlaceParams) -> tuple[Path, Place]:
        code, at = session.code_of(params.uri), params.position
        return code.file, session.converter.place(code.text.split("\n"), at.line, at.character)

    @session.feature("conceptSearch/workspaceGraph")
    async def graph(params: Any) -> Json:
        with _user_errors():
            request = msgspec.convert(params, _WorkspaceGraphParams)
            file, place = place_of(request)
            directions = [request.direction] if request.direction else get_args(Direction)
            # Asked first, so that an answer never claims more than it has seen.
            complete = await session.ask(lambda service: service.scopes.workspace.has_read)
            root = await session.ask(
                lambda service: workspace_graph(service, file, place, directions, request.depth)
            )
        return {"method": root and session.converter.node(root), "complete": complete}

    @session.feature("conceptSearch/callersQuery")
    async def callers(params: Any) -> str | None:
        with _user_errors():
            file, place = place_of(msgspec.convert(params, _PlaceParams))
            return await session.ask(lambda service: callers_query(service, file, place))


def _add_others(session: Session) -> None:
    @session.feature("conceptSearch/graph")
    async def graph(params: Any) -> Json | None:
        with _user_errors():
            request = msgspec.convert(params, _GraphParams)
            found = await asyncio.to_thread(session.code_of(request.uri).graph_at, request.line)
            reasons = [Reason(reason.kind, reason.text) for reason in request.reasons]
            if found and (query := request.query):
                asked = TextRequest.of(query)
                reasons = await session.ask(lambda service: service.spell_out(reasons, found.method, asked))
        return session.converter.graph(found, reasons) if found else None

    @session.feature("conceptSearch/libraries")
    async def libraries(_: Any) -> Json:
        with _user_errors():
            return (await session.ask(library_list)).as_json()

    @session.feature("conceptSearch/rebuild")
    def rebuild(_: Any) -> None:
        if session.service:
            session.service.rebuild()


@contextmanager
def _user_errors() -> Iterator[None]:
    try:
        yield
    except (QueryError, SourceError, NoSubjectError, msgspec.ValidationError) as error:
        raise JsonRpcInvalidParams(str(error)) from error
    except UserError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from error
