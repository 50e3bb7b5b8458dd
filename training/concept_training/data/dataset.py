"""One split of prepared data as token arrays."""

from dataclasses import dataclass, fields
from functools import partial
from itertools import chain
from pathlib import Path
from uuid import uuid4

import msgspec
import numpy as np
import xxhash
from tokenizers import Tokenizer

from concept_model.bundle import EncoderSettings, GraphSettings
from concept_model.encoder import cut, query_text, word_ids
from concept_model.graph_inputs import NO_TOKEN, GraphTable
from concept_training.data.memory import collector_paused
from concept_training.data.triplet import ORIGINS, Split, check_form, read_triplets

_TEXTS_A_BATCH = 20_000


@dataclass(frozen=True)
class Dataset:
    """A row for each triplet. Token rows are filled up with `NO_TOKEN`."""

    queries: np.ndarray
    codes: np.ndarray
    origins: np.ndarray
    projects: np.ndarray
    is_test: np.ndarray
    query_hashes: np.ndarray
    name_hashes: np.ndarray
    file_hashes: np.ndarray
    place_hashes: np.ndarray
    graphs: GraphTable

    def rows(self, *origins: str) -> np.ndarray:
        return np.flatnonzero(np.isin(self.origins, [ORIGINS.index(origin) for origin in origins]))

    @classmethod
    def load(
        cls, folder: Path, split: Split, tokenizer: Tokenizer, encoder: EncoderSettings, graph: GraphSettings
    ) -> "Dataset":
        """Tokenises on first use, and keeps the result beside the data."""
        summary = check_form(folder, encoder.input_form)
        lengths = encoder.max_query_tokens, encoder.max_declaration_tokens, graph.tokens_a_node
        columns = [each.name for each in fields(cls)]
        key = xxhash.xxh3_64_hexdigest(
            msgspec.json.encode([summary.id, tokenizer.to_str(), lengths, columns])
        )
        file = folder / f"{split}.{key}.npz"
        if not file.exists():
            unfinished = folder / f"{uuid4().hex}.npz"
            np.savez(unfinished, allow_pickle=False, **_tokenised(folder, split, tokenizer, encoder, graph))
            unfinished.replace(file)
        with np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        graphs = GraphTable(**{each.name: arrays.pop(each.name) for each in fields(GraphTable)})
        return cls(**arrays, graphs=graphs)


@collector_paused()
def _tokenised(
    folder: Path, split: Split, tokenizer: Tokenizer, encoder: EncoderSettings, graph: GraphSettings
) -> dict[str, np.ndarray]:
    triplets = list(read_triplets(folder, split))
    projects = {name: number for number, name in enumerate(sorted({t.project for t in triplets}))}
    form = encoder.input_form
    return {
        "queries": _ids([query_text(t.query, form) for t in triplets], tokenizer, encoder.max_query_tokens),
        "codes": _ids([t.code for t in triplets], tokenizer, encoder.max_declaration_tokens),
        "origins": np.array([ORIGINS.index(t.origin) for t in triplets], np.int8),
        "projects": np.array([projects[t.project] for t in triplets], np.int32),
        "is_test": np.array([t.is_test for t in triplets], bool),
        "query_hashes": _hashes([t.query.lower() for t in triplets]),
        "name_hashes": _hashes([t.name for t in triplets]),
        "file_hashes": _hashes([f"{t.project}/{t.path}" for t in triplets]),
        "place_hashes": _hashes([f"{t.project}/{t.path}:{t.line}" for t in triplets]),
        **vars(GraphTable.of([t.graph for t in triplets], partial(word_ids, tokenizer), form, graph)),
    }


def _ids(texts: list[str], tokenizer: Tokenizer, limit: int) -> np.ndarray:
    table = np.full((len(texts), limit), NO_TOKEN, np.int32)
    present = [row for row, text in enumerate(texts) if text]
    for start in range(0, len(present), _TEXTS_A_BATCH):
        rows = present[start : start + _TEXTS_A_BATCH]
        ids = [cut(each.ids, limit) for each in tokenizer.encode_batch_fast([texts[row] for row in rows])]
        block = table[rows]
        block[np.arange(limit) < np.array([len(each) for each in ids])[:, None]] = list(chain(*ids))
        table[rows] = block
    return table


def _hashes(texts: list[str]) -> np.ndarray:
    return np.array([xxhash.xxh3_64_intdigest(text.encode()) >> 1 for text in texts], np.int64)
