"""Moves up the candidates that the workspace graph leads to. Their words may say nothing of the query."""

import numpy as np

from concept_server.search.retrieve.candidates import Retrieval
from concept_server.search.retrieve.keywords import bare_name

# In log-odds.
_BEHIND_ITS_DOCUMENTATION, _BEHIND_A_NAME, _UNWANTED = 0.7, 0.5, 6.0
# Among links that lead equally far, the ranker's order counts.
_SHARE_OF_THE_RANKER = 0.15


def raises(found: Retrieval, scores: np.ndarray, has_the_name: np.ndarray) -> np.ndarray:
    raised, best = scores.copy(), scores.max()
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
