"""A vector for each common word. Their weighted sum is a cheap vector for a query or a declaration.

It needs no transformer, so it serves from the moment that a file is read, and covers all of a long method.
"""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from concept_model.bundle import WORD_TABLE, Bundle
from concept_server.store import row_words
from concept_server.store.terms import Field, word_term

PART_FIELDS = np.array(
    [
        1 << Field.NAME,
        1 << Field.CONTAINER,
        1 << Field.SUMMARY,
        1 << Field.SIGNATURE | 1 << Field.BODY | 1 << Field.COMMENTS | 1 << Field.STRINGS,
    ],
    np.uint8,
)
"""The parts of a declaration, as in its concept text."""
_PART_WEIGHTS = np.array([1.2, 0.65, 0.65, 0.9], np.float32)
_DAMPING = np.float32(-0.2)
_HAS_PART = (np.arange(256)[:, None] & PART_FIELDS != 0).astype(np.float32)


def weights_in_code(fields: np.ndarray, owners: np.ndarray, count: int) -> np.ndarray:
    """What each word weighs for where it stands. `owners` says which of `count` declarations it is in."""
    sizes = np.bincount(owners * 256 + fields, minlength=count * 256).reshape(count, 256) @ _HAS_PART
    by_fields = (_PART_WEIGHTS * sizes.clip(1) ** _DAMPING).astype(np.float32) @ _HAS_PART.T
    return by_fields[owners, fields]


@dataclass(frozen=True, eq=False)
class WordTable:
    """Its last row is zero, and stands for every word that it lacks."""

    words: np.ndarray
    terms: np.ndarray
    directions: np.ndarray
    """In int8."""
    scales: np.ndarray
    """They make the directions unit vectors."""
    query_weights: np.ndarray
    code_weights: np.ndarray

    @classmethod
    def of(
        cls, words: list[str], directions: np.ndarray, query_weights: np.ndarray, code_weights: np.ndarray
    ) -> "WordTable":
        """The commonest words come first."""
        terms = np.frombuffer(b"".join(map(word_term, words)), "<u8")
        scales = 1 / np.linalg.norm(directions.astype(np.float32), axis=1)
        columns = directions, scales, query_weights, code_weights
        padded = (np.concatenate([each, np.zeros_like(each[:1])]) for each in columns)
        return cls(np.array(words, "S"), terms, *padded)

    @classmethod
    def load(cls, bundle: Bundle) -> "WordTable":
        with np.load(io.BytesIO(bundle.read(WORD_TABLE)), allow_pickle=False) as arrays:
            return cls(**arrays)

    def write(self, target: io.BufferedIOBase) -> None:
        np.savez(target, **{name: getattr(self, name) for name in self.__dataclass_fields__})

    @cached_property
    def rows_by_key(self) -> np.ndarray:
        rows = np.full(1 << row_words.KEY_BITS, len(self.terms), np.uint16)
        keys, firsts = np.unique(row_words.keys_of(self.terms), return_index=True)
        rows[keys] = firsts
        return rows

    def vectors(self, rows: np.ndarray) -> np.ndarray:
        return self.directions.take(rows, axis=0) * self.scales[rows, None]
