"""A segment as one process sees it: which of its files are current, and its vectors so far."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from concept_model.bundle import Manifest
from concept_model.vectors import sign_words, signs
from concept_server.index import segment, sketch
from concept_server.index.segment import File, Segment
from concept_server.index.sources import Origin
from concept_server.index.traits import Trait


@dataclass(frozen=True)
class Vectors:
    """Rows only ever go from missing to ready, so a query may read them while they fill in."""

    text: np.ndarray
    joint: np.ndarray
    signs: np.ndarray
    sketches: np.ndarray
    """Like `signs`, with a column for each declaration, which scans faster."""
    ready: np.ndarray

    @classmethod
    def missing(cls, rows: int, model: Manifest) -> "Vectors":
        return cls(
            np.zeros((rows, model.dimensions), np.int8),
            np.zeros((rows, model.record_size - model.dimensions), np.int8),
            np.zeros((sign_words(model.dimensions), rows), np.uint64),
            np.zeros((sketch.SIZE, rows), np.uint8),
            np.zeros(rows, bool),
        )

    def put(self, rows: np.ndarray, records: np.ndarray) -> None:
        """A record is a text vector, a joint vector and a sketch."""
        text, joint, sketches = np.hsplit(records, [self.text.shape[1], -sketch.SIZE])
        self.text[rows], self.joint[rows], self.signs[:, rows] = text, joint, signs(text)
        self.sketches[:, rows] = sketches.view(np.uint8).T
        self.ready[rows] = True

    def records(self, rows: np.ndarray) -> np.ndarray:
        return np.hstack([self.text[rows], self.joint[rows], self.sketches[:, rows].T.view(np.int8)])

    def write(self, target: io.BufferedIOBase) -> None:
        np.savez(target, **vars(self))

    @classmethod
    def read(cls, source: io.BufferedIOBase) -> "Vectors":
        with np.load(source, allow_pickle=False) as arrays:
            return cls(**arrays)


@dataclass(frozen=True, eq=False)
class Part:
    origin: Origin
    segment: Segment
    vectors: Vectors
    live_files: np.ndarray

    @classmethod
    def whole(cls, origin: Origin, segment: Segment, vectors: Vectors) -> "Part":
        return cls(origin, segment, vectors, np.ones(len(segment.files), bool))

    @cached_property
    def live_rows(self) -> np.ndarray:
        return self.live_files[self.segment.rows["file"]]

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.live_rows))

    @cached_property
    def file_count(self) -> int:
        return int(np.count_nonzero(self.live_files))

    def files(self) -> Iterator[File]:
        return compress(self.segment.files, self.live_files.tolist())

    def with_live_files(self, live: np.ndarray) -> "Part":
        return self if np.array_equal(live, self.live_files) else replace(self, live_files=live)

    def without(self, paths: list[str]) -> "Part":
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

    def missing_rows(self) -> np.ndarray:
        return np.flatnonzero(self.live_rows & ~self.vectors.ready)

    def missing_api_rows(self) -> np.ndarray:
        rows = self.missing_rows()
        return rows[self.segment.rows["traits"][rows] & Trait.INTERNAL.value == 0]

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


def merge(parts: list[Part], model: Manifest) -> Part:
    """One part with only the current files of several."""
    merged = segment.merge([(part.segment, part.live_files) for part in parts])
    vectors = Vectors.missing(len(merged.rows), model)
    start = 0
    for part in parts:
        ready = part.vectors.ready & part.live_rows
        rows = start + np.flatnonzero(ready[part.live_rows])
        vectors.put(rows, part.vectors.records(np.flatnonzero(ready)))
        start += part.size
    return Part.whole(parts[0].origin, merged, vectors)
