"""CCGNN: one encoder for queries and code, learned jointly with a graph network."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import normalize, pad
from torch_geometric.utils import to_dense_batch
from transformers import PreTrainedModel

from concept_model.graph_inputs import NO_TOKEN
from concept_training.config import Config
from concept_training.gnn import GraphNetwork

Graphs = dict[str, Tensor]
_TEXTS_A_GROUP = 16


class Queries(NamedTuple):
    vectors: Tensor
    words: Tensor | None
    """For matching with nodes: the first dimensions of each word token's last state."""


class Codes(NamedTuple):
    nograph: Tensor
    joint: Tensor
    nodes: Tensor | None


class CCGNN(nn.Module):
    """With `fusion = "none"` it is the encoder alone, the paper's baseline."""

    def __init__(self, config: Config, encoder: PreTrainedModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.config = config
        self.encoder = encoder
        self.tokenizer = tokenizer
        self.history: list[dict[str, Any]] = []
        vocabulary, dimensions = encoder.config.vocab_size, encoder.config.hidden_size
        self.graph = None if config.fusion == "none" else GraphNetwork(config, vocabulary, dimensions)
        self.conditioning = None
        if self.graph and config.condition_tokens:
            self.conditioning = nn.Linear(config.graph_width, dimensions, bias=False)
            nn.init.zeros_(self.conditioning.weight)
            self.spellings: Tensor
            self.register_buffer("spellings", _spellings(tokenizer, vocabulary), persistent=False)

    def queries(self, ids: Tensor) -> Queries:
        if not self.config.match_words:
            return Queries(normalize(self._text_vectors(ids), dim=-1), None)
        states = self._states(ids)
        is_word = (ids != NO_TOKEN)[:, 2:, None]  # neither the first token nor the last
        words = states[:, 1:-1, : self.config.node_dimensions] * is_word
        return Queries(normalize(self._pooled(states, ids), dim=-1), words)

    def codes(self, ids: Tensor, graphs: Graphs | None) -> Codes:
        text = self._text_vectors(ids)
        nograph = normalize(text, dim=-1)
        if self.graph is None or graphs is None or not len(graphs["node_types"]):
            return Codes(nograph, nograph, None)
        owners = graphs["node_graphs"]
        with torch.autocast(ids.device.type, enabled=False):
            edges = graphs["edge_ends"], graphs["edge_relations"]
            states = self.graph.node_states(graphs["node_tokens"], graphs["node_types"], *edges)
        if self.conditioning:
            shifts = self._shifts(ids, graphs, self.conditioning(states))
            text = self._pooled(self._states(ids, shifts), ids)
        with torch.autocast(ids.device.type, enabled=False):
            joint = normalize(self.graph.joint_vectors(states, owners, text), dim=-1)
            nodes = self.graph.node_vectors(states, owners, len(ids), self.config.kept_nodes)
        has_graph = owners.bincount(minlength=len(ids)) > 0
        return Codes(nograph, torch.where(has_graph[:, None], joint, nograph), nodes)

    def _text_vectors(self, ids: Tensor) -> Tensor:
        """Texts of like length are encoded together, with little padding. A GPU prefers few, large groups."""
        lengths, order = (ids != NO_TOKEN).sum(1).sort(stable=True)
        size = _TEXTS_A_GROUP if ids.device.type == "cpu" else 2 * len(ids) // 3 + 1
        groups = [
            ids[rows, : int(own[-1])]
            for rows, own in zip(order.split(size), lengths.split(size), strict=True)
        ]
        with self.only_the_pooled_state():
            vectors = [self._pooled(self._states(group), group) for group in groups]
        return torch.cat(vectors)[order.argsort()]

    def only_the_pooled_state(self) -> AbstractContextManager[object]:
        """If only the first token's last state is read, the last feed-forward block can skip the others."""
        if self.config.pooling != "cls" or self.encoder.config.model_type != "modernbert":
            return nullcontext()
        last = self.encoder.get_submodule(f"layers.{self.encoder.config.num_hidden_layers - 1}.mlp")
        return last.register_forward_pre_hook(lambda _, inputs: (inputs[0][:, :1],))

    def _states(self, ids: Tensor, shifts: Tensor | None = None) -> Tensor:
        mask = ids != NO_TOKEN
        ids = ids.masked_fill(~mask, self.encoder.config.pad_token_id or 0)
        if shifts is None:
            return self.encoder(input_ids=ids, attention_mask=mask.long()).last_hidden_state.float()
        embedded = self.encoder.get_input_embeddings()(ids) + shifts
        return self.encoder(inputs_embeds=embedded, attention_mask=mask.long()).last_hidden_state.float()

    def _pooled(self, states: Tensor, ids: Tensor) -> Tensor:
        if self.config.pooling == "cls":
            return states[:, 0]
        mask = (ids != NO_TOKEN).unsqueeze(-1)
        return (states * mask).sum(1) / mask.sum(1)

    def _shifts(self, ids: Tensor, graphs: Graphs, node_shifts: Tensor) -> Tensor:
        """For each token, the mean over the nodes whose names hold it."""
        spelt = pad(self.spellings, (0, 1), value=NO_TOKEN)  # so that NO_TOKEN looks itself up
        tokens, _ = to_dense_batch(
            spelt[graphs["node_tokens"]], graphs["node_graphs"], NO_TOKEN, None, len(ids)
        )
        shifts, _ = to_dense_batch(node_shifts, graphs["node_graphs"], batch_size=len(ids))
        holds = (spelt[ids][:, :, None, None] == tokens[:, None]).any(-1) & (ids != NO_TOKEN)[..., None]
        return holds.to(shifts.dtype) @ shifts / holds.sum(-1, keepdim=True).clamp(min=1)


def word_matches(words: Tensor, nodes: Tensor) -> Tensor:
    """For each query and graph: how well the query's words are each matched by some node, from 0 to 1."""
    best = torch.einsum("qtd,cnd->qctn", words, nodes).amax(-1).float().relu()
    return best.sum(-1) / words.norm(dim=-1).sum(-1, keepdim=True).clamp(min=1e-6)


def token_tensor(rows: np.ndarray, device: torch.device) -> Tensor:
    """Token rows without the columns that only hold filling."""
    width = int((rows != NO_TOKEN).any(axis=0).sum())
    return torch.from_numpy(rows[:, :width]).to(device).long()


def _spellings(tokenizer: Tokenizer, vocabulary: int) -> Tensor:
    """One number for the tokens that differ only in letter case or a leading space."""
    numbers: dict[str, int] = {}
    texts = tokenizer.decode_batch([[token] for token in range(vocabulary)], skip_special_tokens=False)
    return torch.tensor([numbers.setdefault(text.strip().lower(), len(numbers)) for text in texts])
