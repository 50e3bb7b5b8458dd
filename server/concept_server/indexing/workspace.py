"""The index of a workspace: its folders on disk, with unsaved edits laid over them."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from concept_model.bundle import Bundle
from concept_server.files.discovery import Scan, scan
from concept_server.files.projects import project_of
from concept_server.files.walking import within
from concept_server.indexing import embedding
from concept_server.indexing.buffers import Buffers
from concept_server.indexing.collection import Collection, Unread
from concept_server.indexing.embedding import Rows
from concept_server.indexing.jobs import Job, Stage
from concept_server.settings import Settings
from concept_server.store import upkeep
from concept_server.store.sources import Origin
from concept_server.store.stored_index import StoredIndex
from concept_server.store.views import SegmentView


class Workspace(Collection):
    seconds_to_load = 0.7

    def __init__(self, settings: Settings, bundle: Bundle, on_growth: Callable[[], None]) -> None:
        super().__init__(bundle, on_growth)
        self.roots: list[Path] = []
        self.buffers = Buffers(bundle, lambda: self.indexes)
        self.open_files: frozenset[Path] = frozenset()
        """Their rows are embedded early."""
        self.scans: list[Scan] = []
        self.seconds_to_scan = 0.0
        self.focus = ""
        """The folder inside the one root, with a `/` at its end, that is searched. The rest is only known."""
        self.only_file = ""
        """The name of the one file in the focus that is searched, if not all are."""
        self._in_focus: tuple[list[SegmentView], list[SegmentView]] = [], []
        self.settings = settings
        self._rebuilds = False

    def narrowed(self, views: list[SegmentView]) -> list[SegmentView]:
        if not (self.focus or self.only_file):
            return views
        if (known := self._in_focus)[0] != views:
            self._in_focus = known = views, [view.within(self.focus, self.holds) for view in views]
        return known[1]

    @property
    def has_read(self) -> bool:
        return super().has_read and not self.buffers.is_behind()

    def set_roots(self, roots: list[Path]) -> None:
        self.roots = list(dict.fromkeys(root.resolve() for root in roots))
        self.notice_change()

    @property
    def folders(self) -> list[Path]:
        """Those that are searched."""
        return [root / self.focus for root in self.roots]

    def widen_to_the_project(self) -> None:
        """Of its one root, which is then all that is searched of it."""
        (folder,) = self.roots
        if (top := project_of(folder, self.settings)) != folder:
            self.roots, self.focus = [top], folder.relative_to(top).as_posix() + "/"
            self.settings = msgspec.structs.replace(
                self.settings, exclude=within(self.focus, self.settings.exclude, top)
            )

    def narrow_to_the_file(self, name: str) -> None:
        self.only_file = name
        if not self.focus:  # no project lies around it, and its folder may be as large as a home folder
            self.settings = msgspec.structs.replace(self.settings, exclude=(*self.settings.exclude, "/*/"))

    def holds(self, path: str) -> bool:
        """Whether a path of the root is searched."""
        return path == self.focus + self.only_file if self.only_file else path.startswith(self.focus)

    def rebuild(self) -> None:
        self._rebuilds = True
        self.notice_change()

    def purge(self) -> None:
        """Removes every earlier text of these folders' files from the cache."""
        others = [StoredIndex(Origin(root), self._bundle) for root in upkeep.overlapping_roots(self.roots)]
        for index in others:
            index.update({})
        for index in self.indexes + others:
            index.compact(thoroughly=True)
            index.save_vectors()

    def searchable_views(self) -> list[SegmentView]:
        return self.buffers.laid_over_the_disk()

    def next_job(self, stage: Stage, has_workers: bool) -> Job | None:
        if job := super().next_job(stage, has_workers):
            return job
        may_work = has_workers and stage <= self.wanted and not self.is_stalled
        return self.buffers.job_for_a_large_one(with_vectors=stage == Stage.ALL) if may_work else None

    def fail(self, message: str) -> None:
        super().fail(message)
        self.buffers.give_up_jobs()

    def _scan(self) -> Unread:
        known, roots = {index.origin.folder: index for index in self.indexes}, self.roots
        self.indexes = [known.get(root) or StoredIndex(Origin(root), self._bundle) for root in roots]
        if self._rebuilds:
            self._rebuilds = False
            for index in self.indexes:
                index.forget()
        self.buffers.note_saved()
        start = time.monotonic()
        self.scans = [scan(root, self.settings) for root in roots]
        self.seconds_to_scan = time.monotonic() - start
        unread = []
        for index, found in zip(self.indexes, self.scans, strict=True):
            # A root inside this one keeps its own files.
            inner = tuple(f"{path}/" for root in roots if (path := index.origin.path_of(root)))
            sources = index.update(
                {
                    path: each
                    for path, each in (found.files | found.resources).items()
                    if not path.startswith(inner)
                }
            )
            unread.append(
                (
                    index,
                    sorted(sources, key=lambda s: (bool(s.version.role), "test" in s.path.lower(), s.path)),
                )
            )
        return unread

    def _end_reading(self, changes: int, has_grown: bool) -> None:
        self.buffers.drop_saved()
        super()._end_reading(changes, has_grown)

    def _likely_rows(self, stage: Stage) -> Iterator[Rows]:
        for view in filter(SegmentView.count_missing, self.views):
            for file in sorted(self.open_files):
                yield from embedding.batches(view, view.rows_in(file))
        yield from super()._likely_rows(stage)
