"""Folders or libraries that are read, embedded and counted together.

A collection only says what its next job is. One thread runs those jobs, while others may search it.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from concept_model.bundle import Bundle
from concept_server.indexing import embedding
from concept_server.indexing.builder import build_segment
from concept_server.indexing.embedding import Rows
from concept_server.indexing.jobs import Job, Stage
from concept_server.indexing.report import Report, State
from concept_server.store.memory import release_freed_memory
from concept_server.store.segment import File, Segment
from concept_server.store.snapshot import Snapshot
from concept_server.store.sources import Origin, Source
from concept_server.store.stored_index import StoredIndex
from concept_server.store.vector_store import VectorStore
from concept_server.store.views import SegmentView

_BYTES_A_JOB = 1_000_000
# Less work than this is done sooner than a process starts.
_MIN_BYTES_FOR_WORKERS = 1_500_000
_MIN_ROWS_FOR_WORKERS = 600
_MAX_BYTES_FOR_A_QUERY = 250_000
"""Embedding parses the file again, and no search should wait for a larger one."""

Unread = list[tuple[StoredIndex, list[Source]]]
"""In the order of reading."""


class Collection:
    holds_libraries = False
    seconds_to_load = 0.0
    """How long a first answer may wait for a stored index. An empty answer would mislead."""

    def __init__(self, bundle: Bundle, on_growth: Callable[[], None]) -> None:
        """`on_growth` is called after the cache has grown, so that searching a current index pays nothing."""
        self.indexes: list[StoredIndex] = []
        self.wanted = Stage.NOTHING
        self.failure = ""
        self.is_stalled = False
        """After a failure, until the next change."""
        self._bundle = bundle
        self._on_growth = on_growth
        self._store = VectorStore(bundle.fingerprint)
        self._needs_scan = True
        self._changes, self._changes_read = 1, 0
        self._reading: deque[Job] = deque()
        self._being_read = 0
        self._finish_reading: Job | None = None
        self._needs_merging = False
        self._urgent: deque[Rows] = deque(maxlen=16)
        self._being_embedded: set[int] = set()
        self._has_new_vectors = False

    @property
    def all_views(self) -> list[SegmentView]:
        return [view for index in self.indexes for view in index.views]

    @property
    def views(self) -> list[SegmentView]:
        """Of the files that can be answers, and so need vectors."""
        return self.narrowed(self.all_views)

    def narrowed(self, views: list[SegmentView]) -> list[SegmentView]:
        return views

    @property
    def has_read(self) -> bool:
        """Whether every change that it was told of can be searched."""
        return self._changes == self._changes_read

    @property
    def is_reading(self) -> bool:
        return self._finish_reading is not None

    def searchable_views(self) -> list[SegmentView]:
        """The same objects for as long as nothing changes."""
        return self.all_views

    def files(self) -> Iterator[tuple[Origin, File]]:
        return ((view.origin, file) for view in self.views for file in view.files())

    def text_of(self, file: Path) -> str | None:
        """None unless the file, by its real path, is one of this collection's."""
        for index in self.indexes:
            if (path := index.origin.path_of(file)) and path in index.files and not index.files[path].role:
                return Source(path, index.files[path]).text(index.origin)
        return None

    def missing_vectors(self, stage: Stage) -> int:
        return sum(view.count_missing(api_only=stage == Stage.API) for view in self.views)

    def report(self) -> Report:
        views = self.views
        files_read, files = (
            sum(v.file_count for v in self.all_views),
            sum(index.source_count for index in self.indexes),
        )
        declarations, missing = sum(view.size for view in views), self.missing_vectors(Stage.ALL)
        put_off = missing - self.missing_vectors(Stage.API) if self.wanted == Stage.API else 0
        state: State = "vectors" if missing or self._has_new_vectors else "ready"
        if self._being_read or not self._changes_read:
            state = "files"
        counts = files_read, files, declarations - missing, declarations, put_off
        return Report("error" if self.failure else state, *counts, self.failure, self.holds_libraries)

    def notice_change(self, is_certain: bool = True) -> None:
        """After a certain change, answers count as incomplete until the disk has been read again."""
        self._changes += is_certain
        self._needs_scan, self.is_stalled = True, False

    def may_have_changed(self) -> bool:
        """In a way that no watcher reports."""
        return any(index.can_read_more() for index in self.indexes)

    def hurry(self, snapshot: Snapshot, rows: np.ndarray) -> None:
        """Has those of the sorted `rows` that are stored here embedded before all others."""
        self._urgent.extend(self._stored(snapshot, rows))

    def embed_now(self, snapshot: Snapshot, rows: np.ndarray) -> None:
        """The same for a few rows, on the caller's thread: a worker's turn would come too late."""
        for view, own in self._stored(snapshot, rows):
            files = [view.segment.files[number] for number in view.segment.rows["file"][own].tolist()]
            own = own[[file.version.size <= _MAX_BYTES_FOR_A_QUERY for file in files]]
            if len(own) and len(own := view.fill(own, self._store.get(view.keys(own)))):
                self._store.put(records := embedding.work_for(self._bundle, view, own)())
                view.fill_for_good(own, records)
                self._has_new_vectors = True

    def _stored(self, snapshot: Snapshot, rows: np.ndarray) -> list[Rows]:
        stored = {view.segment for view in self.views}
        return [(view, own) for view, own in snapshot.by_view(rows) if view.segment in stored]

    def fail(self, message: str) -> None:
        """Gives up its jobs, which the caller must not finish."""
        self.failure, self.is_stalled, self._needs_scan = message, True, True
        self._reading, self._being_read, self._finish_reading = deque(), 0, None
        self._being_embedded = set()

    def next_job(self, stage: Stage, has_workers: bool) -> Job | None:
        """Without `has_workers`, only a job that needs none."""
        if stage > self.wanted or self.is_stalled:
            return None
        if self._reading:
            return self._reading.popleft() if has_workers or not self._reading[0].needs_worker else None
        if self._finish_reading:
            return None if self._being_read else self._finish_reading
        if self._needs_scan:
            return Job(self._begin_reading)
        if self._needs_merging and stage > Stage.FILES:
            return Job(self._merge)
        return self._embedding_job(stage, has_workers)

    def _scan(self) -> Unread:
        """Looks at the disk, and updates the indexes."""
        raise NotImplementedError

    def _begin_reading(self) -> None:
        self._needs_scan, changes = False, self._changes
        unread = [(index, batch) for index, sources in self._scan() for batch in _in_batches(sources)]
        size = sum(source.version.size for _, batch in unread for source in batch)
        self._reading = deque(
            Job(
                partial(build_segment, index.origin, batch),
                partial(self._add, index),
                size >= _MIN_BYTES_FOR_WORKERS,
            )
            for index, batch in unread
        )
        self._being_read = len(unread)
        self._finish_reading = Job(partial(self._end_reading, changes, has_grown=bool(unread)))

    def _add(self, index: StoredIndex, segment: Segment) -> None:
        index.add(segment)
        self._being_read -= 1

    def _end_reading(self, changes: int, has_grown: bool) -> None:
        for index in self.indexes:
            index.recall_vectors()
        if has_grown:  # an answer comes first
            self._needs_merging = True
            self._on_growth()
        else:
            self._merge()
        self._finish_reading, self._changes_read = None, changes

    def _merge(self) -> None:
        self._needs_merging = False
        for index in self.indexes:
            index.compact()
            index.save_vectors()

    def _embedding_job(self, stage: Stage, has_workers: bool) -> Job | None:
        # By all that is wanted: if each query's few rows were embedded here, the workers would never start.
        is_much = self.wanted > Stage.FILES and self.missing_vectors(self.wanted) >= _MIN_ROWS_FOR_WORKERS
        needs_worker = is_much or bool(self._being_embedded)
        if needs_worker and not has_workers:
            return None
        for view, rows in self._rows_to_embed(stage):
            rows = rows[~view.vectors.ready[rows]]
            rows = rows[[key not in self._being_embedded for key in view.keys(rows)]]
            # A copy of this code, or another process, may have got there since the last look.
            if len(rows) and len(rows := view.fill(rows, self._store.get(view.keys(rows)))):
                self._being_embedded.update(view.keys(rows))
                work = embedding.work_for(self._bundle, view, rows)
                return Job(work, partial(self._fill, view, rows), needs_worker)
        is_over = stage == self.wanted and not self._being_embedded and self._has_new_vectors
        return Job(self._end_embedding) if is_over else None

    def _rows_to_embed(self, stage: Stage) -> Iterator[Rows]:
        while self._urgent:
            yield self._urgent.pop()
        if stage > Stage.FILES:
            yield from self._likely_rows(stage)

    def _likely_rows(self, stage: Stage) -> Iterator[Rows]:
        return embedding.likely_answers_first(self.views, api_only=stage == Stage.API)

    def _fill(self, view: SegmentView, rows: np.ndarray, records: dict[int, bytes]) -> None:
        self._store.put(records)
        self._being_embedded.difference_update(view.keys(rows))
        self._has_new_vectors = True
        view.fill_for_good(rows, records)
        release_freed_memory()

    def _end_embedding(self) -> None:
        self._has_new_vectors = False
        for index in self.indexes:
            index.save_vectors()
        self._on_growth()


def _in_batches(sources: list[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sources:
        batch.append(source)
        size += source.version.size
        if size >= _BYTES_A_JOB:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
