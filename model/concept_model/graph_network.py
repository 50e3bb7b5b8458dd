"""Runs a bundle's ONNX graph network."""

from functools import lru_cache

import numpy as np

from concept_model.bundle import GRAPH_NETWORK, Bundle, GraphSettings
from concept_model.encoder import Encoder, open_session
from concept_model.graph_inputs import GraphTable, PlainGraph, strongest_nodes

_GRAPHS_A_BATCH = 32


class GraphNetwork:
    def __init__(self, bundle: Bundle, settings: GraphSettings, encoder: Encoder) -> None:
        self._settings = settings
        self._form = encoder.settings.input_form
        self._tokenize = lru_cache(maxsize=1 << 15)(encoder.word_ids)
        self._session = open_session(bundle, GRAPH_NETWORK)

    def encode(self, graphs: list[PlainGraph], text_vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each graph's vector joined with its text's, and the vectors of its strongest nodes."""
        settings = self._settings
        table = GraphTable.of(graphs, self._tokenize, self._form, settings)
        joint = np.empty_like(text_vectors)
        nodes = np.empty((len(graphs), settings.kept_nodes, settings.node_dimensions), np.float32)
        for start in range(0, len(graphs), _GRAPHS_A_BATCH):
            chosen = np.arange(start, min(start + _GRAPHS_A_BATCH, len(graphs)))
            inputs = table.batch(chosen) | {"text_vectors": text_vectors[chosen]}
            joint[chosen], vectors, weights = self._session.run(["joint", "nodes", "weights"], inputs)
            kept = strongest_nodes(weights, inputs["node_graphs"], len(chosen), settings.kept_nodes)
            nodes[chosen] = vectors[kept] * (kept >= 0)[..., None]
        return joint, nodes
