"""Parses a query into its text and its filters."""

import re
from dataclasses import dataclass, field
from typing import Literal

from concept_model.errors import UserError
from concept_model.kinds import KINDS, TYPE_KINDS
from concept_model.words import words

MAX_QUERY_CHARACTERS = 10_000

Scope = Literal["workspace", "libraries", "all"]
SCOPES: dict[str, Scope] = {"workspace": "workspace", "libraries": "libraries", "all": "all"}

# Quoted text is matched first, so that a pasted message can hold `path:` without becoming a filter.
_FILTER = re.compile(r'"[^"]*"|(?<!\S)(-?)(path|kind|tests?|scope):("[^"]*"|\S+)', re.IGNORECASE)
_KINDS = {kind.lower(): (kind,) for kind in KINDS} | {
    "type": TYPE_KINDS,
    "constant": ("field", "enumConstant"),
}
_TESTS = ("only", "no", "yes")


class QueryError(UserError):
    pass


class EmptyQueryError(QueryError):
    pass


@dataclass
class Query:
    text: str = ""
    paths: list[str] = field(default_factory=list)
    not_paths: list[str] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    not_kinds: set[str] = field(default_factory=set)
    tests: str | None = None
    """`only`, `no`, or `yes` to rank them like other code."""
    scope: Scope | None = None
    """Without one: the workspace, and the libraries that the user gave."""

    def allows_kind(self, kind: str) -> bool:
        return kind not in self.not_kinds and (not self.kinds or kind in self.kinds)


def parse_query(raw: str) -> Query:
    if len(raw) > MAX_QUERY_CHARACTERS:
        raise QueryError(f"the query has {len(raw):,} characters; the limit is {MAX_QUERY_CHARACTERS:,}")
    query = Query()

    def take(match: re.Match[str]) -> str:
        if not match[2]:
            return match[0]
        _add_filter(query, bool(match[1]), match[2].lower(), match[3].strip('"').lower())
        return " "

    query.text = " ".join(_FILTER.sub(take, raw.encode(errors="replace").decode()).split())
    if not words(query.text):
        raise EmptyQueryError("the query is empty: give some words to search for")
    return query


def _add_filter(query: Query, negated: bool, name: str, value: str) -> None:
    if name == "path":
        (query.not_paths if negated else query.paths).append(value.replace("\\", "/").removeprefix("./"))
    elif name == "scope":
        if negated or value not in SCOPES:
            raise QueryError(f"unknown scope:{value}; use {', '.join(SCOPES)}, or put the text in quotes")
        query.scope = SCOPES[value]
    elif name == "kind":
        for kind in filter(None, value.split(",")):
            if kind not in _KINDS:
                raise QueryError(f"unknown kind:{kind}; use {', '.join(_KINDS)}")
            (query.not_kinds if negated else query.kinds).update(_KINDS[kind])
    elif value in _TESTS and not negated:
        query.tests = value
    else:
        raise QueryError("the tests filter is tests:no, tests:only or tests:yes")
