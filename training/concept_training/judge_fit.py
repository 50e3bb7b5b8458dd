"""Fits the judge, which tells a query that is answered from one that was meant for another project."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from concept_server.workbench import BONUSES, Ranker, RankerWeights, evidence
from concept_training.ranker_examples import STRAY, Example
from concept_training.ranker_fit import rounded

_MIN_EXAMPLES = 200
_ANSWERED_WITHIN = 5
_FALSE_ALARMS = 0.04
"""Of the answered queries that it learns from. Queries written without a look at the code get more."""
_UNITS, _STEPS = 24, 250


def fit_judge(examples: Sequence[Example], ranker: RankerWeights, seed: int = 0) -> RankerWeights | None:
    """None without enough queries on two or more projects."""
    scorer = Ranker.of(ranker).plus(BONUSES)
    columns = [examples[0].signals.index(name) for name in scorer.signals]
    known, answered = [], []
    for example in examples:
        scores = scorer.scores_of(example.inputs[:, columns])
        if example.kind == STRAY or example.relevant[np.argsort(-scores)[:_ANSWERED_WITHIN]].any():
            known.append(evidence(example.signals, example.inputs, scores))
            answered.append(example.kind != STRAY)
    if min(sum(answered), len(answered) - sum(answered)) < _MIN_EXAMPLES:
        return None
    x, wanted = torch.tensor([list(each.values()) for each in known]).float(), torch.tensor(answered)
    mean, scale = x.mean(0), x.std(0).clamp(min=0.1)
    x = (x - mean) / scale
    torch.manual_seed(seed)
    hidden, output = nn.Linear(x.shape[1], _UNITS), nn.Linear(_UNITS, 1)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], 1e-2, weight_decay=5)
    for _ in range(_STEPS):
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(output(hidden(x).relu())[:, 0], wanted.float()).backward()
        optimiser.step()
    with torch.no_grad():
        threshold = (hidden(x[wanted]).relu() @ output.weight[0]).quantile(_FALSE_ALARMS)
        weights = hidden.weight / scale
        # A constant unit holds the threshold.
        return RankerWeights(
            list(known[0]),
            rounded(torch.cat([weights, torch.zeros_like(weights[:1])])),
            rounded(torch.cat([hidden.bias - weights @ mean, torch.ones(1)])),
            rounded(torch.cat([output.weight[0], -threshold[None]])),
            [0.0] * len(mean),
        )
