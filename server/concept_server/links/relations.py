"""The callers, callees or implementations of a declaration that a query names."""

import re
from collections.abc import Iterator
from typing import Literal

from concept_server.links.calls.edges import Calls
from concept_server.links.link import Link
from concept_server.links.rows import is_type, is_value, kind_of, members_of, rows_with, title_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot

Relation = Literal["callers", "callees", "implementations"]
MAX_NAMESAKES = 50


def named(snapshot: Snapshot, written: str) -> list[int]:
    """For `method`, `Class.method`, `Class#method()` or `a.b.Class`; with `:12`, the one on that line."""
    line = re.search(r":(\d{1,9})$", written)
    *before, name = re.split(r"\.|#|::|\$", re.sub(r"\(.*|:\d+$", "", written))
    rows = rows_with(snapshot, terms.name_term(*before[-1:], name))
    if package := "/".join(each for each in before if each.islower()):
        rows = [row for row in rows if package in snapshot.location(row)[1].path] or rows
    entries = {row: snapshot.entry(row) for row in rows[: 20 * MAX_NAMESAKES]}
    rows = [row for row, entry in entries.items() if entry.name == name] or list(entries)
    return [row for row in rows if not line or entries[row].name_start.line + 1 == int(line[1])][
        :MAX_NAMESAKES
    ]


def name_for(snapshot: Snapshot, row: int) -> str:
    """How a query names this declaration and no overload of it."""
    title = title_of(snapshot, row)
    return title if named(snapshot, title) == [row] else f"{title}:{snapshot.entry(row).name_start.line + 1}"


def related(snapshot: Snapshot, relation: Relation, rows: list[int]) -> Iterator[Link]:
    calls = Calls.of(snapshot)
    for row in rows:
        title = title_of(snapshot, row)
        if relation == "implementations":
            yield from (Link(each, 0, "implements", title) for each in calls.implementations(row))
        elif relation == "callees":
            for site in calls.callees(row):
                reason = f"{title}, line {snapshot.text(row).position(site.offset).line + 1}"
                yield Link(site.target, 0, "calledBy", reason)
        else:
            members = members_of(snapshot, row) if is_type(snapshot, row) else []
            for target in (row, *(each for each in members if kind_of(snapshot, each) == "constructor")):
                sites = calls.users(target) if is_value(snapshot, target) else calls.callers(target)
                yield from (Link(site.source, 0, "calls", title, site.offset) for site in sites)
