"""The first stage: cheap scores for every declaration, and the hundred or so that are worth a closer look."""

import re
from dataclasses import dataclass

import numpy as np

from concept_model.encoder import Encoder
from concept_model.java.kinds import KINDS
from concept_model.vectors import to_int8
from concept_server.index.segment import Entry
from concept_server.index.snapshot import Snapshot
from concept_server.index.traits import Trait
from concept_server.ranking.keywords import KeywordMatches, fields_at, match_keywords
from concept_server.ranking.query import Query
from concept_server.ranking.spelling import corrected

_BY_KEYWORDS, _BY_VECTOR, _BY_BOTH, _BY_NAME, _BY_MESSAGE = 30, 40, 80, 20, 8
_UNWANTED_DISCOUNT = 0.75
_ASKS_FOR_TESTS = re.compile(
    r"^(?:unit |integration |junit )?test(?:s|ed|ing|case| case)?\b(?! (?:if|whether)\b)"
    r"|\b(?:unit|integration|junit|the|which|a|any) tests?\b"
    r"|\btests? (?:that|for|of|cases?)\b|\btest(?:s|ed)?$",
    re.IGNORECASE,
)
_ASKS_FOR_GENERATED = re.compile(r"\b(?:auto-?)?generated\b", re.IGNORECASE)


@dataclass(frozen=True)
class Retrieval:
    """A query's first-stage scores. Arrays have a value for every row, unless they say otherwise."""

    snapshot: Snapshot
    text: str
    """The query without filters, and with typos corrected."""
    asks_for_tests: bool
    keywords: KeywordMatches
    vector: np.ndarray
    embedded: np.ndarray
    cosine: np.ndarray
    closeness: np.ndarray
    """The cosine in standard deviations above the workspace's mean, which compares across models."""
    unwanted: np.ndarray
    """Test or generated code that the query did not ask for."""
    blend: np.ndarray
    """Keywords and vectors together, or 0 for a row that cannot be a result."""
    rows: np.ndarray
    """The candidates, sorted."""
    entries: list[Entry]
    """One for each candidate."""
    word_fields: np.ndarray
    """For each candidate and each word of the query, the fields that hold it."""


def retrieve(query: Query, snapshot: Snapshot, encoder: Encoder, min_cosine: float = -1) -> Retrieval:
    text = corrected(query.text, snapshot, is_english=lambda word: len(encoder.word_ids(word)) == 1)
    keywords = match_keywords(text, snapshot)
    vector = to_int8(encoder.encode_query(text))
    embedded = snapshot.embedded()
    cosine = snapshot.cosines(vector)
    closeness = _standardised(cosine, embedded)

    asks_for_tests = query.tests == "only" or bool(_ASKS_FOR_TESTS.search(text))
    traits = snapshot.columns["traits"]
    unwanted_traits = 0 if asks_for_tests or query.tests == "yes" else Trait.TEST.value
    unwanted_traits |= 0 if _ASKS_FOR_GENERATED.search(text) else Trait.GENERATED.value
    unwanted = traits & unwanted_traits != 0

    names = [keywords.whole_name, *keywords.qualified_names, *keywords.mentioned_names]
    allowed = _allowed(query, snapshot)
    if not any(len(hits.rows) for hits in keywords.word_hits + names):
        allowed = allowed & embedded & (cosine >= min_cosine)  # nonsense should find nothing
    prior = allowed * (1 - np.float32(1 - _UNWANTED_DISCOUNT) * unwanted)
    by_keywords = _scaled(keywords.bm25 * prior)
    by_vector = _scaled((closeness.clip(0) + np.float32(1e-3) * embedded) * prior)
    blend = by_keywords + by_vector

    place = snapshot.columns["place"]
    chosen = [
        best(by_keywords, _BY_KEYWORDS, place),
        best(by_vector, _BY_VECTOR, place),
        best(blend, _BY_BOTH, place),
    ]
    for hits in names:
        if len(rows := hits.rows):
            chosen.append(rows[best((blend[rows] + 1) * prior[rows], _BY_NAME, place[rows])])
    if phrases := [hits.rows for hits in keywords.phrase_hits if len(hits.rows)]:
        rows, counts = np.unique(np.concatenate(phrases), return_counts=True)
        chosen.append(rows[best((counts + blend[rows]) * prior[rows], _BY_MESSAGE, place[rows])])
    rows = np.unique(np.concatenate(chosen))
    return Retrieval(
        snapshot=snapshot,
        text=text,
        asks_for_tests=asks_for_tests,
        keywords=keywords,
        vector=vector,
        embedded=embedded,
        cosine=cosine,
        closeness=closeness,
        unwanted=unwanted,
        blend=blend,
        rows=rows,
        entries=snapshot.entries(rows),
        word_fields=fields_at(keywords.word_hits, rows),
    )


def best(scores: np.ndarray, count: int, tie_breaks: np.ndarray) -> np.ndarray:
    """The indexes of the `count` highest scores above zero, highest first."""
    # The cut-off of a sample is never above the real one, and finding it is several times cheaper.
    sample = scores[:: max(1, len(scores) // (100 * count))]
    cut_off = np.sort(sample)[-count] if len(sample) > count else 0
    indexes = np.flatnonzero(scores >= cut_off if cut_off > 0 else scores > 0)
    if len(indexes) > count:
        found = scores[indexes]
        indexes = indexes[found >= np.sort(found)[-count]]
    return indexes[np.lexsort((tie_breaks[indexes], -scores[indexes]))[:count]]


def _allowed(query: Query, snapshot: Snapshot) -> np.ndarray:
    allowed, columns = snapshot.live, snapshot.columns
    if query.kinds or query.not_kinds:
        allowed = allowed & np.array([query.allows_kind(kind) for kind in KINDS])[columns["kind"]]
    if query.paths or query.not_paths:
        allowed = (
            allowed & np.array([query.allows_path(path) for path in snapshot.paths], bool)[columns["file"]]
        )
    if query.tests in ("only", "no"):
        allowed = allowed & ((columns["traits"] & Trait.TEST.value != 0) == (query.tests == "only"))
    return allowed


def _standardised(cosine: np.ndarray, embedded: np.ndarray) -> np.ndarray:
    known = cosine if embedded.all() else cosine[embedded]
    if len(known) < 2:
        return np.zeros_like(cosine)
    return (cosine - known.mean()) * (1 / max(known.std(), np.float32(1e-6))) * embedded


def _scaled(scores: np.ndarray) -> np.ndarray:
    return scores * (1 / scores.max(initial=np.float32(1e-9)))
