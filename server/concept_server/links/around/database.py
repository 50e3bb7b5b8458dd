"""The SQL that a method runs, and the entities of its tables."""

import re
from collections.abc import Iterator

from concept_model.words import split_token
from concept_server.links.around.nodes import Node, Spot
from concept_server.links.around.sql_in_code import sql_in_code
from concept_server.links.around.texts import resource_node
from concept_server.links.calls.edges import Calls, Site
from concept_server.links.entry_points.sql import ROOM, entities_like
from concept_server.links.entry_points.statements import derived_from, statements_in
from concept_server.links.entry_points.values import annotations_of
from concept_server.links.rows import parent_of, title_of, with_nested
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import loose_form
from concept_server.store.traits import Trait

# Spring Data's and Micronaut's repositories, and the mappers of MyBatis-Plus.
_REPOSITORY = re.compile(r"(?:Repository|BaseMapper)\w*+<\s*+(\w{2,}+)")
_WRITES = {"save": "insert into", "insert": "insert into", "update": "update"}
_NAME = re.compile(r"\b[A-Z]\w++")


def statement_nodes(snapshot: Snapshot, row: int, used: list[Site]) -> Iterator[Node]:
    statements = _written(snapshot, row)
    statements = statements or list(filter(None, [_mapped(snapshot, row) or _by_convention(snapshot, row)]))
    for field in dict.fromkeys(site.target for site in used):
        in_field = _written(snapshot, field)
        statements += [node for node in in_field if not any(node.title in own.title for own in statements)]
    for each in with_nested(snapshot, row):
        for name, site in Calls.of(snapshot).inherited_calls(each):
            if sql := _derived(snapshot, site.target, name):
                call = f"{title_of(snapshot, site.target)}.{name}"
                statements.append(Node("sql", sql, Spot.in_code(snapshot, row, site.offset), call))
    yield from statements
    parsed = (each for node in statements for each in statements_in(node.title))
    for table in sorted({table for each in parsed for table in each.names_in("table")}):
        for entity, named in entities_like(snapshot, table):
            if table in map(loose_form, [*named, name := snapshot.entry(entity).name]):
                yield Node("table", (named or [name])[0], Spot.in_code(snapshot, entity), f"entity {name}")
                break


def _written(snapshot: Snapshot, row: int) -> list[Node]:
    found = sql_in_code(snapshot, row)
    return [Node("sql", sql, Spot.in_code(snapshot, row, pieces[0].offset)) for sql, pieces in found]


def _mapped(snapshot: Snapshot, row: int) -> Node | None:
    """MyBatis names a statement after its method."""
    entry = snapshot.entry(row)
    names = Calls.of(snapshot).package_of(row), entry.container, entry.name
    return resource_node(snapshot, row, ".".join(filter(None, names)))


def _by_convention(snapshot: Snapshot, row: int) -> Node | None:
    """What Spring Data makes of a method's name, and Room of its annotation."""
    owner, entry, spot = parent_of(snapshot, row), snapshot.entry(row), Spot.in_code(snapshot, row)
    if owner is None or not snapshot.columns["traits"][row] & Trait.NO_BODY.value:
        return None
    for annotation in sorted(annotations_of(snapshot, row).names & ROOM.keys()):
        for name in _NAME.findall(entry.signature.partition(f"{entry.name}(")[2]):
            if any(entities_like(snapshot, name)):
                return Node("sql", f"{ROOM[annotation]} {name}", spot, f"@{annotation}")
    sql = _derived(snapshot, owner, entry.name)
    return Node("sql", sql, spot, "derived from its name") if sql else None


def _derived(snapshot: Snapshot, repository: int, method: str) -> str:
    if not (entity := _REPOSITORY.search(snapshot.entry(repository).signature)):
        return ""
    if write := next((sql for start, sql in _WRITES.items() if method.startswith(start)), None):
        return f"{write} {entity[1]}" + " (or update)" * method.startswith("save")
    start = derived_from(re.sub(r"^select", "find", method), entity[1]).partition(" where ")[0]
    conditions = " ".join(split_token(method.partition("By")[2]))
    has_where = conditions and not conditions.startswith("order by")
    return start and f"{start}{' where' if has_where else ''} {conditions}"
