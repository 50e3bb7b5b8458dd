"""A segment as one process sees it: which of its files are current, and its vectors so far."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from concept_model.bundle import Manifest
from concept_server.store import segment
from concept_server.store.resources import Resource
from concept_server.store.segment import File, Segment
from concept_server.store.sources import Origin
from concept_server.store.traits import Trait
from concept_server.store.vectors import Vectors


@dataclass(frozen=True, eq=False)
class SegmentView:
    origin: Origin
    segment: Segment
    vectors: Vectors
    live_files: np.ndarray

    @classmethod
    def whole(cls, origin: Origin, segment: Segment, vectors: Vectors) -> "SegmentView":
        return cls(origin, segment, vectors, np.ones(len(segment.files), bool))

    @cached_property
    def live_rows(self) -> np.ndarray:
        return self.live_files[self.segment.rows["file"]]

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.live_rows))

    @cached_property
    def file_count(self) -> int:
        """Of source files."""
        return sum(not file.version.role for file in self.files())

    def files(self) -> Iterator[File]:
        return compress(self.segment.files, self.live_files.tolist())

    def with_live_files(self, live: np.ndarray) -> "SegmentView":
        return self if np.array_equal(live, self.live_files) else replace(self, live_files=live)

    def within(self, focus: str, holds: Callable[[str], bool]) -> "SegmentView":
        is_inside = np.array([holds(path) for path in self.segment.paths], bool)
        return replace(self, origin=self.origin._replace(focus=focus), live_files=self.live_files & is_inside)

    def without(self, paths: list[str]) -> "SegmentView":
        numbers = self.segment.file_numbers if paths else {}
        live = self.live_files.copy()
        live[[numbers[path] for path in paths if path in numbers]] = False
        return self.with_live_files(live)

    def rows_of(self, path: str) -> np.ndarray:
        number = self.segment.file_numbers.get(path)
        return (
            np.empty(0, np.int64) if number is None else np.flatnonzero(self.segment.rows["file"] == number)
        )

    def rows_in(self, file: Path) -> np.ndarray:
        """The current rows of a file, by the path that an editor opens it at."""
        path = self.origin.path_of(file)
        rows = self.rows_of(path) if path else np.empty(0, np.int64)
        return rows[self.live_rows[rows]]

    def resources_with(self, terms: np.ndarray) -> list[np.ndarray]:
        """For each term, the rows of the current resources that have it."""
        resources = self.segment.resources
        each = (
            resources.terms.postings["row"][start:end]
            for start, end in zip(*resources.terms.spans(terms), strict=True)
        )
        return [rows[self.live_files[resources.rows["file"][rows]]] for rows in each]

    def resource(self, row: int) -> tuple[Resource, str]:
        return self.segment.resources.at(row), self.segment.paths[self.segment.resources.rows["file"][row]]

    def missing_rows(self, api_only: bool = False) -> np.ndarray:
        return np.flatnonzero(self._missing(api_only))

    def count_missing(self, api_only: bool = False) -> int:
        return int(np.count_nonzero(self._missing(api_only)))

    def _missing(self, api_only: bool) -> np.ndarray:
        return (self._live_api_rows if api_only else self.live_rows) > self.vectors.ready

    @cached_property
    def _live_api_rows(self) -> np.ndarray:
        return self.live_rows & (self.segment.rows["traits"] & Trait.INTERNAL.value == 0)

    def keys(self, rows: np.ndarray) -> list[int]:
        return list(self.segment.rows["key"][rows].tolist())

    def fill(self, rows: np.ndarray, records: dict[int, bytes]) -> np.ndarray:
        """Gives `rows` their vectors from `records`, and returns those that it had none for."""
        found = [records.get(key) for key in self.keys(rows)]
        known = np.array([record is not None for record in found], bool)
        if known.any():
            values = np.frombuffer(b"".join(filter(None, found)), np.int8).reshape(known.sum(), -1)
            self.vectors.put(rows[known], values)
        return rows[~known]

    def fill_for_good(self, rows: np.ndarray, records: dict[int, bytes]) -> None:
        """A row that a newer parser no longer finds in its text keeps an empty vector."""
        self.vectors.ready[self.fill(rows, records)] = True

    def copy_vectors(self, others: list["SegmentView"], path: str) -> None:
        """From the declarations that other versions of a file have in common with this one."""
        for other in others:
            theirs, mine = other.rows_of(path), self.missing_rows()
            if len(theirs := theirs[other.vectors.ready[theirs]]) and len(mine):
                theirs = theirs[other.segment.rows["key"][theirs].argsort()]
                their_keys, keys = other.segment.rows["key"][theirs], self.segment.rows["key"][mine]
                places = their_keys.searchsorted(keys).clip(max=len(theirs) - 1)
                same = their_keys[places] == keys
                self.vectors.put(mine[same], other.vectors.records(theirs[places[same]]))


def merge(views: list[SegmentView], model: Manifest) -> SegmentView:
    """One view with only the current files of several."""
    merged = segment.merge([(view.segment, view.live_files) for view in views])
    vectors = Vectors.missing(len(merged.rows), model)
    start = 0
    for view in views:
        ready = view.vectors.ready & view.live_rows
        rows = start + np.flatnonzero(ready[view.live_rows])
        vectors.put(rows, view.vectors.records(np.flatnonzero(ready)))
        start += view.size
    return SegmentView.whole(views[0].origin, merged, vectors)
