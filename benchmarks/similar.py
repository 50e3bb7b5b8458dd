"""MRR@10 of similar-code search beside BM25 and the text vector; with --fit, the weights for its signals."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize

from concept_model.languages import LANGUAGES
from concept_model.words import tokens
from concept_server.settings import Settings
from concept_server.workbench import Workbench, best, inverse_frequency, lookalikes, terms
from concept_training.labelled import DEPTH, open_projects
from concept_training.library_ranker import packed
from quality import DEV_QUERIES
from similar_tasks import Task, reinvented, tasks_of

HERE = Path(__file__).parent
LIBRARIES = (
    "openjdk-17-source",
    "guava-libraries",
    "libspring-java",
    "libcommons-collections4-java",
    "commons-math3",
    "libcommons-compress-java",
)
Ranking = Callable[[Workbench, Task], np.ndarray]


def lookalikes_of(bench: Workbench, task: Task) -> lookalikes.Lookalikes:
    return lookalikes.find_lookalikes(
        task.code, np.array(task.own_rows, int), bench.snapshot, bench.model.embedder
    )


def top_methods(bench: Workbench, task: Task, scores: np.ndarray) -> np.ndarray:
    """Leaving out libraries' internals, which are never answers, helps the baselines."""
    snapshot = bench.snapshot
    scores[task.own_rows] = 0
    return best(
        scores * (lookalikes.callables(snapshot) & ~snapshot.internal), DEPTH, snapshot.columns["place"]
    )


def bm25(bench: Workbench, task: Task) -> np.ndarray:
    """Every word and identifier of the method and its Javadoc is a term of the query."""
    snapshot = bench.snapshot
    packed = terms.code_terms(
        tokens(task.code.doc + " " + task.code.source), LANGUAGES[task.code.language].keywords
    )
    hits = snapshot.hits(list({packed[start : start + 8] for start in range(0, len(packed), 8)}))
    scores = np.zeros(len(snapshot.live))
    for each, idf in zip(hits, inverse_frequency(hits, snapshot), strict=True):
        scores[each.rows] += each.weights * idf
    return top_methods(bench, task, scores)


def text_vector(bench: Workbench, task: Task) -> np.ndarray:
    snapshot = bench.snapshot
    vector = bench.model.embedder.embed([task.code])[0, : bench.bundle.manifest.dimensions]
    return top_methods(bench, task, snapshot.cosines(np.arange(len(snapshot.live)), vector) + 1)


def ours(bench: Workbench, task: Task) -> np.ndarray:
    found = lookalikes_of(bench, task)
    return found.rows[found.best(DEPTH)]


SYSTEMS: dict[str, Ranking] = {"BM25": bm25, "Text vector alone": text_vector, "Concept Search": ours}


def reciprocal_rank(rows: np.ndarray, task: Task) -> float:
    return next((1 / rank for rank, row in enumerate(rows.tolist(), 1) if row in task.answers), 0)


def print_table(tasks: list[tuple[Workbench, Task]]) -> None:
    print("| Looking for | Count |", " | ".join(SYSTEMS), "|\n" + "|---" * (2 + len(SYSTEMS)) + "|")
    for kind in dict.fromkeys(task.kind for _, task in tasks):
        own = [(bench, task) for bench, task in tasks if task.kind == kind]
        means = (fmean(reciprocal_rank(rank(e, task), task) for e, task in own) for rank in SYSTEMS.values())
        print(f"| {kind} | {len(own)} |", " | ".join(f"{mean:.3f}" for mean in means), "|")


def print_weights(tasks: list[tuple[Workbench, Task]]) -> None:
    """None is negative, and together they give the right answers the greatest chance of being first."""
    examples = []
    for bench, task in tasks:
        found = lookalikes_of(bench, task)
        if (right := np.isin(found.rows, list(task.answers))).any():
            examples.append(
                (
                    np.column_stack([found.signals[name] * found.discount for name in lookalikes.WEIGHTS]),
                    right,
                )
            )

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = 0.0, np.zeros(len(weights))
        for signals, right in examples:
            odds = np.exp(signals @ weights)
            loss += np.log(odds.sum() / odds[right].sum())
            gradient += (odds / odds.sum() - odds * right / odds[right].sum()) @ signals
        return loss, gradient

    weights = minimize(
        loss_and_gradient,
        np.ones(len(lookalikes.WEIGHTS)),
        jac=True,
        bounds=[(0, 50)] * len(lookalikes.WEIGHTS),
    ).x
    print(
        {
            name: round(weight, 2)
            for name, weight in zip(lookalikes.WEIGHTS, (weights / weights.sum()).tolist(), strict=True)
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds the projects")
    parser.add_argument("--queries", type=Path, nargs="+", default=DEV_QUERIES, help="NAME.jsonl for each")
    parser.add_argument("--count", type=int, default=200, help="tasks of each kind a project")
    parser.add_argument(
        "--fit", action="store_true", help="on --queries' projects, and on the tuning helpers"
    )
    arguments = parser.parse_args()
    projects = open_projects(arguments.corpus, arguments.queries, None)
    own = [(project.bench, task) for project in projects for task in tasks_of(project, arguments.count)]
    with tempfile.TemporaryDirectory() as folder:
        archives = tuple(str(packed(arguments.corpus / name, Path(folder))) for name in LIBRARIES)
        bench = Workbench([], Settings(libraries=archives))
        helpers = HERE / "reinvented" / ("tuning.jsonl" if arguments.fit else "held-out.jsonl")
        in_libraries = [(bench, task) for task in reinvented(bench, helpers)]
        if arguments.fit:
            print_weights([(bench, task) for bench, task in own if "answer" not in task.kind])
            print_weights(in_libraries)
        else:
            print_table(own + in_libraries)


if __name__ == "__main__":
    main()
