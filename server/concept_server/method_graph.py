"""The concept graph of the method at a place in a file."""

from dataclasses import dataclass

from concept_model.graph import ConceptGraph
from concept_model.java.concepts import concept_graph
from concept_model.java.declarations import parse_file
from concept_model.java.kinds import CALLABLE_KINDS
from concept_model.java.source import Position, positions


@dataclass(frozen=True)
class MethodGraph:
    graph: ConceptGraph
    places: list[Position]
    """Where in the file each node's name first stands."""


def graph_at(text: str, line: int) -> MethodGraph | None:
    """For the innermost method or constructor that covers a 0-based line."""
    methods = [d for d in parse_file(text).declarations if d.kind in CALLABLE_KINDS]
    covering = [method for method in methods if method.start.line <= line <= method.end.line]
    named_here = [method for method in covering if method.name_start.line == line]
    if not covering:
        return None
    method = named_here[0] if named_here else covering[-1]
    if (graph := concept_graph(method.source)) is None:
        return None
    source = text.encode(errors="replace")
    start = sum(len(before) + 1 for before in source.split(b"\n")[: method.start.line]) + method.start.utf8
    return MethodGraph(graph, positions(source, [start + node.offset for node in graph.nodes]))
