"""Drops the tokens that concept text can never produce. The model's vectors stay exactly the same."""

import json
import re

from tokenizers import Tokenizer
from torch import nn

from concept_training.ccgnn import CCGNN

# Byte-level BPE writes a space as Ġ, and other bytes outside printable ASCII as letters from ¡ up.
_IN_CONCEPT_TEXT = re.compile(r"Ġ?(?:[a-z¡-ÿĢ-Ń]*|[0-9]+|\|)")


def prune_vocabulary(model: CCGNN) -> None:
    """Works on byte-level BPE, and leaves any other tokenizer as it is."""
    spec = json.loads(model.tokenizer.to_str())
    bpe, template = spec["model"], spec["post_processor"] or {}
    byte_level = bpe["type"] == "BPE" and (spec["pre_tokenizer"] or {}).get("type") == "ByteLevel"
    if model.config.input_form != "concept" or not byte_level or template.get("type") != "TemplateProcessing":
        return
    old_ids = model.tokenizer.get_vocab()
    special = {token["content"] for token in spec["added_tokens"] if token["special"]}
    words = {token for token in bpe["vocab"] if len(token) == 1 or _IN_CONCEPT_TEXT.fullmatch(token)}
    kept = sorted(words | special, key=old_ids.__getitem__)
    new_ids = {token: number for number, token in enumerate(kept)}

    bpe["vocab"] = new_ids
    bpe["merges"] = [[a, b] for a, b in bpe["merges"] if {a, b, a + b} <= words]
    spec["added_tokens"] = [t | {"id": new_ids[t["content"]]} for t in spec["added_tokens"] if t["special"]]
    for token in template["special_tokens"].values():
        token["ids"] = [new_ids[text] for text in token["tokens"]]
    model.tokenizer = Tokenizer.from_str(json.dumps(spec))

    rows = [old_ids[token] for token in kept]
    config = model.encoder.config
    config.vocab_size = len(kept)
    for name, value in config.to_dict().items():
        if name.endswith("_token_id") and value is not None:
            setattr(config, name, rows.index(value))
    model.encoder.set_input_embeddings(_only(model.encoder.get_input_embeddings(), rows))
    if model.graph:
        model.graph.words = _only(model.graph.words, rows)


def _only(table: nn.Module, rows: list[int]) -> nn.Embedding:
    return nn.Embedding.from_pretrained(table.get_parameter("weight").detach()[rows], freeze=False)
