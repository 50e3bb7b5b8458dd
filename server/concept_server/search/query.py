"""Parses a query into its text and its filters. Pasted text may hold words that only look like filters."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from string import punctuation
from typing import Literal, get_args

from rapidfuzz import process
from rapidfuzz.distance import OSA

from concept_model.errors import UserError
from concept_model.kinds import KINDS, TYPE_KINDS
from concept_model.languages import LANGUAGES
from concept_model.words import words
from concept_server.links.relations import Relation

MAX_QUERY_CHARACTERS = 200_000
"""A stack trace can be that long."""
_MAX_TEXT = 10_000

Scope = Literal["workspace", "libraries", "all"]
SCOPES: dict[str, Scope] = {"workspace": "workspace", "libraries": "libraries", "all": "all"}

# A pasted quote without a partner must not pair with the one that opens `path:"my dir"`.
_QUOTED = r'"[^"]*+"(?!(?<=:")[^"\s][^"]*+"(?!\S))'
# Quoted text is matched first, so that nothing in it becomes a filter.
_FILTER = re.compile(
    rf"{_QUOTED}|(?<!\S)(-?)(path|kind|lang|tests?|scope|callers|callees|implementations):({_QUOTED}|\S+)",
    re.IGNORECASE,
)
_LOG_FIELD = re.compile(r"(?<!\S)[a-z]++:(?!:|//)\S", re.IGNORECASE)
_RELATIONS: dict[str, Relation] = {each: each for each in get_args(Relation)}
_NAME = r"[\w$]++(?:(?:\.|#|::)[\w$]++)*+(?:\([^()]*+\))?"
_QUESTIONS: dict[Relation, re.Pattern[str]] = {
    "callers": re.compile(
        rf"(?:wh(?:o|at) (?:calls|uses|invokes)|(?:callers|usages) of) `?({_NAME})`?\??", re.I
    ),
    "callees": re.compile(rf"what does `?({_NAME})`? call\??", re.I),
    "implementations": re.compile(
        rf"(?:wh(?:o|at) (?:implements|overrides|extends)|implementations of) `?({_NAME})`?\??", re.I
    ),
}
_KINDS = {kind.lower(): (kind,) for kind in KINDS} | {
    "type": TYPE_KINDS,
    "constant": ("field", "enumConstant"),
}
_TESTS = ("only", "no", "yes")
_LANGUAGES = {
    alias: name for name, each in LANGUAGES.items() for alias in (name.lower(), each.suffixes[0][1:])
}
_VALUES: dict[str, Collection[str]] = {
    "kind": _KINDS,
    "lang": _LANGUAGES,
    "scope": SCOPES,
    "tests": _TESTS,
    "test": _TESTS,
}
_LISTS = ("kind", "lang")
_MAX_NOTES, _MAX_SHOWN = 2, 60


class QueryError(UserError):
    pass


class EmptyQueryError(QueryError):
    pass


@dataclass
class Query:
    text: str = ""
    """Without filters, and no longer than keywords and vectors need."""
    whole_text: str = field(default="", compare=False)
    exact: str = ""
    """What stands in the quotes, if the query is nothing else."""
    relation: tuple[Relation, str] | None = None
    """With the name of the declaration that it starts from."""
    is_question: bool = False
    """Whether the relation was asked for in words, which are plain text if they name nothing."""
    paths: list[str] = field(default_factory=list)
    not_paths: list[str] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    not_kinds: set[str] = field(default_factory=set)
    languages: set[str] = field(default_factory=set)
    not_languages: set[str] = field(default_factory=set)
    tests: str | None = None
    """`only`, `no`, or `yes` to rank them like other code."""
    scope: Scope | None = None
    """Without one: the workspace, and the libraries that the user gave."""
    raw: str = field(default="", compare=False)
    not_filters: dict[str, str] = field(default_factory=dict, compare=False)
    """The words that look like filters but stay in the text, each with the reason."""
    absent_paths: list[str] = field(default_factory=list, compare=False)

    def allows_kind(self, kind: str) -> bool:
        return kind not in self.not_kinds and (not self.kinds or kind in self.kinds)

    @property
    def note(self) -> str:
        notes = [f"searched for {word} as text, since {why}" for word, why in self.not_filters.items()]
        notes += [f"no file's path holds {_shown(path)}" for path in self.absent_paths]
        return "; ".join(notes[:_MAX_NOTES])


def parse_query(raw: str, pasted_paths: Collection[str] = ()) -> Query:
    """A `path:` with one of `pasted_paths` is text, since it is known to select nothing."""
    if len(raw) > MAX_QUERY_CHARACTERS:
        raise QueryError(f"the query has {len(raw):,} characters; the limit is {MAX_QUERY_CHARACTERS:,}")
    query = Query(raw=raw.encode(errors="replace").decode())
    log = _span_of_log(query.raw)

    def take(match: re.Match[str]) -> str:
        if not match[2]:
            return match[0]
        negated, name, value = bool(match[1]), match[2].lower(), match[3].strip('"').lower()
        if name == "path":
            value = value.replace("\\", "/").removeprefix("./")
        if name in _RELATIONS:
            if negated or not re.fullmatch(rf"{_NAME}(?::\d+)?", value):
                return match[0]
            query.relation = _RELATIONS[name], match[3].strip('"')
            return " "
        if match.start() in log and not negated:
            why = "it stands among the fields of a log line; to filter by it, put it first"
        elif name == "path" and value in pasted_paths and not negated:
            why = "no file has that path"
        elif not (why := _why_no_filter(negated, name, value)):
            _add_filter(query, negated, name, value)
            return " "
        query.not_filters[_shown(match[0])] = why
        return match[0]

    rest = _FILTER.sub(take, query.raw).strip()
    query.whole_text = " ".join(rest.split())
    is_long = len(query.whole_text) > _MAX_TEXT  # and may start with a banner that has no words
    query.text = query.whole_text.lstrip(f"{punctuation} " * is_long)[:_MAX_TEXT]
    if quoted := re.fullmatch(r'"([^"]++)"', rest[:_MAX_TEXT]):
        query.exact = quoted[1]
    for relation, form in _QUESTIONS.items():
        if not query.relation and (asked := form.fullmatch(query.text)):
            query.relation, query.is_question = (relation, asked[1]), True
    if not (words(query.text) or query.relation):
        raise EmptyQueryError("the query is empty: give some words to search for")
    return query


def _span_of_log(raw: str) -> range:
    """From the first word that is no filter to the last, if some of those are written `name:value` too."""
    rest = _FILTER.sub(lambda match: (" " if match[2] else '"') * len(match[0]), raw)
    return range(len(rest) - len(rest.lstrip()), len(rest.rstrip())) if _LOG_FIELD.search(rest) else range(0)


def _why_no_filter(negated: bool, name: str, value: str) -> str:
    """Empty for a filter. A slip in one is refused, so that it cannot pass for a filter that worked."""
    if name == "path":
        return ""
    known = _VALUES[name]
    given = value.strip(",").split(",") if name in _LISTS else [value]
    if unknown := next((each or value for each in given if each not in known), None):
        edits = 0 if len(unknown) < 4 else 1 if len(unknown) < 7 else 2
        if meant := process.extractOne(unknown, list(known), scorer=OSA.distance, score_cutoff=edits):
            raise QueryError(f"unknown {name}:{unknown}; use {name}:{meant[0]}, or put the text in quotes")
    if not all(each in known for each in given):
        return f"{name}: takes only {', '.join(known)}"
    if negated and name not in _LISTS:
        raise QueryError(f"{name}: cannot be negated; it takes {', '.join(known)}")
    return ""


def _add_filter(query: Query, negated: bool, name: str, value: str) -> None:
    if name == "path":
        (query.not_paths if negated else query.paths).append(value)
    elif name == "kind":
        for kind in value.strip(",").split(","):
            (query.not_kinds if negated else query.kinds).update(_KINDS[kind])
    elif name == "lang":
        names = (_LANGUAGES[each] for each in value.strip(",").split(","))
        (query.not_languages if negated else query.languages).update(names)
    elif name == "scope":
        query.scope = SCOPES[value]
    else:
        query.tests = value


def _shown(word: str) -> str:
    printable = "".join(filter(str.isprintable, word))
    return printable if len(printable) <= _MAX_SHOWN else printable[: _MAX_SHOWN - 1] + "…"
