"""Folders or libraries that are read, embedded and counted together.

One thread may update a collection while another searches it.
"""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from concept_model.bundle import Bundle
from concept_model.errors import UserError
from concept_server.index import embedding
from concept_server.index.builder import build_segment
from concept_server.index.embedding import EmbeddingJob, Rows
from concept_server.index.folder import FolderIndex
from concept_server.index.heap import release_freed_memory
from concept_server.index.part import Part
from concept_server.index.segment import File, Segment
from concept_server.index.snapshot import Snapshot
from concept_server.index.sources import Origin, Source
from concept_server.index.vector_store import VectorStore
from concept_server.settings import Settings
from concept_server.workers import run_jobs, worker_count

_MAX_PASSES = 5
_BYTES_A_JOB = 1_000_000
# Less work than this is done sooner than a process starts.
_MIN_BYTES_FOR_WORKERS = 1_500_000
_MIN_ROWS_FOR_WORKERS = 600

Batch = tuple[Origin, list[Source]]


class Progress(NamedTuple):
    stage: Literal["files", "vectors"]
    done: int
    total: int


class Collection:
    def __init__(self, settings: Settings, bundle: Bundle, on_growth: Callable[[], None]) -> None:
        """`on_growth` is called after the cache has grown, so that searching a current index pays nothing."""
        self.folders: list[FolderIndex] = []
        self.urgent: deque[Rows] = deque(maxlen=16)
        """Rows to embed before all others; the last comes first."""
        self.scanned = False
        self._settings = settings
        self._bundle = bundle
        self._on_growth = on_growth
        self._store = VectorStore(bundle.fingerprint)

    @property
    def parts(self) -> list[Part]:
        return [part for folder in self.folders for part in folder.parts]

    @property
    def files_total(self) -> int:
        return sum(len(folder.files) for folder in self.folders)

    @property
    def files_indexed(self) -> int:
        return sum(part.file_count for part in self.parts)

    def searchable_parts(self) -> list[Part]:
        """The same objects for as long as nothing changes."""
        return self.parts

    def files(self) -> Iterator[tuple[Origin, File]]:
        for part in self.parts:
            yield from ((part.origin, f) for f in part.files())

    def text_of(self, file: Path) -> str | None:
        """None unless the file, by its real path, is one of this collection's."""
        for folder in self.folders:
            if (path := folder.origin.path_of(file)) and path in folder.files:
                return Source(path, folder.files[path]).text(folder.origin)
        return None

    def own_rows(self, snapshot: Snapshot, rows: np.ndarray) -> list[Rows]:
        """Those of a snapshot's sorted `rows` that are stored here."""
        stored = {part.segment for part in self.parts}
        return [(part, own) for part, own in snapshot.by_part(rows) if part.segment in stored]

    def vector_progress(self) -> Progress:
        parts = self.parts
        total = sum(part.size for part in parts)
        return Progress("vectors", total - sum(len(part.missing_rows()) for part in parts), total)

    def is_complete(self) -> bool:
        """Whether every file is read and every declaration has its vector."""
        _, done, total = self.vector_progress()
        return done == total and self.files_indexed == self.files_total

    def state(self) -> object:
        """Differs whenever the index does, without keeping any of it alive."""
        return self.vector_progress(), [(part.segment.id, part.size) for part in self.parts]

    def read_changes(self) -> Iterator[Progress]:
        """Brings the keyword index up to date with the disk."""
        unread = self._scan()
        folders = {folder.origin: folder for folder in unread}
        sources = {folder.origin: sources for folder, sources in unread.items() if sources}
        if sources:
            yield Progress("files", self.files_indexed, self.files_total)
        size = sum(source.version.size for each in sources.values() for source in each)
        processes = self._processes(size >= _MIN_BYTES_FOR_WORKERS)
        for (origin, _), segment in run_jobs(_read_batch, self._reading_order(sources), processes):
            folders[origin].add(segment)
            yield Progress("files", self.files_indexed, self.files_total)
        for folder in unread:
            if not unread[folder]:  # after reading, an answer comes first; `embed` catches up
                folder.compact()
            folder.recall_vectors()
            folder.save_vectors()
        if sources:
            self._on_growth()

    def embed(self) -> Iterator[Progress]:
        """Gives vectors to the declarations that have none."""
        for folder in self.folders:
            folder.compact()
            folder.save_vectors()
        _, done, total = self.vector_progress()
        yield from self._embed(self._embedding_order(), total - done, self.vector_progress)

    def embed_only(self, batches: list[Rows]) -> Iterator[Progress]:
        return self._embed(iter(batches), sum(len(rows) for _, rows in batches), self.vector_progress)

    def complete(self) -> Iterator[Progress]:
        """After reading: ends when every declaration has its vector."""
        for _ in range(_MAX_PASSES):  # files may change while they are embedded
            yield from self.embed()
            if self.is_complete():
                return
            yield from self.read_changes()
        raise UserError("the files keep changing; try again when they are at rest")

    def _embed(
        self, batches: Iterator[Rows], count: int, progress: Callable[[], Progress]
    ) -> Iterator[Progress]:
        if not count:
            return
        yield progress()
        rows_of: dict[EmbeddingJob, Rows] = {}
        outdated: set[tuple[Segment, str]] = set()

        def jobs() -> Iterator[EmbeddingJob]:
            for part, rows in self._urgent_first(batches):
                rows = rows[~part.vectors.ready[rows]]
                # A copy of this code, or another process, may have got there since the last look.
                if len(rows := part.fill(rows, self._store.get(part.keys(rows)))):
                    job = EmbeddingJob.of(self._bundle, part, rows)
                    rows_of[job] = part, rows
                    yield job

        for job, records in run_jobs(
            embedding.embed, jobs(), self._processes(count >= _MIN_ROWS_FOR_WORKERS)
        ):
            part, rows = rows_of.pop(job)
            self._store.put(records)
            for row in part.fill(rows, records):
                outdated.add((part.segment, part.segment.paths[part.segment.rows["file"][row]]))
            release_freed_memory()
            yield progress()
        for folder in self.folders:
            folder.drop(outdated)
            folder.save_vectors()
        self._on_growth()

    def _urgent_first(self, batches: Iterator[Rows]) -> Iterator[Rows]:
        for batch in batches:
            while self.urgent:
                yield self.urgent.pop()
            yield batch

    def _scan(self) -> dict[FolderIndex, list[Source]]:
        """Looks at the disk, and gives what each folder must read."""
        raise NotImplementedError

    def _reading_order(self, sources: dict[Origin, list[Source]]) -> Iterator[Batch]:
        raise NotImplementedError

    def _embedding_order(self) -> Iterator[Rows]:
        return embedding.likely_answers_first(self.parts)

    def _processes(self, worth_it: bool) -> int:
        return worker_count(self._settings.workers) if worth_it else 0


def in_batches(origin: Origin, sources: list[Source]) -> Iterator[Batch]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        batch.append(source)
        size += source.version.size
        if size >= _BYTES_A_JOB:
            yield origin, batch
            batch, size = [], 0
    if batch:
        yield origin, batch


def _read_batch(batch: Batch) -> Segment:
    return build_segment(*batch)
