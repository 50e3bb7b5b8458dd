"""The subcommands. Each returns whether it found something."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from concept_model.errors import UserError
from concept_model.source import SourceError, read_source
from concept_server.cli import indexing, terminal
from concept_server.cli.location import parse_location
from concept_server.cli.text import note
from concept_server.engine import Answer, Detail, Engine, check_limit
from concept_server.index import cache, upkeep
from concept_server.method_graph import graph_at
from concept_server.ranking.candidates import Retrieval
from concept_server.ranking.query import Scope, parse_query
from concept_server.ranking.results import Result
from concept_server.ranking.similar import Lookalikes
from concept_server.status import library_status, status_of
from concept_server.subject import NoSubjectError, subject_on_lines


def search(arguments: Namespace) -> bool:
    query = f"scope:{arguments.scope} {arguments.query}" if arguments.scope else arguments.query
    scope = parse_query(query).scope
    engine = _prepare(arguments, scope, lambda engine: engine.retrieve(query))
    return _show(engine.search(query, arguments.limit, _detail(arguments)), engine, scope, arguments)


def similar(arguments: Namespace) -> bool:
    file, first, last = parse_location(arguments.location, arguments.path)
    with _naming(file):
        subject = subject_on_lines(read_source(file), first, last)
    wanted = subject, file.resolve(), arguments.scope
    engine = _prepare(arguments, arguments.scope, lambda engine: engine.lookalikes(*wanted))
    return _show(
        engine.similar(*wanted, arguments.limit, _detail(arguments)), engine, arguments.scope, arguments
    )


def index(arguments: Namespace) -> bool:
    engine = indexing.read_folder(arguments, arguments.scope)
    indexing.build_vectors(engine, arguments.scope)
    collections = engine.scopes.collections(arguments.scope)
    files = sum(not file.skipped for each in collections for _, file in each.files())
    note(f"indexed {sum(c.vector_progress().total for c in collections):,} declarations in {files:,} files")
    return True


def status(arguments: Namespace) -> bool:
    engine = indexing.open_folder(arguments)
    indexing.read_files(engine, arguments.scope)
    found, libraries = status_of(engine, arguments.scope), library_status(engine)
    if not arguments.json:
        terminal.print_status(found, libraries)
        return True
    report = vars(found) | {
        "complete": found.vectors == found.declarations,
        "skipped": [skipped._asdict() for skipped in found.skipped],
        "syntaxErrors": [{"path": path, "line": line} for path, line in found.syntax_errors],
    }
    del report["syntax_errors"]
    print(json.dumps(report | libraries.as_json()))
    return True


def graph(arguments: Namespace) -> bool:
    file, line, _ = parse_location(arguments.location, Path())
    with _naming(file):
        if (found := graph_at(read_source(file), line - 1)) is None:
            raise NoSubjectError(line)
    if arguments.json:
        nodes = [{"name": node.name, "type": node.type} for node in found.graph.nodes]
        print(json.dumps({"nodes": nodes, "edges": [edge._asdict() for edge in found.graph.edges]}))
    else:
        terminal.print_graph(found.graph)
    return True


def clear(_: Namespace) -> bool:
    note(f"removed {upkeep.clear() / 1e6:,.1f} MB from {cache.cache_folder().parent}")
    return True


def lsp(arguments: Namespace) -> NoReturn:
    from concept_server.lsp.server import serve

    _exit(0 if serve(indexing.settings_of(arguments)) else 1)


def mcp(arguments: Namespace) -> NoReturn:
    if not find_spec("mcp"):
        raise UserError('this needs the extra `mcp`: in a clone of Concept Search, run pip install ".[mcp]"')
    from concept_server.mcp.server import serve

    serve(indexing.open_folder(arguments))
    _exit(0)


def _exit(code: int) -> NoReturn:
    """Python's own exit aborts a thread that is inside the model. The cache is safe, and workers follow."""
    sys.stderr.flush()
    os._exit(code)


def _detail(arguments: Namespace) -> Detail:
    return "full" if arguments.explain else "concrete"


@contextmanager
def _naming(file: Path) -> Iterator[None]:
    try:
        yield
    except (SourceError, NoSubjectError) as error:
        raise UserError(f"{file}: {error}") from error


def _prepare(
    arguments: Namespace, scope: Scope | None, candidates: Callable[[Engine], Retrieval | Lookalikes]
) -> Engine:
    check_limit(arguments.limit)  # refuse bad input before indexing anything
    engine = indexing.read_folder(arguments, scope)
    if arguments.wait:
        indexing.build_vectors(engine, scope)
    else:
        indexing.build_enough_vectors(engine, scope, lambda: candidates(engine))
    return engine


def _show(answer: Answer, engine: Engine, scope: Scope | None, arguments: Namespace) -> bool:
    if arguments.json:
        results = [_as_json(result) for result in answer.results]
        print(json.dumps({"results": results, "complete": answer.complete}))
    else:
        terminal.print_results(answer.results, arguments.path)
    if answer.query_note:
        note(answer.query_note)
    if not answer.complete:
        note(indexing.what_is_missing(engine, scope))
    if not answer.results:
        note("nothing matches")
    return bool(answer.results)


def _as_json(result: Result) -> dict[str, object]:
    return {
        "path": result.usable_path,
        "line": result.name_start.line + 1,
        "column": result.name_start.utf32 + 1,
        "endLine": result.end.line + 1,
        **result.as_json(),
    }
