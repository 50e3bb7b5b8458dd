"""Everything that one query reads, with the rows of all views numbered as one table."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from concept_model.vectors import cosines, shared_signs, signs
from concept_server.store import sketch
from concept_server.store.row_words import RowWords
from concept_server.store.segment import ROW, Entry
from concept_server.store.sources import Origin, Source
from concept_server.store.texts import FileText
from concept_server.store.traits import Trait
from concept_server.store.views import SegmentView


class Hits(NamedTuple):
    """One term's postings in current files, sorted by row."""

    rows: np.ndarray
    weights: np.ndarray
    fields: np.ndarray


class Snapshot:
    def __init__(
        self,
        views: list[SegmentView],
        spellings: Mapping[Path, Path] | None = None,
        around: "Snapshot | None" = None,
    ) -> None:
        """`around` has the same segments with more of their files: the project around a folder."""
        self._around = around
        self.views = views
        self.derived: dict[Any, Any] = {}
        """Whatever was worked out from this snapshot, kept for as long as it is."""
        self.spellings = spellings or {}
        """From each root as the user wrote it, perhaps through a symbolic link, to its real path."""
        self._starts = np.cumsum([0, *(len(view.segment.rows) for view in views)])
        self._file_starts = np.cumsum([0, *(len(view.segment.files) for view in views)])
        self._first_rows: list[int] = self._starts.tolist()
        self.has_libraries = any(view.origin.archive for view in views)
        self.size = sum(view.size for view in views)
        self.live = _joined([view.live_rows for view in views], bool)
        self.columns = {
            name: _joined([view.segment.rows[name] for view in views], ROW[name])
            for name in ("place", "file", "to_parent", "word_count", "lines", "traits", "kind", "name_words")
        }
        self.columns["file"] += np.repeat(self._file_starts[:-1], np.diff(self._starts)).astype(np.int32)
        self.file_count = int(self._file_starts[-1])

    @property
    def whole(self) -> "Snapshot":
        """All that is known, also what cannot be an answer."""
        return self._around or self

    @cached_property
    def file_sizes(self) -> np.ndarray:
        return np.bincount(self.columns["file"], minlength=self.file_count)

    @cached_property
    def paths(self) -> list[str]:
        return [path for view in self.views for path in view.segment.paths]

    @cached_property
    def full_paths(self) -> list[str]:
        """A library's begin with its name."""
        return [
            f"{p.origin.library}/{path.removeprefix(p.origin.focus)}".lstrip("/")
            for p in self.views
            for path in p.segment.paths
        ]

    @cached_property
    def in_library(self) -> np.ndarray:
        return np.repeat([bool(view.origin.archive) for view in self.views], np.diff(self._starts)).astype(
            bool
        )

    @cached_property
    def internal(self) -> np.ndarray:
        return self.columns["traits"] & Trait.INTERNAL.value != 0

    def with_vectors_only_at(self, ready: np.ndarray) -> "Snapshot":
        """As it was before the other rows had their vectors. `ready` is a mask over all rows."""
        pairs = zip(self.views, np.split(ready, self._starts[1:-1]), strict=True)
        return Snapshot([replace(view, vectors=replace(view.vectors, ready=mask)) for view, mask in pairs])

    def location(self, row: int) -> tuple[Origin, Source]:
        view, number = self._file_of(row)
        file = view.segment.files[number]
        return view.origin, Source(file.path, file.version)

    def text(self, row: int) -> FileText:
        """Of the row's file."""
        view, number = self._file_of(row)
        return view.segment.text(number)

    def entry(self, row: int) -> Entry:
        number = bisect_right(self._first_rows, row) - 1
        return self.views[number].segment.entry(row - self._first_rows[number])

    def data_of_file(self, file: int) -> bytes:
        number = int(self._file_starts.searchsorted(file, side="right")) - 1
        return self.views[number].segment.data(file - self._file_starts[number])

    def files_named(self, name: str) -> list[int]:
        """The current source files, in the order of their paths."""
        found = [
            first + file
            for view, first in zip(self.views, self._file_starts.tolist(), strict=False)
            for file in view.segment.files_by_name.get(name, [])
            if view.live_files[file]
        ]
        return sorted(found, key=self.paths.__getitem__)

    def names(self, rows: range) -> list[str]:
        """Of some rows of one file."""
        number = bisect_right(self._first_rows, rows.start) - 1
        return self.views[number].segment.names(rows.start - self._first_rows[number], len(rows))

    def rows_of_file(self, file: int) -> range:
        """A file's rows lie together, in the order of their names."""
        return range(self._file_ends[file] - self.file_sizes[file], self._file_ends[file])

    @cached_property
    def _file_ends(self) -> np.ndarray:
        return self.file_sizes.cumsum()

    def _file_of(self, row: int) -> tuple[SegmentView, int]:
        number = bisect_right(self._first_rows, row) - 1
        return self.views[number], int(self.columns["file"][row] - self._file_starts[number])

    def rows_in(self, file: Path) -> np.ndarray:
        each = zip(self.views, self._first_rows, strict=False)
        return _joined([view.rows_in(file) + first for view, first in each], np.int64)

    def by_view(self, rows: np.ndarray) -> Iterator[tuple[SegmentView, np.ndarray]]:
        """Sorted `rows`, as rows of each view in turn."""
        cuts = rows.searchsorted(self._starts).tolist()
        for index, view in enumerate(self.views):
            if cuts[index] < cuts[index + 1]:
                yield view, rows[cuts[index] : cuts[index + 1]] - self._starts[index]

    def entries(self, rows: np.ndarray) -> list[Entry]:
        order = rows.argsort()
        found = [entry for view, own in self.by_view(rows[order]) for entry in view.segment.entries_of(own)]
        return [found[place] for place in order.argsort().tolist()]

    def words(self, rows: np.ndarray) -> RowWords:
        """Of sorted rows."""
        each = [view.segment.words_of(own) for view, own in self.by_view(rows)]
        return RowWords.of(
            _joined([own[0] for own in each], np.uint32), _joined([own[1] for own in each], np.int64)
        )

    def joint_vectors(self, rows: np.ndarray) -> np.ndarray:
        return _joined([view.vectors.joint[own] for view, own in self.by_view(rows)], np.int8)

    def embedded(self) -> np.ndarray:
        """A mask of the current rows that have a vector."""
        return _joined([view.vectors.ready for view in self.views], bool) & self.live

    def shared_signs(self, query: np.ndarray) -> np.ndarray:
        wanted = signs(query[None])[:, 0]
        return _joined([shared_signs(view.vectors.signs, wanted) for view in self.views], np.uint16)

    def shared_hashes(self, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many hashes of its graph, and of its syntax, each row shares with a sketch."""
        each = [sketch.shared_hashes(view.vectors.sketches, wanted) for view in self.views]
        return _joined([own[0] for own in each], np.uint8), _joined([own[1] for own in each], np.uint8)

    def cosines(self, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
        order = rows.argsort(kind="stable")
        vectors = [view.vectors.text.take(own, axis=0) for view, own in self.by_view(rows[order])]
        found = np.empty(len(rows), np.float32)
        found[order] = cosines(_joined(vectors, np.int8), query)
        return found

    def hits(self, terms: list[bytes]) -> list[Hits]:
        hashes = np.frombuffer(b"".join(terms), "<u8")
        found: list[list[Hits]] = [[] for _ in terms]
        for view, first_row in zip(self.views, self._starts, strict=False):
            starts, ends = view.segment.keywords.spans(hashes)
            for term in np.flatnonzero(ends > starts).tolist():
                postings = view.segment.keywords.postings[starts[term] : ends[term]]
                if view.size < len(view.segment.rows):
                    postings = postings.compress(view.live_rows.take(postings["row"]))
                found[term].append(Hits(postings["row"] + first_row, postings["weight"], postings["fields"]))
        return [_concatenated(hits) for hits in found]

    def rows_with(self, term: bytes) -> list[int]:
        """The rows of `hits`, for one rare term, in a fifth of the time."""
        wanted, found = np.frombuffer(term, "<u8")[0], []
        for view, first_row in zip(self.views, self._first_rows, strict=False):
            keywords = view.segment.keywords
            place = int(keywords.terms.searchsorted(wanted))
            if place < len(keywords.terms) and keywords.terms[place] == wanted:
                rows = keywords.postings["row"][keywords.starts[place] : keywords.starts[place + 1]]
                found += [first_row + row for row in rows[view.live_rows[rows]].tolist()]
        return found

    def counts(self, terms: list[bytes]) -> np.ndarray:
        """How many current declarations have each term."""
        # Sorted terms are found faster.
        hashes, places = np.unique(np.frombuffer(b"".join(terms), "<u8"), return_inverse=True)
        counts = np.zeros(len(hashes), np.int64)
        for view in self.views:
            starts, ends = view.segment.keywords.spans(hashes)
            lengths = ends - starts
            if view.size < len(view.segment.rows):
                term = np.repeat(np.arange(len(hashes)), lengths)
                postings = np.arange(len(term)) + (ends - lengths.cumsum())[term]
                live = view.live_rows[view.segment.keywords.postings["row"][postings]]
                lengths = np.bincount(term[live], minlength=len(hashes))
            counts += lengths
        return counts[places]


_NO_HITS = Hits(np.empty(0, np.int64), np.empty(0, np.uint8), np.empty(0, np.uint8))


def _concatenated(hits: list[Hits]) -> Hits:
    if len(hits) <= 1:
        return hits[0] if hits else _NO_HITS
    return Hits(*map(np.concatenate, zip(*hits, strict=True)))


def _joined(arrays: list[np.ndarray], dtype: np.typing.DTypeLike) -> np.ndarray:
    return np.concatenate(arrays) if arrays else np.empty(0, dtype)
