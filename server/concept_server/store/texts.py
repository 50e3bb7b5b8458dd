"""A file's text as it was indexed, so that a search needs no disk and its lines always fit its rows."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import zstandard

from concept_model.language import Language
from concept_model.source import Position


def pack(text: str) -> bytes:
    return zstandard.compress(text.encode(errors="replace"), 1)


def unpack(packed: bytes | memoryview) -> bytes:
    return zstandard.decompress(packed) if len(packed) else b""


@dataclass(frozen=True, eq=False)
class FileText:
    data: bytes
    """UTF-8, with `\\n` for each line end. Offsets count its bytes."""
    language: Language
    derived: dict[Any, Any] = field(default_factory=dict)
    """Whatever was worked out from this text alone, kept for as long as it is."""

    @cached_property
    def _line_starts(self) -> np.ndarray:
        ends = np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n")) + 1
        return np.concatenate([[0], ends, [len(self.data) + 1]])

    @property
    def line_count(self) -> int:
        return len(self._line_starts) - 1

    def offset(self, position: Position) -> int:
        return int(self._line_starts[position.line]) + position.utf8

    def position(self, offset: int) -> Position:
        line = int(self._line_starts.searchsorted(offset, side="right")) - 1
        before = self.data[self._line_starts[line] : offset]
        text = before.decode(errors="ignore")
        return Position(line, len(before), len(text.encode("utf-16-le")) // 2, len(text))

    def line_span(self, line: int) -> tuple[int, int]:
        return int(self._line_starts[line]), int(self._line_starts[line + 1]) - 1

    def code_start(self, line: int) -> int:
        start, end = self.line_span(line)
        return end - len(self.data[start:end].lstrip())

    def line(self, line: int) -> str:
        return self.data[slice(*self.line_span(line))].decode()

    def between(self, start: Position, end: Position) -> bytes:
        return self.data[self.offset(start) : self.offset(end)]
