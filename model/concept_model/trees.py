"""Reads tree-sitter's trees, also those of broken code."""

from collections.abc import Callable

from tree_sitter import Node, Parser, Point, Query, QueryCursor

_MANY_CHILDREN = 200
_ASCII = bytes(range(128)).ljust(256, b"x")


def as_ascii(code: bytes) -> bytes:
    """With an `x` for each other byte, so that names stay names."""
    return code.translate(_ASCII)


def parse_until(parser: Parser, code: bytes, chunk_bytes: int, give_up: Callable[[], bool]) -> Node:
    """Asks before each chunk that it reads, and on giving up takes the rest to be blank.

    `code` must be ASCII, as the Python binding can crash when it logs or reads in chunks anything else.
    """
    code += b"\n"  # a scanner may never return from a text that ends in the middle of a word

    def read(offset: int, _: Point) -> bytes:
        chunk = code[offset : offset + chunk_bytes]
        return b"\n" * len(chunk) if give_up() else chunk

    return parser.parse(read).root_node


def first_error(root: Node) -> int:
    """The offset of the first syntax error in a tree that has one."""
    node = root
    while child := next((child for child in node.children if child.has_error), None):
        node = child
    return _error_in(node) if node.is_error else node.start_byte


def _error_in(error: Node) -> int:
    """An error node takes in the code before the error. Then it skips single tokens, or many lines as one."""
    offset = error.start_byte
    for part in error.children:
        if part.is_extra:
            continue
        if part.child_count:
            offset = part.end_byte
        elif part.start_point.row < part.end_point.row:
            return part.start_byte
    return offset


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
