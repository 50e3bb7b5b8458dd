"""Routes that code sets up: Spring's router functions, Ktor, Javalin, Vert.x and their like."""

from collections.abc import Iterator

import numpy as np

from concept_model.words import tokens
from concept_server.links.calls.edges import Calls
from concept_server.links.entry_points.requests import VERBS, Request, fit
from concept_server.links.entry_points.routes.route import Route, joined
from concept_server.links.entry_points.routes.written_calls import Call, Part, calls_in
from concept_server.links.entry_points.values import Token, tokens_between, value_of
from concept_server.links.rows import is_type, rows_with, span_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.traits import UNLIKELY

_VERB_CALLS = (*VERBS, *(verb.lower() for verb in VERBS))
_GROUPS, _NESTS = ("path", "route"), ("nest", "andNest")
_HANDLERS = ("handler", "blockingHandler", "coHandler", "respond")
_MAX_BUILDERS, _MAX_PREDICATES = 30, 8


def candidates(snapshot: Snapshot, request: Request) -> Iterator[Route]:
    for row in _builders(snapshot, request):
        for route, call in _mappings(snapshot, row):
            if fit(route.path, request.segments) is not None:
                yield _at_its_handler(snapshot, route, call)


def routes_to(snapshot: Snapshot, row: int, callers: list[int]) -> Iterator[Route]:
    """Those that a method handles in its own lambdas, and those for which its callers refer to it."""
    for builder in dict.fromkeys([row, *callers]):
        is_likely = not snapshot.columns["traits"][builder] & UNLIKELY
        if is_likely and not set(snapshot.entry(builder).calls).isdisjoint(_VERB_CALLS):
            routes = (_at_its_handler(snapshot, *each) for each in _mappings(snapshot, builder))
            yield from (route for route in routes if route.row == row)


def _mappings(snapshot: Snapshot, row: int) -> Iterator[tuple[Route, Call]]:
    text, entry = snapshot.text(row), snapshot.entry(row)
    code = tokens_between(text, text.offset(entry.name_end), span_of(snapshot, row)[1])
    is_ktors = "Route." in entry.signature or "routing" in entry.calls
    for call in filter(_is_mapping, calls_in(code)):
        paths = [*_prefixes(snapshot, row, call), _path(snapshot, row, call.first_argument)]
        # A cache's `get("key", …)` takes a function too.
        is_a_path = is_ktors or call.name in VERBS or any(paths[:-1]) or paths[-1].startswith("/")
        if is_a_path and any(paths):
            yield Route(row, (call.name.upper(),), joined(*paths), offset=call.callee.offset), call


def _builders(snapshot: Snapshot, request: Request) -> list[int]:
    """Of the code that calls something named like the verb, that which has most of the path's words."""
    names = [name for name in _VERB_CALLS if name.upper() == (request.verb or name.upper())]
    rows = np.array(rows_with(snapshot, *map(terms.call_term, names), at_most=snapshot.size), np.int64)
    rows = rows[snapshot.columns["traits"][rows] & UNLIKELY == 0]
    # `get` is everywhere, but `GET` is a mapping even if a constant holds its path.
    shared = np.isin(rows, rows_with(snapshot, *map(terms.call_term, VERBS))).astype(int)
    words = {terms.token_terms(word)[:8] for word in tokens(" ".join(request.segments))}
    for hits in snapshot.hits(sorted(words - {b""})):
        shared += np.isin(rows, hits.rows[hits.fields & 1 << terms.Field.STRINGS != 0])
    chosen = np.argsort(-shared, kind="stable")[: min(_MAX_BUILDERS, np.count_nonzero(shared))]
    return [row for row in rows[chosen].tolist() if not is_type(snapshot, row)]


def _is_mapping(call: Call) -> bool:
    """`get` must be given a function, since maps and HTTP clients have one too."""
    if call.name not in _VERB_CALLS:
        return False
    marks = [each.text for each in call.parts if isinstance(each, Token)]
    has_function = "->" in marks or any("::" in mark for mark in marks)
    has_block = "{" in marks and call.name == call.callee.text
    return call.name in VERBS or has_function or has_block or bool(_named(call.beside(1, 2), _HANDLERS))


def _prefixes(snapshot: Snapshot, row: int, call: Call) -> list[str]:
    """Of the calls around it, outermost first."""
    found = []
    while around := call.around:
        call = around
        if call.name in _GROUPS:
            found.append(_path(snapshot, row, call.first_argument))
        elif call.name in _NESTS:  # `nest(path("/a"), …)`, `path("/a").nest { … }` or `"/a".nest { … }`
            given = call.first_argument or call.beside(-1, 0)
            predicate = _named(given, _GROUPS)
            found.append(_path(snapshot, row, predicate.first_argument if predicate else given))
    return found[::-1]


def _path(snapshot: Snapshot, row: int, argument: list[Part]) -> str:
    """Empty unless the argument starts with a literal or a constant."""
    written = [each.text for each in argument if isinstance(each, Token)]
    if not written or len(written) < len(argument):
        return ""
    path = value_of(snapshot, row, written)
    return path if written[0].startswith('"') or not path.startswith("{") else ""


def _at_its_handler(snapshot: Snapshot, route: Route, call: Call) -> Route:
    """The method that a reference names, as in `GET("/a", this::list)` or `route(GET("/a"), this::list)`."""
    parts = call.parts
    if handler := _named(call.beside(1, 2), _HANDLERS):
        parts = handler.parts
    elif parts == call.first_argument and call.name in VERBS:
        parts = parts + call.beside(1, _MAX_PREDICATES)
    for part in parts:
        if isinstance(part, Token) and part.text in ("->", "{"):
            break
        if isinstance(part, Token) and "::" in part.text:
            for site in Calls.of(snapshot).callees(route.row):
                if part.offset <= site.offset < part.offset + len(part.text.encode()):
                    return route._replace(row=site.target, offset=None)
            break
    return route


def _named(parts: list[Part], names: tuple[str, ...]) -> Call | None:
    return next((part for part in parts if isinstance(part, Call) and part.name in names), None)
