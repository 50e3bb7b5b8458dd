"""The paper's experiment: the baseline against CCGNN, epoch by epoch."""

from pathlib import Path

import msgspec
import numpy as np
from matplotlib.figure import Figure
from scipy.stats import ttest_rel

from concept_model.errors import UserError
from concept_training.fit import SCORES, Progress

Reciprocals = dict[str, np.ndarray]
"""By model: for each epoch, the reciprocal rank of each query."""


def read_runs(baseline: Path, joint: Path) -> Reciprocals:
    runs = [msgspec.json.decode((run / SCORES).read_bytes(), type=Progress) for run in (baseline, joint)]
    if (runs[0].data, runs[0].split) != (runs[1].data, runs[1].split):
        raise UserError("the two runs were scored on different data")
    epochs = [
        first.ranks | second.ranks for first, second in zip(runs[0].epochs, runs[1].epochs, strict=False)
    ]
    if not epochs or len(epochs[0]) != 3:
        raise UserError("give one run with fusion=none and one with a graph, each scored on Javadoc pairs")
    return {name: 1 / np.array([epoch[name] for epoch in epochs]) for name in epochs[0]}


def table(scores: Reciprocals) -> str:
    """Markdown. Each p is of a paired t-test against the baseline, over the queries."""
    lines = ["| Epoch | Baseline | CCGNN | p | CCGNN_nograph | p |", "|---" * 6 + "|"]
    for epoch, baseline in enumerate(scores["baseline"]):
        cells = [str(epoch + 1), f"{baseline.mean():.4f}"]
        for name in ("CCGNN", "CCGNN_nograph"):
            own = scores[name][epoch]
            p = 1.0 if np.array_equal(own, baseline) else ttest_rel(own, baseline).pvalue
            cells += f"{own.mean():.4f}", f"{p:.3f}"
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def plot(scores: Reciprocals, file: Path) -> None:
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="Epoch", ylabel="MRR among 1,000 candidates")
    for (name, values), style in zip(scores.items(), ("o-", "s-", "^--"), strict=True):
        axes.plot(range(1, len(values) + 1), values.mean(axis=1), style, label=name, markersize=4)
    axes.set_xticks(range(1, len(scores["baseline"]) + 1))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(file, dpi=120)
