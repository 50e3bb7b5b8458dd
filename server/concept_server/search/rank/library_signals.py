"""Signals for a library's declarations: people want what is public, explained and widely used."""

import numpy as np

from concept_model.kinds import owner_of
from concept_server.search.retrieve.candidates import Retrieval
from concept_server.store.terms import member_term, package_term, use_term


def library_signals(found: Retrieval) -> dict[str, np.ndarray | float]:
    snapshot, entries = found.snapshot, found.entries
    paths = [snapshot.paths[file] for file in snapshot.columns["file"][found.rows].tolist()]
    lookups = [use_term(entry.container.partition(".")[0] or entry.name) for entry in entries]
    lookups += [member_term(owner_of(entry.container), entry.name) for entry in entries]
    lookups += [package_term(path.split("/")[:-1]) for path in paths]
    classes, members, packages = np.log1p(snapshot.counts(lookups)).reshape(3, -1)
    is_api = snapshot.in_library[found.rows] & ~snapshot.internal[found.rows]
    same_name = found.calls.same_name & is_api
    return {
        "internal": snapshot.internal[found.rows],
        "class_uses": classes,
        "member_uses": members,
        "package_uses": packages,
        "class_behind_best": classes.max() - classes,
        "package_behind_best": packages.max() - packages,
        "better_known_namesakes": np.log1p((same_name & (classes > classes[:, None])).sum(axis=1)),
        "doc_length": np.log1p([entry.doc_length for entry in entries]),
        "parameters": np.log1p([entry.signature.partition(")")[0].count(",") for entry in entries]),
        "protected": np.array([entry.signature.startswith("protected") for entry in entries]),
    }
