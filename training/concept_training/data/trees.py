"""Triplets from a tree of source files."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from concept_model.bundle import InputForm
from concept_model.declarations import Declaration
from concept_model.graph_inputs import PlainGraph
from concept_model.inputs import declaration_graph, declaration_text
from concept_model.languages import language_of_source
from concept_model.source import SourceError
from concept_server.settings import Settings
from concept_server.workbench import Trait, file_traits, read_file, scan
from concept_training.data.mining import mine
from concept_training.data.triplet import MAX_NODES, Triplet
from concept_training.labelled import LabelledQuery

_FILES_A_JOB = 100

Labels = dict[str, list[tuple[int, str, str]]]
"""By path: the line, the origin and the query."""


@dataclass(frozen=True)
class TreeJob:
    project: str
    root: Path
    paths: list[str]
    labels: Labels
    form: InputForm
    paper_only: bool


@dataclass
class Found:
    triplets: list[Triplet] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


def labels_of(queries: dict[str, list[LabelledQuery]]) -> Labels:
    """From queries by origin."""
    labels: Labels = {}
    for origin, listed in queries.items():
        for each in listed:
            # Training takes the best answers; scoring accepts them all.
            for label in each.relevant if origin == "check" else each.relevant[:2]:
                labels.setdefault(label.path, []).append((label.line, origin, each.query))
    return labels


def file_batches(root: Path, labels: Labels, max_files: int) -> Iterator[tuple[list[str], Labels]]:
    """Every labelled file, and others up to `max_files`."""
    paths = sorted(scan(root.resolve(), Settings()).files)
    random.Random(0).shuffle(paths)
    paths = sorted(sorted(paths, key=lambda path: path not in labels)[: max(max_files, len(labels))])
    for start in range(0, len(paths), _FILES_A_JOB):
        some = paths[start : start + _FILES_A_JOB]
        yield some, {path: labels[path] for path in some if path in labels}


def read_tree(job: TreeJob) -> Found:
    found = Found()
    for path in job.paths:
        language = language_of_source(path)
        try:
            text = read_file(job.root / path)
            declarations = language.parse(text).declarations
        except SourceError:
            found.dropped["unreadable file"] += 1
            continue
        found.triplets += _triplets(
            job,
            path,
            declarations,
            Trait(file_traits(job.root.resolve(), path, text, language)),
            found.dropped,
        )
    return found


def _triplets(
    job: TreeJob, path: str, declarations: list[Declaration], traits: Trait, dropped: Counter[str]
) -> Iterator[Triplet]:
    is_test = Trait.TEST in traits
    labels = job.labels.get(path, [])
    printable_path = path.encode(errors="replace").decode()
    for declaration in declarations:
        line = declaration.name_start.line + 1
        pairs = [("declaration", "", declaration)]
        pairs += [(origin, query, declaration) for at, origin, query in labels if at == line]
        if Trait.GENERATED not in traits:
            pairs += mine(declaration, is_test, dropped)
        if job.paper_only:
            pairs = [pair for pair in pairs if pair[0] == "javadoc"]
        graph = PlainGraph.of(declaration_graph(declaration) if pairs else None, MAX_NODES)
        for origin, query, shown in pairs:
            names = [shown.name if name == declaration.name else name for name in graph.names]
            code, own_graph = declaration_text(shown, job.form), PlainGraph(names, graph.types, graph.edges)
            yield Triplet(
                job.project, origin, printable_path, line, declaration.name, is_test, query, code, own_graph
            )
    lines = {declaration.name_start.line + 1 for declaration in declarations}
    dropped["label on no declaration"] += sum(line not in lines for line, _, _ in labels)
