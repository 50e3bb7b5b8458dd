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
        places, postings = [], []
        for part, new_rows in parts:
            renumbered = part.postings.copy()
            renumbered["row"] = new_rows[renumbered["row"]]
            kept = renumbered["row"] >= 0
            place = terms.searchsorted(part.terms).astype(np.int32)
            places.append(np.repeat(place, np.diff(part.starts))[kept])
            postings.append(renumbered[kept])
        place = np.concatenate(places)
        counts = np.bincount(place, minlength=len(terms))
        starts = np.concatenate([[0], counts[counts > 0].cumsum()])
        return cls(terms[counts > 0], starts, np.concatenate(postings).take(place.argsort(kind="stable")))

    def spans(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the postings of each term start and end. The span of an unknown term is empty."""
        first, last = self.terms.searchsorted(terms), self.terms.searchsorted(terms, side="right")
        return self.starts[first], self.starts[last]


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """The indexes at which any of the columns changes its value."""
    changes = np.zeros(len(columns[0]), bool)
    changes[:1] = True
    for column in columns:
        changes[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(changes)
