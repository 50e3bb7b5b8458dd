"""Parses Kotlin with tree-sitter."""

import re

import tree_sitter_kotlin
from tree_sitter import Language, Node, Parser

KOTLIN = Language(tree_sitter_kotlin.language())

_MODIFIER_AS_NAME = re.compile(
    rb"\b(?:abstract|actual|annotation|const|data|dynamic|enum|expect|external|final|infix|inline|inner"
    rb"|internal|open|operator|override|private|protected|public|sealed|value)(?=[ \t]*+[^\w \t\r\n@`/])"
)
_CALL_TYPE_ARGUMENTS = re.compile(rb"(\bclass \w++)?<(?<=\w<)[A-Z][\w., ]*+>(?= ?[({])")
_DOLLAR_PREFIX = re.compile(rb'(?<!\$)\$\$++(?=")')


def parse(source: bytes) -> Node:
    # The grammar's scanner never returns if the text ends inside an annotation.
    return Parser(KOTLIN).parse(source + b"\n").root_node


def respelled(source: bytes) -> bytes:
    """The source with what the grammar misreads written otherwise. Offsets stay, so read names from `source`.

    The grammar takes the `open` of `open(file)` for a modifier and `find<Row>(id)` for two comparisons, and
    it does not know `$$"…"`. They become `_pen(file)`, `find<*  >(id)` and a plain string.
    """
    source = _MODIFIER_AS_NAME.sub(lambda word: b"_" + word[0][1:], source)
    source = _CALL_TYPE_ARGUMENTS.sub(_starred, source)
    return _DOLLAR_PREFIX.sub(lambda dollars: b" " * len(dollars[0]), source)


def _starred(arguments: re.Match[bytes]) -> bytes:
    declares_class = arguments[1]
    return arguments[0] if declares_class else b"<*".ljust(len(arguments[0]) - 1) + b">"
