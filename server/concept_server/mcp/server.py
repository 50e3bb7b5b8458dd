"""The MCP server's tools. docs/agents.md describes them."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from operator import delitem
from threading import Lock
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from concept_model.errors import UserError
from concept_server.service import (
    BRIEFLY,
    Answer,
    Request,
    Result,
    Scope,
    Service,
    SimilarRequest,
    TextRequest,
)

_READ_ONLY = ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False)

Line = Annotated[int, Field(ge=1)]
Limit = Annotated[int, Field(ge=1, le=50, description="How many results to give")]
# Some clients refuse a parameter without one plain type, or with a default of another. null is still taken.
Unset = SkipJsonSchema[None]
_NO_DEFAULT = Field(json_schema_extra=lambda schema: delitem(schema, "default"))
Where = Annotated[
    Scope | Unset, Field(description="`libraries` is the project's dependencies and its JDK"), _NO_DEFAULT
]


def serve(service: Service) -> None:
    """Runs until the client leaves."""

    @asynccontextmanager
    async def indexing(_: object) -> AsyncIterator[None]:
        # By now the SDK has taken standard input. On Windows, a worker that inherited it would hang.
        service.start()
        yield

    server = MCPServer(
        "concept-search", version=version("concept-search"), log_level="WARNING", lifespan=indexing
    )
    one_at_a_time = Lock()

    def answer(request: Callable[[], Request]) -> str:
        try:
            with one_at_a_time:
                return _as_text(service.search(request(), BRIEFLY))
        except UserError as error:
            raise ToolError(str(error)) from error

    @server.tool(annotations=_READ_ONLY, structured_output=False)
    def search(
        query: Annotated[
            str,
            Field(description="Plain English, a name, a message, a request, a key, SQL or a trace"),
        ],
        limit: Limit = 8,
        scope: Where = None,
    ) -> str:
        """Find Java and Kotlin methods, classes and fields by what they do, when you do not know their names.

        Example: "give up after too many redirects". Filters in the query: path:TEXT, kind:method, tests:no.
        Before writing a helper, search with scope `all` for one that is already on the classpath.
        """
        return answer(lambda: TextRequest.of(query, limit, scope))

    @server.tool(annotations=_READ_ONLY, structured_output=False)
    def similar(
        path: Annotated[str, Field(description="A source file: absolute, or relative to the workspace")],
        line: Annotated[Line, Field(description="Any line of the method, from 1")],
        end_line: Annotated[
            Line | Unset, Field(description="To compare only the lines up to this one"), _NO_DEFAULT
        ] = None,
        limit: Limit = 8,
        scope: Where = None,
    ) -> str:
        """Find methods that do the same job as a method or some of its lines, whatever their names."""

        def request() -> Request:
            code = service.indexed_code(path, BRIEFLY)
            return SimilarRequest(code.subject_on_lines(line, end_line), code.file, scope=scope, limit=limit)

        return answer(request)

    @server.tool(annotations=_READ_ONLY, structured_output=False)
    def calls(
        name: Annotated[
            str, Field(description="A method, field or type, as `Class.method` or by its name alone")
        ],
        relation: Literal["callers", "callees", "implementations"] = "callers",
        words: Annotated[str, Field(description="To rank by, if there are many")] = "",
        limit: Limit = 20,
        scope: Where = None,
    ) -> str:
        """List what calls a declaration, what it calls, or what implements it, resolved by types."""
        return answer(lambda: TextRequest.related(relation, name, words, limit, scope))

    server.run("stdio")
    service.close()


def _as_text(answer: Answer) -> str:
    lines = list(map(_describe, answer.results)) or ["No results."]
    if answer.doubt:
        nearest = " These are the nearest results." * bool(answer.results)
        lines.insert(0, f"Probably nothing answers this: {answer.doubt}.{nearest}")
    if (report := answer.report).state == "error":
        if not answer.results:
            raise UserError(report.message)
        lines.append(f"These results may be incomplete: {report.message}.")
    elif answer.is_early:
        files = f"{report.files_read:,} of {report.files:,} files read"
        stage = files if report.files_read < report.files else "building vectors"
        lines.append(f"Still indexing ({stage}), so the same call may do better later.")
    if answer.note:
        lines.append(f"Note: {answer.note}")
    return "\n".join(lines)


def _describe(result: Result) -> str:
    place = f"{result.usable_path}:{result.name_start.line + 1}-{result.end.line + 1}"
    library = f" [{result.library_label}]" if result.origin.library else ""
    at = result.match and result.match.start.line + 1
    context = [f"{number}{':' if number == at else ' '} {line}" for number, line in result.around_the_match()]
    details = [result.route, result.signature, result.summary, *context, result.why and f"why: {result.why}"]
    lines = [f"{place} {result.title}{library}", *filter(None, details)]
    return "\n  ".join(" ".join(line.splitlines()) for line in lines)
