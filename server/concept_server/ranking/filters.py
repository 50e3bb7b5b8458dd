"""Which declarations a query's filters allow."""

import numpy as np

from concept_model.kinds import KINDS
from concept_server.index.snapshot import Snapshot
from concept_server.index.traits import Trait
from concept_server.ranking.paths import Spellings, files_matching
from concept_server.ranking.query import Query, parse_query


def apply_filters(query: Query, snapshot: Snapshot, spellings: Spellings) -> tuple[Query, np.ndarray]:
    """The query, with each `path:` that selects no file back in its text, and a mask of the allowed rows."""
    allowed, columns = snapshot.live, snapshot.columns
    selected = {pattern: files_matching(pattern, snapshot, spellings) for pattern in query.paths}
    if absent := [pattern for pattern, files in selected.items() if not files.any()]:
        query = parse_query(query.raw, absent)
    if wanted := [selected[pattern] for pattern in query.paths]:
        allowed = allowed & np.any(wanted, axis=0)[columns["file"]]
    for pattern in query.not_paths:
        allowed = allowed & ~files_matching(pattern, snapshot, spellings)[columns["file"]]
    if query.kinds or query.not_kinds:
        allowed = allowed & np.array([query.allows_kind(kind) for kind in KINDS])[columns["kind"]]
    if query.tests in ("only", "no"):
        allowed = allowed & ((columns["traits"] & Trait.TEST.value != 0) == (query.tests == "only"))
    return query, allowed
