"""The values of annotations and constants, as far as they are made of strings and other constants."""

import re
from itertools import takewhile
from typing import NamedTuple

from concept_model.lexed import unescaped
from concept_server.links.calls.edges import Calls
from concept_server.store.snapshot import Snapshot
from concept_server.store.texts import FileText

_TOKEN = re.compile(
    rb'//[^\n]*+|/\*.*?(?:\*/|\Z)|(""".*?(?:"""+|\Z)|"(?:[^"\\\n]|\\.)*+"?|\'(?:[^\'\\\n]|\\.)\''
    rb"|@?[\w.:\x80-\xff]++|->|\S)",
    re.DOTALL,
)
_TEMPLATE = re.compile(r"(?<!\\)\$(?:\{([\w.]++)\}|([A-Za-z_]\w*+))")
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
_MAX_DEPTH, _MAX_LENGTH = 8, 20_000


class Token(NamedTuple):
    text: str
    offset: int


def tokens_between(text: FileText, start: int, end: int) -> list[Token]:
    """Without comments. A dotted name is one token."""
    found = _TOKEN.finditer(text.data, start, end)
    return [Token(each[1].decode(errors="replace"), each.start()) for each in found if each[1]]


def annotations_of(snapshot: Snapshot, row: int) -> "Annotations":
    text, entry = snapshot.text(row), snapshot.entry(row)
    if (key := ("annotations", entry.name_start)) not in text.derived:
        header = tokens_between(text, text.offset(entry.start), text.offset(entry.name_start))
        text.derived[key] = _annotations([token.text for token in header])
    return Annotations(snapshot, row, text.derived[key])


class Annotations:
    def __init__(self, snapshot: Snapshot, row: int, written: dict[str, dict[str, list[list[str]]]]) -> None:
        self.names = written.keys()
        self._snapshot, self._row, self._written = snapshot, row, written

    def values(self, annotation: str, *arguments: str) -> list[str]:
        """Of whichever of these arguments it has. What is not known stands in braces."""
        given = self._written.get(annotation, {})
        return [
            value_of(self._snapshot, self._row, each) for name in arguments for each in given.get(name, [])
        ]

    def words(self, annotation: str, argument: str) -> list[str]:
        """The last names of enum constants, such as the `GET` of `RequestMethod.GET`."""
        return [each[-1].rpartition(".")[2] for each in self._written.get(annotation, {}).get(argument, [])]


def value_of(snapshot: Snapshot, row: int, tokens: list[str], depth: int = 0) -> str:
    """Of literals and constants that are joined by `+` in the declaration at `row`."""

    def constant(name: str, otherwise: str) -> str:
        found = Calls.of(snapshot).constant_named(row, name) if depth < _MAX_DEPTH else None
        return otherwise if found is None else _constant_value(snapshot, found, depth + 1) or otherwise

    pieces = []
    for token in tokens:
        if token.startswith('"'):
            filled = _TEMPLATE.sub(lambda part: constant(part[1] or part[2], part[0]), token.strip('"'))
            pieces.append(unescaped(filled))
        elif token[0].isalpha():
            pieces.append(constant(token, f"{{{token}}}"))
    return "".join(pieces)[:_MAX_LENGTH]


def _constant_value(snapshot: Snapshot, row: int, depth: int) -> str:
    if (key := ("constant", row)) not in snapshot.derived:
        snapshot.derived[key] = ""  # what a cycle finds
        text, entry = snapshot.text(row), snapshot.entry(row)
        tokens = [
            each.text for each in tokens_between(text, text.offset(entry.name_end), text.offset(entry.end))
        ]
        if "=" in tokens and "(" not in tokens:
            own = takewhile(lambda token: token != ",", tokens[tokens.index("=") + 1 :])  # `A = "a", B = "b"`
            snapshot.derived[key] = value_of(snapshot, row, list(own), depth)
    return snapshot.derived[key]


def _annotations(tokens: list[str]) -> dict[str, dict[str, list[list[str]]]]:
    found: dict[str, dict[str, list[list[str]]]] = {}
    arguments: dict[str, list[list[str]]] = {}
    argument, element, depth, nested_at = "value", list[str](), 0, 0
    for token in tokens:
        if token in (",", *CLOSERS) and element:
            arguments.setdefault(argument, []).append(element)
            element = []
        depth += (token in OPENERS) - (token in CLOSERS)
        if nested_at:  # an annotation among another's arguments says nothing of the declaration
            nested_at *= depth > nested_at or (depth == nested_at and token != ",")
        elif token.startswith("@"):
            if depth:
                nested_at = depth
            else:
                arguments, argument = found.setdefault(re.split("[@.:]", token)[-1], {}), "value"
        elif depth and token == "=" and element:
            argument, element = element[-1], []
        elif depth and token not in (",", "arrayOf", *OPENERS, *CLOSERS):
            element.append(token)
    return found
