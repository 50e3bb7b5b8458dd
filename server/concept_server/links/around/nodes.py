"""What the graph around a method is made of."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from concept_model.kinds import owner_of
from concept_model.source import Position
from concept_server.links.entry_points.routes.handlers import route_of
from concept_server.links.rows import is_callable, is_type, kind_of, title_of
from concept_server.store.snapshot import Snapshot
from concept_server.store.sources import Origin, Source

Direction = Literal["incoming", "outgoing"]
NodeKind = Literal[
    "method", "route", "caller", "overridden", "implementation", "sql", "table", "callee", "key", "message"
]  # fmt: skip
"""In the order in which neighbours are listed."""
_MAX_TITLE = 300


class Spot(NamedTuple):
    """A range in a file."""

    origin: Origin
    path: str
    start: Position
    end: Position
    source: Source | None = None
    """Of code, which may be a library's."""

    @classmethod
    def in_code(cls, snapshot: Snapshot, row: int, offset: int | None = None) -> "Spot":
        """A declaration's name, or a place in its file."""
        (origin, source), entry = snapshot.location(row), snapshot.entry(row)
        if offset is None:
            return cls(origin, source.path, entry.name_start, entry.name_end, source)
        at = snapshot.text(row).position(offset)
        return cls(origin, source.path, at, at, source)

    @classmethod
    def on_line(cls, origin: Origin, path: str, line: int) -> "Spot":
        """`line` counts from 1."""
        at = Position(line - 1, 0, 0, 0)
        return cls(origin, path, at, at)

    @property
    def file(self) -> Path:
        return self.origin.folder / self.path


@dataclass
class Node:
    kind: NodeKind
    """What it is to the node that lists it."""
    title: str
    spot: Spot
    """Where to look: for a caller its call, for a key its line in the configuration."""
    detail: str = ""
    row: int | None = None
    """Of a method or constructor. Only these have neighbours."""
    declaration: Spot | None = None
    neighbours: dict[Direction, list["Node"]] = field(default_factory=dict)
    """In the directions that were followed."""

    def __post_init__(self) -> None:
        self.title, self.detail = _one_line(self.title), _one_line(self.detail)

    @classmethod
    def of(cls, kind: NodeKind, snapshot: Snapshot, row: int, offset: int | None = None) -> "Node":
        is_construction = kind_of(snapshot, row) == "constructor" or (
            kind == "callee" and is_type(snapshot, row)
        )
        entry = snapshot.entry(row)
        constructed = entry.name if is_type(snapshot, row) else owner_of(entry.container)
        title = f"new {constructed}" if is_construction else title_of(snapshot, row)
        node = cls(kind, title, Spot.in_code(snapshot, row, offset))
        if is_callable(snapshot, row):
            node.row, node.declaration = row, Spot.in_code(snapshot, row)
            node.detail = route_of(snapshot, row) if kind == "caller" else ""
        return node

    def as_json(self) -> dict[str, object]:
        """All but its places and its neighbours, which each front writes in its own way."""
        library = self.spot.origin.library or None
        return {"kind": self.kind, "title": self.title, "detail": self.detail, "library": library}


def _one_line(text: str) -> str:
    """An escape in a literal may have left half a surrogate pair, which cannot be sent or printed."""
    text = " ".join(text.encode(errors="replace").decode().split())
    return text if len(text) <= _MAX_TITLE else text[: _MAX_TITLE - 1] + "…"
