"""Parses Java with tree-sitter."""

import re

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from concept_model.java.escapes import DELIMITER_ESCAPE
from concept_model.java.lexer import lex
from concept_model.java.rewriting import rewrite
from concept_model.mending import Grammar

JAVA = Language(tree_sitter_java.language())


def parse(source: bytes) -> Node:
    """The tree may be that of a rewritten source, so take the text of its nodes from `source`."""
    root = Parser(JAVA).parse(source).root_node
    if (root.has_error or DELIMITER_ESCAPE.search(source)) and (rewritten := rewrite(source)) != source:
        return Parser(JAVA).parse(rewritten).root_node
    return root


GRAMMAR = Grammar(lex, parse, finished_line=re.compile(rb"@[\w.]+(?:\(.*\))?|.*[;}]"), terminator=b";")
