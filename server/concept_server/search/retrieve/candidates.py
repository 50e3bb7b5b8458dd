"""The second stage: exact scores for the shortlist, and the hundred or so that the ranker will look at."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from concept_model.encoder import Encoder
from concept_model.vectors import to_int8
from concept_server.links.link import LIKELY, Link
from concept_server.search.query import Query
from concept_server.search.retrieve.call_graph import CallGraph
from concept_server.search.retrieve.filters import apply_filters
from concept_server.search.retrieve.humps import abbreviated_rows
from concept_server.search.retrieve.keywords import KeywordMatches, fields_at, match_keywords
from concept_server.search.retrieve.leads import Leads, heirs_of
from concept_server.search.retrieve.shortlist import (
    Closeness,
    Wishes,
    at_the_top,
    best,
    named_or_quoted,
    quotas,
    shortlist,
    union,
)
from concept_server.search.retrieve.spelling import corrected
from concept_server.search.retrieve.word_match import WordMatch, WordQuery
from concept_server.search.retrieve.word_table import WordTable
from concept_server.store.segment import Entry
from concept_server.store.snapshot import Snapshot

_BY_KEYWORDS, _BY_VECTOR, _BY_BOTH, _BY_LINKS = 25, 45, 80, 100
_LEADING = 5
_DOUBT = 0.1
_MANY_WORDS, _FOR_SIZE = 60, 0.08
_ENOUGH_VECTORS = 0.5


@dataclass(frozen=True)
class Retrieval:
    snapshot: Snapshot
    text: str
    """The query without filters, and with typos corrected."""
    note: str
    """Tells of what looked like a filter, and was searched as text."""
    wishes: Wishes
    keywords: KeywordMatches
    vectors: Closeness
    word_query: WordQuery | None
    """None if the model has no word table."""
    rows: np.ndarray
    """The candidates, sorted. The lists and arrays below have a value for each, but for the last."""
    entries: list[Entry]
    cosine: np.ndarray
    closeness: np.ndarray
    blend: np.ndarray
    """Keywords and vectors together."""
    keyword_part: np.ndarray
    """Of the blend, from 0 to 1."""
    word_fields: np.ndarray
    """For each word of the query, the fields that hold it."""
    abbreviated: np.ndarray
    """Whether the query gives the camel humps of its name."""
    links: dict[int, Link]
    """By the index of the candidate that each leads to."""
    heirs: dict[int, int]
    """From an override to the candidate whose documentation it inherits, by their indexes."""
    runners_up: np.ndarray
    """Further rows, best first, if more results are wanted than there are candidates."""

    @cached_property
    def calls(self) -> CallGraph:
        return CallGraph.of(self.snapshot, self.rows, self.entries)

    @cached_property
    def words(self) -> WordMatch | None:
        return WordMatch(self.word_query, self.snapshot.words(self.rows)) if self.word_query else None

    @property
    def is_linked(self) -> bool:
        """Whether the workspace graph has probably led to the answer."""
        return any(link.lead >= LIKELY for link in self.links.values())

    @property
    def embedded(self) -> np.ndarray:
        return self.vectors.embedded[self.rows]

    @property
    def embedded_share(self) -> float:
        return self.vectors.embedded_share


class Reading(NamedTuple):
    """A query as this snapshot understands it."""

    query: Query
    allowed: np.ndarray
    abbreviated: np.ndarray
    text: str
    vector: np.ndarray


def read_query(query: Query, snapshot: Snapshot, encoder: Encoder) -> Reading:
    query, allowed = apply_filters(query, snapshot)
    abbreviated = abbreviated_rows(query.text, snapshot, Wishes.of(query, query.text, allowed), encoder.knows)
    text = query.text if len(abbreviated) else corrected(query.text, snapshot, encoder.knows)
    return Reading(query, allowed, abbreviated, text, to_int8(encoder.encode_query(text)))


def retrieve(
    query: Query,
    snapshot: Snapshot,
    encoder: Encoder,
    table: WordTable | None,
    min_cosine: float = -1,
    at_least: int = 0,
    leads: Leads | None = None,
) -> Retrieval:
    query, allowed, abbreviated, text, vector = read_query(query, snapshot, encoder)
    leads = leads or Leads()
    links = {link.row: link for link in leads.links if allowed[link.row]}
    linked = np.array(list(links), np.int64)
    if leads.are_all:
        allowed = np.zeros_like(allowed)
        allowed[linked] = True
    keywords = match_keywords(text, snapshot)
    vectors = Closeness.of(vector, snapshot)
    words = WordQuery.of(keywords, table) if table else None
    wishes = Wishes.of(query, text, allowed)
    order = np.lexsort(
        (
            snapshot.columns["place"][linked],
            -keywords.bm25[linked],
            -np.array([each.lead for each in links.values()]),
        )
    )
    linked = linked[order[: max(at_least, _BY_LINKS)]]
    certain = union([named_or_quoted(keywords, wishes, snapshot), abbreviated[allowed[abbreviated]], linked])
    groups = quotas(snapshot)
    rows = shortlist(keywords, vectors, words, wishes, groups, at_least)
    leading = rows[best(keywords.bm25[rows], _LEADING, snapshot.columns["place"][rows])]
    heirs = heirs_of(snapshot, leading, fields_at(keywords.word_hits, leading), keywords.idf)
    heirs = {heir: row for heir, row in heirs.items() if allowed[heir]}
    certain = union([certain, np.array([*heirs, *heirs.values()], np.int64)])
    rows = union([rows, certain])

    cosine, closeness = vectors.at(rows)
    prior = wishes.prior(snapshot, rows)
    if not any(len(hits.rows) for hits in keywords.word_hits + keywords.names):
        # Nonsense should find nothing. Real words get the benefit of the doubt.
        is_near = cosine >= min_cosine - _DOUBT * any(map(encoder.knows, keywords.words))
        prior *= np.where(vectors.embedded[rows], is_near, bool(words and words.vector.any()))
    by_keywords = _scaled(keywords.bm25[rows] * prior)
    by_vector = _scaled((closeness.clip(0) + np.float32(1e-3) * vectors.embedded[rows]) * prior)
    by_meaning = _with_stand_ins(by_vector, words, vectors, rows, prior) if words else by_vector
    blend = by_keywords + by_meaning

    place = snapshot.columns["place"][rows]
    sources = [(by_keywords, _BY_KEYWORDS), (by_vector, _BY_VECTOR), (blend, _BY_BOTH)]
    sources += [(by_meaning, _BY_VECTOR)] * (by_meaning is not by_vector)
    shortlisted = [(members[rows], share) for members, share in groups]
    each = [
        best(scores * own, int(share * count), place)
        for scores, count in sources
        for own, share in shortlisted
    ]
    chosen = union([rows.searchsorted(certain), *each])
    others = blend.copy()
    others[chosen] = 0
    index_of = {row: index for index, row in enumerate(rows[chosen].tolist())}
    return Retrieval(
        snapshot=snapshot,
        text=text,
        note=query.note,
        wishes=wishes,
        keywords=keywords,
        vectors=vectors,
        word_query=words,
        rows=rows[chosen],
        entries=snapshot.entries(rows[chosen]),
        cosine=cosine[chosen],
        closeness=closeness[chosen],
        blend=blend[chosen],
        keyword_part=by_keywords[chosen] / blend[chosen].clip(1e-9),
        word_fields=fields_at(keywords.word_hits, rows[chosen]),
        abbreviated=np.isin(rows[chosen], abbreviated),
        links={index_of[row]: link for row, link in links.items() if row in index_of},
        heirs={index_of[heir]: index_of[row] for heir, row in heirs.items()},
        runners_up=rows[best(others, at_least - len(chosen), place)] if at_least > len(chosen) else rows[:0],
    )


def _with_stand_ins(
    by_vector: np.ndarray, words: WordQuery, vectors: Closeness, rows: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Cheap vectors score the rows that lack their own, and all rows while few have one."""
    waiting = ~vectors.embedded[rows] | (vectors.embedded_share < _ENOUGH_VECTORS)
    if not waiting.any():
        return by_vector
    compared = union([np.flatnonzero(waiting), at_the_top(by_vector, _LEADING)])
    sizes = vectors.snapshot.columns["word_count"][rows[compared]].clip(1, _MANY_WORDS)
    cheap = np.zeros_like(by_vector)
    # A cheap vector flatters a declaration of few words.
    cheap[compared] = words.cosines(vectors.snapshot, rows[compared]) + _FOR_SIZE * np.log(
        sizes / _MANY_WORDS
    )
    return np.where(waiting, _scaled(cheap.clip(1e-3) * prior), by_vector)


def _scaled(scores: np.ndarray) -> np.ndarray:
    return scores * (1 / scores.max(initial=np.float32(1e-9)))
