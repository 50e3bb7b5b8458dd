"""Fits the ranker to labelled queries, on the candidates and signals that the real search produces."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from concept_model.bundle import RANKER, Bundle
from concept_model.errors import UserError
from concept_server.index.snapshot import Snapshot
from concept_server.ranking.candidates import Retrieval, best, retrieve
from concept_server.ranking.query import parse_query
from concept_server.ranking.ranker import RankerWeights, table
from concept_server.ranking.signals import signals
from concept_training.labelled import LabelledQuery, Project

_MIN_QUERIES = 20
_NETWORKS, _UNITS = 4, 32
_STEPS, _BATCH = 1200, 32


@dataclass(frozen=True)
class Example:
    """One query's candidates."""

    project: str
    kind: str
    complete: bool
    """Whether every declaration had its vector."""
    signals: list[str]
    inputs: np.ndarray
    relevant: np.ndarray
    cosine: float
    """Of the closest right answer."""


def collect(projects: Sequence[Project], seed: int = 0) -> list[Example]:
    """Each query on the whole index, and some on an index whose vectors are still being built."""
    random = np.random.default_rng(seed)
    examples = []
    for project in projects:
        snapshot, encoder = project.engine.workspace.snapshot(), project.engine.load_model()
        for labelled in tqdm(project.queries, project.name, unit=" queries", leave=False, disable=None):
            query = parse_query(labelled.query)
            found = retrieve(query, snapshot, encoder)
            examples.append(_example(project.name, labelled, found))
            if random.random() < 0.4:
                early = retrieve(query, _partly_embedded(found, random), encoder)
                examples.append(_example(project.name, labelled, early))
    return [example for example in examples if example]


def fit(examples: Sequence[Example], without: Sequence[str] = (), seed: int = 0) -> RankerWeights:
    """Leaves out the signals whose names start with anything in `without`."""
    examples = [example for example in examples if example.relevant.any()]
    if len(examples) < _MIN_QUERIES:
        raise UserError(
            f"only {len(examples)} queries have an answer among their candidates; check the labels"
        )
    columns = [i for i, name in enumerate(examples[0].signals) if not name.startswith(tuple(without))]
    inputs = [torch.from_numpy(example.inputs[:, columns]) for example in examples]
    relevant = [torch.from_numpy(example.relevant) for example in examples]
    everything = torch.cat(inputs)
    # A rare signal has a tiny deviation, and dividing by that would let a few queries decide its weight.
    mean, scale = everything.mean(0), everything.std(0).clamp(min=0.2)
    hidden, bias, output, linear = _train([(x - mean) / scale for x in inputs], relevant, seed)
    hidden, linear = hidden / scale, linear / scale
    cosines = [example.cosine for example in examples if example.complete]
    return RankerWeights(
        [examples[0].signals[column] for column in columns],
        _rounded(hidden),
        _rounded(bias - hidden @ mean),
        _rounded(output),
        _rounded(linear),
        min_cosine=round(float(np.quantile(cosines, 0.02)), 3),
    )


def install(weights: RankerWeights, folder: Path, fitted_on: Sequence[Project]) -> None:
    bundle = Bundle.open(folder)
    (folder / RANKER).write_bytes(msgspec.json.encode(weights) + b"\n")
    note = {"ranker": {"queries": {project.name: len(project.queries) for project in fitted_on}}}
    Bundle.seal(
        folder, msgspec.structs.replace(bundle.manifest, provenance=bundle.manifest.provenance | note)
    )


def _train(inputs: list[Tensor], relevant: list[Tensor], seed: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Trains several small networks side by side. Their average is one wider network."""
    torch.manual_seed(seed)
    hidden = nn.Linear(inputs[0].shape[1], _NETWORKS * _UNITS)
    output = nn.Parameter(0.05 * torch.randn(_NETWORKS, _UNITS))
    linear = nn.Parameter(torch.zeros(inputs[0].shape[1]))
    optimiser = torch.optim.AdamW([*hidden.parameters(), output, linear], weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=_STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        batch = torch.randint(len(inputs), (_BATCH,)).tolist()
        x = nn.utils.rnn.pad_sequence([inputs[i] for i in batch], batch_first=True)
        right = nn.utils.rnn.pad_sequence([relevant[i] for i in batch], batch_first=True)
        real = torch.arange(x.shape[1]) < torch.tensor([len(inputs[i]) for i in batch])[:, None]
        units = hidden(x).relu().unflatten(-1, (_NETWORKS, _UNITS))
        scores = (units * output).sum(-1) + (x @ linear)[..., None]
        chances = scores.masked_fill(~real[..., None], -1e4).log_softmax(1)
        # Any one right answer on top is a success.
        loss = -chances.masked_fill(~right[..., None], -1e4).logsumexp(1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return (
        hidden.weight.detach(),
        hidden.bias.detach(),
        output.detach().flatten() / _NETWORKS,
        linear.detach(),
    )


def _rounded(values: Tensor) -> list[Any]:
    return values.double().round(decimals=5).tolist()


def _example(project: str, labelled: LabelledQuery, found: Retrieval) -> Example | None:
    if not len(found.rows):
        return None
    files = found.snapshot.columns["file"][found.rows]
    places = zip(files, found.entries, strict=True)
    relevant = np.array([labelled.accepts(found.snapshot.paths[f], e.name_start.line + 1) for f, e in places])
    known = signals(found)
    return Example(
        project,
        labelled.kind,
        complete=np.count_nonzero(found.embedded) == found.snapshot.size,
        signals=list(known),
        inputs=np.ascontiguousarray(table(known, list(known), len(found.rows))),
        relevant=relevant,
        cosine=float(found.cosine[found.rows][relevant].max(initial=-1)),
    )


def _partly_embedded(found: Retrieval, random: np.random.Generator) -> Snapshot:
    """As in a cold start: no vectors, those of the best keyword matches, or those of some of the files."""
    snapshot = found.snapshot
    ready = np.zeros(len(snapshot.live), bool)
    stage = random.integers(3)
    if stage == 1:
        ready[best(found.keywords.bm25, int(random.integers(50, 400)), snapshot.columns["place"])] = True
    elif stage == 2:
        ready = (random.random(snapshot.file_count) < random.random())[snapshot.columns["file"]]
    masks = np.split(ready, np.cumsum([len(part.segment.rows) for part in snapshot.parts])[:-1])
    pairs = zip(snapshot.parts, masks, strict=True)
    return Snapshot([replace(part, vectors=replace(part.vectors, ready=mask)) for part, mask in pairs])
