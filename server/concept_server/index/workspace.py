"""The index of a workspace: its folders on disk, with unsaved edits laid over them.

One thread may update it while another takes snapshots.
"""

import os
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import compress
from pathlib import Path
from typing import Literal, NamedTuple

from concept_model.bundle import Bundle
from concept_server.discovery import scan
from concept_server.index import cache, embedding, upkeep
from concept_server.index.builder import Source, build_segment
from concept_server.index.embedding import EmbeddingJob, Rows
from concept_server.index.folder import FolderIndex
from concept_server.index.heap import release_freed_memory
from concept_server.index.part import Part
from concept_server.index.segment import File, Segment
from concept_server.index.snapshot import Snapshot
from concept_server.index.unsaved import UnsavedFile
from concept_server.index.vector_store import VectorStore
from concept_server.settings import Settings
from concept_server.workers import run_jobs, worker_count

_BYTES_A_JOB = 1_000_000
# Less work than this is done sooner than a process starts.
_MIN_BYTES_FOR_WORKERS = 1_500_000
_MIN_ROWS_FOR_WORKERS = 600


class Progress(NamedTuple):
    stage: Literal["files", "vectors"]
    done: int
    total: int


class Workspace:
    def __init__(self, roots: list[Path], settings: Settings, bundle: Bundle) -> None:
        self.folders: list[FolderIndex] = []
        self.unsaved: dict[Path, UnsavedFile] = {}
        self.urgent: deque[Rows] = deque(maxlen=16)
        """Rows to embed before all others; the last comes first."""
        self.open_files: frozenset[Path] = frozenset()
        """Their rows come next."""
        self.scanned = False
        self._cache_limit = upkeep.size_limit()
        self._settings = settings
        self._bundle = bundle
        self._store = VectorStore(bundle.fingerprint)
        self._snapshot = Snapshot([])
        self._snapshot_of: list[Part] = []
        self.set_roots(roots)

    def set_roots(self, roots: list[Path]) -> None:
        known = {folder.root: folder for folder in self.folders}
        self.folders = [known.get(root) or FolderIndex(root, self._bundle) for root in dict.fromkeys(roots)]
        self.scanned = False

    @property
    def parts(self) -> list[Part]:
        return [part for folder in self.folders for part in folder.parts]

    @property
    def files_total(self) -> int:
        return sum(len(folder.files) for folder in self.folders)

    @property
    def files_indexed(self) -> int:
        return sum(int(part.live_files.sum()) for part in self.parts)

    def files(self) -> Iterator[File]:
        for part in self.parts:
            yield from compress(part.segment.files, part.live_files.tolist())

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
        saved = [(path, file) for path, file in self.unsaved.copy().items() if file.saved]
        folders = self.folders
        unread = {folder: self._rescan(folder, folders) for folder in folders}
        self.scanned = folders is self.folders
        for folder, sources in unread.items():
            large = sum(source.stamp[0] for source in sources) >= _MIN_BYTES_FOR_WORKERS
            if sources:
                yield Progress("files", self.files_indexed, self.files_total)
            work = partial(build_segment, folder.root)
            for _, segment in run_jobs(work, _in_batches(sources), self._processes(large)):
                folder.add(segment)
                yield Progress("files", self.files_indexed, self.files_total)
        for folder in folders:
            if not unread[folder]:  # after reading, an answer comes first; `embed` catches up
                folder.compact()
            folder.recall_vectors()
            folder.save_vectors()
        for path, file in saved:
            if file.saved and self.unsaved.get(path) is file:
                self.unsaved.pop(path, None)
        if any(unread.values()):
            self._tidy_cache()

    def embed(self, only: list[Rows] | None = None) -> Iterator[Progress]:
        """Gives vectors to the declarations that have none, or to `only` those."""
        for folder in self.folders if only is None else []:
            folder.compact()
            folder.save_vectors()
        _, done, total = self.vector_progress()
        wanted = total - done if only is None else sum(len(rows) for _, rows in only)
        if not wanted:
            return
        yield Progress("vectors", done, total)
        rows_of: dict[EmbeddingJob, Rows] = {}
        outdated: set[tuple[Segment, str]] = set()

        def jobs() -> Iterator[EmbeddingJob]:
            for part, rows in only or self._in_order_of_need():
                rows = rows[~part.vectors.ready[rows]]
                # A copy of this code, or another process, may have got there since the last look.
                if len(rows := part.fill(rows, self._store.get(part.keys(rows)))):
                    job = EmbeddingJob.of(self._bundle, part, rows)
                    rows_of[job] = part, rows
                    yield job

        for job, records in run_jobs(
            embedding.embed, jobs(), self._processes(wanted >= _MIN_ROWS_FOR_WORKERS)
        ):
            part, rows = rows_of.pop(job)
            self._store.put(records)
            for row in part.fill(rows, records):
                outdated.add((part.segment, part.segment.paths[part.segment.rows["file"][row]]))
            release_freed_memory()
            yield self.vector_progress()
        for folder in self.folders:
            folder.drop(outdated)
            folder.save_vectors()
        self._tidy_cache()

    def snapshot(self) -> Snapshot:
        # Edits first: a saved one is dropped only after its folder has caught up.
        edits = self.unsaved.copy()
        folders = [(folder.root, folder.files, folder.parts) for folder in self.folders]
        on_disk = {root: parts for root, _, parts in folders}
        edited: dict[Path, dict[str, Part]] = {root: {} for root in on_disk}
        for file, unsaved in edits.items():
            for root, files, parts in folders:
                path = file.relative_to(root).as_posix() if file.is_relative_to(root) else None
                if path and (path in files or not (unsaved.saved or os.path.lexists(file))):
                    edited[root][path] = unsaved.indexed(root, path, self._bundle, parts)
                    break
        overlays = [part for by_path in edited.values() for part in by_path.values()]
        ingredients = [part for parts in on_disk.values() for part in parts] + overlays
        if ingredients != self._snapshot_of:
            current = [part.without(list(edited[root])) for root, parts in on_disk.items() for part in parts]
            self._snapshot, self._snapshot_of = Snapshot(current + overlays), ingredients
        return self._snapshot

    def _in_order_of_need(self) -> Iterator[Rows]:
        """Looks for more pressing work before each batch: queries come and files open meanwhile."""
        served: set[Path] = set()
        for batch in embedding.main_code_first(self.parts):
            while (opened := self.open_files - served) or self.urgent:
                if self.urgent:
                    yield self.urgent.pop()
                else:
                    served.add(file := min(opened))
                    yield from self._rows_of(file)
            yield batch

    def _rows_of(self, file: Path) -> Iterator[Rows]:
        for part in self.parts:
            if file.is_relative_to(part.root):
                rows = part.rows_of(file.relative_to(part.root).as_posix())
                yield from embedding.batches(part, rows[part.live_rows[rows]])

    def _tidy_cache(self) -> None:
        """Called only after the cache has grown, so that searching a current index pays nothing."""
        upkeep.drop_leftovers()
        in_use = {self._store.path, *(cache.workspace_folder(folder.root) for folder in self.folders)}
        if not upkeep.shrink(self._cache_limit, in_use):
            self._store.keep_only({key for part in self.parts for key in part.keys(part.live_rows)})

    def _rescan(self, folder: FolderIndex, folders: list[FolderIndex]) -> list[Source]:
        files = scan(folder.root, self._settings).files
        for inner in folders:  # a folder inside this one keeps its own files
            if inner is not folder and inner.root.is_relative_to(folder.root):
                prefix = inner.root.relative_to(folder.root).as_posix() + "/"
                files = {path: stamp for path, stamp in files.items() if not path.startswith(prefix)}
        return [Source(path, files[path]) for path in folder.update(files)]

    def _processes(self, worth_it: bool) -> int:
        return worker_count(self._settings.workers) if worth_it else 0


def _in_batches(sources: list[Source]) -> Iterator[list[Source]]:
    batch: list[Source] = []
    size = 0
    for source in sorted(sources, key=lambda source: ("test" in source.path.lower(), source.path)):
        batch.append(source)
        size += source.stamp[0]
        if size >= _BYTES_A_JOB:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
