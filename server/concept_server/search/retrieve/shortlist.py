"""The first stage: the thousand or two declarations whose keywords or vectors come near a query."""

import re
from dataclasses import dataclass

import numpy as np

from concept_server.search.query import Query
from concept_server.search.retrieve.keywords import KeywordMatches
from concept_server.search.retrieve.word_match import WordQuery
from concept_server.store.postings import run_starts
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import Trait

_BY_SIGNS, _BY_KEYWORDS, _BY_RELATED_WORDS, _BY_NAME, _BY_MESSAGE = 600, 300, 400, 20, 8
_SAMPLE = 400
_SHARE_OF_INTERNALS = 0.2
_UNWANTED_DISCOUNT = np.float32(0.75)
_ASKS_FOR_TESTS = re.compile(
    r"^(?:unit |integration |junit )?test(?:s|ed|ing|case| case)?\b(?! (?:if|whether)\b)"
    r"|\b(?:unit|integration|junit|the|which|a|any) tests?\b"
    r"|\btests? (?:that|for|of|cases?)\b|\btest(?:s|ed)?$",
    re.IGNORECASE,
)
_ASKS_FOR_GENERATED = re.compile(r"\b(?:auto-?)?generated\b", re.IGNORECASE)

Quotas = list[tuple[np.ndarray, float]]
"""Masks over all rows, each with its share of the usual count."""


@dataclass(frozen=True)
class Wishes:
    """What a query allows, and what it only tolerates."""

    allowed: np.ndarray
    asks_for_tests: bool
    unwanted_traits: int

    @classmethod
    def of(cls, query: Query, text: str, allowed: np.ndarray) -> "Wishes":
        asks_for_tests = query.tests == "only" or bool(_ASKS_FOR_TESTS.search(text))
        unwanted = 0 if asks_for_tests or query.tests == "yes" else Trait.TEST.value
        unwanted |= 0 if _ASKS_FOR_GENERATED.search(text) else Trait.GENERATED.value
        return cls(allowed, asks_for_tests, unwanted)

    @property
    def unlikely_traits(self) -> int:
        return self.unwanted_traits | Trait.INTERNAL.value

    def prior(self, snapshot: Snapshot, rows: np.ndarray) -> np.ndarray:
        unwanted = snapshot.columns["traits"][rows] & self.unlikely_traits
        return np.where(unwanted, _UNWANTED_DISCOUNT, np.float32(1)) * self.allowed[rows]


@dataclass(frozen=True)
class Closeness:
    """A query's cosines, in standard deviations above the workspace's mean so that models compare."""

    snapshot: Snapshot
    vector: np.ndarray
    embedded: np.ndarray
    """For every row."""
    mean: float
    deviation: float

    @classmethod
    def of(cls, vector: np.ndarray, snapshot: Snapshot) -> "Closeness":
        embedded = snapshot.embedded()
        share = min(1, _SAMPLE / max(int(np.count_nonzero(embedded)), 1))
        sample = np.flatnonzero(embedded & (snapshot.columns["place"] <= int(share * 0xFFFFFFFF)))
        cosines = snapshot.cosines(sample, vector).astype(np.float64) if len(sample) > 1 else np.array([0, 1])
        return cls(snapshot, vector, embedded, float(cosines.mean()), max(float(cosines.std()), 1e-6))

    @property
    def embedded_share(self) -> float:
        return int(np.count_nonzero(self.embedded)) / self.snapshot.size if self.snapshot.size else 1

    def at(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The cosine and the closeness of some rows. Without a vector the closeness is 0."""
        cosines = self.snapshot.cosines(rows, self.vector)
        return cosines, (cosines - self.mean) / self.deviation * self.embedded[rows]


def quotas(snapshot: Snapshot) -> Quotas:
    """Groups of rows that are shortlisted apart, or a large library's internals would crowd out the rest."""
    if not snapshot.has_libraries:
        return [(snapshot.live, 1)]
    api = snapshot.in_library & ~snapshot.internal
    return [(~snapshot.in_library, 1), (api, 1), (snapshot.internal, _SHARE_OF_INTERNALS)]


def shortlist(
    keywords: KeywordMatches,
    closeness: Closeness,
    words: WordQuery | None,
    wishes: Wishes,
    groups: Quotas,
    at_least: int,
) -> np.ndarray:
    snapshot = closeness.snapshot
    shared = snapshot.shared_signs(closeness.vector) + 1
    sources = [(shared * closeness.embedded, _BY_SIGNS), (keywords.bm25, _BY_KEYWORDS)]
    if words and closeness.embedded_share < 1:
        sources.append((words.rough_scores(snapshot) * ~closeness.embedded, _BY_RELATED_WORDS))
    chosen = []
    for members, share in groups:
        allowed = wishes.allowed & members
        chosen += [
            at_the_top(scores * allowed, max(int(share * count), at_least)) for scores, count in sources
        ]
    return union(chosen)


def named_or_quoted(keywords: KeywordMatches, wishes: Wishes, snapshot: Snapshot) -> np.ndarray:
    """The best rows with a name or a message of the query. These are candidates whatever else they score."""
    place, chosen = snapshot.columns["place"], []
    for hits in keywords.names:
        if len(rows := hits.rows):
            scores = (keywords.bm25[rows] + 1) * wishes.prior(snapshot, rows)
            chosen.append(rows[best(scores, _BY_NAME, place[rows])])
    if phrases := [hits.rows for hits in keywords.phrase_hits if len(hits.rows)]:
        rows, counts = np.unique(np.concatenate(phrases), return_counts=True)
        scores = (counts + keywords.bm25[rows] / keywords.idf.sum()) * wishes.prior(snapshot, rows)
        chosen.append(rows[best(scores, _BY_MESSAGE, place[rows])])
    return union(chosen)


def at_the_top(scores: np.ndarray, count: int) -> np.ndarray:
    """The indexes of the `count` highest scores above zero, and of any that tie with the last of them."""
    # A sample's cut-off is never above the real one, and leaves few scores to sort.
    sample = scores[:: max(1, int((len(scores) / count) ** 0.5))]
    floor = np.sort(sample)[-count] if len(sample) > count else 0
    indexes = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    if len(indexes) <= count:
        return indexes
    found = scores[indexes]
    return indexes[found >= np.sort(found)[-count]]


def best(scores: np.ndarray, count: int, tie_breaks: np.ndarray) -> np.ndarray:
    """The indexes of the `count` highest scores above zero, highest first."""
    indexes = at_the_top(scores, count)
    return indexes[np.lexsort((tie_breaks[indexes], -scores[indexes]))[:count]]


def union(groups: list[np.ndarray]) -> np.ndarray:
    rows = np.sort(np.concatenate([np.empty(0, np.int64), *groups]))
    return rows[run_starts(rows)]
