"""Gets an index ready for one command, with progress bars."""

from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from concept_model.errors import UserError
from concept_model.source import decode_source
from concept_server.cli import terminal
from concept_server.cli.text import note
from concept_server.engine import Engine
from concept_server.index.collection import Collection
from concept_server.index.libraries import Libraries
from concept_server.ranking.candidates import Retrieval
from concept_server.ranking.query import Scope
from concept_server.ranking.similar import Lookalikes
from concept_server.settings import Settings
from concept_server.status import status_of, unreadable_files

# With more vectors missing than this, a search answers first and leaves the rest to `index`.
_MAX_VECTORS_TO_WAIT_FOR = 25_000
# A library is paid for once on a machine, and its answers are poor without vectors. The JDK's API fits.
_MAX_API_VECTORS_TO_WAIT_FOR = 100_000


def settings_of(arguments: Namespace) -> Settings:
    for archive in arguments.library:
        if not archive.is_file():
            problem = "not a file; give a sources jar or src.zip" if archive.exists() else "no such file"
            raise UserError(f"{archive}: {problem}")
    if arguments.jdk:
        from concept_server.dependencies.classpath import is_jdk

        if not is_jdk(arguments.jdk):
            raise UserError(f"{arguments.jdk}: not a JDK's home folder")
    return Settings(
        model=arguments.model,
        exclude=tuple(arguments.exclude),
        use_ignore_files=not arguments.no_ignore,
        workers=arguments.workers,
        libraries=tuple(str(archive.absolute()) for archive in arguments.library),
        jdk=str(arguments.jdk.absolute()) if arguments.jdk else "",
    )


def open_folder(arguments: Namespace) -> Engine:
    path: Path = arguments.path
    if not path.is_dir():
        hint = "; put a query of several words in quotes" * ("query" in arguments and str(path).isalpha())
        raise UserError(f"{path}: not a folder" if path.exists() else f"{path}: no such folder{hint}")
    engine = Engine([path], settings_of(arguments))
    engine.bundle.verify()  # fail before any indexing
    return engine


def read_files(engine: Engine, scope: Scope | None) -> None:
    """Loads the model meanwhile."""
    with ThreadPoolExecutor(2) as beside:
        beside.submit(
            decode_source, b"class A {}"
        )  # the first call loads tables, which showing a result needs
        loading = beside.submit(engine.load_model)
        for collection in engine.scopes.collections(scope):
            terminal.show_progress(collection.read_changes())
        loading.result()


def read_folder(arguments: Namespace, scope: Scope | None) -> Engine:
    engine = open_folder(arguments)
    read_files(engine, scope)
    if arguments.command == "index" and scope != "libraries":
        engine.workspace.purge()
    collections, lacks = engine.scopes.collections(scope), engine.scopes.note(scope)
    unreadable = unreadable_files(collections)
    if sum(each.files_total for each in collections) == len(unreadable):
        reasons = Counter(skipped.reason for skipped in status_of(engine, scope).skipped)
        details = ", ".join(f"{reason} ({count})" for reason, count in reasons.items())
        where = "its libraries" if scope == "libraries" else arguments.path
        problems = lacks or (details and f"skipped: {details}")
        raise UserError(f"no Java files to search in {where}" + (problems and f"; {problems}"))
    if unreadable:
        others = f", and {len(unreadable) - 1} more; see `concept-search status`" if unreadable[1:] else ""
        note(f"skipped {unreadable[0].path} ({unreadable[0].reason}){others}")
    if lacks:
        note(lacks)
    return engine


def build_vectors(engine: Engine, scope: Scope | None) -> None:
    for collection in engine.scopes.collections(scope):
        _embed_all(collection)


def build_enough_vectors(
    engine: Engine, scope: Scope | None, candidates: Callable[[], Retrieval | Lookalikes]
) -> None:
    """All of them if that is quick, and otherwise those that matter most to one answer."""
    collections = engine.scopes.collections(scope)
    for collection in collections:
        _, done, total = collection.vector_progress()
        if total - done <= _MAX_VECTORS_TO_WAIT_FOR:
            _embed_all(collection)
        elif isinstance(collection, Libraries) and collection.missing_api() <= _MAX_API_VECTORS_TO_WAIT_FOR:
            terminal.show_progress(collection.embed_api())
    if not all(collection.is_complete() for collection in collections):
        found = candidates()
        terminal.show_progress(engine.embed_rows(found.snapshot, found.rows[~found.embedded]))


def what_is_missing(engine: Engine, scope: Scope | None) -> str:
    command = "concept-search index" + (f" --scope {scope}" if scope else "")
    command += " --library …" if engine.settings.libraries else ""
    parts = engine.scopes.snapshot(scope).parts
    if any(len(part.missing_api_rows()) for part in parts):
        return f"most vectors are not built yet; run `{command}` once for the best answers"
    return f"much non-public library code has no vectors yet; `{command}` builds them"


def _embed_all(collection: Collection) -> None:
    if not collection.is_complete():
        terminal.show_progress(collection.complete())
