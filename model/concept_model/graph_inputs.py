"""The arrays that a graph network reads. Training and searching must build them the same way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from concept_model.bundle import GraphSettings, InputForm
from concept_model.graph import NODE_TYPES, RELATIONS, ConceptGraph
from concept_model.words import split_token

NO_TOKEN = -1


class PlainGraph(msgspec.Struct, frozen=True, array_like=True, gc=False):
    names: list[str]
    types: list[int]
    edges: list[int]
    """Source, relation and target of each edge in turn."""

    @classmethod
    def of(cls, graph: ConceptGraph | None, max_nodes: int) -> "PlainGraph":
        """Keeps the first `max_nodes` nodes."""
        if graph is None:
            return cls([], [], [])
        nodes = graph.nodes[:max_nodes]
        kept = [edge for edge in graph.edges if edge.source < max_nodes and edge.target < max_nodes]
        edges = [number for s, relation, t in kept for number in (s, RELATIONS.index(relation), t)]
        return cls([node.name for node in nodes], [NODE_TYPES.index(node.type) for node in nodes], edges)


@dataclass(frozen=True)
class GraphTable:
    """Many graphs, end to end."""

    tokens: np.ndarray
    types: np.ndarray
    edges: np.ndarray
    node_starts: np.ndarray
    edge_starts: np.ndarray

    @classmethod
    def of(
        cls,
        graphs: Sequence[PlainGraph],
        tokenize: Callable[[str], list[int]],
        form: InputForm,
        settings: GraphSettings,
    ) -> "GraphTable":
        numbers: dict[str, int] = {}
        nodes = [numbers.setdefault(name, len(numbers)) for graph in graphs for name in graph.names]
        tokens = np.full((len(numbers), settings.tokens_a_node), NO_TOKEN, np.int32)
        for number, name in enumerate(numbers):
            ids = tokenize(name if form == "code" else " ".join(split_token(name)))[: settings.tokens_a_node]
            tokens[number, : len(ids)] = ids
        return cls(
            tokens[nodes],
            np.array([number for graph in graphs for number in graph.types], np.int8),
            np.array([number for graph in graphs for number in graph.edges], np.int16).reshape(-1, 3),
            np.cumsum([0, *(len(graph.names) for graph in graphs)]),
            np.cumsum([0, *(len(graph.edges) // 3 for graph in graphs)]),
        )

    def batch(self, chosen: np.ndarray) -> dict[str, np.ndarray]:
        """The chosen graphs as one graph with several components, by the network's input names."""
        nodes, node_graphs, firsts = _ranges(self.node_starts, chosen)
        edges, edge_graphs, _ = _ranges(self.edge_starts, chosen)
        sources, relations, targets = self.edges[edges].astype(np.int64).T
        return {
            "node_tokens": self.tokens[nodes].astype(np.int64),
            "node_types": self.types[nodes].astype(np.int64),
            "node_graphs": node_graphs,
            "edge_ends": np.stack([sources, targets]) + firsts[edge_graphs],
            "edge_relations": np.ascontiguousarray(relations),
        }


def _ranges(starts: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The indexes in the chosen ranges, the range of each, and where each range now starts."""
    lengths = starts[chosen + 1] - starts[chosen]
    owners = np.repeat(np.arange(len(chosen)), lengths)
    firsts = lengths.cumsum() - lengths
    return np.arange(len(owners)) + (starts[chosen] - firsts)[owners], owners, firsts
