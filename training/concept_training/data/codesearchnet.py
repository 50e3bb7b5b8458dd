"""Triplets from CodeSearchNet's jsonl files: the original release, or the cleaned one with its codebase."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from concept_model.bundle import InputForm
from concept_model.comments import comment_text, first_sentence
from concept_model.declarations import Declaration
from concept_model.encoder import query_text
from concept_model.errors import UserError
from concept_model.graph_inputs import PlainGraph
from concept_model.inputs import declaration_graph, declaration_text
from concept_model.kinds import CALLABLE_KINDS
from concept_model.languages import LANGUAGES
from concept_model.source import SourceError, editor_source
from concept_training.data.mining import query_problem
from concept_training.data.triplet import MAX_NODES, Split, Triplet
from concept_training.jsonl import read_jsonl

_SPLITS: dict[str, Split] = {"train": "train", "valid": "dev", "dev": "dev", "test": "test"}


class Record(msgspec.Struct):
    """The cleaned release leaves the code of its valid and test queries to the codebase file."""

    url: str = ""
    repo: str = ""
    path: str = ""
    func_name: str = ""
    language: str = "java"
    partition: str = ""
    code: str = ""
    original_string: str = ""
    code_tokens: list[str] = []
    docstring: str = ""
    docstring_tokens: list[str] = []

    @property
    def text(self) -> str:
        return self.code or self.original_string or " ".join(self.code_tokens)

    @property
    def project(self) -> str:
        return self.repo or "/".join(self.url.split("/")[3:5]) or "codesearchnet"


def read_codesearchnet(
    files: list[Path], form: InputForm, dropped: Counter[str]
) -> Iterator[tuple[Split | None, Triplet]]:
    """Each triplet with the split that the data gives it, if any."""
    codebases = [file for file in files if "codebase" in file.name]
    codebase = {record.url: record for file in codebases for record in read_jsonl(file, Record)}
    for file in files:
        named = [word for word in re.findall("[a-z]+", file.name) if word in _SPLITS]
        for record in read_jsonl(file, Record) if file not in codebases else ():
            triplet = _triplet(record, record if record.text else codebase.get(record.url), form)
            if isinstance(triplet, str):
                dropped[triplet] += 1
            else:
                yield _SPLITS.get(named[-1] if named else record.partition), triplet


def read_codebase(
    codebase: Path, queries: Path, form: InputForm
) -> tuple[list[Triplet], dict[int, list[str]]]:
    """Every method, and the queries by the index of their answer. None is dropped, as in published work."""
    methods: list[Triplet] = []
    numbers: dict[str, int] = {}
    asked: dict[int, list[str]] = {}
    for record in read_jsonl(codebase, Record):
        numbers[record.url] = len(methods)
        method = _method(record)
        code, graph = (
            _inputs(method, form) if method else (query_text(record.text, form), PlainGraph([], [], []))
        )
        methods.append(
            Triplet(record.project, "declaration", record.url, 0, record.func_name, False, "", code, graph)
        )
    for record in read_jsonl(queries, Record):
        if record.url not in numbers:
            raise UserError(f"{queries}: {codebase} holds no method with the url {record.url!r}")
        asked.setdefault(numbers[record.url], []).append(" ".join(record.docstring_tokens) or _query(record))
    if not asked:
        raise UserError(f"{queries} holds no queries")
    return methods, asked


def _triplet(record: Record, with_code: Record | None, form: InputForm) -> Triplet | str:
    """Or the reason why there is none."""
    if record.language != "java":
        return "not Java"
    if with_code is None:
        return "code not in the codebase file"
    if (method := _method(with_code)) is None:
        return "code holds no method"
    if problem := query_problem(query := _query(record), method.source):
        return problem
    where = with_code.project, "javadoc", record.url or record.path, 0
    return Triplet(*where, method.name, False, query, *_inputs(method, form))


def _query(record: Record) -> str:
    return first_sentence(comment_text(record.docstring)) or " ".join(record.docstring_tokens)


def _method(record: Record) -> Declaration | None:
    owner = re.sub(r"\W", "", record.func_name.rpartition(".")[0].rpartition(".")[2]) or "_"
    try:
        parsed = LANGUAGES["Java"].parse(editor_source(f"class {owner} {{\n{record.text}\n}}"))
    except SourceError:
        return None
    return next((each for each in parsed.declarations if each.kind in CALLABLE_KINDS), None)


def _inputs(method: Declaration, form: InputForm) -> tuple[str, PlainGraph]:
    code = declaration_text(replace(method, doc="", remark=""), form)
    return code, PlainGraph.of(declaration_graph(method), MAX_NODES)
