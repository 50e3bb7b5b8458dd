"""Plans and does the work of giving declarations their vectors."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from concept_model.bundle import Bundle
from concept_model.declarations import Declaration
from concept_model.embedder import Embedder
from concept_model.inputs import declaration_graph
from concept_model.java.declarations import parse_file
from concept_model.source import SourceError
from concept_server.index.builder import content_key
from concept_server.index.part import Part
from concept_server.index.sketch import sketch
from concept_server.index.sources import Origin, Source
from concept_server.index.traits import UNLIKELY

_ROWS_A_JOB = 512
_embedders: dict[str, Embedder] = {}

Rows = tuple[Part, np.ndarray]


@dataclass(frozen=True, eq=False)
class EmbeddingJob:
    bundle: Bundle
    origin: Origin
    sources: list[Source]
    keys: set[int]

    @classmethod
    def of(cls, bundle: Bundle, part: Part, rows: np.ndarray) -> "EmbeddingJob":
        files = [part.segment.files[number] for number in np.unique(part.segment.rows["file"][rows])]
        return cls(
            bundle, part.origin, [Source(file.path, file.version) for file in files], set(part.keys(rows))
        )


def embedder_for(bundle: Bundle) -> Embedder:
    """The process's one loaded model."""
    embedder = _embedders.get(bundle.fingerprint) or Embedder(bundle)
    if bundle.fingerprint not in _embedders:
        _embedders.clear()
        _embedders[bundle.fingerprint] = embedder
    return embedder


def embed(job: EmbeddingJob) -> dict[int, bytes]:
    """Reads the files again, which costs little beside the model and keeps their text out of the index."""
    wanted = {}
    for source in job.sources:
        with suppress(SourceError):  # it changed since; the next refresh reports it
            for declaration in parse_file(source.text(job.origin)).declarations:
                if (key := content_key(declaration)) in job.keys:
                    wanted[key] = declaration
    return dict(zip(wanted, records_of(list(wanted.values()), job.bundle), strict=True))


def records_of(declarations: list[Declaration], bundle: Bundle) -> list[bytes]:
    graphs = list(map(declaration_graph, declarations))
    vectors = embedder_for(bundle).embed(declarations, graphs)
    return [v.tobytes() + sketch(g, d.body) for d, g, v in zip(declarations, graphs, vectors, strict=True)]


def likely_answers_first(parts: list[Part]) -> Iterator[Rows]:
    """Batches of rows without vectors, with tests, generated code and libraries' internals last."""
    for unlikely in (False, True):
        for part in parts:
            rows = part.missing_rows()
            is_unlikely = part.segment.rows["traits"][rows] & UNLIKELY != 0
            yield from batches(part, rows[is_unlikely == unlikely])


def batches(part: Part, rows: np.ndarray) -> Iterator[Rows]:
    files = part.segment.rows["file"][rows]
    start = 0
    while start < len(rows):
        # Ending with a whole file saves parsing it twice.
        last_file = files[min(start + _ROWS_A_JOB, len(rows)) - 1]
        end = min(int(files.searchsorted(last_file, side="right")), start + 8 * _ROWS_A_JOB)
        yield part, rows[start:end]
        start = end
