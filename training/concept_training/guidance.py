"""What a run works out once before it starts: hard negatives, and its teacher's vectors."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize

from concept_model.errors import UserError
from concept_model.graph_inputs import NO_TOKEN
from concept_training.ccgnn import CCGNN
from concept_training.checkpoint import open_model
from concept_training.data.dataset import Dataset
from concept_training.encode import device_of, encode_codes, encode_queries

NEGATIVES_A_QUERY = 24
# The very closest declarations are too often right answers that nobody labelled.
_SKIPPED = 2
_SCORES_AT_ONCE = 50_000_000


def stored(file: Path, make: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    if not file.exists():
        partial = file.with_suffix(".partial")
        save_file({name: tensor.contiguous() for name, tensor in make().items()}, partial)
        partial.replace(file)
    return load_file(file)


def mine_negatives(model: CCGNN, data: Dataset, rows: np.ndarray) -> dict[str, Tensor]:
    """For each query of `rows`, the declarations of its project that `model` wrongly puts first."""
    device = device_of(model)
    negatives = torch.full((len(data.origins), NEGATIVES_A_QUERY), -1, dtype=torch.int32)
    names, is_test = (torch.from_numpy(column).to(device) for column in (data.name_hashes, data.is_test))
    declarations = data.rows("declaration")
    for project in np.unique(data.projects[rows]):
        asking, pool = (
            rows[data.projects[rows] == project],
            declarations[data.projects[declarations] == project],
        )
        if len(pool) < 2 * NEGATIVES_A_QUERY:
            continue
        queries, codes = encode_queries(model, data, asking), encode_codes(model, data, pool)
        pool_rows, pool_names, pool_tests = torch.from_numpy(pool).int(), names[pool], is_test[pool]
        size = max(1, _SCORES_AT_ONCE // len(pool))
        for start in range(0, len(asking), size):
            some = asking[start : start + size]
            # Namesakes are overloads and overrides, and telling tests from code is the ranker's job.
            unfair = (names[some][:, None] == pool_names) | (is_test[some][:, None] != pool_tests)
            scores = (queries[start : start + size] @ codes.T).masked_fill(unfair, -2)
            closest = scores.topk(_SKIPPED + NEGATIVES_A_QUERY).indices[:, _SKIPPED:]
            negatives[some] = pool_rows[closest.cpu()]
    return {"negatives": negatives}


def teacher_vectors(source: str, student: CCGNN, data: Dataset) -> dict[str, Tensor]:
    """The teacher's vector for every code and query, reduced to the student's size."""
    teacher = open_model(source).to(device_of(student))
    dimensions = student.encoder.config.hidden_size
    if teacher.tokenizer.get_vocab() != student.tokenizer.get_vocab():
        raise UserError("the teacher and the student must share a tokenizer")
    if teacher.encoder.config.hidden_size < dimensions:
        raise UserError("the teacher's vectors must be at least as long as the student's")
    asking = np.flatnonzero(data.queries[:, 0] != NO_TOKEN)
    codes = encode_codes(teacher, data, np.arange(len(data.origins)))
    queries = encode_queries(teacher, data, asking)
    sample = torch.cat([each[:: max(1, len(each) // 100_000)] for each in (codes, queries)])
    centre = sample.mean(0)
    axes = torch.linalg.eigh((sample - centre).T @ (sample - centre)).eigenvectors[:, -dimensions:]
    # Principal axes differ widely in variance. A rotation evens them out, which int8 needs.
    noise = torch.randn(dimensions, dimensions, generator=torch.Generator().manual_seed(0))
    axes = axes @ torch.linalg.qr(noise).Q.to(axes.device)
    all_queries = torch.zeros(len(codes), dimensions, dtype=torch.float16, device=codes.device)
    all_queries[asking] = normalize((queries - centre) @ axes, dim=-1).half()
    return {"codes": normalize((codes - centre) @ axes, dim=-1).half(), "queries": all_queries}
