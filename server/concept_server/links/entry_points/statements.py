"""SQL and its relatives, cut down to what a log and the code have in common."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from concept_server.store.terms import loose_form

_START = re.compile(
    r"\b(?:select\b(?=.*?\bfrom\b)|(?:insert|replace|merge)(?: or \w+| ignore)? into\b"
    r"|update \S++(?: \w++){0,2}? set\b|delete(?: \w++)? from\b|truncate table\b"
    r"|from \w++(?: \w++)?? where\b)",
    re.IGNORECASE,
)
# Values differ between the code and its log: literals, `#{name}`, `:name`, `?1`.
_TOKEN = re.compile(
    r"'(?:[^']|'')*+'|[#$]\{[^}]*+\}|:\w++|\b\d[\w.]*+|((?:\w++\.)*+(?:\w++|\*)|[<>!=]++|[(),])"
)
# Quotes around names, and the space in `order by`: `Order` alone may be an entity.
_NOT_A_GAP = re.compile(r'[`"\[\]]|(?:(?<=\border)|(?<=\bgroup))\s++(?=by\b)')
_CLAUSE_OF = {
    "select": "column", "from": "table", "join": "table", "into": "table", "update": "table", "set": "set",
    "where": "where", "having": "where", "on": "on", "orderby": "order", "groupby": "group",
    "values": "", "limit": "", "offset": "", "fetch": "",
}  # fmt: skip
_NOISE = frozenset(
    """and or by left right inner outer cross asc is true false case when then else end escape insert delete
    ignore replace merge abort rows only first = ( ) ,""".split()  # noqa: SIM905
)
_TESTS = ("in", "like", "null", "not", "between", "exists", "desc", "<", ">", "<=", ">=", "<>", "!=")
_AGGREGATES = ("count", "sum", "max", "min", "avg", "distinct")
_WEIGHTS = {"table": 3, "where": 2, "set": 1.5, "aggregate": 2, "column": 0.3}
_DERIVED = re.compile(
    r"(find|get|read|query|stream|search|count|exists|delete|remove)(\w*?)(?:By(\w*?))?(?:OrderBy(\w+))?"
)
_OPERATORS = {
    "NotIn": "not in", "In": "in", "IsNotNull": "not null", "NotNull": "not null", "IsNull": "null",
    "Null": "null", "GreaterThanEqual": ">=", "LessThanEqual": "<=", "GreaterThan": ">", "After": ">",
    "LessThan": "<", "Before": "<", "Between": "between", "Like": "like", "Containing": "like",
    "Contains": "like", "StartingWith": "like", "EndingWith": "like", "Not": "<>",
    "IsTrue": "", "IsFalse": "", "True": "", "False": "", "Equals": "", "Is": "",
}  # fmt: skip

Feature = tuple[str, str]
"""A clause, and a name or a test in it."""


class Statement(NamedTuple):
    verb: str
    features: frozenset[Feature]

    def names_in(self, clause: str) -> set[str]:
        return {name for own, name in self.features if own == clause}

    def renamed(self, names: dict[str, str]) -> "Statement":
        features = (
            (clause, " ".join(names.get(w, w) for w in text.split())) for clause, text in self.features
        )
        return Statement(self.verb, frozenset(features))

    def likeness(self, written: "Statement") -> float:
        """From 0 to 1. Code may have optional parts, so what it lacks counts more than what it adds."""
        if self.verb != written.verb or self.names_in("table").isdisjoint(written.names_in("table")):
            return 0
        lists_columns = bool(written.names_in("column") - {"*"})
        logged = {each for each in self.features if each[0] != "column" or lists_columns}
        own = written.features - {("column", "*")}
        shared = _weight(logged & own)
        return 0.65 * shared / _weight(logged) + 0.35 * shared / _weight(own)


def logged_statement(text: str) -> Statement | None:
    """English also says "select … from", so a statement must look like code."""
    if not (start := _START.search(text)):
        return None
    sql = text[start.start() :]
    return (
        next(statements_in(sql), None)
        if start[0][:6].isupper() or re.search(r"[=?*_(]|\w\.\w", sql)
        else None
    )


def statements_in(text: str) -> Iterator[Statement]:
    verb, clause, features, aliases = "", "", set[Feature](), set[str]()
    depth, last, previous = 0, "", ""
    text = _NOT_A_GAP.sub("", text.lower()).replace("truncate table", "delete from")
    for token in filter(None, _TOKEN.findall(text)):
        depth += (token == "(") - (token == ")")
        starts = (
            token in ("select", "insert", "update", "delete")
            and depth <= 0
            and previous not in ("union", "all", "for", "key", "do")
        )
        if (starts and not (verb == "insert" and token == "select")) or (
            not verb and token in ("from", "into")
        ):
            if verb:
                yield _statement(verb, features, aliases)
            verb, features, aliases, depth = (
                {"from": "select", "into": "insert"}.get(token, token),
                set(),
                set(),
                0,
            )
        name = loose_form(token.rpartition(".")[2]) or token[-1]
        if token in _CLAUSE_OF:
            clause = _CLAUSE_OF[token]
        elif token == "(" and clause == "table" and verb == "insert":
            clause = "column"
        elif token in _AGGREGATES:
            features.add(("aggregate", token))
        elif token in _TESTS:
            features.add(("test", f"{last} {token}"))
        elif previous == "as" or (
            clause == "table" and previous not in (",", "from", "join", "into", "update")
        ):
            aliases.add(name)
        elif clause and token not in _NOISE and token != "as":
            features.add((clause, last := name))
        previous = token
    if verb:
        yield _statement(verb, features, aliases)


def derived_from(method: str, entity: str) -> str:
    """What Spring Data makes of a method's name, such as `findByOwnerAndAgeGreaterThan`."""
    if not (found := _DERIVED.fullmatch(method)):
        return ""
    verb, subject, conditions, order = (each or "" for each in found.groups())
    tests = []
    for condition in filter(
        None, re.split(r"(?:And|Or)(?=[A-Z])", re.sub("(?:All)?IgnoreCase", "", conditions))
    ):
        operator = next((each for each in _OPERATORS if condition.endswith(each) and condition != each), "")
        tests.append(f"{condition.removesuffix(operator)} {_OPERATORS.get(operator, '')}")
    start = "delete" if verb in ("delete", "remove") else "select count(*)" if verb == "count" else "select *"
    order = re.sub(r"(Asc|Desc)(?![a-z])", r" \1 ", order)
    start += " distinct" * ("Distinct" in subject)
    return f"{start} from {entity} where {' and '.join(tests)} order by {order}"


def _statement(verb: str, features: set[Feature], aliases: set[str]) -> Statement:
    """JPQL selects an entity by its alias."""
    return Statement(
        verb, frozenset(each for each in features if each[0] == "table" or each[1] not in aliases)
    )


def _weight(features: set[Feature] | frozenset[Feature]) -> float:
    return sum(_WEIGHTS.get(clause, 1) for clause, _ in features)
