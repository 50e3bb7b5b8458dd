"""Gathers a method's neighbours, and theirs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import get_args

from concept_server.links.around.database import statement_nodes
from concept_server.links.around.nodes import Direction, Node, NodeKind, Spot
from concept_server.links.around.texts import text_nodes
from concept_server.links.calls.edges import Calls, Site
from concept_server.links.entry_points.routes.builders import routes_to
from concept_server.links.entry_points.routes.handlers import route_of
from concept_server.links.rows import is_value, with_nested
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import UNLIKELY, Trait


def graph_around(snapshot: Snapshot, row: int, directions: Iterable[Direction], depth: int) -> Node:
    """A method that turns up twice has its neighbours only once, where it is nearest."""
    root = Node.of("method", snapshot, row)
    for direction in directions:
        level, seen = [root], set[int]()
        for _ in range(depth):
            for node in level:
                if node.row is not None and node.row not in seen:
                    seen.add(node.row)
                    node.neighbours[direction] = _neighbours(snapshot, node.row, direction)
            if not (level := [each for node in level for each in node.neighbours.get(direction, [])]):
                break
    return root


def _neighbours(snapshot: Snapshot, row: int, direction: Direction) -> list[Node]:
    found: dict[object, Node] = {}
    for node in (_incoming if direction == "incoming" else _outgoing)(snapshot, row):
        found.setdefault((node.kind, node.title, node.row), node)
    nodes = sorted(found.values(), key=lambda node: get_args(NodeKind).index(node.kind))
    titles = Counter((node.kind, node.title) for node in nodes)
    for node in nodes:
        if node.row is not None and titles[node.kind, node.title] > 1:  # overloads
            parameters = snapshot.entry(node.row).signature.partition(f"{snapshot.entry(node.row).name}(")[2]
            node.detail = node.detail or (parameters and f"({parameters}")
    return nodes


def _incoming(snapshot: Snapshot, row: int) -> Iterator[Node]:
    calls = Calls.of(snapshot)
    yield from _routes(snapshot, row, "incoming")
    callers = sorted(calls.callers(row), key=lambda site: _is_minor(snapshot, site.source))
    for route in routes_to(snapshot, row, [site.source for site in callers]):
        yield Node("route", str(route), Spot.in_code(snapshot, row, route.offset))
    for site in callers:
        yield Node.of("caller", snapshot, site.source, site.offset)
    yield from (Node.of("overridden", snapshot, each) for each in calls.overridden(row))


def _outgoing(snapshot: Snapshot, row: int) -> Iterator[Node]:
    calls, own = Calls.of(snapshot), with_nested(snapshot, row)
    yield from _routes(snapshot, row, "outgoing")
    for each in sorted(calls.implementations(row), key=lambda each: _is_minor(snapshot, each)):
        yield Node.of("implementation", snapshot, each)
    callees = [site for each in own for site in calls.callees(each)]
    used = [site for each in own for site in calls.used(each)]
    getters = [site for site in callees if snapshot.columns["traits"][site.target] & Trait.ACCESSOR.value]
    used += [Site(row, each.target, site.offset) for site in getters for each in calls.used(site.target)]
    yield from statement_nodes(snapshot, row, used)
    yield from text_nodes(snapshot, row, used)
    for site in sorted(callees, key=lambda site: _interest_in(snapshot, site)):
        yield Node.of("callee", snapshot, site.target)


def _routes(snapshot: Snapshot, row: int, direction: Direction) -> Iterator[Node]:
    """A method that nothing implements is an HTTP client's, as in Retrofit, and sends its request."""
    if route := route_of(snapshot, row):
        is_abstract = snapshot.columns["traits"][row] & Trait.NO_BODY.value
        sends = bool(is_abstract) and not Calls.of(snapshot).implementations(row)
        if sends == (direction == "outgoing"):
            yield Node("route", route, Spot.in_code(snapshot, row))


def _is_minor(snapshot: Snapshot, row: int) -> bool:
    return bool(snapshot.columns["traits"][row] & UNLIKELY)


def _interest_in(snapshot: Snapshot, call: Site) -> tuple[bool, int]:
    """In the order of the text, but getters and setters last: only the first few may be shown."""
    is_accessor = snapshot.columns["traits"][call.target] & Trait.ACCESSOR.value
    return bool(is_accessor) or is_value(snapshot, call.target), call.offset
