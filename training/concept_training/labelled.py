"""Labelled queries, and their score through the real search."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from concept_model.errors import UserError
from concept_server.service import Result
from concept_server.settings import Settings
from concept_server.workbench import Workbench
from concept_training.jsonl import read_jsonl

DEPTH = 10


class Label(msgspec.Struct, frozen=True):
    path: str
    line: int
    """The 1-based line of the declaration's name."""


class LabelledQuery(msgspec.Struct, frozen=True):
    query: str
    relevant: list[Label]
    kind: str = "other"

    def accepts(self, path: str, line: int) -> bool:
        return Label(path, line) in self.relevant

    def reciprocal_rank(self, results: Iterable[Result]) -> float:
        for rank, result in enumerate(results, 1):
            if rank <= DEPTH and self.accepts(result.path, result.name_start.line + 1):
                return 1 / rank
        return 0.0


@dataclass(frozen=True)
class Project:
    """A source tree, fully indexed with one model, and the queries about it."""

    name: str
    bench: Workbench
    queries: list[LabelledQuery]

    @classmethod
    def open(
        cls, tree: Path, queries: list[LabelledQuery], model: Path | None, libraries: tuple[str, ...] = ()
    ) -> "Project":
        if not tree.is_dir():
            raise UserError(f"{tree}: no such folder")
        return cls(
            tree.name, Workbench([tree], Settings(model=str(model or ""), libraries=libraries)), queries
        )

    def reciprocal_ranks(self, search: Callable[[Workbench, str], list[Result]] | None = None) -> list[float]:
        search = search or (lambda bench, query: bench.results(query, DEPTH))
        return [each.reciprocal_rank(search(self.bench, each.query)) for each in self.queries]


def read_queries(file: Path) -> list[LabelledQuery]:
    return list(read_jsonl(file, LabelledQuery))


def open_projects(
    corpus: Path, query_files: list[Path], model: Path | None, libraries: tuple[str, ...] = ()
) -> list[Project]:
    """`NAME.jsonl` holds the queries for the tree `corpus/NAME`."""
    return [Project.open(corpus / file.stem, read_queries(file), model, libraries) for file in query_files]
