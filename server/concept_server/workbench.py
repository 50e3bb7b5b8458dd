"""What training and the benchmarks may use of the server, beside `service` and `settings`."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TypeVar

from concept_server.cli.progress import ProgressBars
from concept_server.files.discovery import scan
from concept_server.files.encodings import read_file
from concept_server.indexing.traits import file_traits
from concept_server.indexing.workers import Workers, worker_count
from concept_server.links.calls.edges import Calls
from concept_server.search import pipeline
from concept_server.search.query import parse_query
from concept_server.search.rank.judge import evidence
from concept_server.search.rank.ranker import Ranker, RankerWeights, table
from concept_server.search.rank.scoring import BONUSES, Scoring
from concept_server.search.rank.signals import signals
from concept_server.search.results import describe
from concept_server.search.retrieve.candidates import Retrieval, retrieve
from concept_server.search.retrieve.keywords import STOP_WORDS, inverse_frequency
from concept_server.search.retrieve.shortlist import best
from concept_server.search.retrieve.word_table import PART_FIELDS, WordTable, weights_in_code
from concept_server.search.similar import lookalikes
from concept_server.service import Result, Service, TextRequest
from concept_server.settings import Settings
from concept_server.store import terms
from concept_server.store.row_words import ranges
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import Trait

__all__ = [
    "BONUSES",
    "PART_FIELDS",
    "STOP_WORDS",
    "Calls",
    "Ranker",
    "RankerWeights",
    "Retrieval",
    "Scoring",
    "Snapshot",
    "Trait",
    "WordTable",
    "Workbench",
    "best",
    "describe",
    "evidence",
    "file_traits",
    "in_workers",
    "inverse_frequency",
    "lookalikes",
    "ranges",
    "read_file",
    "scan",
    "signals",
    "table",
    "terms",
    "weights_in_code",
]

Input = TypeVar("Input")
Output = TypeVar("Output")


class Workbench(Service):
    """A fully indexed workspace. Its stages can also be run on another snapshot, such as a part of it."""

    def __init__(self, roots: list[Path], settings: Settings | None = None) -> None:
        with ProgressBars() as bars:
            super().__init__(roots, settings, bars.show)
            self.index()

    @property
    def snapshot(self) -> Snapshot:
        return self.scopes.snapshot()

    def retrieve(self, query: str, snapshot: Snapshot | None = None) -> Retrieval:
        encoder, table = self.model.embedder.encoder, self.model.rankers.word_table
        return retrieve(parse_query(query), snapshot or self.snapshot, encoder, table)

    def results_without_links(self, query: str, limit: int = 10) -> list[Result]:
        """By words and vectors alone."""
        if not len((found := self.retrieve(query)).rows):
            return []
        chosen, beliefs = Scoring(replace(found, heirs={}), self.model.rankers).best(limit)
        return describe(found.snapshot, found.rows[chosen], beliefs)

    def results(self, query: str, limit: int = 10, snapshot: Snapshot | None = None) -> list[Result]:
        return self.findings(query, limit, snapshot).results

    def findings(self, query: str, limit: int = 10, snapshot: Snapshot | None = None) -> pipeline.Findings:
        return pipeline.search(TextRequest.of(query, limit), snapshot or self.snapshot, self.model)


def in_workers(
    work: Callable[[Input], Output], inputs: list[Input], processes: int = 0
) -> Iterator[tuple[Input, Output]]:
    """In the order of finishing."""
    wake: SimpleQueue[None] = SimpleQueue()
    workers: Workers[Input] = Workers(worker_count(processes), lambda: wake.put(None))
    waiting = inputs[::-1]
    try:
        while waiting or workers.running:
            while waiting and workers.has_room:
                workers.submit(each := waiting.pop(), partial(work, each))
            wake.get()
            yield from ((each, future.result()) for each, future in workers.finished())
    finally:
        workers.close()
