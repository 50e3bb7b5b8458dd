"""How often "no good match" is said of queries meant for another project, and of answered ones."""

import random
from statistics import fmean

from concept_server.service import TextRequest
from concept_training.labelled import DEPTH, open_projects
from early import PLAIN_ENGLISH
from quality import parser_of_projects

STRAYS_A_PROJECT = 100


def main() -> None:
    arguments = parser_of_projects(__doc__).parse_args()
    projects = open_projects(arguments.corpus, arguments.queries, arguments.model)
    groups = ("Meant for another project", "Answered in the top five", "Not answered there")
    flagged: dict[str, list[bool]] = {group: [] for group in groups}
    for project in projects:
        strays = [
            q for other in projects if other is not project for q in other.queries if q.kind in PLAIN_ENGLISH
        ]
        for query in random.Random(0).sample(strays, min(STRAYS_A_PROJECT, len(strays))):
            flagged[groups[0]].append(not project.bench.search(TextRequest.of(query.query, DEPTH)).confident)
        for query in (each for each in project.queries if each.kind in PLAIN_ENGLISH):
            answer = project.bench.search(TextRequest.of(query.query, DEPTH))
            flagged[groups[1 if query.reciprocal_rank(answer.results) >= 1 / 5 else 2]].append(
                not answer.confident
            )
    print("| Queries in plain English | Count | Flagged |\n|---|---|---|")
    for group, flags in flagged.items():
        print(f"| {group} | {len(flags)} | {fmean(flags):.1%} |")


if __name__ == "__main__":
    main()
