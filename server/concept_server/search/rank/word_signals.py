"""Signals from the word table. They read the query and a candidate together, and all of a long method."""

import numpy as np

from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.keywords import weights_at
from concept_server.search.retrieve.word_match import WordMatch
from concept_server.store.postings import run_starts

_NAME, _OWNER, _SUMMARY = 0, 1, 2
_HALF_A_BLOCK = 10
"""In words that are new in the method. A block is about ten lines."""


def word_signals(found: Retrieval, match: WordMatch) -> dict[str, np.ndarray | float]:
    query, owners, count = match.query, match.owners, match.count
    in_name, in_heading = match.in_part(_NAME), match.in_part(_NAME, _OWNER, _SUMMARY)
    # A word counts if people mean something by it, and if it is rare here.
    shares = (
        np.sqrt(np.where(query.weights > 0, query.weights, query.weights.max() + 1e-3)) * found.keywords.idf
    )
    shares /= shares.sum()
    alike = match.likeness**2
    name, heading = (_greatest(alike[:, mask], owners[mask], count) for mask in (in_name, in_heading))
    anywhere = _greatest(alike, owners, count)

    halves, half_owners = _half_blocks(owners, ~in_heading)
    in_halves = _greatest(alike[:, ~in_heading], halves, len(half_owners))
    joins = np.append(half_owners[1:] == half_owners[:-1], False)[: len(half_owners)]
    in_blocks = np.maximum(in_halves, np.roll(in_halves, -1, axis=1) * joins)
    gains = match.nearness * match.own_weights
    half_gains = np.bincount(halves, gains[~in_heading], len(half_owners))

    def mean(values: np.ndarray, mask: np.ndarray) -> np.ndarray:
        weights = match.own_weights[mask] + 1e-3
        return np.bincount(owners[mask], values[mask] * weights, count) / np.bincount(
            owners[mask], weights, count
        ).clip(1e-6)

    explained, cosines = alike.max(axis=0), match.cosines
    block = _greatest(shares @ np.maximum(in_blocks, heading[:, half_owners]), half_owners, count)
    block = np.maximum(block, shares @ heading)
    same_file, keywords = found.calls.same_file, found.keywords
    bm25 = weights_at(keywords.word_hits, found.rows) @ shares
    in_file = _greatest_among(anywhere, same_file)
    overall = 2 * cosines + shares @ anywhere + found.closeness / 6
    return {
        "cosine": 5 * cosines,
        "behind_best": 5 * (cosines.max() - cosines),
        "best_in_file": 5 * (same_file * cosines).max(axis=1),
        "anywhere_in_file": shares @ in_file,
        "anywhere_with_callees": shares
        @ _greatest_among(anywhere, found.calls.calls | np.eye(count, dtype=bool)),
        "behind_best_in_file": (same_file * overall).max(axis=1) - overall,
        "bm25": 2 * bm25,
        "bm25_behind_best": 2 * (bm25.max() - bm25),
        "main_word_in_name": name[shares.argmax()],
        "first_word_in_name": name[0],
        "missing_word": ((1 - anywhere) * (shares / shares.max())[:, None]).max(axis=0),
        "in_name": shares @ name,
        "in_heading": shares @ heading,
        "anywhere": shares @ anywhere,
        "anywhere_behind_best": (shares @ anywhere).max() - shares @ anywhere,
        "in_a_block": block,
        "block_behind_best": block.max() - block,
        "block_nearness": _greatest(half_gains + np.roll(half_gains, -1) * joins, half_owners, count),
        "name_nearness": 3 * mean(match.nearness, in_name),
        "owner_nearness": 3 * mean(match.nearness, match.in_part(_OWNER)),
        "body_nearness": 6 * mean(match.nearness, ~in_heading),
        "name_explained": mean(explained, in_name),
        "owner_explained": mean(explained, match.in_part(_OWNER)),
        "count": np.log1p(match.words.counts),
    }


def _greatest_among(values: np.ndarray, related: np.ndarray) -> np.ndarray:
    """For each candidate, the greatest value of those that it is related to."""
    own, others = np.nonzero(related)
    return _greatest(values[:, others], own, len(related))


def _half_blocks(owners: np.ndarray, in_body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The half block of each word of a body, and the declaration of each half block."""
    owners = owners[in_body]
    begins = (np.arange(len(owners)) - owners.searchsorted(owners)) % _HALF_A_BLOCK == 0
    return begins.cumsum() - 1, owners[begins]


def _greatest(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """Along the last axis, within each of the sorted `groups`. An empty group gets 0."""
    greatest = np.zeros((*values.shape[:-1], count), np.float32)
    if len(starts := run_starts(groups)):
        greatest[..., groups[starts]] = np.maximum.reduceat(values, starts, axis=-1)
    return greatest
