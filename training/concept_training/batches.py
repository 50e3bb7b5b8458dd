"""Which triplets a run sees when, and the tensors of one step. Both follow from the seed alone."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from concept_model.graph_inputs import NO_TOKEN
from concept_training.ccgnn import Graphs, token_tensor
from concept_training.config import Config
from concept_training.data.dataset import Dataset
from concept_training.encode import graph_tensors


@dataclass(frozen=True)
class Batch:
    """Query `i` is answered by code `i`. Further codes are negatives, or have no query."""

    queries: Tensor
    codes: Tensor
    graphs: Graphs | None
    unfair: Tensor
    """For each query and code: another right answer, which must not count as a negative."""
    teacher_queries: Tensor | None
    teacher_codes: Tensor | None


def plan_epoch(data: Dataset, config: Config, epoch: int) -> list[np.ndarray]:
    """The rows of each batch. `config.mix` says how often a triplet of each origin is seen."""
    random = np.random.default_rng([config.seed, epoch])
    drawn = []
    for origin, share in config.mix.items():
        rows = random.permutation(data.rows(origin))
        drawn.append(np.resize(rows, round(share * len(rows))))
    rows = random.permutation(np.concatenate(drawn))
    if config.by_file:  # neighbours are hard negatives that need no mining
        files, file_of = np.unique(data.file_hashes[rows], return_inverse=True)
        rows = rows[random.permutation(len(files))[file_of].argsort(kind="stable")]
    if config.by_project:  # negatives from another project are too easy
        rows = rows[data.projects[rows].argsort(kind="stable")]
    batches = np.array_split(rows, max(1, len(rows) // config.batch))
    return [batches[index] for index in random.permutation(len(batches)) if len(batches[index]) > 1]


def make_batch(
    data: Dataset,
    rows: np.ndarray,
    config: Config,
    guidance: dict[str, Tensor],
    step: int,
    device: torch.device,
) -> Batch:
    random = np.random.default_rng([config.seed, step, int(rows[0])])
    has_query = data.queries[rows, 0] != NO_TOKEN
    asking = rows[has_query]
    shown = [asking, rows[~has_query]]
    if config.hard_negatives:
        mined = random.permuted(guidance["negatives"].numpy()[asking], axis=1)[:, : config.hard_negatives]
        shown.append(mined[mined >= 0])
    codes = np.concatenate(shown)
    tokens = data.codes[codes]
    graphs = graph_tensors(data, codes, device) if config.fusion != "none" else None
    if config.hide_words:
        hidden = np.where(
            random.random((len(asking), 1)) < 2 * config.hide_words, data.queries[asking], NO_TOKEN
        )
        hidden[random.random(hidden.shape) < 0.5] = NO_TOKEN
        tokens[: len(asking)] = _without(tokens[: len(asking)], hidden)
    unfair = data.name_hashes[asking, None] == data.name_hashes[codes]
    unfair |= data.query_hashes[asking, None] == data.query_hashes[codes]
    np.fill_diagonal(unfair, False)
    teacher = [
        guidance[side][torch.from_numpy(which)].to(device).float() if config.teacher else None
        for side, which in (("queries", asking), ("codes", codes))
    ]
    queries = token_tensor(data.queries[asking], device)
    return Batch(queries, token_tensor(tokens, device), graphs, torch.from_numpy(unfair).to(device), *teacher)


def _without(codes: np.ndarray, hidden: np.ndarray) -> np.ndarray:
    """Takes some of a query's words out of its code: the keyword index already knows about shared words."""
    lengths = (codes != NO_TOKEN).sum(axis=1)
    dropped = (codes[:, :, None] == hidden[:, None, :]).any(axis=2)
    dropped[:, 0] = dropped[np.arange(len(codes)), lengths - 1] = False  # the special tokens
    codes = np.where(dropped, NO_TOKEN, codes)
    return np.take_along_axis(codes, (codes == NO_TOKEN).argsort(axis=1, kind="stable"), axis=1)
