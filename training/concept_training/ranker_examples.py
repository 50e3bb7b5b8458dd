"""What the ranker learns from: the candidates and signals that the real search gives for labelled queries."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from concept_model.words import split_token
from concept_server.workbench import Retrieval, Snapshot, Workbench, best, signals, table
from concept_training.labelled import Label, LabelledQuery, Project

STRAY = "meant for another project"
_NAME_QUERY_SHARE, _STRAY_SHARE = 0.08, 0.25
SignalsOf = Callable[[Retrieval], dict[str, np.ndarray | float]]


@dataclass(frozen=True)
class Example:
    """One query's candidates."""

    project: str
    kind: str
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


def collect(
    projects: Sequence[Project],
    seed: int = 0,
    signals_of: SignalsOf = signals,
    others: Sequence[Project] = (),
) -> list[Example]:
    """Each query on the whole index. Some also on a cold or a tiny one, which the ranker must handle too.

    Some queries of the other projects, or of `others`, show the judge what it looks like when nothing fits.
    """
    random = np.random.default_rng(seed)
    examples = []
    for project in projects:
        bench, snapshot = project.bench, project.bench.snapshot
        strays = [
            LabelledQuery(each.query, [], STRAY)
            for other in others or projects
            for each in other.queries
            if other.name != project.name
        ]
        queries = project.queries + list(_name_queries(snapshot, len(project.queries), random))
        queries += [strays[i] for i in random.permutation(len(strays))[: int(_STRAY_SHARE * len(queries))]]
        for number, labelled in enumerate(tqdm(queries, project.name, leave=False, disable=None)):
            snapshots = [snapshot]
            snapshots += [_partly_embedded(bench, labelled, random)] if random.random() < 0.45 else []
            snapshots += [_few_files(snapshot, labelled, random)] if random.random() < 0.15 else []
            for each in snapshots:
                as_labelled = each is snapshot and number < len(project.queries)
                found = bench.retrieve(labelled.query, each)
                examples.append(example_of(project.name, labelled, found, as_labelled, signals_of))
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
        labelled.kind,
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


def _partly_embedded(bench: Workbench, labelled: LabelledQuery, random: np.random.Generator) -> Snapshot:
    """As in a cold start: no vectors or those of some files, and perhaps those of the best candidates."""
    snapshot = bench.snapshot
    share = random.choice([0, 0, random.random() ** 3])
    ready = (random.random(snapshot.file_count) < share)[snapshot.columns["file"]]
    if random.random() < 0.5:
        found = bench.retrieve(labelled.query, snapshot.with_vectors_only_at(ready))
        ready[found.rows[best(found.blend, int(random.integers(15, 60)), found.rows)]] = True
    return snapshot.with_vectors_only_at(ready)
