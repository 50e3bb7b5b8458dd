"""Routes that annotations give: Spring MVC and WebFlux, JAX-RS, Micronaut, and servlets."""

from collections.abc import Iterator

from concept_server.links.calls.edges import Calls
from concept_server.links.entry_points.requests import VERBS, Request, fit
from concept_server.links.entry_points.routes.route import Route, joined
from concept_server.links.entry_points.values import Annotations, annotations_of
from concept_server.links.rows import annotated, is_type, members_of, parent_of
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import annotation_term
from concept_server.store.traits import Trait

_SPRING = {f"{verb.title()}Mapping": verb for verb in VERBS}
_MICRONAUT = {verb.title(): verb for verb in VERBS}
_OF_HANDLERS = (*_SPRING, "RequestMapping", *_MICRONAUT, *VERBS)
OF_CONTROLLERS = {"Controller", "RestController", "RequestMapping", "Path"}
_PATHS = ("value", "path", "uri", "uris", "urlPatterns")


def route_of(snapshot: Snapshot, row: int) -> Route | None:
    if (owner := parent_of(snapshot, row)) is None or not _has_routes(snapshot):
        return None
    declarers, classes = [row], annotations_of(snapshot, owner).names
    if "WebServlet" in classes:
        return next((route for route in _of_servlet(snapshot, owner) if route.row == row), None)
    if not OF_CONTROLLERS.isdisjoint(classes) and snapshot.columns["traits"][row] & Trait.OVERRIDE.value:
        declarers += Calls.of(snapshot).overridden(row)
    routes = (
        each
        for declarer in declarers
        for own in _own(snapshot, declarer)
        for each in _in(snapshot, owner, *own)
    )
    return next(routes, None)


def _has_routes(snapshot: Snapshot) -> bool:
    if "has routes" not in snapshot.derived:
        snapshot.derived["has routes"] = snapshot.counts(
            list(map(annotation_term, (*_OF_HANDLERS, "WebServlet")))
        ).any()
    return bool(snapshot.derived["has routes"])


def candidates(snapshot: Snapshot, request: Request) -> Iterator[Route]:
    calls = Calls.of(snapshot)
    for servlet in annotated(snapshot, "WebServlet"):
        yield from _of_servlet(snapshot, servlet)
    for row in annotated(snapshot, *_OF_HANDLERS):
        if is_type(snapshot, row) or (owner := parent_of(snapshot, row)) is None:
            continue
        for route, prefixes in _own(snapshot, row):
            if fit(route.path, request.segments) is None:  # then no prefix can help
                continue
            yield from _in(snapshot, owner, route, prefixes)
            if heirs := calls.implementations(owner):
                overrides = {parent_of(snapshot, each): each for each in calls.implementations(row)}
                for heir in heirs:
                    nearest = next(
                        (overrides[t] for t in (heir, *calls.overridden(heir)) if t in overrides), row
                    )
                    yield from _in(snapshot, heir, route._replace(row=nearest), prefixes)


def _own(snapshot: Snapshot, row: int) -> Iterator[tuple[Route, str]]:
    """A method's routes without its class's part, each with the annotation that would hold that part."""
    found = annotations_of(snapshot, row)
    for name in found.names:
        if name in _SPRING or name == "RequestMapping":
            verbs, holder, prefixes = (
                [_SPRING[name]] if name in _SPRING else found.words(name, "method"),
                name,
                "RequestMapping",
            )
        elif name in _MICRONAUT:
            verbs, holder, prefixes = [_MICRONAUT[name]], name, "Controller"
        elif name in VERBS:  # Retrofit gives the path to the verb, JAX-RS to @Path
            verbs, holder, prefixes = [name], "Path" if "Path" in found.names else name, "Path"
        else:
            continue
        yield from (
            (Route(row, tuple(verbs), path.partition("?")[0] if name in VERBS else path), prefixes)
            for path in _paths(found, holder)
        )


def _in(snapshot: Snapshot, owner: int, route: Route, annotation: str) -> Iterator[Route]:
    """With the prefixes of a class, or of the nearest supertype that has any."""
    found = annotations_of(snapshot, owner)
    if annotation not in found.names:
        above = (annotations_of(snapshot, each) for each in Calls.of(snapshot).overridden(owner))
        found = next((each for each in above if annotation in each.names), found)
    is_served = not snapshot.columns["traits"][route.row] & Trait.NO_BODY.value
    for prefix in _paths(found, annotation):
        path = joined(prefix, route.path)
        yield route._replace(path=path.replace("/{/", "{/").replace("/{?", "{?"), is_served=is_served)


def _of_servlet(snapshot: Snapshot, servlet: int) -> Iterator[Route]:
    names = {snapshot.entry(member).name: member for member in members_of(snapshot, servlet)}
    handlers = [(names[name], (verb,)) for verb in VERBS if (name := f"do{verb.title()}") in names]
    for pattern in _paths(annotations_of(snapshot, servlet), "WebServlet"):
        path = "/**/" + pattern if pattern.startswith("*") else pattern + "*" * pattern.endswith("/*")
        yield from (Route(row, verbs, path) for row, verbs in handlers)
        yield Route(names.get("service", servlet), (), path, is_served="service" in names or not handlers)


def _paths(found: Annotations, annotation: str) -> list[str]:
    return found.values(annotation, *_PATHS) or [""]
