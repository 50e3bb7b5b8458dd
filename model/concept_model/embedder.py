"""Turns declarations into the int8 records that the index stores."""

from functools import cached_property

import numpy as np

from concept_model.bundle import Bundle
from concept_model.declarations import Declaration
from concept_model.encoder import Encoder
from concept_model.graph import ConceptGraph
from concept_model.graph_inputs import PlainGraph
from concept_model.graph_network import GraphNetwork
from concept_model.inputs import declaration_graph, declaration_text
from concept_model.vectors import to_int8


class Embedder:
    def __init__(self, bundle: Bundle) -> None:
        self.encoder = Encoder(bundle)
        self._bundle = bundle

    @cached_property
    def graph_network(self) -> GraphNetwork | None:
        """Loaded late: a query needs only the encoder."""
        settings = self._bundle.manifest.graph
        return GraphNetwork(self._bundle, settings, self.encoder) if settings else None

    def embed(
        self, declarations: list[Declaration], graphs: list[ConceptGraph | None] | None = None
    ) -> np.ndarray:
        """See `Manifest.record_size`. A caller that has the declarations' graphs already may pass them."""
        manifest = self._bundle.manifest
        texts = [declaration_text(d, manifest.encoder.input_form) for d in declarations]
        if not (manifest.graph and manifest.joint_vectors):
            return to_int8(self.encoder.encode(texts))
        graphs = graphs or list(map(declaration_graph, declarations))
        return self.records(texts, [PlainGraph.of(graph, manifest.graph.max_nodes) for graph in graphs])

    def records(self, texts: list[str], graphs: list[PlainGraph]) -> np.ndarray:
        """Each text's vector and its joint vector, which is zero without a graph or a graph network."""
        manifest = self._bundle.manifest
        vectors = self.encoder.encode(texts)
        records = np.zeros((len(texts), 2 * manifest.dimensions), np.int8)
        records[:, : manifest.dimensions] = to_int8(vectors)
        rows = [row for row, graph in enumerate(graphs) if graph.names]
        if rows and self.graph_network:
            joint = self.graph_network.encode([graphs[row] for row in rows], vectors[rows])
            records[rows, manifest.dimensions :] = to_int8(joint)
        return records
