"""Looks texts, keys and statements up by their terms."""

import numpy as np

from concept_server.store.resources import Resource
from concept_server.store.snapshot import Snapshot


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
