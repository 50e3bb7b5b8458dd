"""Cuts a declaration's SQL out of its code, for people to read. A search takes in all its literals."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from concept_server.links.entry_points.statements import logged_statement
from concept_server.links.entry_points.values import Token, tokens_between, value_of
from concept_server.links.entry_points.written_sql import ANDROID_CALL, OF_ANDROID, is_piece, joined
from concept_server.links.rows import span_of
from concept_server.store.snapshot import Snapshot

_START = re.compile(r"\s*+(?:select|insert|update|delete|replace|merge|truncate|with|from)\s", re.IGNORECASE)
_DATABASE = re.compile(r"db|database", re.IGNORECASE)
_HOLDS_SQL = re.compile(r"query|select|insert|update|delete|sql", re.IGNORECASE)  # of annotations
_GAP = "…"


class WrittenSql(NamedTuple):
    sql: str
    pieces: list[Token]
    """The literals and constants that make it up."""


def sql_in_code(snapshot: Snapshot, row: int) -> Iterator[WrittenSql]:
    def value(piece: str) -> str:
        return value_of(snapshot, row, [piece])

    tokens = tokens_between(snapshot.text(row), *span_of(snapshot, row))
    name_offset = snapshot.text(row).offset(snapshot.entry(row).name_start)
    for pieces in _texts_that_start_like_sql(tokens, value):
        start, sql = pieces[0].offset, " ".join(joined(pieces, value).split())
        around = [each.text for each in tokens if each.offset < start < name_offset and each.text[0] == "@"]
        if (not around or _HOLDS_SQL.search(around[-1])) and logged_statement(sql):
            yield WrittenSql(sql, pieces)
    for name, table in zip(tokens, tokens[2:], strict=False):
        call = ANDROID_CALL.fullmatch(name.text)
        if call and _DATABASE.search(name.text) and (named := joined([table], value)).isidentifier():
            yield WrittenSql(OF_ANDROID[call[1]].format(table=named, before=_GAP, after=_GAP), [table])


def _texts_that_start_like_sql(tokens: list[Token], value: Callable[[str], str]) -> list[list[Token]]:
    """A text goes on after `+`, `+=` and `append(`, and in an annotation's array or a format's arguments."""
    texts: list[list[Token]] = []
    is_open = is_in_list = False
    for index, token in enumerate(tokens):
        before = "".join(each.text for each in tokens[max(index - 2, 0) : index])
        goes_on = is_open and (before.endswith("+") or (is_in_list and before.endswith(",")))
        if not is_piece(token):
            if goes_on and before.endswith("+") and token.text[0].isalpha():  # a variable
                texts[-1].append(Token(f'"{_GAP}"', token.offset))
            is_open &= token.text != ";"
            continue
        if not goes_on and _START.match(start := value(token.text)):
            texts.append([])
            goes_on, is_in_list = True, before.endswith(("{", "[")) or "%s" in start
        if is_open := goes_on or bool(texts and before.endswith(("append(", "+="))):
            texts[-1].append(token)
    return texts
