"""The SQL that a declaration puts together from literals and constants."""

import re
from collections.abc import Callable
from itertools import pairwise

from concept_server.links.entry_points.values import Token

_KEYWORD = re.compile(r"\b(?:select|from|into|update|truncate)\b", re.IGNORECASE)
_START = re.compile(r"\s*+(?:select|insert|update|delete|replace|merge|truncate|with|from)\s", re.IGNORECASE)
# Android's SQLiteDatabase is given the table. Columns are named before the call, and conditions in it.
_OF_ANDROID = {
    "update": "update {table} set {before} where {after}",
    "insert": "insert into {table} ({before})",
    "replace": "insert into {table} ({before})",
    "delete": "delete from {table} where {after}",
    "query": "select * from {table} where {after}",
}
_ANDROID_CALL = re.compile(rf"[\w.]*\.({'|'.join(_OF_ANDROID)})(?:OrThrow|WithOnConflict)?")


def sql_in(tokens: list[Token], value_of: Callable[[str], str]) -> str:
    if any(each.text.startswith('"') and _KEYWORD.search(each.text) for each in tokens):
        return _joined(tokens, value_of)
    return _of_android(tokens, value_of)


def _of_android(tokens: list[Token], value_of: Callable[[str], str]) -> str:
    for index, (name, following) in enumerate(pairwise(tokens)):
        if following.text == "(" and (call := _ANDROID_CALL.fullmatch(name.text)):
            before, table, after = tokens[:index], tokens[index + 2 : index + 3], tokens[index + 3 :]
            if table_name := _joined(table, value_of):
                return _OF_ANDROID[call[1]].format(
                    table=table_name, before=_joined(before, value_of), after=_joined(after, value_of)
                )
    return ""


def statements_among(tokens: list[Token], value_of: Callable[[str], str]) -> list[tuple[str, list[Token]]]:
    """Each text that starts like SQL, with its pieces. `sql_in` also takes in the literals around it."""
    groups: list[list[Token]] = []
    is_open = is_in_list = False
    for index, piece in enumerate(tokens):
        if not is_piece(piece):
            continue
        before = "".join(each.text for each in tokens[max(index - 2, 0) : index])
        goes_on = is_open and (before.endswith("+") or (is_in_list and before.endswith(",")))
        if not goes_on and _START.match(value := value_of(piece.text)):
            groups.append([])
            goes_on, is_in_list = True, before.endswith(("{", "[")) or "%s" in value
        if is_open := goes_on or bool(groups and before.endswith(("append(", "+="))):
            groups[-1].append(piece)
    if groups:
        return [(_joined(pieces, value_of), pieces) for pieces in groups]
    return [(sql, list(filter(is_piece, tokens)))] if (sql := _of_android(tokens, value_of)) else []


def is_piece(token: Token) -> bool:
    return token.text.startswith('"') or token.text.rpartition(".")[2].isupper()


def _joined(tokens: list[Token], value_of: Callable[[str], str]) -> str:
    """Constants that follow a format string fill its gaps."""
    sql = ""
    for piece in filter(is_piece, tokens):
        if not (value := value_of(piece.text)).startswith("{"):
            fills_a_gap = "%s" in sql and not piece.text.startswith('"')
            sql = sql.replace("%s", value, 1) if fills_a_gap else f"{sql} {value}"
    return sql.strip()
