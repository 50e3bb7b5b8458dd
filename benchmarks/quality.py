"""MRR@10 of the dev queries through the real search, by kind of query, beside simpler rankings."""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import numpy as np

from concept_model.languages import language_of_source
from concept_server.service import Result
from concept_server.workbench import Retrieval, Snapshot, Workbench, best, describe
from concept_training.labelled import DEPTH, LabelledQuery, Project, open_projects

DEV_QUERIES = sorted((Path(__file__).parent / "queries").glob("*.jsonl"))
Search = Callable[[Workbench, str], list[Result]]


def by_score_alone(score: Callable[[Retrieval], np.ndarray]) -> Search:
    def search(bench: Workbench, query: str) -> list[Result]:
        found = bench.retrieve(query)
        rows = best(score(found) * found.snapshot.live, DEPTH, found.snapshot.columns["place"])
        return describe(found.snapshot, rows, np.zeros(len(rows)))

    return search


def with_vectors_at(ready: Callable[[Snapshot], np.ndarray]) -> Search:
    def search(bench: Workbench, query: str) -> list[Result]:
        return bench.results(query, DEPTH, bench.snapshot.with_vectors_only_at(ready(bench.snapshot)))

    return search


SYSTEMS: dict[str, Search | None] = {
    "BM25 alone": by_score_alone(lambda found: found.keywords.bm25),
    "Vectors alone": by_score_alone(
        lambda found: found.vectors.at(np.arange(len(found.snapshot.live)))[0] + 1
    ),
    "Before any vector is built": with_vectors_at(lambda snapshot: np.zeros_like(snapshot.live)),
    "Without the workspace graph": Workbench.results_without_links,
    "Concept Search": None,
}


def language_of_answers(query: LabelledQuery) -> str:
    return "answers in " + " and ".join(
        sorted({language_of_source(label.path).name for label in query.relevant})
    )


def print_table(projects: list[Project]) -> float:
    """Returns the last figure."""
    queries = [
        (query.kind, project.name, language_of_answers(query))
        for project in projects
        for query in project.queries
    ]
    scores = {name: [r for p in projects for r in p.reciprocal_ranks(s)] for name, s in SYSTEMS.items()}
    kinds, names, languages = (sorted(set(column)) for column in zip(*queries, strict=True))
    groups = [*kinds, *names, *languages[: 3 * (len(languages) > 1)], "all"]
    print("| Queries | Count |", " | ".join(SYSTEMS), "|")
    print("|---" * (2 + len(SYSTEMS)) + "|")
    for group in groups:
        members = [index for index, query in enumerate(queries) if group in (*query, "all")]
        means = (f"{fmean(each[index] for index in members):.3f}" for each in scores.values())
        print(f"| {group} | {len(members)} |", " | ".join(means), "|")
    ours = scores["Concept Search"]
    print(f"\nStandard error of the last figure: {np.std(ours) / len(ours) ** 0.5:.3f}")
    return fmean(ours)


def parser_of_projects(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder that holds the projects")
    parser.add_argument("--queries", type=Path, nargs="+", default=DEV_QUERIES, help="NAME.jsonl for each")
    parser.add_argument("--model", type=Path)
    return parser


if __name__ == "__main__":
    parser = parser_of_projects(__doc__)
    parser.add_argument("--library", type=Path, nargs="+", default=[], help="archives to search beside each")
    parser.add_argument("--floor", type=float, default=0, help="fail if the total is lower")
    arguments = parser.parse_args()
    libraries = tuple(str(archive.absolute()) for archive in arguments.library)
    total = print_table(open_projects(arguments.corpus, arguments.queries, arguments.model, libraries))
    if total < arguments.floor:
        raise SystemExit(f"MRR@10 has fallen to {total:.3f}, below the floor of {arguments.floor}")
