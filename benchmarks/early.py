"""How good a first answer is: each query is put to an index that has read its files and has no vectors."""

from statistics import fmean

import numpy as np

from concept_server.workbench import Workbench
from concept_training.labelled import DEPTH, LabelledQuery, Project, open_projects
from quality import parser_of_projects

PLAIN_ENGLISH = ("behaviour", "question", "ticket", "type", "short")


def answers(bench: Workbench, query: LabelledQuery) -> tuple[float, float]:
    """The score with no vectors, and once the candidates that this answer asks for have theirs."""
    ready, scores = np.zeros_like(bench.snapshot.live), []
    for _ in range(2):
        cold = bench.snapshot.with_vectors_only_at(ready.copy())
        found = bench.findings(query.query, DEPTH, cold)
        scores.append(query.reciprocal_rank(found.results))
        ready[found.rows_to_embed] = True
    return scores[0], scores[1]


def main() -> None:
    arguments = parser_of_projects(__doc__).parse_args()
    rows = []
    for whole in open_projects(arguments.corpus, arguments.queries, arguments.model):
        project = Project(whole.name, whole.bench, [q for q in whole.queries if q.kind in PLAIN_ENGLISH])
        for query, final in zip(project.queries, project.reciprocal_ranks(), strict=True):
            rows.append((*answers(project.bench, query), final))
    at_once, settled, final = zip(*rows, strict=True)
    print(f"| {len(rows)} queries | MRR@10 | Of the final score |\n|---|---|---|")
    for name, scores in {"No vectors": at_once, "The best candidates'": settled, "All": final}.items():
        print(f"| {name} | {fmean(scores):.3f} | {fmean(scores) / fmean(final):.0%} |")


if __name__ == "__main__":
    main()
