"""Runs a bundle's ONNX graph network."""

from functools import lru_cache

import numpy as np

from concept_model.bundle import GRAPH_NETWORK, Bundle, GraphSettings
from concept_model.encoder import Encoder, open_session
from concept_model.graph_inputs import GraphTable, PlainGraph

_GRAPHS_A_BATCH = 32


class GraphNetwork:
    def __init__(self, bundle: Bundle, settings: GraphSettings, encoder: Encoder) -> None:
        self._settings = settings
        self._form = encoder.settings.input_form
        self._tokenize = lru_cache(maxsize=1 << 15)(encoder.word_ids)
        self._session = open_session(bundle, GRAPH_NETWORK)

    def encode(self, graphs: list[PlainGraph], text_vectors: np.ndarray) -> np.ndarray:
        """Each graph's vector, joined with its text's."""
        table = GraphTable.of(graphs, self._tokenize, self._form, self._settings)
        joint = np.empty_like(text_vectors)
        for start in range(0, len(graphs), _GRAPHS_A_BATCH):
            chosen = np.arange(start, min(start + _GRAPHS_A_BATCH, len(graphs)))
            inputs = table.batch(chosen) | {"text_vectors": text_vectors[chosen]}
            joint[chosen] = self._session.run(["joint"], inputs)[0]
        return joint
