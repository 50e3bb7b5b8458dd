"""Moves up the candidates that the workspace graph leads to. Their words may say nothing of the query."""

import numpy as np

from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.keywords import bare_name, fields_at

# In log-odds.
_BEHIND_ITS_DOCUMENTATION, _BEHIND_A_NAME, _UNWANTED = 0.7, 0.5, 6.0
_BEHIND_ITS_SOURCE = 0.5
# Among links that lead equally far, the ranker's order counts.
_SHARE_OF_THE_RANKER = 0.15


def raises(found: Retrieval, scores: np.ndarray, has_the_name: np.ndarray) -> np.ndarray:
    raised = _with_quoting_tests_behind(found, scores)
    best = raised.max()
    for heir, documented in found.heirs.items():
        raised[heir] = max(raised[heir], scores[documented] - _BEHIND_ITS_DOCUMENTATION)
    # Whoever types a declaration's very name wants that declaration, and not a string that spells it.
    spelt = (found.entries[index].name for index in np.flatnonzero(has_the_name).tolist())
    is_a_name = any(bare_name(found.text).endswith(name) for name in spelt)
    traits = found.snapshot.columns["traits"][found.rows]
    for index, link in found.links.items():
        lead = min(link.lead, -_BEHIND_A_NAME) if is_a_name and link.kind != "frame" else link.lead
        lead -= _UNWANTED * bool(traits[index] & found.wishes.unlikely_traits)
        raised[index] = max(raised[index], best + lead + _SHARE_OF_THE_RANKER * (scores[index] - best))
    return raised - scores


def _with_quoting_tests_behind(found: Retrieval, scores: np.ndarray) -> np.ndarray:
    """A test that expects a message often has a closer copy of it than the code that gives it."""
    pairs = fields_at(found.keywords.phrase_hits, found.rows) != 0
    has_phrase = pairs.all(axis=1) & (pairs.shape[1] > 1)
    is_unwanted = found.snapshot.columns["traits"][found.rows] & found.wishes.unwanted_traits != 0
    if not (of_holders := scores[has_phrase & ~is_unwanted]).size:
        return scores.copy()
    return np.where(has_phrase & is_unwanted, scores.clip(max=of_holders.max() - _BEHIND_ITS_SOURCE), scores)
