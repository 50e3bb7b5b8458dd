"""From a logged statement to the method that runs it, and from a table to its entity."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from concept_server.links.calls.edges import Calls
from concept_server.links.entry_points.literals import holders, with_users
from concept_server.links.entry_points.resources import resources_like
from concept_server.links.entry_points.statements import Statement, derived_from, statements_in
from concept_server.links.entry_points.values import annotations_of, tokens_between, value_of
from concept_server.links.entry_points.written_sql import is_piece, sql_in
from concept_server.links.link import LIKELY, Link
from concept_server.links.rows import annotated, is_type, is_value, kind_of, members_of, rows_with, span_of
from concept_server.store import terms
from concept_server.store.snapshot import Snapshot
from concept_server.store.terms import Field, loose_form
from concept_server.store.traits import UNLIKELY

_OF_ENTITIES = ("Table", "Entity", "TableName", "MappedEntity", "Document", "DatabaseView")
_OF_COLUMNS = ("Column", "JoinColumn", "ColumnInfo", "TableField", "TableId")
ROOM = {"Insert": "insert into", "Upsert": "insert into", "Update": "update", "Delete": "delete from"}
_MAX_COMPARED, _MAX_FOUND = 150, 6
_MIN_LIKENESS, _EVEN_ODDS = 0.35, 0.5


class _Written(NamedTuple):
    sql: str
    links: list[Link]


def table_links(snapshot: Snapshot, table: str, lead: float) -> list[Link]:
    """The entity's annotation names the table, or the table is named after the entity."""
    return [
        Link(row, lead, "sql", f"table {(named or [table])[0]}")
        for row, named in entities_like(snapshot, table)
        if loose_form(table) in map(loose_form, named or [snapshot.entry(row).name])
    ]


def entities_like(snapshot: Snapshot, name: str) -> Iterator[tuple[int, list[str]]]:
    """Those that have this name or hold it as a literal, each with the names that it gives its table."""
    for row in rows_with(snapshot, terms.literal_term(name), terms.name_term(name), at_most=60):
        if is_type(snapshot, row) and (own := annotations_of(snapshot, row)).names & set(_OF_ENTITIES):
            named = (each for kind in _OF_ENTITIES for each in own.values(kind, "name", "value", "tableName"))
            yield row, [each.strip("`") for each in named]


def statement_links(snapshot: Snapshot, logged: Statement) -> Iterator[Link]:
    tables = sorted(logged.names_in("table"))[:8]
    entities = {table: link for table in tables for link in table_links(snapshot, table, LIKELY)[:1]}
    yield from entities.values()
    # JPQL and Spring Data speak of entities and their fields.
    names = {table: loose_form(snapshot.entry(link.row).name) for table, link in entities.items()}
    for link in entities.values():
        names |= _fields_by_column(snapshot, link.row)
    forms = {logged, logged.renamed(names)}
    written = [*_in_mappers(snapshot, logged), *_in_code(snapshot, forms)]
    written += [each for link in entities.values() for each in _by_convention(snapshot, link.row)]
    scored = []
    for sql, links in written:
        likeness = max((form.likeness(each) for each in statements_in(sql) for form in forms), default=0)
        if likeness >= _MIN_LIKENESS:
            scored += [
                (likeness - 0.2 * bool(snapshot.columns["traits"][each.row] & UNLIKELY), each)
                for each in links
            ]
    scored.sort(key=lambda each: (-each[0], snapshot.columns["place"][each[1].row]))
    for likeness, link in scored[:_MAX_FOUND]:
        lead = max(40 * (scored[0][0] - _EVEN_ODDS) - 100 * (scored[0][0] - likeness), likeness - 2)
        yield from with_users(snapshot, link._replace(lead=lead), lead + LIKELY)


