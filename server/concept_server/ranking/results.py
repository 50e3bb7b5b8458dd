"""Orders the candidates and describes the best of them."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from concept_model.java.kinds import KINDS
from concept_model.java.source import Position
from concept_server.index.snapshot import Snapshot
from concept_server.ranking.candidates import Retrieval
from concept_server.ranking.ranker import Ranker
from concept_server.ranking.signals import signals

# Against the ranker's scores, which are log-odds.
EXACT_NAME_BONUS = 10.0
_OVERLOAD_PENALTY = 1.5
_CROWDING_PENALTY = 0.5
_FREE_RESULTS_A_FILE = 3


@dataclass(frozen=True)
class Result:
    root: Path
    path: str
    """Relative to `root`, with `/`."""
    name: str
    container: str
    kind: str
    signature: str
    summary: str
    start: Position
    name_start: Position
    end: Position
    score: float
    """The ranker's belief, from 0 to 1, that this is the answer."""


def ranked(found: Retrieval, ranker: Ranker, limit: int) -> list[Result]:
    if not len(found.rows):
        return []
    known = signals(found)
    scores = ranker.scores(known, len(found.rows)) + EXACT_NAME_BONUS * known["name.exact"]
    place = found.snapshot.columns["place"]
    # Rounding keeps equal candidates tied, whatever order they were summed in.
    scores = _spread_out(found, scores.astype(np.float64).round(3))
    order = np.lexsort((place[found.rows], -scores))[:limit]
    belief = np.exp(scores - scores.max())
    results = describe(found.snapshot, found.rows[order], belief[order] / belief.sum())
    return results + describe(found.snapshot, found.runners_up, np.zeros(len(found.runners_up)))


def describe(snapshot: Snapshot, rows: np.ndarray, scores: np.ndarray) -> list[Result]:
    in_order = np.sort(rows)
    entries = dict(zip(in_order.tolist(), snapshot.entries(in_order), strict=True))
    results = []
    for row, score in zip(rows.tolist(), scores.tolist(), strict=True):
        e, kind = entries[row], KINDS[snapshot.columns["kind"][row]]
        root, path = snapshot.location(row)
        where = e.start, e.name_start, e.end
        results.append(Result(root, path, e.name, e.container, kind, e.signature, e.summary, *where, score))
    return results


def _spread_out(found: Retrieval, scores: np.ndarray) -> np.ndarray:
    """Lowers each further overload, and each further result from one file, so that they cannot crowd."""
    columns = found.snapshot.columns
    files = columns["file"][found.rows].tolist()
    by_file: Counter[int] = Counter()
    by_name: Counter[tuple[int, str]] = Counter()
    penalties = [0.0] * len(files)
    for index in np.lexsort((columns["place"][found.rows], -scores)).tolist():
        file, name = files[index], (files[index], found.entries[index].name)
        crowding = max(0, by_file[file] + 1 - _FREE_RESULTS_A_FILE)
        penalties[index] = _OVERLOAD_PENALTY * by_name[name] + _CROWDING_PENALTY * crowding
        by_file[file] += 1
        by_name[name] += 1
    return scores - penalties
