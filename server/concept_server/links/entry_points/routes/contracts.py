"""Routes that an OpenAPI file gives. The build makes an interface of it, with a method for each operation."""

import re
from collections.abc import Iterator

from concept_server.links.entry_points.requests import Request, fit
from concept_server.links.entry_points.resources import resources_with
from concept_server.links.entry_points.routes.annotations import OF_CONTROLLERS
from concept_server.links.entry_points.routes.route import Route
from concept_server.links.entry_points.values import annotations_of
from concept_server.links.rows import kind_of, parent_of, rows_with
from concept_server.store import terms
from concept_server.store.resources import Resource
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import Trait

_IMPLEMENTS_AN_API = re.compile(r"(?:\bimplements|\bextends|:).*\wApi(?:Delegate|Service)?\b(?!\s*+\))")
_NO_HANDLER = (Trait.PRIVATE | Trait.STATIC | Trait.NO_BODY).value
_MAX_NAMESAKES = 200


def candidates(snapshot: Snapshot, request: Request) -> Iterator[Route]:
    for operation, _, _ in resources_with(snapshot, terms.ANY_OPERATION):
        if fit(operation.value.partition(" ")[2], request.segments) is not None:
            named = rows_with(snapshot, terms.name_term(operation.key), at_most=_MAX_NAMESAKES)
            yield from (_route(row, operation) for row in named if _may_handle(snapshot, row))


def route_of(snapshot: Snapshot, row: int) -> Route | None:
    named = resources_with(snapshot, terms.literal_term(snapshot.entry(row).name))
    routes = [_route(row, each) for each, _, _ in named if each.kind == "operation"]
    return min(routes) if routes and _may_handle(snapshot, row) else None


def _may_handle(snapshot: Snapshot, row: int) -> bool:
    """A service often has a method of the same name."""
    owner = parent_of(snapshot, row)
    if owner is None or kind_of(snapshot, row) != "method" or snapshot.columns["traits"][row] & _NO_HANDLER:
        return False
    if not OF_CONTROLLERS.isdisjoint(annotations_of(snapshot, owner).names):
        return True
    overrides = snapshot.columns["traits"][row] & Trait.OVERRIDE.value
    return bool(overrides and _IMPLEMENTS_AN_API.search(snapshot.entry(owner).signature))


def _route(row: int, operation: Resource) -> Route:
    verb, _, path = operation.value.partition(" ")
    return Route(row, (verb,), path)
