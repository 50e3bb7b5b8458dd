"""Which declaration a place in a file stands for."""

import re

from concept_model.source import Position
from concept_server.links.calls.edges import Calls
from concept_server.links.rows import is_callable
from concept_server.store.snapshot import Snapshot

Place = tuple[int, int]
"""A line and a column in characters, both from 0."""
_IN_A_NAME = re.compile(r"[\w$]*")


def method_at(snapshot: Snapshot, rows: list[int], place: Place) -> int | None:
    """Of one file's rows: the method that is named there or on that line, or else the innermost around it."""
    methods = [row for row in _on_line(snapshot, rows, place[0]) if is_callable(snapshot, row)]
    named_here = [row for row in methods if snapshot.entry(row).name_start.line == place[0]]
    return next(iter(_named_at(snapshot, methods, place) or named_here or methods[::-1]), None)


def declaration_at(snapshot: Snapshot, rows: list[int], place: Place) -> int | None:
    """The one whose name stands there, as in a call, or else the one around it."""
    around = _on_line(snapshot, rows, place[0])
    if named := _named_at(snapshot, around, place):
        return named[0]
    calls = Calls.of(snapshot)
    for site in (site for row in around[::-1] for site in calls.callees(row) + calls.used(row)):
        text = snapshot.text(site.source)
        line, start = _place(text.position(site.offset))
        if line == place[0] and start <= place[1] and _IN_A_NAME.fullmatch(text.line(line), start, place[1]):
            return site.target
    method = method_at(snapshot, rows, place)
    return next(iter(around[::-1]), None) if method is None else method


def _on_line(snapshot: Snapshot, rows: list[int], line: int) -> list[int]:
    """Outermost first."""
    return [row for row in rows if snapshot.entry(row).start.line <= line <= snapshot.entry(row).end.line]


def _named_at(snapshot: Snapshot, rows: list[int], place: Place) -> list[int]:
    entries = {row: snapshot.entry(row) for row in rows}
    return [row for row, each in entries.items() if _place(each.name_start) <= place <= _place(each.name_end)]


def _place(position: Position) -> Place:
    return position.line, position.utf32
