"""What the ranker learns from: the candidates and signals that the real search gives for labelled queries."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from tqdm import tqdm

from concept_model.words import split_token
from concept_server.workbench import Retrieval, Snapshot, best, signals, table
from concept_training.labelled import Label, LabelledQuery, Project

_NAME_QUERY_SHARE = 0.12
SignalsOf = Callable[[Retrieval], dict[str, np.ndarray | float]]


@dataclass(frozen=True)
class Example:
    """One query's candidates."""

    project: str
    as_labelled: bool
    """Whether this is a labelled query on the whole, complete index."""
    signals: list[str]
    inputs: np.ndarray
    relevant: np.ndarray
    cosine: float
    """Of the closest right answer."""
    fixed_scores: np.ndarray | None = None
    """From another ranker, which this one adds to where `is_scored`."""
    is_scored: np.ndarray | None = None


def collect(projects: Sequence[Project], seed: int = 0, signals_of: SignalsOf = signals) -> list[Example]:
    """Each query on the whole index. Some also on a cold or a tiny one, which the ranker must handle too."""
    random = np.random.default_rng(seed)
    examples = []
    for project in projects:
        snapshot = project.bench.snapshot
        queries = project.queries + list(_name_queries(snapshot, len(project.queries), random))
        for number, labelled in enumerate(tqdm(queries, project.name, leave=False, disable=None)):
            found = project.bench.retrieve(labelled.query)
            example = partial(example_of, project.name, labelled, signals_of=signals_of)
            examples.append(example(found, number < len(project.queries)))
            others = [_partly_embedded(found, random)] if random.random() < 0.4 else []
            others += [_few_files(snapshot, labelled, random)] if random.random() < 0.3 else []
            examples += [example(project.bench.retrieve(labelled.query, other), False) for other in others]
    return [example for example in examples if example]


def example_of(
    project: str,
    labelled: LabelledQuery,
    found: Retrieval,
    as_labelled: bool,
    signals_of: SignalsOf = signals,
) -> Example | None:
    if not len(found.rows):
        return None
    files = found.snapshot.columns["file"][found.rows]
    places = zip(files, found.entries, strict=True)
    relevant = np.array([labelled.accepts(found.snapshot.paths[f], e.name_start.line + 1) for f, e in places])
    known = signals_of(found)
    return Example(
        project,
        as_labelled=as_labelled,
        signals=list(known),
        inputs=np.ascontiguousarray(table(known, list(known), len(found.rows))),
        relevant=relevant,
        cosine=float(found.cosine[relevant].max(initial=-1)),
    )


def _name_queries(snapshot: Snapshot, labelled: int, random: np.random.Generator) -> Iterator[LabelledQuery]:
    """Names typed as words. They also reach the plain declarations that labelled queries skip."""
    rows = np.flatnonzero(snapshot.live)
    places: dict[tuple[str, ...], list[Label]] = {}
    for row, entry in zip(rows.tolist(), snapshot.entries(rows), strict=True):
        if len(name := split_token(entry.name)) > 1 and name[0] != "test":
            places.setdefault(name, []).append(
                Label(snapshot.location(row)[1].path, entry.name_start.line + 1)
            )
    names = sorted(places)
    for index in random.permutation(len(names))[: int(_NAME_QUERY_SHARE * labelled)]:
        yield LabelledQuery(" ".join(names[index]), places[names[index]], "symbol")


def _few_files(snapshot: Snapshot, labelled: LabelledQuery, random: np.random.Generator) -> Snapshot:
    """A workspace of the answer's file and up to a few dozen others."""
    share = 2 ** random.uniform(0, 5) / snapshot.file_count
    wanted = {label.path for label in labelled.relevant[:1]}
    views = []
    for view in snapshot.views:
        kept = (random.random(len(view.live_files)) < share) | [path in wanted for path in view.segment.paths]
        views.append(view.with_live_files(view.live_files & kept))
    return Snapshot(views)


def _partly_embedded(found: Retrieval, random: np.random.Generator) -> Snapshot:
    """As in a cold start: no vectors, those of the best keyword matches, or those of some of the files."""
    snapshot = found.snapshot
    ready = np.zeros(len(snapshot.live), bool)
    stage = random.integers(3)
    if stage == 1:
        ready[best(found.keywords.bm25, int(random.integers(30, 300)), snapshot.columns["place"])] = True
    elif stage == 2:
        ready = (random.random(snapshot.file_count) < random.random())[snapshot.columns["file"]]
    return snapshot.with_vectors_only_at(ready)
