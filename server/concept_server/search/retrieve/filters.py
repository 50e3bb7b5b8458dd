"""Which declarations a query's filters allow."""

from dataclasses import replace

import numpy as np

from concept_model.kinds import KINDS
from concept_model.languages import LANGUAGES
from concept_server.search.query import Query, parse_query
from concept_server.search.retrieve.paths import files_matching
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import Trait


def apply_filters(query: Query, snapshot: Snapshot) -> tuple[Query, np.ndarray]:
    """The query, in which a `path:/…` that selects no file counts as pasted text, and the allowed rows."""
    allowed, columns = snapshot.live, snapshot.columns
    selected = {pattern: files_matching(pattern, snapshot) for pattern in query.paths}
    absent = [pattern for pattern, files in selected.items() if not files.any()]
    if pasted := [pattern for pattern in absent if pattern.startswith("/")]:
        query = parse_query(query.raw, pasted)
    query = replace(query, absent_paths=[pattern for pattern in absent if pattern in query.paths])
    if wanted := [selected[pattern] for pattern in query.paths]:
        allowed = allowed & np.any(wanted, axis=0)[columns["file"]]
    for pattern in query.not_paths:
        allowed = allowed & ~files_matching(pattern, snapshot)[columns["file"]]
    if query.kinds or query.not_kinds:
        allowed = allowed & np.array([query.allows_kind(kind) for kind in KINDS])[columns["kind"]]
    if query.languages or query.not_languages:
        wanted_languages = (query.languages or LANGUAGES.keys()) - query.not_languages
        suffixes = tuple(suffix for name in wanted_languages for suffix in LANGUAGES[name].suffixes)
        allowed = (
            allowed & np.array([path.endswith(suffixes) for path in snapshot.paths], bool)[columns["file"]]
        )
    if query.tests in ("only", "no"):
        allowed = allowed & ((columns["traits"] & Trait.TEST.value != 0) == (query.tests == "only"))
    return query, allowed
