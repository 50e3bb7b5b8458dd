from collections.abc import Iterable
from typing import Literal, NamedTuple

LinkKind = Literal["route", "text", "key", "sql", "frame", "literal", "calls", "calledBy", "implements"]

SURE, NEXT, LIKELY, UNSURE = 10.0, 5.0, 1.0, -1.0
"""Leads: it is the answer; it uses the answer; it is probably the answer; it may be."""


class Link(NamedTuple):
    """A declaration that something in the query leads to."""

    row: int
    lead: float
    """How far it stands before the ranker's own best result, in log-odds."""
    kind: LinkKind
    text: str
    """What its reason says."""
    offset: int | None = None
    """Where in its file."""


def strongest(links: Iterable[Link]) -> list[Link]:
    """One for each row, the first of equals."""
    by_row: dict[int, Link] = {}
    for link in links:
        if link.row not in by_row or link.lead > by_row[link.row].lead:
            by_row[link.row] = link
    return list(by_row.values())
