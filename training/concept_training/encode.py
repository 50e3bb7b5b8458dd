"""Runs a torch model over many rows of a dataset."""

import numpy as np
import torch
from torch import Tensor

from concept_model.graph_inputs import NO_TOKEN
from concept_training.ccgnn import CCGNN, Graphs, token_tensor
from concept_training.data.dataset import Dataset


def device_of(model: torch.nn.Module) -> torch.device:
    return next(model.parameters()).device


def graph_tensors(data: Dataset, rows: np.ndarray, device: torch.device) -> Graphs:
    return {name: torch.from_numpy(array).to(device) for name, array in data.graphs.batch(rows).items()}


def encode_queries(model: CCGNN, data: Dataset, rows: np.ndarray) -> Tensor:
    return _encode(model, data.queries, rows, None)


def encode_codes(model: CCGNN, data: Dataset, rows: np.ndarray, with_graphs: bool = False) -> Tensor:
    return _encode(model, data.codes, rows, data if with_graphs else None)


@torch.no_grad()
def _encode(model: CCGNN, tokens: np.ndarray, rows: np.ndarray, graphs_of: Dataset | None) -> Tensor:
    device, was_training = device_of(model), model.training
    on_cpu = device.type == "cpu"
    model.eval()
    vectors = torch.empty(len(rows), model.encoder.config.hidden_size, device=device)
    order = (tokens[rows] != NO_TOKEN).sum(axis=1).argsort(kind="stable")
    size = 64 if on_cpu else 4096
    for start in range(0, len(rows), size):
        places = order[start : start + size]
        graphs = graph_tensors(graphs_of, rows[places], device) if graphs_of else None
        with torch.autocast(device.type, torch.bfloat16, enabled=not on_cpu):
            vectors[places] = model.codes(token_tensor(tokens[rows[places]], device), graphs).joint
    model.train(was_training)
    return vectors
