"""What each group of ranking signals is worth: the ranker is fitted again without it.

The dev queries are few, so the ranker's own queries are scored too, each project by a ranker that was
fitted on other projects. The candidates are the same in every row.
"""

import argparse
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from concept_server.workbench import BONUSES, Calls, Ranker, Retrieval, signals
from concept_training.labelled import DEPTH, Project, open_projects
from concept_training.ranker_examples import Example, collect
from concept_training.ranker_fit import fit

ROOT = Path(__file__).parent.parent
FOLDS = 3
# The blend of the first stage, and the context computed from it, would bring keywords and vectors back in.
GROUPS = {
    "vectors": ("vector.", "graph.", "blend.", "file.parent_closeness"),
    "keywords": ("keywords.", "blend.", "file.words", "file.parent_bm25"),
    "graph network": ("graph.",),
    "exact names": ("name.",),
    "messages": ("message.",),
    "priors": ("prior.",),
    "file context": ("file.",),
    "call graph": ("calls.",),
    "kind of query": ("query.",),
}
_BY_NAME = ("calls.best_callee", "calls.best_caller", "calls.callees_found", "calls.callers_found")
ROWS = {
    "As it is": ("resolved.",),
    **{f"Without {name}": (*without, "resolved.") for name, without in GROUPS.items()},
    "With resolved calls in place of calls matched by name": _BY_NAME,
    "With resolved calls beside them": (),
}


@dataclass(frozen=True)
class Scored:
    train: np.ndarray
    dev: np.ndarray


def examples_of(project: Project) -> list[Example]:
    """With more signals than a search computes: those of the resolved calls between the candidates."""
    calls = Calls(project.bench.snapshot)
    callees = cache(lambda row: {site.target for site in calls.callees(row)})
    overridden = cache(calls.overridden)

    def with_resolved_calls(found: Retrieval) -> dict[str, np.ndarray | float]:
        rows = found.rows.tolist()
        called_as: dict[int, list[int]] = {}
        for index, (row, entry) in enumerate(zip(rows, found.entries, strict=True)):
            for each in (row, *(overridden(row) if "(" in entry.signature else ())):
                called_as.setdefault(each, []).append(index)
        edges = np.zeros((len(rows), len(rows)), bool)
        for index, row in enumerate(rows):
            edges[index, [other for each in callees(row) for other in called_as.get(each, ())]] = True
        np.fill_diagonal(edges, False)
        return signals(found) | {
            "resolved.best_callee": (edges * found.blend).max(axis=1),
            "resolved.best_caller": (edges.T * found.blend).max(axis=1),
            "resolved.callees_found": np.log1p(edges @ found.blend),
            "resolved.callers_found": np.log1p(found.blend @ edges),
        }

    return collect([project], signals_of=with_resolved_calls)


def reciprocal_ranks(examples: list[Example], ranker: Ranker) -> list[float]:
    """Before overloads and crowded files are spread out."""
    ranker = ranker.plus(BONUSES)
    columns = [examples[0].signals.index(name) for name in ranker.signals]
    ranks = []
    for example in examples:
        inputs = example.inputs[:, columns]
        order = np.argsort(-ranker.scores_of(inputs), kind="stable")
        right = np.flatnonzero(example.relevant[order[:DEPTH]])
        ranks.append(1 / (right[0] + 1) if len(right) else 0.0)
    return ranks


def score(train: list[Example], dev: list[Example], without: tuple[str, ...]) -> Scored:
    projects = sorted({example.project for example in train})
    train_ranks, dev_ranks = [], []
    for fold in range(FOLDS):
        held = projects[fold::FOLDS]
        ranker = Ranker.of(fit([example for example in train if example.project not in held], without))
        train_ranks += reciprocal_ranks([e for e in train if e.project in held and e.as_labelled], ranker)
        dev_ranks.append(reciprocal_ranks([e for e in dev if e.as_labelled], ranker))
    return Scored(np.array(train_ranks), np.mean(dev_ranks, axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds the projects")
    parser.add_argument("--model", type=Path)
    arguments = parser.parse_args()
    train, dev = (
        [
            example
            for file in sorted((ROOT / folder).glob("*.jsonl"))
            for example in examples_of(*open_projects(arguments.corpus, [file], arguments.model))
        ]
        for folder in ("training/queries/ranker", "benchmarks/queries")
    )
    print("| Ranker | Train projects, cross-validated | Change ± standard error | Dev |\n|---|---|---|---|")
    full = None
    for name, without in ROWS.items():
        scored = score(train, dev, without)
        change = scored.train - (full := full or scored).train
        error = change.std() / len(change) ** 0.5
        cells = (
            f"{scored.train.mean():.3f}",
            f"{change.mean():+.3f} ± {error:.3f}",
            f"{scored.dev.mean():.3f}",
        )
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
