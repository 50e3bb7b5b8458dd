"""Whether reasons are true: takes what each one quotes out of the code, and searches again."""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median

from concept_model.java.keywords import KEYWORDS
from concept_model.source import read_source
from concept_model.words import tokens
from concept_server.service import Result, TextRequest
from concept_server.workbench import Scoring, Workbench
from concept_training.labelled import open_projects
from quality import DEV_QUERIES

_QUOTING = ("name", "identifier", "doc", "comment", "string", "message", "calls", "meaning")
_CONTROL = "any other identifier"


def score(bench: Workbench, query: str, result: Result) -> float:
    """In log-odds above the median candidate. The lowest there is, if it is no longer a candidate."""
    bench.search(TextRequest.of(query))  # takes in the edit
    found = bench.retrieve(query)
    scores = Scoring(found, bench.model.rankers).scores
    in_file = set(found.snapshot.rows_in(result.file).tolist())
    for row, entry, value in zip(found.rows.tolist(), found.entries, scores, strict=True):
        if row in in_file and entry.name_start.line == result.name_start.line:
            return value - median(scores)
    return scores.min() - median(scores)


def score_without(bench: Workbench, query: str, result: Result, quoted: str) -> float:
    """With the text replaced in the declaration and the comment before it, as an unsaved edit."""
    lines = read_source(result.file).split("\n")
    first = result.start.line
    while first and lines[first - 1].lstrip().startswith(("*", "/")):
        first -= 1
    for number in range(first, result.end.line + 1):
        lines[number] = re.sub(re.escape(quoted.rstrip("…")), "x", lines[number], flags=re.IGNORECASE)
    bench.edit(result.file, "\n".join(lines))
    try:
        return score(bench, query, result)
    finally:
        bench.discard(result.file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds the projects")
    changes: dict[str, list[float]] = defaultdict(list)
    dice = random.Random(0)
    for project in open_projects(parser.parse_args().corpus, DEV_QUERIES, None):
        bench = project.bench
        for query in (each.query for each in project.queries):
            for result in [
                r for r in bench.search(TextRequest.of(query, 1, detail="full")).results if r.kind == "method"
            ]:
                tried = [(kind, text) for kind, text in result.reasons if kind in _QUOTING and text]
                code = read_source(result.file).split("\n")[result.name_start.line : result.end.line + 1]
                others = {
                    t for t in tokens(" ".join(code)) if len(t) > 3 and t.lower() not in result.why.lower()
                }
                if others := sorted(others - KEYWORDS - {result.name}):
                    tried.append((_CONTROL, dice.choice(others)))
                before = score(bench, query, result)
                for kind, text in tried:
                    changes[kind].append(score_without(bench, query, result, text) - before)
    print("| Taken out | Count | The score fell | Median change |\n|---|---|---|---|")
    for kind in (kind for kind in (*_QUOTING, _CONTROL) if changes[kind]):
        own = changes[kind]
        print(f"| {kind} | {len(own)} | {fmean(change < 0 for change in own):.0%} | {median(own):+.2f} |")


if __name__ == "__main__":
    main()
