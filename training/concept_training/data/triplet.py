"""Prepared data: a folder with `data.json` and one file of triplets for each split."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from concept_model.bundle import InputForm
from concept_model.errors import UserError
from concept_model.graph_inputs import PlainGraph
from concept_training.jsonl import read_jsonl

FORMAT = 1
SUMMARY = "data.json"
MAX_NODES = 96

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")
ORIGINS = (
    "declaration",  # no query: a declaration as the index sees it, for negatives and distillation
    "text",  # no query and no graph: plain English, for distillation
    "javadoc",  # the paper's pairs: a method's first Javadoc sentence
    "summary",  # the same for types, fields, constructors and tiny methods
    "detail",  # a later Javadoc sentence
    "comment",
    "name",  # a method's or a test's name, for the method without it
    "labelled",
    "check",  # a labelled query that is only ever scored
)


class Triplet(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A query, and the code and concept graph that answer it. Neither of the two holds the query."""

    project: str
    origin: str
    path: str
    line: int
    name: str
    is_test: bool
    query: str
    code: str
    graph: PlainGraph


class Summary(msgspec.Struct):
    format: int
    id: str
    """Differs whenever the triplets do."""
    input_form: InputForm
    projects: dict[str, list[str]]
    kept: dict[str, dict[str, int]]
    dropped: dict[str, int]


def read_summary(folder: Path) -> Summary:
    try:
        summary = msgspec.json.decode((folder / SUMMARY).read_bytes(), type=Summary)
    except (OSError, msgspec.DecodeError) as error:
        raise UserError(f"{folder} holds no prepared data ({error}); run `prepare` first") from error
    if summary.format != FORMAT:
        raise UserError(f"{folder} has data format {summary.format}; this release reads format {FORMAT}")
    return summary


def check_form(folder: Path, form: InputForm) -> Summary:
    summary = read_summary(folder)
    if summary.input_form != form:
        raise UserError(f"{folder} was prepared with --form {summary.input_form}; this model reads {form}")
    return summary


def read_triplets(folder: Path, split: Split) -> Iterator[Triplet]:
    return read_jsonl(folder / f"{split}.jsonl", Triplet)
