"""Parses Java with tree-sitter."""

import tree_sitter_java
from tree_sitter import Language, Node, Parser

JAVA = Language(tree_sitter_java.language())


def parse(source: bytes) -> Node:
    return Parser(JAVA).parse(source).root_node


def first_error(root: Node) -> int:
    """The offset of the first syntax error in a tree that has one."""
    node = root
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node.start_byte
