"""From a request to the methods that handle it, and from a method to its route."""

from collections.abc import Iterator

from concept_server.links.entry_points.requests import Request, fit
from concept_server.links.entry_points.routes import annotations, builders, contracts
from concept_server.links.link import LIKELY, SURE, UNSURE, Link
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import UNLIKELY

_MAX_ROUTES = 6
_SOURCES = annotations, contracts, builders


def route_links(snapshot: Snapshot, request: Request) -> Iterator[Link]:
    scored = []
    for route in (route for source in _SOURCES for route in source.candidates(snapshot, request)):
        if (score := fit(route.path, request.segments)) is not None:
            has_verb = not (request.verb and route.verbs) or request.verb in route.verbs
            is_test = bool(snapshot.columns["traits"][route.row] & UNLIKELY)
            has_fixed_part = any(each and each.lower() in route.path.lower() for each in request.segments)
            if has_fixed_part or score >= 0:
                score += (
                    0.1 * (request.verb in route.verbs) - 1.5 * (not has_verb) - 0.5 * (not route.is_served)
                )
                scored.append((score - is_test, has_verb and has_fixed_part, route))
    scored.sort(key=lambda each: (-each[0], snapshot.columns["place"][each[2].row]))
    for score, is_sure, route in scored[:_MAX_ROUTES]:
        lead = (2 * SURE if is_sure else LIKELY) - 40 * (scored[0][0] - score)
        yield Link(route.row, max(lead, UNSURE + score - scored[0][0]), "route", str(route), route.offset)


def route_of(snapshot: Snapshot, row: int) -> str:
    """What a method handles, or nothing."""
    return str(annotations.route_of(snapshot, row) or contracts.route_of(snapshot, row) or "")
