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
from concept_server.engine import Engine
from concept_server.index.unsaved import UnsavedFile
from concept_server.ranking.results import Result
from concept_server.ranking.scoring import Scoring
from concept_training.labelled import open_projects
from quality import DEV_QUERIES

_QUOTING = ("name", "identifier", "doc", "comment", "string", "message", "calls", "meaning")
_CONTROL = "any other identifier"


def score(engine: Engine, query: str, result: Result) -> float:
    """In log-odds above the median candidate. The lowest there is, if it is no longer a candidate."""
    found = engine.retrieve(query)
    scores = Scoring(found, engine.ranker).scores
    in_file = set(found.snapshot.rows_in(result.file).tolist())
    for row, entry, value in zip(found.rows.tolist(), found.entries, scores, strict=True):
        if row in in_file and entry.name_start.line == result.name_start.line:
            return value - median(scores)
    return scores.min() - median(scores)


def score_without(engine: Engine, query: str, result: Result, quoted: str) -> float:
    """With the text replaced in the declaration and the comment before it, as an unsaved edit."""
    lines = read_source(result.file).split("\n")
    first = result.start.line
    while first and lines[first - 1].lstrip().startswith(("*", "/")):
        first -= 1
    for number in range(first, result.end.line + 1):
        lines[number] = re.sub(re.escape(quoted.rstrip("…")), "x", lines[number], flags=re.IGNORECASE)
    engine.workspace.unsaved[result.file] = UnsavedFile("\n".join(lines))
    try:
        return score(engine, query, result)
    finally:
        engine.workspace.unsaved.clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds the projects")
    changes: dict[str, list[float]] = defaultdict(list)
    dice = random.Random(0)
    for project in open_projects(parser.parse_args().corpus, DEV_QUERIES, None):
        engine = project.engine
        for query in (each.query for each in project.queries):
            for result in [r for r in engine.search(query, 1, "full").results if r.kind == "method"]:
                tried = [(kind, text) for kind, text in result.reasons if kind in _QUOTING and text]
                code = read_source(result.file).split("\n")[result.name_start.line : result.end.line + 1]
                others = {
                    t for t in tokens(" ".join(code)) if len(t) > 3 and t.lower() not in result.why.lower()
                }
                if others := sorted(others - KEYWORDS - {result.name}):
                    tried.append((_CONTROL, dice.choice(others)))
                before = score(engine, query, result)
                for kind, text in tried:
                    changes[kind].append(score_without(engine, query, result, text) - before)
    print("| Taken out | Count | The score fell | Median change |\n|---|---|---|---|")
    for kind in (kind for kind in (*_QUOTING, _CONTROL) if changes[kind]):
        own = changes[kind]
        print(f"| {kind} | {len(own)} | {fmean(change < 0 for change in own):.0%} | {median(own):+.2f} |")


if __name__ == "__main__":
    main()
