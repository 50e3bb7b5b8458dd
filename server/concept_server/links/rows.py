"""Small questions about a snapshot's declarations."""

import numpy as np

from concept_model.kinds import CALLABLE_KINDS, KINDS, TYPE_KINDS, owner_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import UNLIKELY


def rows_with(snapshot: Snapshot, *wanted: bytes, fields: int = 0, at_most: int = 5000) -> list[int]:
    """Those with any of the terms, in any of `fields` if given. Main code comes first, in a fixed order."""
    each = [
        hits.rows[hits.fields & fields != 0] if fields else hits.rows for hits in snapshot.hits(list(wanted))
    ]
    rows = np.unique(np.concatenate([np.empty(0, np.int64), *each]))
    is_unlikely = snapshot.columns["traits"][rows] & UNLIKELY != 0
    return rows[np.lexsort((snapshot.columns["place"][rows], is_unlikely))[:at_most]].tolist()


def annotated(snapshot: Snapshot, *names: str) -> list[int]:
    return rows_with(snapshot, *map(terms.annotation_term, names), at_most=50_000)


def kind_of(snapshot: Snapshot, row: int) -> str:
    return KINDS[snapshot.columns["kind"][row]]


def is_type(snapshot: Snapshot, row: int) -> bool:
    return kind_of(snapshot, row) in TYPE_KINDS


def is_callable(snapshot: Snapshot, row: int) -> bool:
    return kind_of(snapshot, row) in CALLABLE_KINDS


def is_value(snapshot: Snapshot, row: int) -> bool:
    """Whether it is a field, a property or a constant."""
    return kind_of(snapshot, row) not in (*TYPE_KINDS, *CALLABLE_KINDS)


def parent_of(snapshot: Snapshot, row: int) -> int | None:
    return row - int(back) if (back := snapshot.columns["to_parent"][row]) else None


def members_of(snapshot: Snapshot, row: int) -> list[int]:
    rows = np.arange(row + 1, snapshot.rows_of_file(snapshot.columns["file"][row]).stop)
    return rows[rows - snapshot.columns["to_parent"][rows] == row].tolist()


def with_nested(snapshot: Snapshot, row: int) -> list[int]:
    """Itself and all that is declared in it, such as the methods of anonymous classes."""
    return [row, *(each for member in members_of(snapshot, row) for each in with_nested(snapshot, member))]


def title_of(snapshot: Snapshot, row: int) -> str:
    entry = snapshot.entry(row)
    return f"{owner_of(entry.container)}.{entry.name}".lstrip(".")


def span_of(snapshot: Snapshot, row: int) -> tuple[int, int]:
    text, entry = snapshot.text(row), snapshot.entry(row)
    return text.offset(entry.start), text.offset(entry.end)


def innermost_at(snapshot: Snapshot, file: int, offset: int) -> int | None:
    """A comment belongs to the declaration that follows it."""
    around = None
    for row in snapshot.rows_of_file(file):
        start, end = span_of(snapshot, row)
        if start > offset:
            text = snapshot.text(row)
            since = text.data[text.line_span(text.position(offset).line)[0] : start]
            return row if all(line.strip()[:1] in b"/*" for line in since.split(b"\n")) else around
        around = row if offset < end else around
    return around
