"""Fits the ranker's network to examples."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from concept_model.bundle import RANKER, Bundle
from concept_model.errors import UserError
from concept_server.workbench import RankerWeights
from concept_training.labelled import Project
from concept_training.ranker_examples import Example

_MIN_QUERIES = 20
_NETWORKS, _UNITS = 8, 16
_STEPS, _BATCH = 3000, 32
_ABOUT = 4
_OF_ONE_ENCODER = "vector.cosine"
"""It is not standardised. A ranker that does without it suits any encoder."""


def fit(examples: Sequence[Example], without: Sequence[str] = (), seed: int = 0) -> RankerWeights:
    """Leaves out the signals whose names start with anything in `without`."""
    examples = [example for example in examples if example.relevant.any()]
    if len(examples) < _MIN_QUERIES:
        raise UserError(
            f"only {len(examples)} queries have an answer among their candidates; check the labels"
        )
    columns = [
        i for i, name in enumerate(examples[0].signals) if not name.startswith((*without, _OF_ONE_ENCODER))
    ]
    inputs = [torch.from_numpy(example.inputs[:, columns]) for example in examples]
    everything = torch.cat(inputs)
    # A rare signal has a tiny deviation, and dividing by that would let a few queries decide its weight.
    mean, scale = everything.mean(0), everything.std(0).clamp(min=0.2)
    rows = [
        torch.column_stack([(x - mean) / scale, _about(e)]) for x, e in zip(inputs, examples, strict=True)
    ]
    hidden, bias, output, linear, offset = _train(rows, seed)
    hidden, linear = hidden / scale, linear / scale
    bias = bias - hidden @ mean
    if examples[0].is_scored is not None:  # only then does an offset count; a constant unit holds it
        hidden = torch.cat([hidden, torch.zeros_like(hidden[:1])])
        bias, output = torch.cat([bias, torch.ones(1)]), torch.cat([output, offset - linear @ mean])
    cosines = [example.cosine for example in examples if example.as_labelled]
    return RankerWeights(
        [examples[0].signals[column] for column in columns],
        rounded(hidden),
        rounded(bias),
        rounded(output),
        rounded(linear),
        min_cosine=round(float(np.quantile(cosines, 0.02)), 3),
    )


def install(weights: RankerWeights, folder: Path, fitted_on: Sequence[Project], file: str = RANKER) -> None:
    bundle = Bundle.open(folder)
    (folder / file).write_bytes(msgspec.json.encode(weights) + b"\n")
    counts = Counter(project.name for project in fitted_on for _ in project.queries)
    note = {file.removesuffix(".json"): {"queries": dict(counts)}}
    Bundle.seal(
        folder, msgspec.structs.replace(bundle.manifest, provenance=bundle.manifest.provenance | note)
    )


def _about(example: Example) -> Tensor:
    """For each candidate: 1, whether it is right, its fixed score, and whether this ranker scores it."""
    ones = np.ones(len(example.relevant))
    fixed = 0 * ones if example.fixed_scores is None else example.fixed_scores
    is_scored = ones if example.is_scored is None else example.is_scored
    return torch.from_numpy(np.column_stack([ones, example.relevant, fixed, is_scored])).float()


def _train(rows: list[Tensor], seed: int) -> tuple[Tensor, ...]:
    """Trains several small networks side by side. Their average is one wider network."""
    torch.manual_seed(seed)
    width = rows[0].shape[1] - _ABOUT
    hidden = nn.Linear(width, _NETWORKS * _UNITS)
    output = nn.Parameter(0.05 * torch.randn(_NETWORKS, _UNITS))
    linear = nn.Parameter(torch.zeros(width))
    offset = nn.Parameter(torch.zeros(1))
    optimiser = torch.optim.AdamW([*hidden.parameters(), output, linear, offset], weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=_STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        chosen = torch.randint(len(rows), (_BATCH,)).tolist()
        batch = nn.utils.rnn.pad_sequence([rows[i] for i in chosen], batch_first=True)
        x, real, right, fixed, is_scored = batch.split([width, *[1] * _ABOUT], dim=-1)
        units = hidden(x).relu().unflatten(-1, (_NETWORKS, _UNITS))
        scores = fixed + is_scored * ((units * output).sum(-1) + (x @ linear + offset)[..., None])
        chances = scores.masked_fill(real == 0, -1e4).log_softmax(1)
        # Any one right answer on top is a success.
        loss = -chances.masked_fill(right == 0, -1e4).logsumexp(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return (
        hidden.weight.detach(),
        hidden.bias.detach(),
        output.detach().flatten() / _NETWORKS,
        linear.detach(),
        offset.detach(),
    )


def rounded(values: Tensor) -> list[Any]:
    return values.double().round(decimals=5).tolist()
