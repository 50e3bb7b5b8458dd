"""Runs a bundle's ONNX encoder."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from concept_model.bundle import ENCODER, TOKENIZER, Bundle, BundleError, InputForm
from concept_model.errors import UserError, load_failure
from concept_model.words import spaced, words

# Larger batches are no faster: their activations leave the processor's cache.
_BATCH_TOKENS = 384


def open_session(bundle: Bundle, name: str) -> Any:
    """A single-threaded session: one process a core embeds more than one process with many threads."""
    try:
        import onnxruntime  # late: reading files does not need it
    except ImportError as error:
        raise UserError(load_failure(error)) from error
    onnxruntime.disable_telemetry_events()  # on Windows, its tracing ignores the variable
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    bundle.check(name)  # given bytes, the session would keep a copy of them
    try:
        return onnxruntime.InferenceSession(bundle.folder / name, options, providers=["CPUExecutionProvider"])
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
        self._inputs = [node.name for node in self._session.get_inputs()]

    def token_ids(self, text: str, limit: int) -> list[int]:
        return cut(self._tokenizer.encode(text).ids, limit)

    def word_ids(self, text: str) -> list[int]:
        return word_ids(self._tokenizer, text)

    def knows(self, word: str) -> bool:
        """Whether it is a common English word."""
        return len(self.word_ids(word)) == 1

    def encode_query(self, query: str) -> np.ndarray:
        ids = self.token_ids(query_text(query, self.settings.input_form), self.settings.max_query_tokens)
        return self._run([ids])[0]

    def encode(self, texts: list[str]) -> np.ndarray:
        """One vector for each declaration's text, not yet of unit length."""
        ids = [self.token_ids(text, self.settings.max_declaration_tokens) for text in texts]
        vectors = np.empty((len(texts), self.manifest.dimensions), np.float32)
        for batch in _batches_of_equal_length(ids):
            vectors[batch] = self._run([ids[index] for index in batch])
        return vectors

    def _run(self, rows: list[list[int]]) -> np.ndarray:
        ids = np.array(rows, np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(["last_hidden_state"], {name: inputs[name] for name in self._inputs})[0]
        return states[:, 0] if self.settings.pooling == "cls" else states.mean(axis=1)


def word_ids(tokenizer: Tokenizer, text: str) -> list[int]:
    """The tokens of words as they would stand in the middle of a sentence."""
    return list(tokenizer.encode(" " + text, add_special_tokens=False).ids)


def query_text(query: str, form: InputForm) -> str:
    return " ".join(query.split()) if form == "code" else spaced(words(query))


def cut(ids: list[int], limit: int) -> list[int]:
    """At most `limit` tokens, still ending with the closing special token."""
    return ids if len(ids) <= limit else ids[: limit - 1] + ids[-1:]


def _batches_of_equal_length(ids: list[list[int]]) -> Iterator[list[int]]:
    """No padding: it would cost a third of the time."""
    by_length = sorted(range(len(ids)), key=lambda index: len(ids[index]))
    for length, group in groupby(by_length, key=lambda index: len(ids[index])):
        indexes, size = list(group), max(1, _BATCH_TOKENS // length)
        for start in range(0, len(indexes), size):
            yield indexes[start : start + size]
