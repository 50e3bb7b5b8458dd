"""Each declaration's distinct words in their order, from which a query works out its cheap vector.

A word is one number: the low bits of its term, and below them a bit for each `Field` that holds it.
"""

from typing import NamedTuple

import numpy as np

from concept_server.store.terms import Field

KEY_BITS = 22
_READ = 0xFF ^ 1 << Field.DOC


class RowWords(NamedTuple):
    """Of some rows, one after another."""

    keys: np.ndarray
    fields: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, packed: np.ndarray, counts: np.ndarray) -> "RowWords":
        return cls(packed >> 8, packed.astype(np.uint8), counts)


def keys_of(terms: np.ndarray) -> np.ndarray:
    return (terms & np.uint64((1 << KEY_BITS) - 1)).astype(np.uint32)


def packed_words(terms: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """Zero for a term that is no word, or stands only deep in the documentation."""
    read = fields & _READ
    return (keys_of(terms) << 8 | read) * (read != 0)


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The indexes of several runs, joined."""
    return np.repeat(starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
