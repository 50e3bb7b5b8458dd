"""Scores vectors alone: by the paper's protocol, and on labelled queries."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from concept_model.bundle import Bundle
from concept_model.embedder import Embedder
from concept_model.encoder import query_text
from concept_model.vectors import to_int8
from concept_training.ccgnn import CCGNN
from concept_training.data.dataset import Dataset
from concept_training.data.triplet import Triplet
from concept_training.encode import encode_codes, encode_queries

CANDIDATES = 1000


def protocol_order(count: int) -> np.ndarray:
    """The order in which `count` Javadoc pairs are cut into groups. A last, smaller group is left out."""
    order = np.random.default_rng(0).permutation(count)
    return order[: count - count % CANDIDATES] if count > CANDIDATES else order


def protocol_ranks(queries: Tensor, codes: Tensor) -> list[int]:
    """The rank of each query's own code in its group. A tie counts against it."""
    ranks: list[int] = []
    for asking, answering in zip(queries.split(CANDIDATES), codes.split(CANDIDATES), strict=True):
        scores = asking @ answering.T
        ranks += (scores >= scores.diagonal()[:, None]).sum(1).tolist()
    return ranks


def mean_reciprocal(ranks: list[int]) -> float:
    return float(np.mean(1 / np.array(ranks)))


def javadoc_ranks(model: CCGNN, data: Dataset) -> dict[str, list[int]]:
    """By the paper's names for the models. Empty without Javadoc pairs."""
    rows = data.rows("javadoc")
    if not len(rows):
        return {}
    rows = rows[protocol_order(len(rows))]
    queries = encode_queries(model, data, rows)
    variants = {"CCGNN": True, "CCGNN_nograph": False} if model.graph else {"baseline": False}
    return {name: protocol_ranks(queries, encode_codes(model, data, rows, g)) for name, g in variants.items()}


def bundle_ranks(bundle: Bundle, pairs: list[Triplet]) -> dict[str, list[int]]:
    """The same for a bundle."""
    pairs = [pairs[index] for index in protocol_order(len(pairs))]
    queries, variants = _bundle_vectors(bundle, [pair.query for pair in pairs], pairs)
    return {name: protocol_ranks(queries, codes) for name, codes in variants.items()}


def codebase_ranks(
    bundle: Bundle, codebase: list[Triplet], queries: dict[int, list[str]]
) -> dict[str, list[int]]:
    """Each query among all of a codebase. `queries` are listed by the index of their answer."""
    answers = torch.tensor([answer for answer, own in queries.items() for _ in own])
    asking, variants = _bundle_vectors(bundle, [text for own in queries.values() for text in own], codebase)
    ranks: dict[str, list[int]] = {name: [] for name in variants}
    for name, codes in variants.items():
        for some, right in zip(asking.split(CANDIDATES), answers.split(CANDIDATES), strict=True):
            scores = some @ codes.T
            ranks[name] += (scores >= scores.gather(1, right[:, None])).sum(1).tolist()
    return ranks


def _bundle_vectors(
    bundle: Bundle, queries: list[str], codes: list[Triplet]
) -> tuple[Tensor, dict[str, Tensor]]:
    """Unit vectors from the int8 ones that an index would hold; those of the codes by the paper's names."""
    embedder, size, form = Embedder(bundle), bundle.manifest.dimensions, bundle.manifest.encoder.input_form
    records = embedder.records([each.code for each in codes], [each.graph for each in codes])
    asking = to_int8(embedder.encoder.encode([query_text(query, form) for query in queries]))
    variants = {"CCGNN_nograph": records[:, :size]} | (
        {"CCGNN": records[:, size:]} if bundle.manifest.graph else {}
    )
    return _unit(asking), {name: _unit(each) for name, each in variants.items()}


def _unit(vectors: np.ndarray) -> Tensor:
    return normalize(torch.tensor(vectors).float())


def check_score(model: CCGNN, data: Dataset) -> float | None:
    """MRR@10 of the `check` queries, each among all declarations of its project that are not tests."""
    checks, declarations = data.rows("check"), data.rows("declaration")
    checks = checks[~data.is_test[checks]]
    scores: list[float] = []
    for project in np.unique(data.projects[checks]):
        own = checks[data.projects[checks] == project]
        pool = declarations[(data.projects[declarations] == project) & ~data.is_test[declarations]]
        _, first, query_of = np.unique(data.query_hashes[own], return_index=True, return_inverse=True)
        cosines = (
            encode_queries(model, data, own[first]) @ encode_codes(model, data, pool, with_graphs=True).T
        )
        found = data.place_hashes[pool][torch.topk(cosines, min(10, len(pool))).indices.cpu().numpy()]
        best = np.zeros(len(first))
        hits = found[query_of] == data.place_hashes[own, None]
        np.maximum.at(best, query_of, (hits / np.arange(1, found.shape[1] + 1)).max(axis=1))
        scores += best.tolist()
    return float(np.mean(scores)) if scores else None
