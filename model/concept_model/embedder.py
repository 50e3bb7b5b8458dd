"""Turns declarations and queries into the int8 vectors that the index stores and compares."""

import numpy as np

from concept_model.bundle import Bundle
from concept_model.encoder import Encoder
from concept_model.inputs import declaration_text
from concept_model.java.declarations import Declaration
from concept_model.vectors import to_int8


class Embedder:
    def __init__(self, bundle: Bundle) -> None:
        self.encoder = Encoder(bundle)

    def embed(self, declarations: list[Declaration]) -> np.ndarray:
        """One record a declaration, laid out as `Manifest.record_size` says."""
        form = self.encoder.settings.input_form
        return to_int8(self.encoder.encode([declaration_text(d, form) for d in declarations]))
