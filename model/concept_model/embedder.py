"""Turns declarations into the int8 records that the index stores."""

from functools import cached_property

import numpy as np

from concept_model.bundle import Bundle
from concept_model.encoder import Encoder
from concept_model.graph_inputs import PlainGraph
from concept_model.graph_network import GraphNetwork
from concept_model.inputs import declaration_graph, declaration_text
from concept_model.java.declarations import Declaration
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

    def embed(self, declarations: list[Declaration]) -> np.ndarray:
        manifest = self._bundle.manifest
        texts = [declaration_text(d, manifest.encoder.input_form) for d in declarations]
        limit = manifest.graph.max_nodes if manifest.graph else 0
        return self.records(
            texts, [PlainGraph.of(declaration_graph(d), limit) for d in declarations if limit]
        )

    def records(self, texts: list[str], graphs: list[PlainGraph]) -> np.ndarray:
        """See `Manifest.record_size`. Without a graph, the joint vector is zero."""
        manifest = self._bundle.manifest
        vectors = self.encoder.encode(texts)
        records = np.zeros((len(texts), manifest.record_size), np.int8)
        records[:, : manifest.dimensions] = to_int8(vectors)
        rows = [row for row, graph in enumerate(graphs) if graph.names]
        if rows and self.graph_network:
            joint = self.graph_network.encode([graphs[row] for row in rows], vectors[rows])
            records[rows, manifest.dimensions :] = to_int8(joint)
        return records
