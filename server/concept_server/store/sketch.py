"""A method's sketch: MinHashes of what stays the same when it and its variables are renamed."""

import re
from itertools import repeat

import numpy as np
import xxhash

from concept_model.declarations import Declaration
from concept_model.graph import ConceptGraph
from concept_model.languages import LANGUAGES

HASHES = 32
SIZE = 2 * HASHES
"""In bytes: the hashes of the concept graph, then those of the syntax. All are zero without a body."""

_TOKEN = re.compile(r"\w+|[^\w\s{}]")
_OPERATORS = "()[].,;+-*/%<>=!&|^~?:012"
# A token has one code in every language that has it.
_ALL_TOKENS = list(
    dict.fromkeys(t for each in LANGUAGES.values() for t in (*sorted(each.keywords), *_OPERATORS))
)
_CODES = {
    name: {token: _ALL_TOKENS.index(token) + 1 for token in (*each.keywords, *_OPERATORS)}
    for name, each in LANGUAGES.items()
}
_MAX_CHARACTERS = 20_000
_MAX_EDGES = 2_000
_SALTS, _FACTORS = np.array(
    [[xxhash.xxh32_intdigest(b"%d" % number, seed) | 1 for number in range(HASHES)] for seed in (1, 2)],
    np.uint32,
)


def sketch(graph: ConceptGraph | None, code: Declaration) -> bytes:
    if graph is None or not code.body:
        return bytes(SIZE)
    hashes = [xxhash.xxh32_intdigest(fact.encode()) for fact in graph_facts(graph)]
    return _min_hashes(np.array(hashes, np.uint32)) + _min_hashes(_token_runs(code))


def graph_facts(graph: ConceptGraph) -> list[str]:
    """The graph's edges and the flow from call to call, with each variable known only by its types."""
    own_name, edges = graph.nodes[0].name, graph.edges[:_MAX_EDGES]
    labels = [n.name if n.type in ("call", "import") and n.name != own_name else "" for n in graph.nodes]
    produced_by: dict[int, str] = {}
    for source, relation, target in edges:
        if relation == "hasType" and source:
            labels[source] += ":" + labels[target]
        elif relation == "calls":
            produced_by[source] = labels[target]
    facts = [f"{labels[source]} {relation} {labels[target]}" for source, relation, target in edges]
    return facts + [f"{produced_by[t]} > {labels[s]}" for s, _, t in edges if s and t in produced_by]


def shared_hashes(stored: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A row for the graph and one for the syntax. The share of equal hashes estimates that of equal facts."""
    equal = (stored == np.where(wanted, wanted, 255)[:, None]).view(np.uint8)
    return equal.reshape(2, HASHES, -1).sum(axis=1, dtype=np.uint8)


def _token_runs(code: Declaration) -> np.ndarray:
    """Each run of four tokens as one number. All names are one token, and braces are left out."""
    codes = bytes(
        map(_CODES[code.language].get, _TOKEN.findall(code.body, 0, _MAX_CHARACTERS), repeat(0))
    ).ljust(4, b"\xff")
    return np.ndarray(len(codes) - 3, "<u4", codes, strides=(1,)) * np.uint32(0x9E3779B1)


def _min_hashes(facts: np.ndarray) -> bytes:
    if not len(facts):
        return bytes(HASHES)
    lowest = ((facts[:, None] ^ _SALTS) * _FACTORS).min(axis=0)
    return (lowest % 251 + 1).astype(np.uint8).tobytes()
