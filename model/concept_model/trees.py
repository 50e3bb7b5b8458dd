"""Reads tree-sitter's trees, also those of broken code."""

from tree_sitter import Node, Query, QueryCursor

_MANY_CHILDREN = 200


def first_error(root: Node) -> int:
    """The offset of the first syntax error in a tree that has one."""
    node = root
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return node.start_byte


def captures(query: Query, root: Node) -> dict[str, list[Node]]:
    """The captured nodes by name, in no particular order."""
    cursor = QueryCursor(query)
    # Unclosed brackets pile up in a root that is one error, and a query takes their number squared.
    if not root.is_error or root.child_count < _MANY_CHILDREN:
        return cursor.captures(root)
    found: dict[str, list[Node]] = {}
    for child in root.named_children:
        for name, nodes in cursor.captures(child).items():
            found.setdefault(name, []).extend(nodes)
    return found