def _fields_by_column(snapshot: Snapshot, entity: int) -> dict[str, str]:
    fields = (
        each
        for type in (entity, *Calls.of(snapshot).overridden(entity))
        for each in members_of(snapshot, type)
    )
    return {
        loose_form(column): loose_form(snapshot.entry(field).name)
        for field in fields
        for name in _OF_COLUMNS
        for column in annotations_of(snapshot, field).values(name, "name", "value")
    }


def _terms_of(statement: Statement) -> list[bytes]:
    return sorted({terms.word_term(name) for clause, name in statement.features if name.isalnum()})


def _in_mappers(snapshot: Snapshot, logged: Statement) -> Iterator[_Written]:
    for resource, path in resources_like(snapshot, _terms_of(logged), _MAX_COMPARED):
        if resource.kind == "statement":
            *package, owner, name = resource.key.split(".")
            rows = rows_with(snapshot, terms.name_term(owner, name))
            rows = [r for r in rows if "/".join(package) in snapshot.location(r)[1].path] or rows
            reason = f"{PurePosixPath(path).name}:{resource.line}"
            places = dict.fromkeys(rows) or dict(holders(snapshot, resource.key))
            yield _Written(
                resource.value, [Link(row, 0, "sql", reason, offset) for row, offset in places.items()]
            )


def _in_code(snapshot: Snapshot, forms: set[Statement]) -> Iterator[_Written]:
    """Declarations whose literals name a table, or that use a constant which does."""
    tables = sorted({table for form in forms for table in form.names_in("table")})
    rows = rows_with(snapshot, *map(terms.word_term, tables), fields=1 << Field.STRINGS)
    constants = [
        row for table in tables for row, _ in holders(snapshot, table, True) if is_value(snapshot, row)
    ]
    rows += [
        site.source for row in constants[:_MAX_FOUND] for site in Calls.of(snapshot).users(row, quickly=True)
    ]
    wanted = sorted({term for form in forms for term in (*_terms_of(form), terms.word_term(form.verb))})
    shared = Counter(
        row for hits in snapshot.hits(wanted) for row in hits.rows[np.isin(hits.rows, rows)].tolist()
    )
    for row in sorted(dict.fromkeys(rows), key=lambda row: -shared[row])[:_MAX_COMPARED]:
        start, end = span_of(snapshot, row)
        if is_type(snapshot, row):  # its members speak for themselves
            end = snapshot.text(row).offset(snapshot.entry(row).name_start)
        tokens = tokens_between(snapshot.text(row), start, end)
        value = partial(_value_at, snapshot, row)
        if sql := sql_in(tokens, value):
            naming = (
                each.offset
                for each in filter(is_piece, tokens)
                if any(table in loose_form(value(each.text)) for table in tables)
            )
            yield _Written(sql, [Link(row, 0, "sql", "the statement in its code", next(naming, None))])


def _value_at(snapshot: Snapshot, row: int, piece: str) -> str:
    return value_of(snapshot, row, [piece])


def _by_convention(snapshot: Snapshot, entity: int) -> Iterator[_Written]:
    """What Spring Data makes of a method's name, and Room of its annotation."""
    name = snapshot.entry(entity).name
    naming = rows_with(snapshot, terms.word_term(loose_form(name)), fields=1 << Field.SIGNATURE)
    for row in naming:
        if kind_of(snapshot, row) == "interface" and f"<{name}," in snapshot.entry(row).signature.replace(
            " ", ""
        ):
            for method in members_of(snapshot, row):
                if "Query" not in annotations_of(snapshot, method).names:
                    sql = derived_from(snapshot.entry(method).name, name)
                    yield _Written(sql, [Link(method, 0, "sql", "derived from its name")])
    for row in sorted(set(naming).intersection(annotated(snapshot, *ROOM))):
        for annotation in annotations_of(snapshot, row).names & ROOM.keys():
            yield _Written(f"{ROOM[annotation]} {name}", [Link(row, 0, "sql", f"@{annotation} of {name}")])
