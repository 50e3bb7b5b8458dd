"""The subcommands. Each returns whether it found something."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from concept_model.errors import UserError
from concept_model.source import SourceError
from concept_server.cli import terminal, vimgrep
from concept_server.cli.opening import folder_of, open_folder, open_path, settings_of, tell_of_gaps
from concept_server.cli.piped import read_query
from concept_server.cli.progress import ProgressBars
from concept_server.cli.status import print_status
from concept_server.cli.text import note
from concept_server.cli.workspace_graph import print_workspace_graph
from concept_server.service import (
    FOR_ALL_VECTORS,
    FOR_ENOUGH_VECTORS,
    Answer,
    Code,
    Detail,
    NoSubjectError,
    Request,
    Result,
    SimilarRequest,
    TextRequest,
    clear_cache,
    parse_location,
)


def search(arguments: Namespace) -> bool:
    query = read_query() if arguments.query == "-" else arguments.query
    return _ask(TextRequest.of(query, arguments.limit, arguments.scope, _detail(arguments)), arguments)


def similar(arguments: Namespace) -> bool:
    file, first, last = parse_location(arguments.location, folder_of(arguments.path))
    with _naming(file):
        subject = (code := Code.read(file)).subject_on_lines(first, last)
    request = SimilarRequest(
        subject, code.file, scope=arguments.scope, limit=arguments.limit, detail=_detail(arguments)
    )
    return _ask(request, arguments)


def index(arguments: Namespace) -> bool:
    with ProgressBars() as bars:
        service = open_folder(arguments, bars.show)
        report = service.index(arguments.scope)
    files = tell_of_gaps(service, arguments.scope, arguments.path)
    note(f"indexed {report.declarations:,} declarations in {files:,} files")
    return True


def status(arguments: Namespace) -> bool:
    with ProgressBars() as bars:
        service = open_folder(arguments, bars.show)
        report = service.read(arguments.scope)
    print_status(service, report, arguments)
    return True


def graph(arguments: Namespace) -> bool:
    file, line, _ = parse_location(arguments.location, arguments.path)
    with _naming(file):
        if (found := Code.read(file).graph_at(line - 1)) is None:
            raise NoSubjectError(line)
    if arguments.workspace:
        print_workspace_graph(file, line, arguments)
    elif arguments.json:
        nodes = [{"name": node.name, "type": node.type} for node in found.graph.nodes]
        print(json.dumps({"nodes": nodes, "edges": [edge._asdict() for edge in found.graph.edges]}))
    else:
        terminal.print_graph(found.graph)
    return True


def clear(_: Namespace) -> bool:
    folder, size = clear_cache()
    note(f"removed {size / 1e6:,.1f} MB from {folder}")
    return True


def lsp(arguments: Namespace) -> NoReturn:
    from concept_server.lsp.server import serve

    _exit(0 if serve(settings_of(arguments)) else 1)


def mcp(arguments: Namespace) -> NoReturn:
    if not find_spec("mcp"):
        raise UserError('this needs the extra `mcp`: in a clone of Concept Search, run pip install ".[mcp]"')
    from concept_server.mcp.server import serve

    serve(open_folder(arguments))
    _exit(0)


def _exit(code: int) -> NoReturn:
    """Python's own exit aborts a thread that is inside the model. The cache is safe, and workers follow."""
    sys.stderr.flush()
    os._exit(code)


def _detail(arguments: Namespace) -> Detail:
    if arguments.vimgrep and (arguments.json or arguments.explain):
        raise UserError("--vimgrep prints one line a result, so it goes with neither --json nor --explain")
    return "quick" if arguments.vimgrep else "full" if arguments.explain else "concrete"


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except (SourceError, NoSubjectError) as error:
        raise UserError(f"{file}: {error}") from error


def _ask(request: Request, arguments: Namespace) -> bool:
    with ProgressBars() as bars:
        service = open_path(arguments, bars.show)
        service.read(request.scope, for_searching=True)
    tell_of_gaps(service, request.scope, arguments.path)
    with bars:
        answer = service.search(request, FOR_ALL_VECTORS if arguments.wait else FOR_ENOUGH_VECTORS)
    if arguments.json:
        verdict = {"complete": answer.complete, "confident": answer.confident, "doubt": answer.doubt}
        print(json.dumps({"results": list(map(_as_json, answer.results)), **verdict}))
    else:
        if answer.results and answer.doubt:
            note(f"{answer.doubt}; these are the nearest")
        (vimgrep if arguments.vimgrep else terminal).print_results(answer.results, folder_of(arguments.path))
    if answer.query_note:
        note(answer.query_note)
    if answer.is_early:
        note(_what_is_missing(answer, request, bool(arguments.library)))
    if not answer.results:
        note("nothing matches")
    return bool(answer.results)


def _what_is_missing(answer: Answer, request: Request, has_given_libraries: bool) -> str:
    command = "concept-search index" + (f" --scope {request.scope}" if request.scope else "")
    command += " --library …" * has_given_libraries
    if answer.report.done < answer.report.total:
        return f"most vectors are not built yet; run `{command}` once for the best answers"
    return f"much non-public library code has no vectors yet; `{command}` builds them"


def _as_json(result: Result) -> dict[str, object]:
    match = result.match
    return {
        "path": result.usable_path,
        "line": result.name_start.line + 1,
        "column": result.name_start.utf32 + 1,
        "endLine": result.end.line + 1,
        "match": match
        and {"line": match.start.line + 1, "column": match.start.utf32 + 1, "text": match.text},
        **result.as_json(),
    }
