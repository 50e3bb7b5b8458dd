"""What the workspace graph says about a place in a file. It needs no vectors, and never waits."""

from collections.abc import Iterable
from pathlib import Path

from concept_server.links.around.nodes import Direction, Node
from concept_server.links.around.pointing import Place, declaration_at, method_at
from concept_server.links.around.walk import graph_around
from concept_server.links.relations import name_for
from concept_server.search.query import Scope
from concept_server.service.service import Service
from concept_server.store.snapshot import Snapshot


def workspace_graph(
    service: Service, file: Path, place: Place, directions: Iterable[Direction], depth: int = 1
) -> Node | None:
    """None outside a method, and in a file that is not indexed."""
    snapshot, rows, _ = _rows_of(service, file)
    if (row := method_at(snapshot, rows, place)) is None:
        return None
    nodes = [root := graph_around(snapshot, row, directions, depth)]
    for node in nodes:
        nodes += [each for own in node.neighbours.values() for each in own]
    for origin, source in {(node.spot.origin, node.spot.source) for node in nodes}:
        if source:
            source.make_openable(origin)
    return root


def callers_query(service: Service, file: Path, place: Place) -> str | None:
    """The query that lists the callers of what is named at that place, or of the declaration around it."""
    snapshot, rows, scope = _rows_of(service, file)
    if (row := declaration_at(snapshot, rows, place)) is None:
        return None
    return f"scope:{scope} " * bool(scope) + f"callers:{name_for(snapshot, row)}"


def _rows_of(service: Service, file: Path) -> tuple[Snapshot, list[int], Scope | None]:
    """The project's dependencies are looked at only for a file of theirs."""
    service.scopes.workspace.buffers.index_small_ones()
    scope: Scope | None
    for scope in (None, "all"):
        snapshot = service.scopes.snapshot(scope).whole
        if rows := snapshot.rows_in(file).tolist():
            break
    return snapshot, rows, scope
