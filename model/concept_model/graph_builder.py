"""Builds a concept graph from a syntax tree. A language's subclass says what each kind of syntax means."""

from collections.abc import Callable, Iterable, Mapping
from typing import Protocol, Self

from tree_sitter import Node

from concept_model.graph import ConceptGraph, Edge, GraphNode
from concept_model.visits import VisitOf, run_visit

METHOD = 0
# Thousands of names that share thousands of types would otherwise fill the memory.
_MAX_EDGES = 200_000
_FROM_METHOD = {"import": "dependsOn", "parameter": "hasParameter", "call": "contains"}

Visit = VisitOf[list[int]]
"""An expression's value is the graph nodes that stand for it."""


class Span(Protocol):
    """Where a name stands in the source. A syntax node is one."""

    @property
    def start_byte(self) -> int: ...
    @property
    def end_byte(self) -> int: ...


class GraphBuilder:
    def __init__(self, source: bytes, start: int, ignored_types: Iterable[str]) -> None:
        """The method begins at `start` in `source`, after whatever was put before it to make it parse."""
        self._source = source
        self._start = start
        self._nodes: list[GraphNode] = []
        self._index: dict[tuple[str, str], int] = {}
        self._edges: dict[tuple[int, str, int], None] = {}
        self._declared: dict[str, int] = {}
        # The types that the method declares itself join these.
        self._ignored_types = set(ignored_types)
        # In the order of their mention, so that a slice holds those of one expression.
        self._reads: list[int] = []
        self._types: list[int] = []

    def _build(
        self,
        method: Visit,
        leaves: Mapping[str, Callable[[Self, Node], list[int]]],
        visitors: Mapping[str, Callable[[Self, Node], Visit]],
    ) -> ConceptGraph:
        """Runs the method's visit. Syntax that is in neither table has the values of all its children."""

        def enter(node: Node | None) -> list[int] | Visit:
            if node is None:
                return []
            if (kind := node.type) in leaves:
                return leaves[kind](self, node)
            return visitors.get(kind, GraphBuilder._children)(self, node) if node.named_child_count else []

        run_visit(method, enter)
        self._connect_the_rest()
        return ConceptGraph(self._nodes, [Edge(*edge) for edge in self._edges])

    def _text(self, node: Span) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _add(self, name: Span | None, node_type: str) -> list[int]:
        """The node for this name and type, or nothing where half-typed code lacks the name."""
        text = self._text(name) if name else ""
        if name is None or (text in ("", "_") and node_type != "method"):
            return []
        index = self._index.setdefault((text, node_type), len(self._nodes))
        if index == len(self._nodes):
            self._nodes.append(GraphNode(text, node_type, name.start_byte - self._start))
            if relation := _FROM_METHOD.get(node_type):
                self._link([METHOD], relation, [index])
        return [index]

    def _link(self, sources: list[int], relation: str, targets: Iterable[int]) -> None:
        for target in targets:
            if len(self._edges) >= _MAX_EDGES and sources != [METHOD]:
                return
            for source in sources:
                if source != target:
                    self._edges[source, relation, target] = None

    def _connect_the_rest(self) -> None:
        targets: list[list[int]] = [[] for _ in self._nodes]
        for source, _, target in self._edges:
            targets[source].append(target)
        pointed_at = {target for _, _, target in self._edges}
        reached: set[int] = set()
        for start in sorted(range(len(self._nodes)), key=pointed_at.__contains__):
            if start not in reached:
                self._link([METHOD], "contains", [start])
                pending = [start]
                while pending:
                    if (node := pending.pop()) not in reached:
                        reached.add(node)
                        pending += targets[node]

    def _read(self, name: Span) -> list[int]:
        text = self._text(name)
        if text in self._declared:
            node = [self._declared[text]]
        elif text[:1].isupper():  # by convention, a type or a static constant
            return [] if text in self._ignored_types else self._add(name, "import")
        else:
            node = self._add(name, "variable")
        self._reads += node
        return node

    def _type(self, name: Span) -> list[int]:
        node = [] if self._text(name) in self._ignored_types else self._add(name, "import")
        self._types += node
        return node

    def _field(self, name: Span, owners: list[int]) -> list[int]:
        """The `name` of `owner.name`."""
        if self._text(name)[:1].isupper() or self._of_type(owners[:1], "import"):
            return self._add(name, "import")
        field = self._add(name, "variable")
        self._reads += field
        return field

    def _nothing(self, node: Node) -> list[int]:
        return []

    def _declare(self, name: Span | None, types: list[int], node_type: str = "variable") -> list[int]:
        node = self._add(name, node_type)
        for index in node:
            self._declared[self._nodes[index].name] = index
        if node_type == "variable":
            self._link([METHOD], "defines", node)
        self._link(node, "hasType", types)
        return node

    def _of_type(self, nodes: list[int], node_type: str) -> list[int]:
        return [node for node in nodes if self._nodes[node].type == node_type]

    def _types_in(self, node: Node | None) -> Visit:
        """Every type named in a type, its arguments included."""
        first = len(self._types)
        yield node
        return self._types[first:]

    def _assign(self, targets: list[int], value: Node | None) -> Visit:
        first = len(self._reads)
        results = yield value
        variables = self._of_type(targets, "variable")
        self._link(variables, "calls", self._of_type(results, "call"))
        self._link(variables, "derivesFrom", self._reads[first:])
        if variables:
            self._reads[first:] = variables
        return targets or results

    def _children(self, node: Node) -> Visit:
        values: list[int] = []
        for child in node.named_children:
            values = joined(values, (yield child))
        return values


def joined(first: list[int], second: list[int]) -> list[int]:
    """Extends the longer list, which keeps a long sum linear."""
    longer, shorter = (second, first) if len(second) > len(first) else (first, second)
    longer += shorter
    return longer
