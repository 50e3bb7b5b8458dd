"""The subcommands. Each returns whether it found something."""

import json
import os
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import NoReturn

from concept_model.errors import UserError
from concept_model.java.source import SourceError, read_source
from concept_server.cli import terminal
from concept_server.engine import Engine, check_limit
from concept_server.index import cache, upkeep
from concept_server.method_graph import graph_at
from concept_server.ranking.query import parse_query
from concept_server.ranking.results import Result
from concept_server.settings import Settings

# With more vectors missing than this, a search answers first and leaves the rest to `index`.
_MAX_VECTORS_TO_WAIT_FOR = 25_000


def search(arguments: Namespace) -> bool:
    parse_query(arguments.query)  # refuse bad input before indexing anything
    check_limit(arguments.limit)
    engine = _read_folder(arguments)
    _, done, total = engine.workspace.vector_progress()
    if total - done > _MAX_VECTORS_TO_WAIT_FOR and not arguments.wait:
        terminal.show_progress(engine.embed_likely_answers(arguments.query))
    elif done < total:
        terminal.show_progress(engine.index())
    answer = engine.search(arguments.query, arguments.limit)
    if arguments.json:
        print(json.dumps({"results": [_as_json(r) for r in answer.results], "complete": answer.complete}))
    else:
        terminal.print_results(answer.results, arguments.path)
    if not answer.complete:
        terminal.note("most vectors are not built yet; run `concept-search index` once for the best answers")
    elif not answer.results:
        terminal.note("nothing matches")
    return bool(answer.results)


def index(arguments: Namespace) -> bool:
    engine = _read_folder(arguments)
    terminal.show_progress(engine.index())
    files = engine.workspace.files_total - len(engine.unreadable_files())
    terminal.note(f"indexed {engine.workspace.vector_progress().total:,} declarations in {files:,} files")
    return True


def status(arguments: Namespace) -> bool:
    engine = _open_folder(arguments)
    terminal.show_progress(engine.workspace.read_changes())
    found = engine.status()
    if not arguments.json:
        terminal.print_status(found)
        return True
    report = vars(found) | {
        "complete": found.vectors == found.declarations,
        "skipped": [skipped._asdict() for skipped in found.skipped],
        "syntaxErrors": [{"path": path, "line": line} for path, line in found.syntax_errors],
    }
    del report["syntax_errors"]
    print(json.dumps(report))
    return True


def graph(arguments: Namespace) -> bool:
    file, _, line = arguments.location.rpartition(":")
    if not (file and line.isdecimal()):
        raise UserError(f"expected FILE:LINE, such as Main.java:12, not {arguments.location}")
    try:
        found = graph_at(read_source(Path(file)), int(line) - 1)
    except SourceError as error:
        raise UserError(f"{file}: {error}") from error
    if found is None:
        raise UserError(f"{file}: line {line} is not in a method or constructor")
    if arguments.json:
        nodes = [{"name": node.name, "type": node.type} for node in found.graph.nodes]
        print(json.dumps({"nodes": nodes, "edges": [edge._asdict() for edge in found.graph.edges]}))
    else:
        terminal.print_graph(found.graph)
    return True


def clear(_: Namespace) -> bool:
    terminal.note(f"removed {upkeep.clear() / 1e6:,.1f} MB from {cache.cache_folder().parent}")
    return True


def lsp(arguments: Namespace) -> NoReturn:
    from concept_server.lsp.server import serve

    was_shut_down = serve(_settings(arguments))
    # Python's own exit aborts a thread that is inside the model. The cache is safe, and workers follow.
    os._exit(0 if was_shut_down else 1)


def _settings(arguments: Namespace) -> Settings:
    return Settings(arguments.model, tuple(arguments.exclude), not arguments.no_ignore, arguments.workers)


def _open_folder(arguments: Namespace) -> Engine:
    if not arguments.path.is_dir():
        raise UserError(f"{arguments.path}: {'not a' if arguments.path.exists() else 'no such'} folder")
    engine = Engine([arguments.path], _settings(arguments))
    engine.bundle.verify()  # fail before any indexing
    return engine


def _read_folder(arguments: Namespace) -> Engine:
    engine = _open_folder(arguments)
    terminal.show_progress(engine.workspace.read_changes())
    unreadable = engine.unreadable_files()
    if engine.workspace.files_total == len(unreadable):
        reasons = Counter(skipped.reason for skipped in engine.status().skipped)
        details = ", ".join(f"{reason} ({count})" for reason, count in reasons.items())
        raise UserError(
            f"no Java files to search in {arguments.path}" + (details and f"; skipped: {details}")
        )
    if unreadable:
        others = f", and {len(unreadable) - 1} more; see `concept-search status`" if unreadable[1:] else ""
        terminal.note(f"skipped {unreadable[0].path} ({unreadable[0].reason}){others}")
    return engine


def _as_json(result: Result) -> dict[str, object]:
    return {
        "path": result.path,
        "line": result.name_start.line + 1,
        "column": result.name_start.utf32 + 1,
        "endLine": result.end.line + 1,
        "name": result.name,
        "container": result.container,
        "kind": result.kind,
        "signature": result.signature,
        "score": round(result.score, 4),
    }
