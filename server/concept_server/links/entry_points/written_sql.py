"""The SQL that a declaration puts together from literals and constants."""

import re
from collections.abc import Callable
from itertools import pairwise

from concept_server.links.entry_points.values import Token

_KEYWORD = re.compile(r"\b(?:select|from|into|update|truncate)\b", re.IGNORECASE)
# Android's SQLiteDatabase is given the table. Columns are named before the call, and conditions in it.
OF_ANDROID = {
    "update": "update {table} set {before} where {after}",
    "insert": "insert into {table} ({before})",
    "replace": "insert into {table} ({before})",
    "delete": "delete from {table} where {after}",
    "query": "select * from {table} where {after}",
}
ANDROID_CALL = re.compile(rf"[\w.]*\.({'|'.join(OF_ANDROID)})(?:OrThrow|WithOnConflict)?")


def sql_in(tokens: list[Token], value_of: Callable[[str], str]) -> str:
    if any(each.text.startswith('"') and _KEYWORD.search(each.text) for each in tokens):
        return joined(tokens, value_of)
    for index, (name, following) in enumerate(pairwise(tokens)):
        if following.text == "(" and (call := ANDROID_CALL.fullmatch(name.text)):
            before, table, after = tokens[:index], tokens[index + 2 : index + 3], tokens[index + 3 :]
            if table_name := joined(table, value_of):
                return OF_ANDROID[call[1]].format(
                    table=table_name, before=joined(before, value_of), after=joined(after, value_of)
                )
    return ""


def is_piece(token: Token) -> bool:
    return token.text.startswith('"') or token.text.rpartition(".")[2].isupper()


def joined(tokens: list[Token], value_of: Callable[[str], str]) -> str:
    """Constants that follow a format string fill its gaps."""
    sql = ""
    for piece in filter(is_piece, tokens):
        if not (value := value_of(piece.text)).startswith("{"):
            fills_a_gap = "%s" in sql and not piece.text.startswith('"')
            sql = sql.replace("%s", value, 1) if fills_a_gap else f"{sql} {value}"
    return sql.strip()
