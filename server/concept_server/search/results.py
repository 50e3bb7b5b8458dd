"""What a search gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent
from typing import Literal, NamedTuple

import numpy as np

from concept_model.kinds import KINDS, TYPE_KINDS
from concept_model.source import Position
from concept_server.store.snapshot import Snapshot
from concept_server.store.sources import Origin, Source
from concept_server.store.texts import FileText

_MAX_MATCH = 240

ReasonKind = Literal[
    "name", "container", "identifier", "doc", "comment", "string", "message",
    "calls", "calledBy", "relation", "graph", "structure", "meaning", "file",
    "route", "text", "key", "sql", "frame", "literal", "implements", "inherits",
]  # fmt: skip

_WORDING: dict[ReasonKind, str] = {
    "name": "name: {}",
    "container": "in {}",
    "identifier": "uses {}",
    "doc": "doc: {}",
    "comment": "comment: {}",
    "string": "string: {}",
    "message": 'message "{}"',
    "calls": "calls {}",
    "calledBy": "called by {}",
    "relation": "graph: {}",
    "meaning": "close in meaning: {}",
    "route": "handles {}",
    "text": "shows {}",
    "key": "key {}",
    "sql": "SQL: {}",
    "frame": "stack trace: {}",
    "literal": 'holds "{}"',
    "implements": "implements {}",
    "inherits": "inherits the documentation of {}",
}
_WORDING_WITHOUT_TEXT: dict[ReasonKind, str] = {
    "graph": "concept graph",
    "structure": "same structure",
    "meaning": "close in meaning",
    "file": "in a file that matches",
}


class Reason(NamedTuple):
    kind: ReasonKind
    text: str = ""


class Match(NamedTuple):
    """From the place that answers to the end of its line."""

    start: Position
    end: Position
    text: str
    """The line without its indentation, or a piece of a very long one."""

    @classmethod
    def at(cls, text: FileText, offset: int) -> "Match":
        start = text.position(offset)
        line = text.line(start.line)
        shown = line[start.utf32 :] if len(line) > _MAX_MATCH else line
        return cls(start, text.position(text.line_span(start.line)[1]), shown.strip()[:_MAX_MATCH])


@dataclass
class Result:
    origin: Origin
    source: Source
    text: FileText = field(compare=False, repr=False)
    name: str
    container: str
    kind: str
    signature: str
    summary: str
    start: Position
    name_start: Position
    name_end: Position
    end: Position
    score: float
    """From 0 to 1: the ranker's belief that this is the answer, or the likeness of similar code."""
    internal: bool
    """In a library, and not part of its public API."""
    reasons: list[Reason] = field(default_factory=list)
    """Strongest first."""
    shares: dict[str, float] | None = None
    """What each signal added, if that was asked for."""
    match: Match | None = None
    route: str = ""
    """The requests that it handles, such as `GET /orders/{id}`."""

    @property
    def is_type(self) -> bool:
        return self.kind in TYPE_KINDS

    def around_the_match(self) -> list[tuple[int, str]]:
        """The matched line and its neighbours in the declaration, numbered from 1, with less indentation."""
        if not self.match:
            return []
        at = self.match.start.line
        numbers = [n for n in (at - 1, at, at + 1) if n == at or self.name_start.line < n < self.end.line]
        lines = [self.text.line(number).expandtabs(4) for number in numbers]
        lines = dedent("\n".join(line[:_MAX_MATCH] for line in lines)).split("\n")
        if len(self.text.line(at)) > _MAX_MATCH:
            lines[numbers.index(at)] = self.match.text
        return [(number + 1, line) for number, line in zip(numbers, lines, strict=True) if line.strip()]

    @property
    def path(self) -> str:
        """Within its workspace folder or its archive, with `/`."""
        return self.source.path

    @property
    def file(self) -> Path:
        return self.origin.folder / self.path

    @property
    def usable_path(self) -> str:
        """Relative to the folder that was searched, or absolute for a library's read-only copy."""
        return self.file.as_posix() if self.origin.archive else self.path.removeprefix(self.origin.focus)

    @property
    def title(self) -> str:
        return f"{self.container}.{self.name}" if self.container else self.name

    @property
    def library_label(self) -> str:
        return self.origin.library + ", not public" * self.internal

    @property
    def why(self) -> str:
        """The reasons in one line. Those that quote something come first, in case it is cut short."""
        texts: dict[ReasonKind, list[str]] = {}
        for kind, text in self.reasons:
            if text:
                texts.setdefault(kind, []).append(text)
        quoting = [_WORDING[kind].format(", ".join(own)) for kind, own in texts.items()]
        return " · ".join(quoting + [_WORDING_WITHOUT_TEXT[kind] for kind, text in self.reasons if not text])

    def as_json(self) -> dict[str, object]:
        """All but its place, which each front writes in its own way."""
        shares = {name: round(value, 4) for name, value in (self.shares or {}).items()}
        return {
            "name": self.name,
            "container": self.container,
            "kind": self.kind,
            "signature": self.signature,
            "summary": self.summary,
            "route": self.route or None,
            "score": round(self.score, 4),
            "library": self.origin.library or None,
            "internal": self.internal,
            "reasons": [{"kind": kind, "text": text} for kind, text in self.reasons],
            "why": self.why,
            **({"shares": shares} if self.shares is not None else {}),
        }


def describe(snapshot: Snapshot, rows: np.ndarray, scores: np.ndarray) -> list[Result]:
    kinds = snapshot.columns["kind"][rows].tolist()
    results = []
    for row, e, kind, score in zip(
        rows.tolist(), snapshot.entries(rows), kinds, scores.tolist(), strict=True
    ):
        what, where = (
            (e.name, e.container, KINDS[kind], e.signature, e.summary),
            (e.start, e.name_start, e.name_end, e.end),
        )
        results.append(
            Result(
                *snapshot.location(row),
                snapshot.text(row),
                *what,
                *where,
                score,
                bool(snapshot.internal[row]),
            )
        )
    return results
