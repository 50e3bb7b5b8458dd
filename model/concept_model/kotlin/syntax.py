"""Parses Kotlin with tree-sitter."""

import re
from itertools import count

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser

from concept_model.kotlin.lexer import lex
from concept_model.kotlin.rewriting import rewrite
from concept_model.mending import Grammar
from concept_model.trees import parse_until

KOTLIN = Language(tree_sitter_kotlin.language())

# Without a template to stop at, the scanner takes all that follows a stray character for a line end.
_END = b"\n//$a"
_CHUNK_BYTES = 1024
_SPARE_CHUNKS = 20_000
_MAX_PASSES = 20


def parse(source: bytes, keep_annotations: bool = False) -> Node:
    """The tree is that of a rewritten source, so take the text of its nodes from `source`."""
    code = rewrite(source, keep_annotations) + _END
    # After each error the grammar's scanner reads ahead to the next template, which must not go on for ever.
    chunks, limit = count(), _SPARE_CHUNKS + _MAX_PASSES * len(source) // _CHUNK_BYTES
    return parse_until(Parser(KOTLIN), code, _CHUNK_BYTES, lambda: next(chunks) > limit)


GRAMMAR = Grammar(lex, parse, finished_line=re.compile(rb"@[\w.:]+(?:\(.*\))?|\}"), terminator=b"\n")
