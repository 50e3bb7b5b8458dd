"""Looks texts, keys and statements up by their terms."""

from collections.abc import Iterator

import numpy as np

from concept_server.store.resources import Resource
from concept_server.store.snapshot import Snapshot
from concept_server.store.sources import Origin
from concept_server.store.terms import literal_term, loose_form


def resources_like(snapshot: Snapshot, terms: list[bytes], count: int) -> list[tuple[Resource, str]]:
    """With their paths: those that have the most of these terms, and those that have little else."""
    views = [view for view in snapshot.views if len(view.segment.resources.rows)]
    if not (views and terms):
        return []
    hashes = np.frombuffer(b"".join(sorted(terms)), "<u8")
    hits = [view.resources_with(hashes) for view in views]
    rarity = 1 / np.log(2 + np.sum([[len(rows) for rows in own] for own in hits], axis=0))
    found: list[tuple[np.ndarray, ...]] = []
    for view, own in zip(views, hits, strict=True):
        rows, inverse = np.unique(np.concatenate(own), return_inverse=True)
        shared = np.bincount(inverse, np.repeat(rarity, [len(each) for each in own]), len(rows))
        table = view.segment.resources.rows[rows]
        found.append((shared, table["entry_bytes"], table["place"], rows, np.full(len(rows), len(found))))
    shared, sizes, places, rows, owners = map(np.concatenate, zip(*found, strict=True))
    orders = np.lexsort((places, sizes, -shared)), np.lexsort((places, -shared / sizes))
    chosen = dict.fromkeys(index for order in orders for index in order[: count // 2].tolist())
    return [views[owners[index]].resource(rows[index]) for index in chosen]


def resources_named(snapshot: Snapshot, key: str) -> list[tuple[Resource, Origin, str]]:
    """With their paths. Only a configuration key may be spelt in another way."""
    return [
        (resource, origin, path)
        for resource, origin, path in resources_with(snapshot, literal_term(key))
        if resource.kind != "operation"
        and (resource.key == key or (resource.kind == "key" and _is_spelling_of(resource.key, key)))
    ]


def resources_with(snapshot: Snapshot, term: bytes) -> Iterator[tuple[Resource, Origin, str]]:
    for view in (view for view in snapshot.views if len(view.segment.resources.rows)):
        for row in view.resources_with(np.frombuffer(term, "<u8"))[0]:
            resource, path = view.resource(row)
            yield resource, view.origin, path


def _is_spelling_of(key: str, written: str) -> bool:
    """Without its dots, a word would be taken for a key."""
    return "." in written and loose_form(key) == loose_form(written)
