"""What a segment holds of files that are not code: texts, settings, SQL statements and API operations."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import msgspec
import numpy as np
import xxhash

from concept_server.store.postings import POSTING, Postings, run_starts

_ROW = np.dtype([("file", "<i4"), ("place", "<u4"), ("entry_bytes", "<u4")])


class Resource(msgspec.Struct, frozen=True, array_like=True, gc=False):
    kind: Literal["text", "key", "statement", "operation", "reference"]
    key: str
    value: str
    """For a configuration key, only the variables that its value names. The value may be a password.

    For a reference to one of Android's texts, what refers to it, nearest first, as in `id/save id/row`.
    """
    line: int
    """From 1."""


_decode = msgspec.msgpack.Decoder(Resource).decode


@dataclass(frozen=True)
class Resources:
    rows: np.ndarray
    entries: np.ndarray
    terms: Postings

    @classmethod
    def of(cls, found: list[tuple[int, Resource, bytes]]) -> "Resources":
        """Each comes with the number of its file, and with its packed terms."""
        entries = [msgspec.msgpack.encode(resource) for _, resource, _ in found]
        rows = np.array(
            [(f, xxhash.xxh32_intdigest(e), len(e)) for (f, _, _), e in zip(found, entries, strict=True)],
            _ROW,
        )
        terms = np.frombuffer(b"".join(own for _, _, own in found), "<u8")
        order = terms.argsort(kind="stable")
        owners = np.repeat(np.arange(len(found)), [len(own) // 8 for _, _, own in found])[order]
        starts = run_starts(terms[order], owners)
        postings = np.zeros(len(starts), POSTING)
        postings["row"] = owners[starts]
        return cls(
            rows, np.frombuffer(b"".join(entries), np.uint8), Postings.of(terms[order][starts], postings)
        )

    def at(self, row: int) -> Resource:
        return _decode(self.entries.data[self._ends[row - 1] if row else 0 : self._ends[row]])

    @cached_property
    def _ends(self) -> np.ndarray:
        return self.rows["entry_bytes"].cumsum(dtype=np.int64)
