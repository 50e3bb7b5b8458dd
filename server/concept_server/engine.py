"""The one API behind the command line and the language server."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from concept_model.bundle import Bundle
from concept_model.encoder import Encoder
from concept_model.errors import UserError
from concept_server.discovery import Skipped, left_out
from concept_server.index import embedding
from concept_server.index.workspace import Progress, Workspace
from concept_server.ranking.candidates import Retrieval, retrieve
from concept_server.ranking.query import QueryError, parse_query
from concept_server.ranking.ranker import Ranker
from concept_server.ranking.results import Result, ranked
from concept_server.settings import Settings

MAX_RESULTS = 1000
_MAX_PASSES = 5


@dataclass(frozen=True)
class Answer:
    results: list[Result]
    complete: bool
    files_indexed: int
    files_total: int


@dataclass(frozen=True)
class Status:
    model: str
    files: int
    declarations: int
    vectors: int
    skipped: list[Skipped]
    syntax_errors: list[tuple[str, int]]
    """Files that are indexed as far as they parse, each with the line of its first error."""


class Engine:
    """Indexing methods are generators: they work as they are iterated, and keep their work if stopped."""

    def __init__(self, roots: list[Path], settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.bundle = Bundle.open(self.settings.model_folder)
        self.ranker = Ranker.load(self.bundle)
        self.workspace = Workspace([root.resolve() for root in roots], self.settings, self.bundle)

    def load_model(self) -> Encoder:
        """Searching does this by itself. Call it earlier to be ready sooner."""
        return embedding.embedder_for(self.bundle).encoder

    def index(self) -> Iterator[Progress]:
        """Ends when every declaration has its vector."""
        for _ in range(_MAX_PASSES):  # files may change while they are embedded
            yield from self.workspace.read_changes()
            yield from self.workspace.embed()
            if self.workspace.is_complete():
                return
        raise UserError("the files keep changing; try again when they are at rest")

    def embed_likely_answers(self, query: str) -> Iterator[Progress]:
        found = self.retrieve(query)
        yield from self.workspace.embed(list(found.snapshot.by_part(found.rows[~found.embedded])))

    def retrieve(self, query: str, at_least: int = 0) -> Retrieval:
        parsed, encoder = parse_query(query), self.load_model()
        return retrieve(parsed, self.workspace.snapshot(), encoder, self.ranker.min_cosine, at_least)

    def search(self, query: str, limit: int = 10) -> Answer:
        """Answers at once from what is indexed so far."""
        check_limit(limit)
        workspace = self.workspace
        scanned, total, indexed = workspace.scanned, workspace.files_total, workspace.files_indexed
        found = self.retrieve(query, limit)
        waiting = found.rows[~found.embedded]
        stored = {part.segment for part in workspace.parts}
        workspace.urgent.extend(rows for rows in found.snapshot.by_part(waiting) if rows[0].segment in stored)
        complete = bool(scanned and indexed == total and found.embedded_share == 1)
        return Answer(ranked(found, self.ranker, limit), complete, indexed, total)

    def unreadable_files(self) -> list[Skipped]:
        return sorted(Skipped(file.path, file.skipped) for file in self.workspace.files() if file.skipped)

    def status(self) -> Status:
        skipped = self.unreadable_files()
        files = self.workspace.files_indexed - len(skipped)
        for folder in self.workspace.folders:
            skipped += left_out(folder.root, self.settings)
        errors = sorted((file.path, file.error_line) for file in self.workspace.files() if file.error_line)
        _, vectors, declarations = self.workspace.vector_progress()
        return Status(self.bundle.manifest.name, files, declarations, vectors, sorted(skipped), errors)


def check_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_RESULTS:
        raise QueryError(f"the number of results must be from 1 to {MAX_RESULTS}")
