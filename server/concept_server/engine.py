"""The one API behind the command line, the language server and the MCP server."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from concept_model.bundle import Bundle
from concept_model.declarations import Declaration
from concept_model.embedder import Embedder
from concept_model.encoder import Encoder
from concept_model.java.declarations import parse_file
from concept_model.source import Position, SourceError
from concept_server.files.walking import check_excludes
from concept_server.index import embedding
from concept_server.index.collection import Progress
from concept_server.index.snapshot import Snapshot
from concept_server.index.sources import Origin, Source
from concept_server.ranking.ablation import spelt_out
from concept_server.ranking.candidates import Retrieval, retrieve
from concept_server.ranking.order import ranked
from concept_server.ranking.paths import spellings_of
from concept_server.ranking.query import QueryError, Scope, parse_query
from concept_server.ranking.ranker import Ranker
from concept_server.ranking.results import Reason, Result
from concept_server.ranking.similar import Lookalikes, find_lookalikes, most_alike
from concept_server.scopes import Scopes
from concept_server.settings import Settings
from concept_server.subject import Subject

MAX_RESULTS = 1000
_RESULTS_SPELT_OUT = {"concrete": 3, "full": 20}

Detail = Literal["quick", "concrete", "full"]
"""`quick` reasons come from the index alone. `concrete` ones also name graph relations, and the words behind
close meaning where nothing else is named. `full` ones name everything, and come with shares."""


@dataclass(frozen=True)
class Answer:
    results: list[Result]
    complete: bool
    files_indexed: int
    files_total: int
    settled: bool
    """Whether every file is read and every candidate has its vector, so that waiting would gain little."""
    note: str
    query_note: str = ""
    """The part of `note` that is about the query. The rest is about the scope."""


class _FileCounts(NamedTuple):
    scanned: bool
    indexed: int
    total: int


class Engine:
    """Indexing methods are generators: they work as they are iterated, and keep their work if stopped."""

    def __init__(self, roots: list[Path], settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        check_excludes(self.settings.exclude)
        self.bundle = Bundle.open(self.settings.model_folder)
        self.ranker = Ranker.load(self.bundle)
        self.scopes = Scopes([root.resolve() for root in roots], self.settings, self.bundle)
        self.workspace = self.scopes.workspace
        self.spellings = spellings_of(roots)

    @property
    def embedder(self) -> Embedder:
        return embedding.embedder_for(self.bundle)

    def load_model(self) -> Encoder:
        """Searching does this by itself. Call it earlier to be ready sooner."""
        return self.embedder.encoder

    def index(self, scope: Scope | None = None) -> Iterator[Progress]:
        """Ends when every declaration has its vector."""
        for collection in self.scopes.collections(scope):
            yield from collection.read_changes()
            yield from collection.complete()

    def embed_rows(self, snapshot: Snapshot, rows: np.ndarray) -> Iterator[Progress]:
        for collection in self.scopes.collections("all"):
            yield from collection.embed_only(collection.own_rows(snapshot, rows))

    def retrieve(self, query: str, at_least: int = 0) -> Retrieval:
        parsed, encoder = parse_query(query), self.load_model()
        snapshot = self.scopes.snapshot(parsed.scope)
        return retrieve(parsed, snapshot, encoder, self.ranker.min_cosine, at_least, self.spellings)

    def search(self, query: str, limit: int = 10, detail: Detail = "quick") -> Answer:
        """Answers at once from what is indexed so far."""
        check_limit(limit)
        scope = parse_query(query).scope
        counts = self._file_counts(scope)
        found = self.retrieve(query, limit)
        results = ranked(found, self.ranker, limit, with_shares=detail == "full")
        if detail != "quick":
            self._spell_out_results(results[: _RESULTS_SPELT_OUT[detail]], found.vectors.vector, detail)
        return self._answer(results, scope, counts, found)

    def lookalikes(self, subject: Subject, file: Path, scope: Scope | None, at_least: int = 0) -> Lookalikes:
        snapshot = self.scopes.snapshot(scope)
        in_file = snapshot.rows_in(file)
        own = np.array([subject.overlaps(e.start, e.end) for e in snapshot.entries(in_file)], bool)
        return find_lookalikes(subject.code, in_file[own], snapshot, self.embedder, at_least)

    def similar(
        self,
        subject: Subject,
        file: Path,
        scope: Scope | None = None,
        limit: int = 10,
        detail: Detail = "quick",
    ) -> Answer:
        """`file` holds the subject, and need not be indexed."""
        check_limit(limit)
        counts = self._file_counts(scope)
        found = self.lookalikes(subject, file, scope, limit)
        return self._answer(most_alike(found, limit, with_shares=detail == "full"), scope, counts, found)

    def spell_out(self, reasons: list[Reason], code: Declaration, query: str) -> list[Reason]:
        return spelt_out(reasons, code, self.retrieve(query).vectors.vector, self.embedder, words=True)

    def _spell_out_results(self, results: list[Result], query: np.ndarray, detail: Detail) -> None:
        @cache
        def declarations(origin: Origin, source: Source) -> dict[Position, Declaration]:
            with suppress(SourceError):  # it has just changed
                return {each.name_start: each for each in parse_file(source.text(origin)).declarations}
            return {}

        for result in results:
            words = detail == "full" or not any(reason.text for reason in result.reasons)
            wanted = words or Reason("graph") in result.reasons
            if wanted and (code := declarations(result.origin, result.source).get(result.name_start)):
                result.reasons = spelt_out(result.reasons, code, query, self.embedder, words)

    def _file_counts(self, scope: Scope | None) -> _FileCounts:
        """Taken before the snapshot, so that an answer never claims more than it has seen."""
        collections = self.scopes.collections(scope)
        scanned, total = all(c.scanned for c in collections), sum(c.files_total for c in collections)
        return _FileCounts(scanned, sum(c.files_indexed for c in collections), total)

    def _answer(
        self,
        results: list[Result],
        scope: Scope | None,
        counts: _FileCounts,
        found: Retrieval | Lookalikes,
    ) -> Answer:
        if not found.embedded.all():
            for collection in self.scopes.collections(scope):
                collection.urgent.extend(collection.own_rows(found.snapshot, found.rows[~found.embedded]))
        for result in results:
            result.source.make_openable(result.origin)
        is_read = counts.scanned and counts.indexed == counts.total
        complete = is_read and bool(found.embedded_share == 1)
        settled = complete or (is_read and bool(results) and bool(found.embedded.all()))
        of_query = found.note if isinstance(found, Retrieval) else ""
        note = "; ".join(filter(None, (of_query, self.scopes.note(scope))))
        return Answer(results, complete, counts.indexed, counts.total, settled, note, of_query)


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_RESULTS:
        raise QueryError(f"the number of results must be from 1 to {MAX_RESULTS}")
