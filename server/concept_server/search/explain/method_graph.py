"""The concept graph of a method in its file, and the parts of it that made the method a result."""

from dataclasses import dataclass

from concept_model.declarations import Declaration
from concept_model.graph import ConceptGraph
from concept_model.language import Language
from concept_model.source import Position, positions
from concept_model.words import words
from concept_server.search.explain.ablation import relation_reason
from concept_server.search.results import Reason
from concept_server.search.similar.subject import method_at
from concept_server.store.terms import word_term


@dataclass(frozen=True)
class MethodGraph:
    method: Declaration
    graph: ConceptGraph
    places: list[Position]
    """Where in the file each node's name first stands."""

    def matched(self, reasons: list[Reason]) -> tuple[list[bool], list[bool]]:
        """For each node and each edge, whether one of the reasons names it."""
        graph, given = self.graph, set(reasons)
        named = {text for kind, text in reasons if kind in ("identifier", "meaning")}
        # A word is named once, by the field that tells most, but the calls that hold it matched too.
        shared = {word_term(text.lower()) for kind, text in reasons if kind in ("identifier", "doc", "name")}
        named |= {
            n.name for n in graph.nodes if n.type == "call" and shared & set(map(word_term, words(n.name)))
        }
        edges = [
            relation_reason(graph, edge) in given
            or (edge.relation == "contains" and Reason("calls", graph.nodes[edge.target].name) in given)
            for edge in graph.edges
        ]
        ends = {
            end
            for edge, hit in zip(graph.edges, edges, strict=True)
            if hit
            for end in (edge.source, edge.target)
        }
        nodes = [n in ends or node.name in named for n, node in enumerate(graph.nodes)]
        nodes[0] |= any(reason.kind == "name" for reason in reasons)
        return nodes, edges


def graph_at(text: str, language: Language, line: int) -> MethodGraph | None:
    if (
        not (method := method_at(text, language, line))
        or (graph := language.concept_graph(method.source)) is None
    ):
        return None
    source = text.encode(errors="replace")
    start = sum(len(before) + 1 for before in source.split(b"\n")[: method.start.line]) + method.start.utf8
    return MethodGraph(method, graph, positions(source, [start + node.offset for node in graph.nodes]))
