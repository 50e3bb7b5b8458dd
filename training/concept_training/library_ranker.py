"""Examples for the second ranker, whose score is added for a library's declarations."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from concept_model.errors import UserError
from concept_model.languages import language_of
from concept_server.settings import Settings
from concept_server.workbench import BONUSES, Snapshot, Workbench
from concept_training.labelled import LabelledQuery, Project, read_queries
from concept_training.ranker_examples import Example, example_of

_NOT_PUBLISHED = re.compile(r"(?:^|/)(?:tests?|[\w-]+-(?:tests|testlib|gwt)|android|examples?|samples)/")
# Of the queries: asked with a workspace in scope too; before the internals' vectors; before any vector.
_WITH_A_WORKSPACE, _API_VECTORS_ONLY, _NO_VECTORS = 0.5, 0.3, 0.15


@dataclass(frozen=True)
class _Case:
    project: str
    query: LabelledQuery
    snapshot: Snapshot
    as_labelled: bool = False


def packed(tree: Path, folder: Path) -> Path:
    """An archive in `folder` with what a sources jar would hold of the tree."""
    if not tree.is_dir():
        raise UserError(f"{tree}: no such folder")
    with zipfile.ZipFile(path := folder / f"{tree.name}.zip", "w", strict_timestamps=False) as archive:
        for file in sorted(each for each in tree.rglob("*") if language_of(each) and each.is_file()):
            if not _NOT_PUBLISHED.search(name := file.relative_to(tree).as_posix()):
                archive.write(file, name)
    return path


def open_library(corpus: Path, query_file: Path, archives: Path, model: Path | None) -> Project:
    """`NAME.jsonl` holds the queries for the tree `corpus/NAME`."""
    queries = read_queries(query_file)
    bench = Workbench(
        [], Settings(model=str(model or ""), libraries=(str(packed(corpus / query_file.stem, archives)),))
    )
    return Project(query_file.stem, bench, queries)


def collect(libraries: Sequence[Project], workspaces: Sequence[Project], seed: int = 0) -> list[Example]:
    """Questions for a library, and questions for a workspace that a library's code must not answer."""
    random = np.random.default_rng(seed)
    cases = []
    for library in libraries:
        alone = library.bench.snapshot
        mixed = [Snapshot(workspace.bench.snapshot.views + alone.views) for workspace in workspaces]
        api_only = alone.with_vectors_only_at(~alone.internal)
        cold = alone.with_vectors_only_at(np.zeros_like(alone.live))
        for query in library.queries:
            cases.append(_Case(library.name, query, alone, as_labelled=True))
            which = int(random.integers(len(workspaces)))
            for chance, other in (
                (_WITH_A_WORKSPACE, mixed[which]),
                (_API_VECTORS_ONLY, api_only),
                (_NO_VECTORS, cold),
            ):
                cases += [_Case(library.name, query, other)] * (random.random() < chance)
            if random.random() < _WITH_A_WORKSPACE:
                own = workspaces[which].queries
                cases.append(_Case(workspaces[which].name, own[random.integers(len(own))], mixed[which]))
    bench = libraries[0].bench
    examples = [_example(case, bench) for case in tqdm(cases, "queries", leave=False, disable=None)]
    return [example for example in examples if example]


def _example(case: _Case, bench: Workbench) -> Example | None:
    found = bench.retrieve(case.query.query, case.snapshot)
    if not (example := example_of(case.project, case.query, found, case.as_labelled)):
        return None
    first = bench.model.rankers.main.plus(BONUSES)
    scores = first.scores_of(example.inputs[:, [example.signals.index(name) for name in first.signals]])
    return replace(example, fixed_scores=scores, is_scored=case.snapshot.in_library[found.rows])
