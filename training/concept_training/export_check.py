"""Compares what a bundle computes with what its torch model does."""

import numpy as np
import torch
from torch.nn.functional import cosine_similarity

from concept_model.bundle import Bundle
from concept_model.embedder import Embedder
from concept_model.encoder import cut
from concept_model.errors import UserError
from concept_model.graph_inputs import GraphTable, PlainGraph
from concept_model.inputs import declaration_graph, declaration_text
from concept_model.languages import LANGUAGES
from concept_training.ccgnn import CCGNN

_MIN_COSINE = 0.97
_MANY_CALLS = "".join(f"int count{n} = table.lookUp(key, count{n // 2});" for n in range(150))
# Texts from a few tokens to past the limit; graphs from one node and no edge to past the limit.
_SAMPLE = f"""
/** Keeps recently used pages in memory. */
class PageCache {{
    static final int MAX_PAGES = 64;
    void close() {{}}
    boolean isEmpty() {{ return pages.size() == 0; }}
    /** Reads a page, from the disk if need be. */
    Page load(Path file, long offset) throws IOException {{
        byte[] data = Files.readAllBytes(file);
        if (offset > data.length) throw new EOFException("offset past the end of " + file);
        return Page.parse(data, offset);
    }}
    void recount(Table table, String key) {{ {_MANY_CALLS} }}
}}"""


@torch.no_grad()
def check_against_torch(model: CCGNN, bundle: Bundle) -> float:
    """The lowest cosine between the two, through the code that the index uses."""
    config, embedder = model.config, Embedder(bundle)
    declarations = LANGUAGES["Java"].parse(_SAMPLE).declarations
    size = bundle.manifest.dimensions
    cosines = []
    texts = [declaration_text(each, config.input_form) for each in declarations]
    plain = [PlainGraph.of(declaration_graph(each), config.graph.max_nodes) for each in declarations]
    for text, graph, record in zip(
        texts, plain, embedder.records(texts, plain).astype(np.float32), strict=True
    ):
        ids = model.tokenizer.encode(text).ids
        table = GraphTable.of([graph], embedder.encoder.word_ids, config.input_form, config.graph)
        graphs = {name: torch.from_numpy(array) for name, array in table.batch(np.array([0])).items()}
        expected = model.codes(torch.tensor([cut(ids, config.max_declaration_tokens)]), graphs)
        cosines.append(cosine_similarity(torch.tensor(record[:size]), expected.nograph))
        if model.graph and graph.names:
            cosines.append(cosine_similarity(torch.tensor(record[size:]), expected.joint))
    if not (lowest := float(torch.cat(cosines).min())) >= _MIN_COSINE:
        raise UserError(f"the exported model differs from torch (cosine {lowest:.3f}); try --float32")
    return lowest
