"""Edits that an editor has not saved. They are indexed when a query needs them, and never stored."""

from dataclasses import dataclass

import numpy as np

from concept_model.bundle import Bundle
from concept_server.files.versions import FileVersion
from concept_server.index.builder import build_segment
from concept_server.index.embedding import EmbeddingJob, embed
from concept_server.index.part import Part, Vectors
from concept_server.index.sources import Origin, Source

# A query waits for these, so a large paste gets its vectors over several queries.
_MAX_NEW_VECTORS = 48


@dataclass(eq=False)
class UnsavedFile:
    text: str
    saved: bool = False
    """The disk has this text too, but its index may not have caught up."""
    part: Part | None = None
    """Of an earlier text, until `is_indexed`; most of its vectors still hold."""
    is_indexed: bool = False

    def indexed(self, origin: Origin, path: str, bundle: Bundle, on_disk: list[Part]) -> Part:
        source = Source(path, FileVersion(0), self.text)
        known = on_disk + ([self.part] if self.part else [])
        if self.part is None or not self.is_indexed:
            segment = build_segment(origin, [source])
            self.part = Part.whole(origin, segment, Vectors.missing(len(segment.rows), bundle.manifest))
            self.is_indexed = True
        missing = self.part.missing_rows()
        for other in known if len(missing) else []:
            missing = self.part.fill(missing, _records_of(other, path))
        if len(rows := missing[:_MAX_NEW_VECTORS]):
            self.part.fill(rows, embed(EmbeddingJob(bundle, origin, [source], set(self.part.keys(rows)))))
        return self.part


def _records_of(part: Part, path: str) -> dict[int, bytes]:
    rows = part.rows_of(path)
    rows = rows[part.vectors.ready[rows]]
    return dict(zip(part.keys(rows), map(np.ndarray.tobytes, part.vectors.records(rows)), strict=True))
