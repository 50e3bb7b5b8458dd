"""The graph side of CCGNN: graph attention, pooled by attention, joined with the text."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize
from torch_geometric.nn import GATConv
from torch_geometric.utils import scatter, softmax, to_dense_batch

from concept_model.graph import NODE_TYPES, RELATIONS
from concept_training.config import Config

_HEADS = 4
_RELATION_WIDTH = 16


class GraphNetwork(nn.Module):
    def __init__(self, config: Config, vocabulary: int, dimensions: int) -> None:
        super().__init__()
        width = config.graph_width
        self.fusion = config.fusion
        self.words = nn.Embedding(vocabulary, width)
        self.names = nn.Linear(width, width)
        self.types = nn.Embedding(len(NODE_TYPES), width)
        # Each relation forwards and backwards, and a node's link to itself.
        self.relations = nn.Embedding(2 * len(RELATIONS) + 1, _RELATION_WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(config.graph_layers + 1))
        self.layers = nn.ModuleList(
            GATConv(width, width // _HEADS, _HEADS, edge_dim=_RELATION_WIDTH, add_self_loops=False)
            for _ in range(config.graph_layers)
        )
        self.attention = nn.Linear(width, 1)
        self.output = nn.Linear(width, dimensions)
        self.node_output = nn.Linear(width, config.node_dimensions) if config.match_words else None
        self.mixer = nn.Linear(2 * dimensions, dimensions) if self.fusion in ("concat", "gate") else None
        self._start_as_the_text_alone()

    def forward(
        self,
        node_tokens: Tensor,
        node_types: Tensor,
        node_graphs: Tensor,
        edge_ends: Tensor,
        edge_relations: Tensor,
        text_vectors: Tensor,
    ) -> Tensor:
        """What `graph.onnx` computes."""
        states = self.node_states(node_tokens, node_types, edge_ends, edge_relations)
        return self.joint_vectors(states, node_graphs, text_vectors)

    def node_states(self, tokens: Tensor, types: Tensor, ends: Tensor, relations: Tensor) -> Tensor:
        present = (tokens >= 0).unsqueeze(-1).float()
        names = (self.words(tokens.clamp(min=0)) * present).sum(1) / present.sum(1).clamp(min=1).sqrt()
        states = self.names(names) + self.types(types)
        nodes = torch.arange(tokens.shape[0], device=tokens.device)
        ends = torch.stack([torch.cat([ends[0], ends[1], nodes]), torch.cat([ends[1], ends[0], nodes])])
        loops = torch.full_like(nodes, 2 * len(RELATIONS))
        edges = self.relations(torch.cat([relations, relations + len(RELATIONS), loops]))
        for layer, norm in zip(self.layers, self.norms, strict=False):
            states = states + gelu(layer(norm(states), ends, edges))
        return self.norms[-1](states)

    def joint_vectors(self, states: Tensor, node_graphs: Tensor, text_vectors: Tensor) -> Tensor:
        graphs = text_vectors.shape[0]
        shares = softmax(self.attention(states), node_graphs, num_nodes=graphs)
        pooled = scatter(shares * states, node_graphs, 0, graphs)
        return self._join(normalize(text_vectors, dim=-1), self.output(pooled))

    def node_vectors(self, states: Tensor, node_graphs: Tensor, graphs: int, kept: int) -> Tensor | None:
        """Of each graph's `kept` most attended nodes, for matching with the words of a query."""
        if self.node_output is None:
            return None
        weights = self.attention(states).sigmoid()
        vectors, _ = to_dense_batch(
            normalize(self.node_output(states), dim=-1) * weights, node_graphs, batch_size=graphs
        )
        strongest = vectors.norm(dim=-1).topk(min(kept, vectors.shape[1])).indices
        return vectors.take_along_dim(strongest[..., None], dim=1)

    def start_from(self, word_embeddings: Tensor) -> None:
        """Gives the words the principal components of the encoder's embeddings."""
        centred = normalize(word_embeddings.detach().float(), dim=-1)
        centred = centred - centred.mean(0)
        width = min(self.words.embedding_dim, centred.shape[1])
        reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -width:]
        self.words.weight.data[:, :width] = reduced / reduced.std()

    def _join(self, text: Tensor, graph: Tensor) -> Tensor:
        if self.mixer is None:
            return text + graph
        mixed = self.mixer(torch.cat([text, graph], -1))
        # A concatenation is mapped back to the query's size, to have a cosine with it.
        return mixed if self.fusion == "concat" else text + mixed.sigmoid() * (graph - text)

    def _start_as_the_text_alone(self) -> None:
        """An untrained graph must not drown a pretrained encoder."""
        nn.init.normal_(self.types.weight, std=0.2)
        nn.init.normal_(self.output.weight, std=2e-4)
        nn.init.zeros_(self.output.bias)
        if self.mixer:
            identity = torch.eye(self.mixer.out_features).repeat(1, 2)
            self.mixer.weight.data = identity if self.fusion == "concat" else torch.zeros_like(identity)
            nn.init.zeros_(self.mixer.bias)
