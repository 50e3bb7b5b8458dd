"""Text that an editor has not saved. It is searched in place of its file, and never stored."""

import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from concept_model.bundle import Bundle
from concept_model.languages import language_of
from concept_model.source import SourceError, editor_source
from concept_server.files.encodings import read_file
from concept_server.files.resources import role_of
from concept_server.files.versions import FileVersion
from concept_server.indexing import embedding
from concept_server.indexing.builder import build_segment
from concept_server.indexing.jobs import Job
from concept_server.store.segment import Segment
from concept_server.store.sources import Source
from concept_server.store.stored_index import StoredIndex
from concept_server.store.vectors import Vectors
from concept_server.store.views import SegmentView

# A query waits for a smaller text to be read. A larger one is left to a worker.
_LARGE = 300_000
# A query waits for these too, so a large paste gets its vectors over several queries.
_VECTORS_A_QUERY, _VECTORS_A_JOB = 48, 4096


@dataclass(eq=False)
class _Buffer:
    text: str
    is_saved: bool = False
    """The disk has this text too, but its index may not have caught up."""
    view: SegmentView | None = None
    text_of_view: str | None = None
    is_busy: bool = False
    on_disk: tuple[FileVersion, int] | None = None
    """The file's last known version, and the hash of its text."""


class Buffers:
    def __init__(self, bundle: Bundle, indexes: Callable[[], list[StoredIndex]]) -> None:
        self._bundle = bundle
        self._indexes = indexes
        self._buffers: dict[Path, _Buffer] = {}
        self._saved_before_the_scan: dict[Path, str] = {}
        self._editing = threading.Lock()
        self._laid: tuple[list[SegmentView], list[SegmentView]] = [], []

    def edit(self, file: Path, text: str, is_opening: bool = False) -> bool:
        """Returns whether the disk has the text too, as when an editor has only loaded the file again."""
        with self._editing:
            buffer = self._buffers.get(file) or _Buffer(text)
            buffer.text = text
            buffer.is_saved = _is_on_disk(file, buffer)
            if not (is_opening and buffer.is_saved):
                self._buffers[file] = buffer
            return buffer.is_saved

    def save(self, file: Path) -> None:
        if buffer := self._buffers.get(file):
            buffer.is_saved = True

    def discard(self, file: Path) -> None:
        self._buffers.pop(file, None)

    def note_saved(self) -> None:
        """Before a scan. Not every editor says when it saves."""
        with self._editing:
            for file, buffer in self._buffers.copy().items():
                buffer.is_saved = buffer.is_saved or _is_on_disk(file, buffer)
            self._saved_before_the_scan = {f: b.text for f, b in self._buffers.copy().items() if b.is_saved}

    def drop_saved(self) -> None:
        """Once the files of that scan are read."""
        with self._editing:
            for file, text in self._saved_before_the_scan.items():
                if (buffer := self._buffers.get(file)) and buffer.text is text:
                    self.discard(file)

    def is_behind(self) -> bool:
        return any(len(b.text) > _LARGE and b.text is not b.text_of_view for b, _, _ in self._searched())

    def index_small_ones(self) -> None:
        for buffer, index, path in self._searched():
            if len(buffer.text) <= _LARGE and not buffer.is_busy:
                for plan in (self._reading, partial(self._embedding, count=_VECTORS_A_QUERY)):
                    if job := plan(buffer, index, path):
                        job.run()

    def job_for_a_large_one(self, with_vectors: bool) -> Job | None:
        for buffer, index, path in self._searched():
            if len(buffer.text) > _LARGE and not buffer.is_busy:
                job = self._reading(buffer, index, path)
                if job := job or (
                    self._embedding(buffer, index, path, _VECTORS_A_JOB) if with_vectors else None
                ):
                    buffer.is_busy = True
                    return job
        return None

    def give_up_jobs(self) -> None:
        for buffer in self._buffers.copy().values():
            buffer.is_busy = False

    def laid_over_the_disk(self) -> list[SegmentView]:
        # The buffers first: a saved one is dropped only after its index has caught up.
        edited = [(view, path) for buffer, _, path in self._searched() if (view := buffer.view)]
        on_disk, overlays = (
            [view for index in self._indexes() for view in index.views],
            [v for v, _ in edited],
        )
        if on_disk + overlays != self._laid[0]:
            rest = [each.without([path for v, path in edited if v.origin == each.origin]) for each in on_disk]
            self._laid = on_disk + overlays, rest + overlays
        return self._laid[1]

    def _searched(self) -> Iterator[tuple[_Buffer, StoredIndex, str]]:
        """Those of indexed files, and those of new files that the disk does not have yet."""
        innermost_first = sorted(self._indexes(), key=lambda index: -len(index.origin.folder.parts))
        for file, buffer in self._buffers.copy().items():
            for index in innermost_first:
                path = index.origin.path_of(file)
                is_new = not (buffer.is_saved or os.path.lexists(file))
                if path and (path in index.files or (is_new and (language_of(path) or role_of(path)))):
                    yield buffer, index, path
                    break

    def _reading(self, buffer: _Buffer, index: StoredIndex, path: str) -> Job | None:
        text = buffer.text
        if text is buffer.text_of_view and buffer.view and buffer.view.origin == index.origin:
            return None

        role = index.files[path].role if path in index.files else role_of(path)

        def finish(segment: Segment) -> None:
            view = SegmentView.whole(
                index.origin, segment, Vectors.missing(len(segment.rows), self._bundle.manifest)
            )
            view.copy_vectors([*filter(None, [buffer.view]), *index.views], path)
            buffer.view, buffer.text_of_view, buffer.is_busy = view, text, False

        return Job(
            partial(build_segment, index.origin, [Source(path, FileVersion(0, role=role), text)]),
            finish,
            True,
        )

    def _embedding(self, buffer: _Buffer, index: StoredIndex, path: str, count: int) -> Job | None:
        if not (view := buffer.view) or not view.count_missing():
            return None
        view.copy_vectors(index.views, path)
        if not len(rows := view.missing_rows()[:count]):
            return None

        def finish(records: dict[int, bytes]) -> None:
            view.fill_for_good(rows, records)
            buffer.is_busy = False

        return Job(embedding.work_for(self._bundle, view, rows), finish, True)


def _is_on_disk(file: Path, buffer: _Buffer) -> bool:
    try:
        version = FileVersion.of(file.stat())
        if not buffer.on_disk or buffer.on_disk[0] != version:
            buffer.on_disk = version, hash(read_file(file))
        return buffer.on_disk[1] == hash(editor_source(buffer.text))
    except (OSError, SourceError):
        return False
