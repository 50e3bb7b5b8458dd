"""Looks a query up in the keyword index."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from concept_model.languages import SUFFIXES
from concept_model.words import split_token, tokens
from concept_server.store import terms
from concept_server.store.keyword_words import keyword_words
from concept_server.store.snapshot import Hits, Snapshot

_MAX_WORDS = 160
_COMPOUND_WEIGHT = 0.35
_ABBREVIATION_WEIGHT = 0.3
FIELD_BITS = 1 << np.arange(len(terms.Field), dtype=np.uint16)
_AROUND_A_NAME = re.compile(rf"(?:\([^()]*\)|{'|'.join(map(re.escape, SUFFIXES))})$")
_QUALIFIED = re.compile(r"(?<![\w$])[\w$]++(?:(?:\.|#|::)[\w$]++)+")

STOP_WORDS = frozenset(
    """a an the of to in on at by for from with into as and or that this these those it its is are be been was
    were do does did how what where when which who why i we you my our their there s t can should would get
    gets happens""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class KeywordMatches:
    words: list[str]
    """The query's distinct words, without stop words."""
    idf: np.ndarray
    word_hits: list[Hits]
    abbreviation_hits: list[tuple[int, Hits]]
    """Starts of words, as `attr` is of `attribute`, each with the index of its word."""
    compound_hits: list[Hits]
    """Neighbouring words run together, as in one identifier."""
    phrase_hits: list[Hits]
    """Neighbouring words inside a string literal."""
    whole_name: Hits
    qualified_names: list[Hits]
    mentioned_names: list[Hits]
    bm25: np.ndarray
    """For every row."""

    @property
    def names(self) -> list[Hits]:
        return [self.whole_name, *self.qualified_names, *self.mentioned_names]


def match_keywords(text: str, snapshot: Snapshot) -> KeywordMatches:
    all_words = keyword_words(text)[:_MAX_WORDS]
    content = [word for word in all_words if word not in STOP_WORDS] or all_words
    by_term = {terms.word_term(word): word for word in content}
    identifiers = [token for token in tokens(text) if len(split_token(token)) > 1][:_MAX_WORDS]
    compounds = [a + b for a, b in [*pairwise(all_words), *pairwise(content)]] + [
        *map(terms.squash, identifiers)
    ]
    starts = [
        (index, term)
        for index, word in enumerate(by_term.values())
        for length in range(3, min(len(word) - 1, 7))
        if word[:length] not in STOP_WORDS and (term := terms.word_term(word[:length])) not in by_term
    ]
    qualified = [re.split(r"\.|#|::", name) for name in _QUALIFIED.findall(text)[:_MAX_WORDS]]
    groups = [
        list(by_term),
        [term for _, term in starts],
        [terms.word_term(compound) for compound in dict.fromkeys(compounds)],
        terms.phrase_terms(all_words),
        [terms.name_term(bare_name(text))],
        [terms.name_term(names[-2].split("$")[-1], names[-1]) for names in qualified],
        [terms.name_term(name) for name in identifiers + [names[-1] for names in qualified]],
    ]
    found = iter(snapshot.hits([term for group in groups for term in group]))
    word_hits, start_hits, compound_hits, phrase_hits, (whole,), qualified_hits, mentioned = (
        [next(found) for _ in group] for group in groups
    )

    bm25 = np.zeros(len(snapshot.live), np.float32)
    idf = inverse_frequency(word_hits, snapshot)
    weighted = list(zip(word_hits, idf, strict=True))
    weighted += zip(compound_hits, _COMPOUND_WEIGHT * inverse_frequency(compound_hits, snapshot), strict=True)
    for (word, _), hits, own in zip(starts, start_hits, inverse_frequency(start_hits, snapshot), strict=True):
        weighted.append((hits, _ABBREVIATION_WEIGHT * min(own, idf[word])))
    for hits, weight in weighted:
        bm25[hits.rows] += hits.weights * np.float32(weight / 255)
    abbreviations = [
        (word, hits) for (word, _), hits in zip(starts, start_hits, strict=True) if len(hits.rows)
    ]
    return KeywordMatches(
        list(by_term.values()),
        idf,
        word_hits,
        abbreviations,
        compound_hits,
        phrase_hits,
        whole,
        qualified_hits,
        mentioned,
        bm25,
    )


def bare_name(text: str) -> str:
    """`text` without what people write around a name: `parse(String)`, `Parser.java`."""
    return _AROUND_A_NAME.sub("", text)


def inverse_frequency(hits: list[Hits], snapshot: Snapshot) -> np.ndarray:
    counts = np.array([len(each.rows) for each in hits], np.float32)
    # A small workspace is counted as part of a larger one, or its commonest words would weigh nothing.
    return np.log1p((snapshot.size + 100 - counts) / (counts + 0.5))


def fields_at(hits: list[Hits], rows: np.ndarray) -> np.ndarray:
    """For each of `rows` and each term: a bit for every field that has it, and bit 8 if it is there."""
    return _at(hits, rows, lambda each, places: each.fields.take(places) + np.uint16(256))


def weights_at(hits: list[Hits], rows: np.ndarray) -> np.ndarray:
    """For each of `rows` and each term: its saturated frequency, from 0 to 1."""
    return _at(hits, rows, lambda each, places: each.weights.take(places)) / np.float32(255)


def _at(hits: list[Hits], rows: np.ndarray, values: Callable[[Hits, np.ndarray], np.ndarray]) -> np.ndarray:
    table = np.zeros((len(rows), len(hits)), np.uint16)
    for column, each in enumerate(hits):
        if len(each.rows):
            places = each.rows[:-1].searchsorted(rows)  # without the last, so that none lies past the end
            table[:, column] = values(each, places) * (each.rows.take(places) == rows)
    return table
