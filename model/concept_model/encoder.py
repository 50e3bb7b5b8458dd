"""Runs a bundle's ONNX encoder."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from concept_model.bundle import ENCODER, TOKENIZER, Bundle, BundleError, InputForm, Pooling
from concept_model.words import spaced, words

# Larger batches are no faster: their activations leave the processor's cache.
_BATCH_TOKENS = 384


def open_session(bundle: Bundle, name: str) -> onnxruntime.InferenceSession:
    """A single-threaded session: one process a core embeds more than one process with many threads."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    model = bundle.read(name)
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no other base class
        raise BundleError(bundle.folder, f"{name}: {error}") from error


class Encoder:
    def __init__(self, bundle: Bundle) -> None:
        self.manifest = bundle.manifest
        self.settings = bundle.manifest.encoder
        tokenizer = Tokenizer.from_str(bundle.read(TOKENIZER).decode())
        # tokenizers 1.x encodes with a compiled copy; 0.x, which transformers needs, with the thing itself.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._session = open_session(bundle, ENCODER)

    def token_ids(self, text: str, limit: int) -> list[int]:
        return cut(self._tokenizer.encode(text).ids, limit)

    def word_ids(self, text: str) -> list[int]:
        """The tokens of words as they would stand in the middle of a sentence."""
        return list(self._tokenizer.encode(" " + text, add_special_tokens=False).ids)

    def token_states(self, query: str) -> np.ndarray:
        """One vector for each token of a query."""
        text = query_text(query, self.settings.input_form)
        return self._run(np.array([self.token_ids(text, self.settings.max_query_tokens)], np.int64))[0]

    def encode(self, texts: list[str]) -> np.ndarray:
        """One vector for each declaration's text, not yet of unit length."""
        ids = [self.token_ids(text, self.settings.max_declaration_tokens) for text in texts]
        vectors = np.empty((len(texts), self.manifest.dimensions), np.float32)
        for batch in _batches_of_equal_length(ids):
            states = self._run(np.array([ids[index] for index in batch], np.int64))
            vectors[batch] = pool(states, self.settings.pooling)
        return vectors

    def _run(self, ids: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        wanted = {node.name: inputs[node.name] for node in self._session.get_inputs()}
        states: np.ndarray = self._session.run(["last_hidden_state"], wanted)[0]
        return states


def query_text(query: str, form: InputForm) -> str:
    return " ".join(query.split()) if form == "code" else spaced(words(query))


def cut(ids: list[int], limit: int) -> list[int]:
    """At most `limit` tokens, still ending with the closing special token."""
    return ids if len(ids) <= limit else ids[: limit - 1] + ids[-1:]


def pool(states: np.ndarray, pooling: Pooling) -> np.ndarray:
    return states[..., 0, :] if pooling == "cls" else states.mean(axis=-2)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def _batches_of_equal_length(ids: list[list[int]]) -> Iterator[list[int]]:
    """No padding: it would cost a third of the time."""
    by_length = sorted(range(len(ids)), key=lambda index: len(ids[index]))
    for length, group in groupby(by_length, key=lambda index: len(ids[index])):
        indexes, size = list(group), max(1, _BATCH_TOKENS // length)
        for start in range(0, len(indexes), size):
            yield indexes[start : start + size]
