"""An inverted index in a few arrays."""

from dataclasses import dataclass

import numpy as np

POSTING = np.dtype([("row", "<i4"), ("weight", "u1"), ("fields", "u1")])
"""`weight` is the saturated BM25F term frequency in 255ths; `fields` has a bit for each `Field`."""


@dataclass(frozen=True)
class Postings:
    terms: np.ndarray
    """Sorted hashes."""
    starts: np.ndarray
    """Where each term's postings start, and one more for the end."""
    postings: np.ndarray

    @classmethod
    def of(cls, terms: np.ndarray, postings: np.ndarray) -> "Postings":
        """From postings that are sorted by term, and the term of each."""
        starts = run_starts(terms)
        return cls(terms[starts], np.append(starts, len(terms)), postings)

    @classmethod
    def merge(cls, parts: list[tuple["Postings", np.ndarray]]) -> "Postings":
        """Joins indexes. Each comes with the new number of each of its rows, or -1 to drop the row."""
        terms = np.unique(np.concatenate([part.terms for part, _ in parts]))
        counts = np.zeros(len(terms), np.int64)
        kept = [part._renumbered(new_rows) for part, new_rows in parts]
        for each in kept:
            counts[terms.searchsorted(each.terms)] += np.diff(each.starts)
        ends = counts.cumsum()
        postings = np.empty(counts.sum(), POSTING)
        # Each part's postings go straight to their places, last part first: no sort, and little memory.
        free = ends.copy()
        while kept:
            each = kept.pop()
            places, lengths = terms.searchsorted(each.terms), np.diff(each.starts)
            free[places] -= lengths
            targets = np.repeat(free[places] - each.starts[:-1], lengths)
            targets += np.arange(len(targets))
            postings.put(targets, each.postings)
        return cls(terms[counts > 0], np.append(0, ends[counts > 0]), postings)

    def _renumbered(self, new_rows: np.ndarray) -> "Postings":
        rows = new_rows[self.postings["row"]]
        kept = rows >= 0
        postings = self.postings.compress(kept)
        postings["row"] = rows[kept]
        return Postings(self.terms, np.append(0, kept.cumsum(dtype=np.int32))[self.starts], postings)

    def spans(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the postings of each term start and end. The span of an unknown term is empty."""
        places = self.terms.searchsorted(terms)
        known = self.terms.take(places, mode="clip") == terms if len(self.terms) else 0
        return self.starts[places], self.starts[places + known]


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """The indexes at which any of the columns changes its value."""
    changes = np.zeros(len(columns[0]), bool)
    changes[:1] = True
    for column in columns:
        changes[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(changes)
