"""A segment's vectors, as far as they are built."""

import io
from dataclasses import dataclass

import numpy as np

from concept_model.bundle import Manifest
from concept_model.vectors import sign_words, signs
from concept_server.store import sketch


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
