"""Methods whose lookalikes are known: renamed copies, overrides, answers to one query, reinvented helpers."""

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from concept_model.declarations import Declaration
from concept_model.java.concepts import concept_graph
from concept_model.java.declarations import parse_file
from concept_model.source import SourceError, read_source
from concept_server.workbench import Trait, Workbench, terms
from concept_training.labelled import Label, Project

_MIN_LINES = 5
_MAX_OVERRIDES = 8
_COMMENT = re.compile(r"/\*.*?\*/|(?<!:)//[^\n]*", re.DOTALL)


@dataclass(frozen=True)
class Method:
    row: int
    label: Label
    code: Declaration


@dataclass(frozen=True)
class Task:
    kind: str
    code: Declaration
    own_rows: list[int]
    answers: set[int]


def tasks_of(project: Project, count: int) -> Iterator[Task]:
    """`count` of each kind, if the project has that many."""
    dice, methods = random.Random(0), list(_methods(project.bench))
    same_body: dict[str, set[int]] = {}
    overrides: dict[tuple[str, str], list[Method]] = {}
    for method in methods:
        code = method.code
        same_body.setdefault("".join(code.body.split()), set()).add(method.row)
        if "@Override" in code.modifiers:
            types = re.sub(
                r"final |\w+(?=\s*[,)])|\s", "", code.signature.partition("(")[2].partition(")")[0] + ")"
            )
            overrides.setdefault((code.name, types), []).append(method)

    for method in dice.sample(methods, min(count, len(methods))):
        copies = same_body["".join(method.code.body.split())]
        renamed = _renamed(method.code, methods, dice)
        yield Task("renamed copy", renamed, [], copies)
        yield Task("renamed and edited copy", _edited(renamed, methods, dice), [], copies)
    groups = [group for group in overrides.values() if 2 <= len(group) <= _MAX_OVERRIDES]
    for group in dice.sample(groups, min(count, len(groups))):
        method = dice.choice(group)
        others = {other.row for other in group} - {method.row}
        yield Task("override", method.code, [method.row], others)
        yield Task("renamed override", _renamed(method.code, methods, dice), [method.row], others)
    by_label = {method.label: method for method in methods}
    for query in project.queries:
        answers = [by_label[label] for label in query.relevant if label in by_label]
        if others := {other.row for other in answers if other.code.name != answers[0].code.name}:
            namesakes = [other.row for other in methods if other.code.name == answers[0].code.name]
            yield Task("another answer to its query", answers[0].code, namesakes, others)


def reinvented(bench: Workbench, file: Path) -> Iterator[Task]:
    """Helpers that do what a method of the bench's libraries does."""
    snapshot = bench.snapshot
    for helper in map(json.loads, file.read_text().splitlines()):
        names = [title.rpartition(".")[2] for title in helper["accepted"]]
        rows = np.unique(
            np.concatenate([hits.rows for hits in snapshot.hits(list(map(terms.name_term, names)))])
        )
        titles = (f"{entry.container}.{entry.name}" for entry in snapshot.entries(rows))
        answers = {
            row for row, title in zip(rows.tolist(), titles, strict=True) if title in helper["accepted"]
        }
        yield Task(
            "the library method that a helper reinvents", _parsed(helper["code"], "Helpers"), [], answers
        )


def _methods(bench: Workbench) -> Iterator[Method]:
    snapshot = bench.snapshot
    root: Path = bench.scopes.workspace.roots[0]
    for path in sorted(file.path for _, file in bench.scopes.workspace.files() if not file.skipped):
        rows = snapshot.rows_in(root / path).tolist()
        if rows and not snapshot.columns["traits"][rows[0]] & (Trait.TEST | Trait.GENERATED):
            for row, code in zip(rows, parse_file(read_source(root / path)).declarations, strict=True):
                if (
                    code.kind == "method"
                    and code.body
                    and code.end.line - code.name_start.line + 1 >= _MIN_LINES
                ):
                    yield Method(row, Label(path, code.name_start.line + 1), code)


def _renamed(code: Declaration, methods: list[Method], dice: random.Random) -> Declaration:
    """Without comments, in another class, and with misleading names for itself and all its variables."""
    names = {code.name: dice.choice(methods).code.name}
    for name in _variables(code):
        while name not in names or list(names.values()).count(names[name]) > 1:
            names[name] = dice.choice(_variables(dice.choice(methods).code) or ["value"])
    source = _COMMENT.sub("", code.source).replace("@Override", "")
    source = re.sub(r'"(?:\\.|[^"\\])*"|\b(\w+)\b', lambda m: _new_name(m, names, code.name), source)
    return _parsed(source, dice.choice(methods).code.container) or code


def _new_name(match: re.Match[str], names: dict[str, str], method: str) -> str:
    is_call = match.string[match.end() :].lstrip().startswith("(")
    return names.get(match[1], match[0]) if is_call == (match[1] == method) else match[0]


def _edited(code: Declaration, methods: list[Method], dice: random.Random) -> Declaration:
    """A quarter of its statements, and at least one, give way to statements of other methods."""
    lines = code.source.split("\n")
    own = _statements(lines)
    for number in dice.sample(own, min(len(own), max(1, len(own) // 4))):
        theirs = dice.choice(methods).code.body.split("\n")
        lines[number] = theirs[dice.choice(_statements(theirs))] if _statements(theirs) else ""
    return _parsed("\n".join(lines), code.container) or code


def _statements(lines: list[str]) -> list[int]:
    return [
        n for n, line in enumerate(lines) if line.strip().endswith(";") and line.count("(") == line.count(")")
    ]


def _variables(code: Declaration) -> list[str]:
    graph = concept_graph(code.source)
    return [node.name for node in (graph.nodes if graph else []) if node.type in ("variable", "parameter")]


def _parsed(source: str, container: str) -> Declaration | None:
    try:
        found = parse_file(f"class _ {{\n{source}\n}}").declarations[1:2]
    except SourceError:
        return None
    return replace(found[0], container=container) if found else None
