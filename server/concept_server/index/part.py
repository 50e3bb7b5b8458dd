"""A segment as one process sees it: which of its files are current, and its vectors so far."""

import io
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from concept_model.bundle import Manifest
from concept_model.vectors import sign_words, signs
from concept_server.index import segment
from concept_server.index.segment import Segment


@dataclass(frozen=True)
class Vectors:
    """Rows only ever go from missing to ready, so a query may read them while they fill in."""

    text: np.ndarray
    joint: np.ndarray
    signs: np.ndarray
    ready: np.ndarray

    @classmethod
    def missing(cls, rows: int, model: Manifest) -> "Vectors":
        return cls(
            np.zeros((rows, model.dimensions), np.int8),
            np.zeros((rows, model.record_size - model.dimensions), np.int8),
            np.zeros((sign_words(model.dimensions), rows), np.uint64),
            np.zeros(rows, bool),
        )

    def put(self, rows: np.ndarray, text: np.ndarray, joint: np.ndarray) -> None:
        self.text[rows], self.joint[rows], self.signs[:, rows] = text, joint, signs(text)
        self.ready[rows] = True

    def write(self, target: io.BufferedIOBase) -> None:
        np.savez(target, **vars(self))

    @classmethod
    def read(cls, source: io.BufferedIOBase) -> "Vectors":
        with np.load(source, allow_pickle=False) as arrays:
            return cls(**arrays)


@dataclass(frozen=True, eq=False)
class Part:
    root: Path
    segment: Segment
    vectors: Vectors
    live_files: np.ndarray

    @classmethod
    def whole(cls, root: Path, segment: Segment, vectors: Vectors) -> "Part":
        return cls(root, segment, vectors, np.ones(len(segment.files), bool))

    @cached_property
    def live_rows(self) -> np.ndarray:
        return self.live_files[self.segment.rows["file"]]

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.live_rows))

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

    def missing_rows(self) -> np.ndarray:
        return np.flatnonzero(self.live_rows & ~self.vectors.ready)

    def keys(self, rows: np.ndarray) -> list[int]:
        return list(self.segment.rows["key"][rows].tolist())

    def fill(self, rows: np.ndarray, records: dict[int, bytes]) -> np.ndarray:
        """Gives `rows` their vectors from `records`, and returns those that it had none for."""
        found = [records.get(key) for key in self.keys(rows)]
        known = np.array([record is not None for record in found], bool)
        if known.any():
            values = np.frombuffer(b"".join(filter(None, found)), np.int8).reshape(known.sum(), -1)
            self.vectors.put(rows[known], *np.hsplit(values, [self.vectors.text.shape[1]]))
        return rows[~known]


def merge(parts: list[Part], model: Manifest) -> Part:
    """One part with only the current files of several."""
    merged = segment.merge([(part.segment, part.live_files) for part in parts])
    vectors = Vectors.missing(len(merged.rows), model)
    start = 0
    for part in parts:
        ready = part.vectors.ready & part.live_rows
        rows = start + np.flatnonzero(ready[part.live_rows])
        vectors.put(rows, part.vectors.text[ready], part.vectors.joint[ready])
        start += part.size
    return Part.whole(parts[0].root, merged, vectors)
