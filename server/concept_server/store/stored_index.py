"""The index of one workspace folder or library: segments in the cache, kept in step with the files.

A segment only states what files held at given versions. Which of them are current is worked out from the
disk each time, so processes share the cache without locks, and a kill leaves nothing half done.
"""

import os
from contextlib import suppress
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from concept_model.bundle import Bundle
from concept_server.files.versions import FileVersion
from concept_server.store import cache
from concept_server.store.memory import release_freed_memory
from concept_server.store.segment import File, Segment
from concept_server.store.sources import Origin, Source
from concept_server.store.vector_store import VectorStore
from concept_server.store.vectors import Vectors
from concept_server.store.views import SegmentView, merge

_MAX_SEGMENT_ROWS = 100_000
_MAX_SMALL_SEGMENTS = 3  # each costs a query about 0.1 ms
# Below this, the shared store gives a segment's vectors quickly enough.
_MIN_ROWS_FOR_VECTOR_FILE = 1_000
_ROWS_A_LOOK_UP = 5_000


class StoredIndex:
    def __init__(self, origin: Origin, bundle: Bundle) -> None:
        self.origin = origin
        self.home = origin.folder.parent if origin.archive else cache.workspace_folder(origin.folder)
        self.views: list[SegmentView] = []
        self.files: dict[str, FileVersion] = {}
        self.source_count = 0
        self._bundle = bundle
        self._store = VectorStore(bundle.fingerprint)
        self._saved_vectors: dict[str, int] = {}
        self._set_aside: dict[str, list[File]] = {}
        """Stored segments with no file that is searched here. Other settings may search them."""
        with suppress(OSError):
            os.utime(self.home / cache.ROOT_NOTE)

    def update(self, files: dict[str, FileVersion]) -> list[Source]:
        """Takes the files that are there now, and returns those that must be read."""
        stored = {file.stem for file in cache.listing(self.home, "*.segment")}
        views = self.views + self._load(stored, files)
        # Every process must prefer the same one of two copies, or each would delete the other's.
        views.sort(key=lambda p: (p.segment.id not in stored, -len(p.segment.files), p.segment.id))
        unread = dict(files)
        for index, old in enumerate(views):
            live = np.zeros(len(old.segment.files), bool)
            for number, (path, file) in enumerate(zip(old.segment.paths, old.segment.files, strict=True)):
                if unread.get(path) == file.version and not self._has_healed(file):
                    live[number] = True
                    del unread[path]
            views[index] = old.with_live_files(live)
        self.files, self.views = files, views
        self.source_count = sum(not version.role for version in files.values())
        return [Source(path, version) for path, version in unread.items()]

    def can_read_more(self) -> bool:
        """Whether a file that could not be read can be now."""
        files = (file for each in self.views for file in each.segment.unreadable_files)
        return any(self.files.get(file.path) == file.version and self._has_healed(file) for file in files)

    def add(self, segment: Segment) -> None:
        added = SegmentView.whole(
            self.origin, segment, Vectors.missing(len(segment.rows), self._bundle.manifest)
        )
        self._save(segment)
        self.views = [*self.views, added]

    def recall_vectors(self) -> None:
        """Fills in what this model has embedded before, here or in any other workspace."""
        for each in self.views:
            missing = each.missing_rows()
            for start in range(0, len(missing), _ROWS_A_LOOK_UP):
                rows = missing[start : start + _ROWS_A_LOOK_UP]
                each.fill(rows, self._store.get(each.keys(rows)))

    def compact(self, thoroughly: bool = False) -> None:
        """Merges small segments, and rewrites those that hold a deleted file or are mostly outdated.

        `thoroughly` leaves no earlier text of any file.
        """
        for id, files in list(self._set_aside.items()):
            if not all(map(self._is_for_others, files)) and (loaded := self._read(id)):
                self._replace([loaded.with_live_files(~loaded.live_files)])
        for each in self.views:
            others = list(compress(each.segment.files, (~each.live_files).tolist()))
            doubtful = [file for file in others if thoroughly or file.path not in self.files]
            is_sparse = each.size < 0.7 * len(each.segment.rows) or not each.live_files.any()
            if is_sparse or not all(map(self._is_for_others, doubtful)):
                self._replace([each])
        # A library seldom changes, and a query may have hundreds of them to look through.
        while len(small := self._small_views()) > (1 if self.origin.archive else _MAX_SMALL_SEGMENTS):
            sizes = np.cumsum([each.size for each in small])
            count = max(2, int(sizes.searchsorted(_MAX_SEGMENT_ROWS)))
            if small[count - 1].size > 4 * sizes[count - 2] and count > 2:
                count -= 1  # not worth rewriting a large segment to add a little
            self._replace(small[:count])

    def save_vectors(self) -> None:
        """Writes vectors in the form that loads fastest, once only a library's internals lack theirs."""
        for each in self.views:
            ready = int(np.count_nonzero(each.vectors.ready))
            unsaved = ready - self._saved_vectors.get(each.segment.id, 0)
            if unsaved >= _MIN_ROWS_FOR_VECTOR_FILE and not each.count_missing(api_only=True):
                cache.save(self._vector_file(each.segment.id), each.vectors.write)
                self._saved_vectors[each.segment.id] = ready

    def forget(self) -> None:
        self.views, self._set_aside = [], {}
        for file in cache.listing(self.home, "*"):
            cache.remove(file)

    def _small_views(self) -> list[SegmentView]:
        return sorted(
            (each for each in self.views if each.size < _MAX_SEGMENT_ROWS / 2), key=lambda p: p.size
        )

    def _has_healed(self, file: File) -> bool:
        return file.was_unreadable and Source(file.path, file.version).is_readable(self.origin)

    def _is_for_others(self, file: File) -> bool:
        """Whether the disk still has this text, although the last scan did not bring it."""
        if self.origin.archive or self.files.get(file.path, FileVersion(-1))[:3] == file.version[:3]:
            return False
        try:
            return FileVersion.of(os.lstat(self.origin.folder / file.path))[:3] == file.version[:3]
        except OSError:
            return False

    def _replace(self, old: list[SegmentView]) -> None:
        """With one segment of the files that are searched, and one of those that others may search."""
        for_others = [each.with_live_files(self._files_for_others(each)) for each in old]
        new, aside = (
            [merge(views, self._bundle.manifest)] if any(each.live_files.any() for each in views) else []
            for views in (old, for_others)
        )
        self.views = [each for each in self.views if each not in old] + new
        release_freed_memory()
        if all(self._save(each.segment) for each in new + aside):
            for each in old:
                self._saved_vectors.pop(each.segment.id, None)
                self._set_aside.pop(each.segment.id, None)
                for file in cache.listing(self.home, f"{each.segment.id}.*"):
                    cache.remove(file)

    def _files_for_others(self, each: SegmentView) -> np.ndarray:
        pairs = zip(each.segment.files, each.live_files.tolist(), strict=True)
        return np.array([not live and self._is_for_others(file) for file, live in pairs], bool)

    def _save(self, segment: Segment) -> bool:
        if not os.path.exists(note := self.home / cache.ROOT_NOTE):
            cache.save(note, lambda file: file.write(os.fsencode(self.origin.archive or self.origin.folder)))
        return cache.save(self.home / f"{segment.id}.segment", segment.write)

    def _load(self, stored: set[str], files: dict[str, FileVersion]) -> list[SegmentView]:
        """What an earlier run or another process has stored of these files."""
        known, self._set_aside = self._set_aside, {}
        views = []
        for id in stored - {each.segment.id for each in self.views}:
            listed = known.get(id) or cache.load(self.home / f"{id}.segment", Segment.read_files) or []
            if not any(files.get(file.path) == file.version for file in listed):
                self._set_aside[id] = listed
            elif loaded := self._read(id):
                views.append(loaded)
        return views

    def _read(self, id: str) -> SegmentView | None:
        if not (segment := cache.load(self.home / f"{id}.segment", partial(Segment.read, id=id))):
            return None
        vectors = cache.load(self._vector_file(id), Vectors.read)
        vectors = vectors or Vectors.missing(len(segment.rows), self._bundle.manifest)
        self._saved_vectors[id] = int(np.count_nonzero(vectors.ready))
        return SegmentView.whole(self.origin, segment, vectors)

    def _vector_file(self, segment_id: str) -> Path:
        return self.home / f"{segment_id}.{self._bundle.fingerprint}.vectors"
