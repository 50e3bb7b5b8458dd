"""Compares a query with declarations through the word table: as wholes, block by block and word by word."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from concept_model.vectors import cosines, to_int8
from concept_server.search.retrieve.keywords import KeywordMatches
from concept_server.search.retrieve.word_table import PART_FIELDS, WordTable, weights_in_code
from concept_server.store.row_words import RowWords, keys_of
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import word_term

_RELATED_WORDS = 64
_NEARLY_THE_SAME = 0.5
_ROWS_AT_ONCE = 160  # the table of their words then stays in the processor's cache


class Related(NamedTuple):
    asked: int
    """Which word of the query it stands for."""
    word: str
    likeness: float
    fields: int


@dataclass(frozen=True)
class WordQuery:
    table: WordTable
    keys: np.ndarray
    """Of the query's distinct words."""
    vectors: np.ndarray
    weights: np.ndarray
    vector: np.ndarray
    """Of the whole query: a unit vector, or zero if the table knows none of its words."""

    @classmethod
    def of(cls, keywords: KeywordMatches, table: WordTable) -> "WordQuery":
        keys = keys_of(np.frombuffer(b"".join(map(word_term, keywords.words)), "<u8"))
        rows = table.rows_by_key[keys]
        vectors, weights = table.vectors(rows), table.query_weights[rows]
        return cls(table, keys, vectors, weights, _unit(weights @ vectors))

    def rough_scores(self, snapshot: Snapshot) -> np.ndarray:
        """For every row, from the keyword index: how much it has of the words nearest to the query."""
        scores = np.zeros(len(snapshot.live), np.float32)
        if self.vector.any():
            # If few rows have any of them, the long ones are the best guess.
            scores += snapshot.columns["word_count"] * np.float32(1e-4)
            gains = cosines(self.table.directions, to_int8(self.vector)) * self.table.code_weights
            related = np.argsort(-gains[:-1])[:_RELATED_WORDS]
            every_hit = snapshot.hits([term.tobytes() for term in self.table.terms[related]])
            for hits, gain in zip(every_hit, gains[related], strict=True):
                scores[hits.rows] += hits.weights * gain
        return scores

    def cosines(self, snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
        parts = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
        return np.concatenate([WordMatch(self, snapshot.words(part)).cosines for part in parts])


class WordMatch:
    """A query against the words of some declarations. Arrays "by word" run over all of those words."""

    def __init__(self, query: WordQuery, words: RowWords) -> None:
        self.query, self.words = query, words
        self.count = len(words.counts)
        self.owners = np.repeat(np.arange(self.count), words.counts)
        self._keys, self._distinct = np.unique(words.keys, return_inverse=True)
        rows = query.table.rows_by_key[self._keys]
        self._vectors = query.table.vectors(rows)
        self.own_weights = query.table.code_weights[rows][self._distinct]
        self.weights = weights_in_code(words.fields, self.owners, self.count) * self.own_weights

    def in_part(self, *parts: int) -> np.ndarray:
        """By word."""
        return self.words.fields & np.bitwise_or.reduce(PART_FIELDS[list(parts)]) != 0

    @cached_property
    def cosines(self) -> np.ndarray:
        amounts = np.zeros((self.count, len(self._keys)), np.float32)
        amounts[self.owners, self._distinct] = self.weights
        return _unit(amounts @ self._vectors) @ self.query.vector

    @cached_property
    def nearness(self) -> np.ndarray:
        """By word: its cosine with the whole query."""
        return (self._vectors @ self.query.vector)[self._distinct]

    @cached_property
    def likeness(self) -> np.ndarray:
        """For each word of the query, by word: 1 for the same word, and otherwise their cosine from 0 up."""
        each = np.maximum(self.query.vectors @ self._vectors.T, self.query.keys[:, None] == self._keys)
        return each.take(self._distinct, axis=1)

    def related(self, index: int) -> list[Related]:
        """A declaration's words that mean nearly the same as those of the query that it lacks."""
        start, end = self.owners.searchsorted([index, index + 1])
        if start == end:
            return []
        likeness, table = self.likeness[:, start:end], self.query.table
        found = []
        for asked, (place, own) in enumerate(
            zip(start + likeness.argmax(1), likeness.max(1).tolist(), strict=True)
        ):
            if _NEARLY_THE_SAME <= own < 1 and self.words.keys[place] not in self.query.keys:
                word = table.words[table.rows_by_key[self.words.keys[place]]].decode()
                found.append(Related(asked, word, own, int(self.words.fields[place])))
        return found


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
