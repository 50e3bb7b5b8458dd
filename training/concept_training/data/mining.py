"""Finds queries in a declaration's own Javadoc, comments and name, and takes each out of the code side."""

import random
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from concept_model.comments import comment_text, description, first_sentence
from concept_model.declarations import Declaration
from concept_model.languages import LANGUAGES
from concept_model.words import words

Mined = tuple[str, str, Declaration]
"""The origin, the query, and the declaration without it."""

HIDDEN_NAME = "m"
_MIN_WORDS, _MAX_WORDS = 3, 40
_MAX_COMMENTS = 3
_STANDARD_METHODS = ("toString", "hashCode", "equals", "clone", "finalize")
_NOT_A_DESCRIPTION = re.compile(
    r"^\W*(?:todo|fixme|xxx|see|non-javadoc|\$?non-nls|nosonar|nopmd|checkstyle|copyright|do not use)\b"
    r"|https?://|[;{}]\s*$|\w\(.*\);|==|\w = \w",
    re.IGNORECASE,
)


def mine(declaration: Declaration, is_test: bool, dropped: Counter[str]) -> Iterator[Mined]:
    if declaration.doc:
        yield from _from_javadoc(declaration, is_test, dropped)
    if declaration.comments and declaration.kind in ("method", "constructor"):
        yield from _from_comments(declaration, dropped)
    name = [word for word in words(declaration.name) if word != "test" and word.isalpha()]
    lines = declaration.end.line - declaration.start.line
    if declaration.kind == "method" and len(name) >= _MIN_WORDS and lines >= 4:
        source = re.sub(rf"\b{re.escape(declaration.name)}\b", HIDDEN_NAME, declaration.source)
        hidden = replace(declaration, name=HIDDEN_NAME, source=source, doc="", remark="")
        yield "name", " ".join(["test", *name] if is_test else name), hidden


def query_problem(query: str, code: str) -> str | None:
    """Why `query` would make a bad training pair with `code`."""
    query_words = words(query)
    if len(query_words) < _MIN_WORDS:
        return "query too short"
    if len(query_words) > _MAX_WORDS:
        return "query too long"
    if not query.isascii():
        return "query not in English"
    if _NOT_A_DESCRIPTION.search(query):
        return "query not a description"
    if len(query_words) > _MIN_WORDS and query.lower() in " ".join(code.lower().split()):
        return "query repeated in the code"
    return None


def _from_javadoc(declaration: Declaration, is_test: bool, dropped: Counter[str]) -> Iterator[Mined]:
    summary = first_sentence(declaration.doc)
    if problem := query_problem(summary, declaration.source):
        dropped[problem] += 1
        return
    # CodeSearchNet's rules for what counts as a method worth searching for.
    ordinary = declaration.kind == "method" and not is_test and declaration.name not in _STANDARD_METHODS
    papers = ordinary and declaration.body and declaration.source.count("\n") >= 2
    yield "javadoc" if papers else "summary", summary, replace(declaration, doc="", remark="")
    detail = first_sentence(description(declaration.doc)[len(summary) + 1 :].strip())
    if len(detail.split()) >= 5 and not query_problem(detail, declaration.source + " " + summary):
        yield "detail", detail, replace(declaration, doc=summary)


def _from_comments(declaration: Declaration, dropped: Counter[str]) -> Iterator[Mined]:
    source = declaration.source.encode()
    blocks: list[tuple[int, int]] = []
    for start, end in LANGUAGES[declaration.language].lex(source).spans:
        if source[start] != ord("/"):
            continue
        if blocks and not source[blocks[-1][1] : start].strip():  # one comment over several lines
            start = blocks.pop()[0]
        blocks.append((start, end))
    random.Random(declaration.name).shuffle(blocks)
    for start, end in blocks[:_MAX_COMMENTS]:
        query = first_sentence(comment_text(source[start:end].decode()))
        rest = (source[:start] + source[end:]).decode()
        if problem := query_problem(query, rest + declaration.doc) or _too_short(query):
            dropped[problem] += 1
        else:
            yield "comment", query, replace(declaration, source=rest)


def _too_short(comment: str) -> str | None:
    """Comments of a few words rarely say what a method does."""
    return "query too short" if len(comment.split()) < 4 else None
