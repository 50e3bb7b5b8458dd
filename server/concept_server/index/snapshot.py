"""Everything that one query reads, with the rows of all parts numbered as one table."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from concept_model.vectors import cosines, shared_signs, signs
from concept_server.index import sketch
from concept_server.index.part import Part
from concept_server.index.segment import ROW, Entry
from concept_server.index.sources import Origin, Source
from concept_server.index.traits import Trait


class Hits(NamedTuple):
    """One term's postings in current files, sorted by row."""

    rows: np.ndarray
    weights: np.ndarray
    fields: np.ndarray


class Snapshot:
    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self._starts = np.cumsum([0, *(len(part.segment.rows) for part in parts)])
        self._file_starts = np.cumsum([0, *(len(part.segment.files) for part in parts)])
        self._first_rows: list[int] = self._starts.tolist()
        self.has_libraries = any(part.origin.archive for part in parts)
        self.size = sum(part.size for part in parts)
        self.live = _joined([part.live_rows for part in parts], bool)
        self.columns = {
            name: _joined([part.segment.rows[name] for part in parts], ROW[name])
            for name in ("place", "file", "to_parent", "lines", "traits", "kind", "name_words")
        }
        self.columns["file"] += np.repeat(self._file_starts[:-1], np.diff(self._starts)).astype(np.int32)
        self.file_count = int(self._file_starts[-1])

    @cached_property
    def file_sizes(self) -> np.ndarray:
        return np.bincount(self.columns["file"], minlength=self.file_count)

    @cached_property
    def paths(self) -> list[str]:
        return [path for part in self.parts for path in part.segment.paths]

    @cached_property
    def full_paths(self) -> list[str]:
        """A library's begin with its name."""
        return [f"{p.origin.library}/{path}".lstrip("/") for p in self.parts for path in p.segment.paths]

    @cached_property
    def in_library(self) -> np.ndarray:
        return np.repeat([bool(part.origin.archive) for part in self.parts], np.diff(self._starts)).astype(
            bool
        )

    @cached_property
    def internal(self) -> np.ndarray:
        return self.columns["traits"] & Trait.INTERNAL.value != 0

    def location(self, row: int) -> tuple[Origin, Source]:
        number = bisect_right(self._first_rows, row) - 1
        part = self.parts[number]
        file = part.segment.files[self.columns["file"][row] - self._file_starts[number]]
        return part.origin, Source(file.path, file.version)

    def rows_in(self, file: Path) -> np.ndarray:
        each = zip(self.parts, self._first_rows, strict=False)
        return _joined([part.rows_in(file) + first for part, first in each], np.int64)

    def by_part(self, rows: np.ndarray) -> Iterator[tuple[Part, np.ndarray]]:
        """Sorted `rows`, as rows of each part in turn."""
        cuts = rows.searchsorted(self._starts).tolist()
        for index, part in enumerate(self.parts):
            if cuts[index] < cuts[index + 1]:
                yield part, rows[cuts[index] : cuts[index + 1]] - self._starts[index]

    def entries(self, rows: np.ndarray) -> list[Entry]:
        order = rows.argsort()
        found = [entry for part, own in self.by_part(rows[order]) for entry in part.segment.entries_of(own)]
        return [found[place] for place in order.argsort().tolist()]

    def joint_vectors(self, rows: np.ndarray) -> np.ndarray:
        return _joined([part.vectors.joint[own] for part, own in self.by_part(rows)], np.int8)

    def embedded(self) -> np.ndarray:
        """A mask of the current rows that have a vector."""
        return _joined([part.vectors.ready for part in self.parts], bool) & self.live

    def shared_signs(self, query: np.ndarray) -> np.ndarray:
        wanted = signs(query[None])[:, 0]
        return _joined([shared_signs(part.vectors.signs, wanted) for part in self.parts], np.uint16)

    def shared_hashes(self, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many hashes of its graph, and of its syntax, each row shares with a sketch."""
        each = [sketch.shared_hashes(part.vectors.sketches, wanted) for part in self.parts]
        return _joined([own[0] for own in each], np.uint8), _joined([own[1] for own in each], np.uint8)

    def cosines(self, rows: np.ndarray, query: np.ndarray) -> np.ndarray:
        order = rows.argsort(kind="stable")
        vectors = [part.vectors.text.take(own, axis=0) for part, own in self.by_part(rows[order])]
        found = np.empty(len(rows), np.float32)
        found[order] = cosines(_joined(vectors, np.int8), query)
        return found

    def hits(self, terms: list[bytes]) -> list[Hits]:
        hashes = np.frombuffer(b"".join(terms), "<u8")
        found: list[list[Hits]] = [[] for _ in terms]
        for part, first_row in zip(self.parts, self._starts, strict=False):
            starts, ends = part.segment.keywords.spans(hashes)
            for term in np.flatnonzero(ends > starts).tolist():
                postings = part.segment.keywords.postings[starts[term] : ends[term]]
                if part.size < len(part.segment.rows):
                    postings = postings.compress(part.live_rows.take(postings["row"]))
                found[term].append(Hits(postings["row"] + first_row, postings["weight"], postings["fields"]))
        return [_concatenated(hits) for hits in found]

    def counts(self, terms: list[bytes]) -> np.ndarray:
        """How many current declarations have each term."""
        # Sorted terms are found faster.
        hashes, places = np.unique(np.frombuffer(b"".join(terms), "<u8"), return_inverse=True)
        counts = np.zeros(len(hashes), np.int64)
        for part in self.parts:
            starts, ends = part.segment.keywords.spans(hashes)
            lengths = ends - starts
            if part.size < len(part.segment.rows):
                term = np.repeat(np.arange(len(hashes)), lengths)
                postings = np.arange(len(term)) + (ends - lengths.cumsum())[term]
                live = part.live_rows[part.segment.keywords.postings["row"][postings]]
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
