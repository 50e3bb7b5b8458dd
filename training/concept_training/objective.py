"""The loss of one batch."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, kl_div

from concept_training.batches import Batch
from concept_training.ccgnn import CCGNN, word_matches

_WORD_MATCH_SCALE = 10.0


class Objective(nn.Module):
    """The paper's loss is the first term alone: cosines, with the batch's other codes as negatives."""

    def __init__(self, model: CCGNN) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: Batch) -> Tensor:
        config = self.model.config
        codes = self.model.codes(batch.codes, batch.graphs)
        loss = 0 * codes.joint.sum()
        if batch.teacher_codes is not None:
            loss = loss + config.imitation * _distance(codes.nograph, batch.teacher_codes)
        if not len(batch.queries):
            return loss
        queries = self.model.queries(batch.queries)
        answers = torch.arange(len(batch.queries), device=loss.device)

        def scores(asking: Tensor, answering: Tensor) -> Tensor:
            with torch.autocast(loss.device.type, enabled=False):
                return (asking @ answering.T / config.temperature).masked_fill(batch.unfair, -1e4)

        joint, nograph = scores(queries.vectors, codes.joint), scores(queries.vectors, codes.nograph)
        loss = loss + config.contrast * cross_entropy(joint, answers)
        loss = loss + config.nograph * cross_entropy(nograph, answers)
        if queries.words is not None and codes.nodes is not None:
            # Matching words to nodes learns what the vectors leave open, as it does when re-ranking.
            has_graph = codes.nodes.any(-1).any(-1)
            matches = word_matches(queries.words, codes.nodes)
            usual = matches[:, has_graph].gather(
                1, joint[:, has_graph].topk(min(8, int(has_graph.sum()))).indices
            )
            matches = (matches - usual.mean(1, keepdim=True)) * has_graph
            rescored = joint.detach() + _WORD_MATCH_SCALE * matches
            loss = loss + config.match_words * cross_entropy(rescored, answers)
        if batch.teacher_queries is not None and batch.teacher_codes is not None:
            loss = loss + config.imitation * _distance(queries.vectors, batch.teacher_queries)
            wanted = scores(batch.teacher_queries, batch.teacher_codes).softmax(-1)
            loss = loss + config.agreement * kl_div(nograph.log_softmax(-1), wanted, reduction="batchmean")
        return loss


def _distance(vectors: Tensor, targets: Tensor) -> Tensor:
    return 1 - (vectors * targets).sum(-1).mean()
